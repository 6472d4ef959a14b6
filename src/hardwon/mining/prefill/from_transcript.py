"""A draft from an agent's transcript."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Any

from hardwon.analysis.failures import errors_in_output, errors_in_prose
from hardwon.analysis.secrets import redact
from hardwon.documents.markdown import code_block, code_span
from hardwon.guards import is_test_file, new_tests
from hardwon.mining.prefill import parts, prose
from hardwon.mining.prefill.debug_note import draft_from_debug_note
from hardwon.mining.prefill.episodes import Attempt, Episode, Story
from hardwon.mining.prefill.events import Command, Edit, Step
from hardwon.mining.prefill.stream import read_events
from hardwon.workspace.errors import HardwonError, why
from hardwon.workspace.text import ESCAPES, one_line, shorten
from hardwon.workspace.workspace import Workspace

_REQUEST_CHARACTERS = 600
_SUMMARY_CHARACTERS = 1_500


def draft_from_transcript(workspace: Workspace, file: str | os.PathLike[str]) -> dict[str, Any]:
    """From Claude Code's or Codex's JSONL. A Markdown file is read as a debug note."""
    name = os.fspath(file)
    if name.lower().endswith(".md"):
        return draft_from_debug_note(workspace, name)
    try:
        story = Story(read_events(workspace.start / os.path.expanduser(name)))
    except OSError as error:
        raise HardwonError(f"cannot be read: {why(error)}", path=name) from error
    if not story.events:
        raise HardwonError("is not a transcript of Claude Code or Codex", path=name, fix="Give their .jsonl file.")
    if story.episode is None:
        raise HardwonError("shows no command that failed and no edit, so there is nothing to draft", path=name)
    if story.episode.failure.text and not story.episode.success:
        workspace.reporter.note(f"{name} never shows the failing command pass, so the draft has no solution")
    if not story.episode.failure.text:
        workspace.reporter.note(f"{name} shows no command that failed, so the draft is of a request and its edits")
    return _Drafter(workspace, story.folder).draft(story.episode)


class _Drafter:
    def __init__(self, workspace: Workspace, folder: str) -> None:
        self._workspace = workspace
        self._allow = workspace.settings.allow
        folder = folder.replace("\\", "/").rstrip("/")
        self._roots = list(dict.fromkeys(f"{root}/" for root in (workspace.root.as_posix(), folder) if root))

    def draft(self, episode: Episode) -> dict[str, Any]:
        failure, success = episode.failure, episode.success
        is_solved = bool(success) or not failure.text
        fix = episode.steps if is_solved else []
        request = self._clean(episode.request)
        errors = self._errors(failure) or errors_in_prose(request)
        words = [self._clean(text) for text in episode.words] if is_solved else []
        touched = [*fix, *(step for attempt in episode.attempts for step in attempt.steps)]
        tests = [*self._new_tests([*episode.before, *touched])]
        files = [*(self._path(step) for step in fix or touched if isinstance(step, Edit)), *(path for path, _ in tests)]
        cause = next(filter(None, map(prose.stated_cause, reversed(words))), "")
        summary = next(filter(None, map(prose.without_chatter, reversed(words))), "")
        draft = {
            "title": shorten(errors[0], 120) if errors else "",
            "symptoms": errors,
            "problem": parts.paragraphs(shorten(request, _REQUEST_CHARACTERS), self._failure(failure, errors)),
            "tried": parts.bullets(self._attempt(attempt, errors) for attempt in episode.attempts),
            "cause": cause,
            "solution": self._solution(fix, "" if one_line(summary) == cause else summary),
            "prevention": parts.tests_added(list(dict.fromkeys(tests))),
            "verified": f"{self._command(success)} passed after the change." if success else "",
        }
        return parts.finished(self._workspace, draft, list(dict.fromkeys(filter(None, files))))

    def _clean(self, text: str) -> str:
        """Secrets go before any text is cut, since half of one is no longer recognised."""
        for root in self._roots:
            text = text.replace(root, "").replace(root.replace("/", "\\"), "")
        text, kinds = redact(re.sub(ESCAPES, "", text), self._allow)
        if kinds:
            self._workspace.reporter.note("secrets in the transcript were redacted")
        return text

    def _errors(self, command: Command) -> list[str]:
        return [shorten(line, 300) for line in errors_in_output(self._clean(command.output))[:-4:-1]]

    def _path(self, edit: Edit) -> str:
        """From the root; empty for a file outside the repository."""
        path = edit.path.replace("\\", "/")
        path = posixpath.normpath(
            next((path.removeprefix(root) for root in self._roots if path.startswith(root)), path)
        )
        return path if path[1:2] != ":" and not posixpath.isabs(path) and self._workspace.holds(path) else ""

    def _command(self, command: Command) -> str:
        return code_span(shorten(one_line(self._clean(command.text)), 160))

    def _failure(self, failure: Command, errors: Sequence[str]) -> str:
        if not failure.text:
            return ""
        shown = "\n".join(errors[::-1]) or "\n".join(self._clean(failure.output).strip().split("\n")[-5:])[-600:]
        return (
            f"{self._command(failure)} failed:\n\n{code_block(shown)}" if shown else f"{self._command(failure)} failed."
        )

    def _attempt(self, attempt: Attempt, first: Sequence[str]) -> str:
        errors = self._errors(attempt.result)
        outcome = f"Then: {code_span(errors[0])}" if errors and errors[0] not in first else "It still failed."
        return f"{self._steps(attempt.steps, quoting=True) or 'Edited a file outside the repository.'} {outcome}"

    def _steps(self, steps: Sequence[Step], *, quoting: bool = False) -> str:
        told = []
        for step in steps:
            if isinstance(step, Command):
                told.append(f"Ran {self._command(step)}.")
                continue
            if not self._path(step):  # an agent's plans and scratch files
                continue
            added = [line[1:].strip() for line in self._clean(step.diff).split("\n") if line.startswith("+")]
            quote = f": {code_span(shorten(one_line(' '.join(added)), 120))}" if quoting and any(added) else ""
            told.append(f"Edited {code_span(self._path(step))}{quote}.")
        return " ".join(list(dict.fromkeys(told))[:6])

    def _solution(self, steps: Sequence[Step], summary: str) -> str:
        if not steps:
            return ""
        edits = [(self._path(step), step.diff) for step in steps if isinstance(step, Edit)]
        code = [(path, diff) for path, diff in edits if path and not is_test_file(path)]
        diff = "".join(f"--- a/{path}\n+++ b/{path}\n{self._clean(diff).rstrip()}\n" for path, diff in code)
        told = prose.labelled(summary).get("solution") or summary
        return parts.paragraphs(shorten(told, _SUMMARY_CHARACTERS), self._steps(steps), parts.short_diff(diff))

    def _new_tests(self, steps: Sequence[Step]) -> Iterator[tuple[str, str]]:
        for step in steps:
            if isinstance(step, Edit) and (path := self._path(step)):
                lines = step.diff.split("\n")
                old, new = ("\n".join(line[1:] for line in lines if line[:1] in (" ", sign)) for sign in "-+")
                if is_test_file(path) or path.endswith(".rs"):
                    yield from ((path, name) for name in new_tests(old, new))
