"""A draft from an agent's transcript."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from hardwon.analysis.conversation import Action, CommandRun, FileEdit
from hardwon.analysis.failures import errors_in_output, errors_in_prose
from hardwon.analysis.file_kinds import is_test_file
from hardwon.analysis.secrets import redact
from hardwon.documents.markdown import code_block, code_span
from hardwon.guards import new_tests
from hardwon.hosts.transcript_readers import TITLES, read_transcript
from hardwon.mining.prefill import parts, prose
from hardwon.mining.prefill.debug_note import draft_from_debug_note
from hardwon.mining.prefill.episodes import Task, TranscriptSummary
from hardwon.workspace.errors import HardwonError, os_reason
from hardwon.workspace.text import ESCAPES, one_line, shorten
from hardwon.workspace.workspace import Workspace

_REQUEST_CHARACTERS = 600
_SUMMARY_CHARACTERS = 1_500


def draft_from_transcript(workspace: Workspace, file: str | os.PathLike[str]) -> dict[str, Any]:
    """From a host's JSONL file. A Markdown file is read as a debug note."""
    name = os.fspath(file)
    if name.lower().endswith(".md"):
        return draft_from_debug_note(workspace, name)
    try:
        summary = TranscriptSummary(read_transcript(workspace.start / os.path.expanduser(name)))
    except OSError as error:
        raise HardwonError(f"cannot be read: {os_reason(error)}", path=name) from error
    if summary.is_empty:
        raise HardwonError(f"is not a transcript of {TITLES}", path=name, fix="Give their .jsonl file.")
    if (task := summary.best_task) is None:
        raise HardwonError("shows no command that failed and no edit, so there is nothing to draft", path=name)
    if task.failure and not task.success:
        workspace.reporter.note(f"{name} never shows the failing command pass, so the draft has no solution")
    if not task.failure:
        workspace.reporter.note(f"{name} shows no command that failed, so the draft is of a request and its edits")
    return _Drafter(workspace, summary.folder).draft(task)


class _Drafter:
    def __init__(self, workspace: Workspace, folder: str) -> None:
        self._workspace = workspace
        self._allow = workspace.settings.allow
        folder = folder.replace("\\", "/").rstrip("/")
        self._roots = list(dict.fromkeys(f"{root}/" for root in (workspace.root.as_posix(), folder) if root))

    def draft(self, task: Task) -> dict[str, Any]:
        failure, success = task.failure, task.success
        is_solved = bool(success) or not failure
        fix = task.fix if is_solved else []
        request = self._clean(task.request)
        errors = (self._errors(failure) if failure else []) or errors_in_prose(request)
        words = [self._clean(text) for text in task.replies] if is_solved else []
        touched = [*fix, *(action for changes, _ in task.attempts for action in changes)]
        tests = [*self._new_tests([*task.other_edits, *touched])]
        files = [
            *(self._path(action) for action in fix or touched if isinstance(action, FileEdit)),
            *(path for path, _ in tests),
        ]
        cause = next(filter(None, map(prose.stated_cause, reversed(words))), "")
        summary = next(filter(None, map(prose.without_chatter, reversed(words))), "")
        draft = {
            "title": shorten(errors[0], 120) if errors else "",
            "symptoms": errors,
            "problem": parts.paragraphs(shorten(request, _REQUEST_CHARACTERS), self._failure(failure, errors)),
            "tried": parts.bullets(self._attempt(*attempt, errors) for attempt in task.attempts),
            "cause": cause,
            "solution": self._solution(fix, "" if one_line(summary) == cause else summary),
            "prevention": parts.tests_added(list(dict.fromkeys(tests))),
            "verified": f"{self._command(success)} passed after the change." if success else "",
        }
        return parts.finished(self._workspace, draft, list(dict.fromkeys(filter(None, files))))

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

    def _path(self, edit: FileEdit) -> str:
        """From the root; empty for a file outside the repository."""
        path = edit.path.replace("\\", "/")
        path = posixpath.normpath(
            next((path.removeprefix(root) for root in self._roots if path.startswith(root)), path)
        )
        return path if path[1:2] != ":" and not posixpath.isabs(path) and self._workspace.holds(path) else ""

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
        return f"{self._described(changes, quoting=True) or 'Edited a file outside the repository.'} {outcome}"

    def _described(self, actions: Sequence[Action], *, quoting: bool = False) -> str:
        sentences = []
        for action in actions:
            if isinstance(action, CommandRun):
                sentences.append(f"Ran {self._command(action)}.")
                continue
            if not self._path(action):  # an agent's plans and scratch files
                continue
            added = [line[1:].strip() for line in self._clean(action.diff).split("\n") if line.startswith("+")]
            quote = f": {code_span(shorten(one_line(' '.join(added)), 120))}" if quoting and any(added) else ""
            sentences.append(f"Edited {code_span(self._path(action))}{quote}.")
        return " ".join(list(dict.fromkeys(sentences))[:6])

    def _solution(self, actions: Sequence[Action], summary: str) -> str:
        if not actions:
            return ""
        edits = [(self._path(action), action.diff) for action in actions if isinstance(action, FileEdit)]
        code = [(path, diff) for path, diff in edits if path and not is_test_file(path)]
        diff = "".join(f"--- a/{path}\n+++ b/{path}\n{self._clean(diff).rstrip()}\n" for path, diff in code)
        solution = prose.labelled(summary).get("solution") or summary
        return parts.paragraphs(
            shorten(solution, _SUMMARY_CHARACTERS), self._described(actions), parts.short_diff(diff)
        )

    def _new_tests(self, actions: Sequence[Action]) -> Iterator[tuple[str, str]]:
        for action in actions:
            if isinstance(action, FileEdit) and (is_test_file(path := self._path(action)) or path.endswith(".rs")):
                yield from ((path, name) for name in new_tests(action.before, action.after))
