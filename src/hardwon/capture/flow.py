"""A capture from draft to file: gate, redact, validate, look for duplicates, and write under lock."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from hardwon import guards, libraries
from hardwon.capture.draft import gate
from hardwon.capture.draft.normalize import Vocabulary, normalized, respelled
from hardwon.capture.draft.redaction import redact_draft
from hardwon.capture.draft.validate import FieldError, InvalidDraftError, field_errors
from hardwon.capture.outcome import OnDuplicate, Options, Outcome
from hardwon.capture.write.routes import route
from hardwon.capture.write.writer import Writer
from hardwon.documents.draft import Draft, as_draft
from hardwon.documents.layout import dialect_of
from hardwon.search import Search
from hardwon.workspace.errors import BusyError, HardwonError
from hardwon.workspace.workspace import Workspace


def capture_draft(
    workspace: Workspace, given: Draft | Mapping[str, Any], options: Options, search: Search | None = None
) -> Outcome:
    """A draft that is turned away is an outcome. One that cannot be read, or a file that cannot be written, raises."""
    if options.on_duplicate not in (None, *get_args(OnDuplicate)):
        choices = ", ".join(get_args(OnDuplicate))
        raise HardwonError(f"on_duplicate is {options.on_duplicate!r}", fix=f"It must be one of {choices}.")
    if options.into and options.on_duplicate in ("skip", "create"):
        raise HardwonError(f"--into names a lesson to change, so --on-duplicate {options.on_duplicate} contradicts it")
    if not options.wait >= 0:  # unlike `wait < 0`, this also refuses NaN
        raise HardwonError(f"--wait is {options.wait}", fix="It must be a number of seconds.")
    if options.commit:
        workspace.git.require("--commit")
    draft, redacted = redact_draft(normalized(workspace, as_draft(given)), workspace.settings.allow)
    if turned_away := gate.turn_away(draft, options):
        return turned_away
    try:
        if draft.route in ("skill", "decision"):
            outcome = route(workspace, draft, options)
        else:
            outcome = Writer(workspace, search or Search(workspace), _with_valid_guards(draft), options).run()
    except InvalidDraftError as error:
        return Outcome(action="refused", reason=str(error), missing=error.keys)
    except BusyError as error:
        locked = str(error).removesuffix(".")
        return Outcome(action="refused", reason=f"{locked[:1].upper()}{locked[1:]}. --wait SECONDS queues behind it.")
    return replace(outcome, redacted=redacted)


def capture_to_library(workspace: Workspace, name: str, given: Draft | Mapping[str, Any], options: Options) -> Outcome:
    """Capture into one of the user's own libraries. The outcome's path is `NAME:PATH`, as hits show it."""
    draft = normalized(workspace, as_draft(given))  # its files are this repository's
    if draft.route in ("skill", "decision", "guard") or draft.guards:
        raise HardwonError(
            "a library takes only plain lessons", fix="Leave out the route and the guards, or --library."
        )
    with libraries.writing_to(workspace, name) as library:
        outcome = capture_draft(library, draft, replace(options, into=options.into.removeprefix(f"{name}:")))
    matches = [replace(match, path=f"{name}:{match.path}", origin=name) for match in outcome.matches]
    return replace(outcome, path=outcome.path and f"{name}:{outcome.path}", matches=matches)


def draft_errors(workspace: Workspace, draft: Draft, search: Search | None = None) -> list[FieldError]:
    """Each key that this repository's dialect needs and the draft lacks or has wrong."""
    if draft.route not in ("lesson", "guard") or draft.verified is False:
        return []
    dialect, vocabulary = dialect_of(workspace), Vocabulary.of(search or Search(workspace))
    return field_errors(respelled(normalized(workspace, draft), dialect, vocabulary), dialect, vocabulary)


def _with_valid_guards(draft: Draft) -> Draft:
    if not draft.guards:
        return draft
    return draft.model_copy(update={"guards": [guard.to_dict() for guard in guards.require_valid(draft.guards)]})
