"""A draft from an agent's transcript."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hardwon.analysis.conversation import Action, CommandRun, Event, FileEdit, WorkingFolder
from hardwon.analysis.episodes import holds_secrets
from hardwon.analysis.failures import errors_in_output, errors_in_prose
from hardwon.analysis.file_kinds import is_test_file
from hardwon.analysis.secrets import redact
from hardwon.documents.markdown import code_block, code_span
from hardwon.guards import new_tests
from hardwon.hosts.transcripts import TITLES, read_transcript
from hardwon.mining.prefill import parts, prose
from hardwon.mining.prefill.debug_note import draft_from_debug_note
from hardwon.mining.prefill.transcript_edits import combined, is_source
from hardwon.mining.prefill.transcript_tasks import Task, best_task
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.text import ESCAPES, one_line, shorten
from hardwon.workspace.workspace import Workspace

_LAST_REPLIES = 3  # the summary is among them, and the very last may only say "Committed."
_TITLE_CHARACTERS = 120
_REQUEST_CHARACTERS = 600
_SUMMARY_CHARACTERS = 1_500
# A remark that only points to a cause, or that explains a test which the fix itself broke.
_NO_CAUSE = r"(?i)(?:\S+ ){,6}cause\W*$|(?:\S+ ){,4}tests? (?:\w+ ){,2}fail"


def draft_from_transcript(workspace: Workspace, file: str | os.PathLike[str]) -> dict[str, Any]:
    """From a host's JSONL file. A Markdown file is read as a debug note."""
    name = os.fspath(file)
    if name.lower().endswith(".md"):
        return draft_from_debug_note(workspace, name)
    drafter = _Drafter(workspace)
    damaged: list[int] = []
    try:
        events = read_transcript(workspace.start / os.path.expanduser(name), damaged=damaged)
        task = best_task(drafter.following(events), drafter.path_of)
    except OSError as error:
        raise HardwonError(f"cannot be read: {os_reason(error)}", path=name) from error
    if not drafter.has_read:
        raise HardwonError(f"is not a transcript of {TITLES}", path=name, fix="Give their .jsonl file.")
    if damaged:
        lines = f"line {damaged[0]}" + (f" and {len(damaged) - 1:,} more" if len(damaged) > 1 else "")
        workspace.reporter.note(f"{lines} of {name} could not be read as JSON, so the draft may lack something")
    if task is None:
        raise HardwonError("shows no edit that stayed and no problem, so there is nothing to draft", path=name)
    if not task.is_solved:
        workspace.reporter.note(f"{name} never shows the failing command pass, so the draft has no solution")
    elif not task.proof:
        workspace.reporter.note(f"{name} shows no test that passed after the last change, so the fix is not verified")
    return drafter.draft(task)


class _Drafter:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._allow = workspace.settings.allow
        self._roots = [f"{workspace.root.as_posix()}/"]  # and the folder in which the conversation began
        self.has_read = False

    def following(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            if not isinstance(event, WorkingFolder):
                self.has_read = True
                yield event
            elif len(self._roots) == 1 and (folder := event.path.replace("\\", "/").rstrip("/")):
                self._roots.append(f"{folder}/")

    def path_of(self, path: str) -> str:
        """From the root; empty for a file outside the repository. It may have been edited in another checkout."""
        path = path.replace("\\", "/")
        if path.startswith("~/"):  # the home folder of whoever had the conversation
            home = re.match(r"/root/|(?:\w:)?/(?:home|Users)/[^/]+/", self._roots[-1])
            path = (home[0] if home else "/") + path[2:]
        path = posixpath.normpath(
            next((path.removeprefix(root) for root in self._roots if path.startswith(root)), path)
        )
        names = path.split("/")
        ends = ("/".join(names[start:]) for start in range(len(names) - 1) if names[start])
        path = next(filter(self._workspace.exists, ends), path)
        return path if path[1:2] != ":" and not posixpath.isabs(path) and self._workspace.holds(path) else ""

    def draft(self, task: Task) -> dict[str, Any]:
        request = self._clean(task.request)
        title, problem = prose.stated_problem(request)
        seen = self._errors(task.failure) if task.failure else []
        errors = seen or errors_in_prose(problem.replace("```", ""))
        replies = [self._clean(text) for text in reversed(task.replies)] if task.is_solved else []
        causes = filter(None, map(prose.stated_cause, [*replies, request] if replies else []))
        cause = next((each for each in causes if "test" in request.lower()[:200] or not re.match(_NO_CAUSE, each)), "")
        summary = max(map(prose.without_chatter, replies[:_LAST_REPLIES]), key=len, default="")
        summary = prose.without_status(summary)  # `verified` says what the transcript shows, not what the agent claims
        tests = list(dict.fromkeys(_new_tests(task.edits)))
        subject = re.sub(r"^\w+(?:\(.*?\))?!?: ", "", self._clean(task.subject))
        # "Fix the review's comments" says little, and the agent's words then name the problem.
        found = prose.without_chatter(self._clean(task.finding or task.referred_to))
        diagnosis = "" if title or errors else prose.labelled(summary).get("problem") or found
        diagnosis = "" if one_line(diagnosis) == cause else diagnosis
        titles = (title, *errors[:1], subject, prose.headline(problem, diagnosis))
        described = (_closed(shorten(text, _REQUEST_CHARACTERS)) for text in (problem, diagnosis))
        draft = {
            "title": shorten(next(filter(None, titles), ""), _TITLE_CHARACTERS),
            "symptoms": errors,
            "problem": parts.paragraphs(*described, self._failure(task.failure, seen)),
            "tried": parts.bullets(self._attempt(*attempt, seen) for attempt in task.attempts),
            "cause": cause,
            "solution": self._solution(task, "" if one_line(summary) == cause else summary),
            "prevention": parts.tests_added(tests),
            "verified": f"{self._command(task.proof)} passed after the change." if task.proof else "",
        }
        edits = sorted(task.edits, key=lambda edit: not is_source(edit))
        files = [edit.path for edit in edits if is_source(edit) or is_test_file(edit.path)]
        files = files if any(map(is_source, edits)) else [edit.path for edit in edits]
        return parts.finished(self._workspace, draft, list(dict.fromkeys(files)))

    def _clean(self, text: str) -> str:
        """Secrets are redacted before any text is cut, since half of one is no longer recognised."""
        for root in self._roots:
            text = text.replace(root, "").replace(root.replace("/", "\\"), "")
        text, kinds = redact(re.sub(ESCAPES, "", text), self._allow)
        if kinds:
            self._workspace.reporter.note("secrets in the transcript were redacted")
        return text

    def _errors(self, command: CommandRun) -> list[str]:
        return [shorten(line, 300) for line in errors_in_output(self._clean(command.output))[:-4:-1]]

    def _command(self, command: CommandRun) -> str:
        return code_span(shorten(one_line(self._clean(command.line)), 160))

    def _failure(self, failure: CommandRun | None, errors: Sequence[str]) -> str:
        if not failure:
            return ""
        shown = "\n".join(errors[::-1]) or "\n".join(self._clean(failure.output).strip().split("\n")[-5:])[-600:]
        return (
            f"{self._command(failure)} failed:\n\n{code_block(shown)}" if shown else f"{self._command(failure)} failed."
        )

    def _attempt(self, changes: Sequence[Action], result: CommandRun, first: Sequence[str]) -> str:
        errors = self._errors(result)
        outcome = f"Then: {code_span(errors[0])}" if errors and errors[0] not in first else "It still failed."
        return f"{self._described(changes, quoting=True)} {outcome}"

    def _described(self, actions: Sequence[Action], *, quoting: bool = False) -> str:
        sentences = []
        for action in actions:
            if isinstance(action, CommandRun):
                sentences.append(f"Ran {self._command(action)}.")
                continue
            added = [line[1:].strip() for line in self._clean(action.diff).split("\n") if line.startswith("+")]
            is_quoted = quoting and any(added) and not holds_secrets(action.path)
            quote = f": {code_span(shorten(one_line(' '.join(added)), 120))}" if is_quoted else ""
            sentences.append(f"Edited {code_span(action.path)}{quote}.")
        return " ".join(list(dict.fromkeys(sentences))[:6])

    def _solution(self, task: Task, summary: str) -> str:
        if not task.is_solved:
            return ""
        code = combined([edit for edit in task.edits if is_source(edit) and not holds_secrets(edit.path)])
        diff = "".join(f"--- a/{path}\n+++ b/{path}\n{self._clean(diff).rstrip()}\n" for path, diff in code)
        solution = shorten(prose.labelled(summary).get("solution") or summary, _SUMMARY_CHARACTERS)
        solution = re.sub(r":\Z", ".", solution)  # the code that followed is in the diff
        return parts.paragraphs(
            _closed(solution), self._described([*task.commands, *task.edits]), parts.short_diff(diff)
        )


def _closed(text: str) -> str:
    """Text that was cut inside a code block would swallow what follows it."""
    return f"{text}\n```" if len(re.findall(r"(?m)^ *```", text)) % 2 else text


def _new_tests(edits: Sequence[FileEdit]) -> Iterator[tuple[str, str]]:
    for edit in edits:
        if is_test_file(edit.path) or edit.path.endswith(".rs"):
            yield from ((edit.path, name) for name in new_tests(edit.before, edit.after))
