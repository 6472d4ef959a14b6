"""What to say to each kind of event."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hardwon.agents.hook import message
from hardwon.agents.hook.context import HookContext
from hardwon.agents.hook.delivery import deliver
from hardwon.agents.hook.last_run import note_run
from hardwon.agents.hook.message import MAX_LESSONS, Notice
from hardwon.agents.hook.place import absolute_edits, workspace_of
from hardwon.agents.hook.progress import Progress
from hardwon.analysis import CommandRun, parse_command, redacted_line
from hardwon.documents import lesson_folders
from hardwon.hosts import HookEvent, Reply
from hardwon.workspace import Reporter

if TYPE_CHECKING:
    from hardwon.documents import Finding

_MIN_CONFIDENCE = 0.8  # for an edit; a lesson that merely cites the file scores less
_MAX_FILES = 8  # of one patch


def respond(host: str, event: HookEvent, log: Callable[[str], None]) -> Reply:
    workspace = workspace_of(event, Reporter(log))
    note_run(workspace, host)
    context = HookContext(workspace, event)
    return deliver(context, _Response(context).notices())


class _Response:
    def __init__(self, context: HookContext) -> None:
        self._context = context
        self._workspace, self._event, self._memory = context.workspace, context.event, context.memory

    def notices(self) -> list[Notice]:
        handlers: dict[str, Callable[[], list[Notice]]] = {
            "start": self._start,
            "compaction": self._start,
            "prompt": self._prompt,
            "plan": self._plan,
            "command": self._command,
            "edit": self._edit,
            "commit": list,
            "stop": list,
        }
        return handlers[self._event.kind]()

    @cached_property
    def _progress(self) -> Progress:
        return Progress(self._workspace, self._memory, self._event.call)

    def _start(self) -> list[Notice]:
        key = "greeting"
        if self._event.kind == "compaction" or self._event.source in ("compact", "clear"):
            key = "greeting again"
            self._memory.forget_messages(unless_recent=key if self._event.kind == "start" else "")
        self._memory.sweep()
        if self._event.subagent or not (count := self._context.search.count()):
            return []
        return [message.greeting(key, count, list(filter(self._workspace.exists, lesson_folders(self._workspace))))]

    def _prompt(self) -> list[Notice]:
        from hardwon.agents.hook import prompts, triggers

        if not (text := prompts.request_in(self._event.prompt)):
            return []
        prose = prompts.prose_of(text)
        trigger = triggers.find(prose)
        language = trigger.language if trigger and trigger.language != "en" else prompts.language_of(prose)
        self._progress.set_language(language)
        notices = self._progress.triggered(trigger) if trigger else []
        text = trigger.rest if trigger else text
        if prompts.has_subject(text):
            notices += self._lessons_for(text)
        return notices

    def _plan(self) -> list[Notice]:
        return self._lessons_for(self._event.prompt)

    def _lessons_for(self, request: str) -> list[Notice]:
        answers = self._context.search.confident_lessons(request, MAX_LESSONS)
        return self._context.lesson_notices(answers, "prompt", request)

    def _command(self) -> list[Notice]:
        run = self._whole_run()
        words = parse_command(run.line).words
        if words[:1] == ["hardwon"]:
            if words[1:2] == ["capture"] and not run.status:
                self._progress.captured()
            return []
        if (result := run.result) == "unfinished":
            return []
        failed = result == "failed"
        nudges = self._progress.ran(run, failed=failed)
        if not failed or not run.output.strip():
            return nudges
        answers = self._context.search.confident_lessons(run.output, MAX_LESSONS, output=True)
        notices = self._context.lesson_notices(answers, "failure", run.output)
        # A lesson that the output names has been shown by `hardwon run` or by a guard.
        return [notice for notice in notices if notice.lesson not in run.output]

    def _whole_run(self) -> CommandRun:
        """A slow command's result comes in a later event, which has only the id of its shell."""
        run, shell = self._event.run, self._event.shell
        if shell and run.line:
            self._memory.hold(f"shell {shell}", redacted_line(run.line, 1000))
        elif shell and run.finished:
            line = self._memory.take(f"shell {shell}")
            return run._replace(line=line or "", finished=bool(line))
        return run

    def _edit(self) -> list[Notice]:
        workspace = self._workspace
        edits = absolute_edits(self._event, workspace)[:_MAX_FILES]
        edits = [edit._replace(path=workspace.relative(edit.path)) for edit in edits if workspace.holds(edit.path)]
        files = [edit.path for edit in edits]
        folders = tuple(f"{folder}/" for folder in lesson_folders(workspace))
        if any(file.startswith(folders) and file.lower().endswith(".md") for file in files):
            self._progress.captured()
            return []
        if not files:
            return []
        self._progress.edited(edits)
        violations = self._violations(files)
        named = {notice.lesson for notice in violations}
        return violations + [notice for notice in self._lessons_about(files) if notice.lesson not in named]

    def _violations(self, files: Sequence[str]) -> list[Notice]:
        if not (cards := self._context.search.guarded()):
            return []
        from hardwon.guards import check_edited

        groups: dict[tuple[str, str, str], list[Finding]] = {}
        for file in files:
            for finding in check_edited(self._workspace, file, cards):
                groups.setdefault((finding.path, finding.lesson, finding.message), []).append(finding)
        return [message.guard_notice(group) for group in groups.values()]

    def _lessons_about(self, files: Sequence[str]) -> list[Notice]:
        citing = [each for file in files for each in self._context.search.citing(file, MAX_LESSONS)]
        close = [
            each
            for each in citing
            if each.confidence >= _MIN_CONFIDENCE and each.card.kind == "lesson" and not each.card.status
        ]
        return self._context.lesson_notices(sorted(close, key=lambda each: -each.score), "edit", files[0])
