"""A capture with the model's help, where the user has one."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hardwon.analysis import diffs
from hardwon.capture import Match, Options, Outcome, capture_draft, turn_away
from hardwon.documents import proposal
from hardwon.documents.draft import Draft, as_draft
from hardwon.mining.model import expansion
from hardwon.mining.model.drafting import commit_evidence, complete_draft, file_evidence, judge_duplicate
from hardwon.mining.model.interface import Model, ModelError
from hardwon.mining.model.settings import load_model, require_model
from hardwon.search import Search
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.transaction import Transaction, WriteMode
from hardwon.workspace.workspace import Workspace


def assisted_capture(
    workspace: Workspace,
    given: Draft | Mapping[str, Any],
    options: Options,
    search: Search | None = None,
    *,
    complete: bool = False,
    from_history: bool = False,
) -> Outcome:
    """`capture`, and nothing more unless a model is configured. If the model fails, the draft is captured as given.

    `complete` has it fill the draft's gaps. `from_history` says that nobody has read the draft, which came from a
    commit or a transcript, so that what the model adds to it must wait as a proposal.
    """
    model = require_model(workspace, "--complete") if complete else _usable_model(workspace)
    if model is None:
        return capture_draft(workspace, given, options, search)
    expansion.report_failures(workspace)
    draft = original = as_draft(given)
    if complete and draft.route in ("lesson", "guard") and not turn_away(draft, options):
        try:
            draft = complete_from_repository(model, draft)
        except ModelError as error:
            workspace.reporter.note(f"the draft is as you gave it, because {error}")
            return capture_draft(workspace, draft, options, search)
    if from_history and draft != original:
        return propose_draft(model, draft, options, search)
    outcome = capture_draft(workspace, draft, _with_model_judge(model, options), search)
    notes = [f"{model.name} wrote {', '.join(filled)}."] if (filled := _filled(original, draft)) else []
    if outcome.action == "created" and outcome.tier == "full" and outcome.path and not options.dry_run:
        notes += expansion.start(model, outcome.path, outcome.related)
    return replace(outcome, notes=outcome.notes + notes)


def complete_from_repository(model: Model, draft: Draft) -> Draft:
    """Have the model fill the draft's gaps from the commits that it cites, or else from its files."""
    workspace = model.workspace
    return complete_draft(
        model, draft, commit_evidence(workspace, draft.commits) or file_evidence(workspace, draft.files)
    )


def propose_draft(model: Model, draft: Draft, options: Options, search: Search | None = None) -> Outcome:
    """Check the draft as any capture does, but file what would be written as a proposal."""
    workspace = model.workspace
    trial = capture_draft(
        workspace, draft, replace(_with_model_judge(model, options), dry_run=True, commit=False), search
    )
    if trial.action not in ("created", "updated") or trial.path is None:
        return trial
    with Transaction(workspace, WriteMode(options.dry_run, options.commit)) as transaction:
        before = change_to(workspace, trial.path, "").before
        change = Change(trial.path, before, diffs.patched(before.text if before else "", trial.diff))
        why = f"The model {model.name} drafted this from history, and nobody has read it. Check its cause above all."
        filed = proposal.propose(workspace, "lesson", change, why, draft.commits, title=draft.title)
        commit = transaction.write([filed], f"Propose lesson: {proposal.id_of(filed.path)}", "extend")
    return Outcome(
        action="unchanged" if filed.is_empty else "created",
        kind="proposal",
        path=filed.path,
        reason=f"A model drafted it, so it waits for `hardwon proposals approve {proposal.id_of(filed.path)}`.",
        matches=trial.matches,
        redacted=trial.redacted,
        commit=commit or None,
        diff=filed.diff() if options.dry_run else "",
    )


def _usable_model(workspace: Workspace) -> Model | None:
    try:
        return load_model(workspace)
    except HardwonError as error:
        workspace.reporter.note(f"going on without a model: {error}")
        return None


def _with_model_judge(model: Model, options: Options) -> Options:
    return replace(options, judge=None if options.on_duplicate == "create" else functools.partial(_is_same, model))


def _is_same(model: Model, draft: Draft, match: Match) -> bool:
    reporter = model.workspace.reporter
    try:
        verdict = judge_duplicate(model, draft, match.path)
    except ModelError as error:
        reporter.note(f"the overlap with {match.path} is not judged, because {error}")
        return False
    finding = "the same problem as" if verdict.same else "another problem than"
    reporter.note(f"{model.name} takes it for {finding} {match.path}: {shorten(one_line(verdict.reason), 200)}")
    return verdict.same


def _filled(before: Draft, after: Draft) -> list[str]:
    return [name for name, value in after if value != getattr(before, name)]
