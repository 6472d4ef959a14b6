"""What to say to each kind of event."""

from collections.abc import Callable
from functools import cached_property

from hardwon import libraries
from hardwon.agents.hook import message, workarounds
from hardwon.agents.hook.context import HookContext
from hardwon.agents.hook.delivery import deliver
from hardwon.agents.hook.last_run import note_run
from hardwon.agents.hook.message import MAX_LESSONS, Notice
from hardwon.agents.hook.place import absolute_edits, workspace_of
from hardwon.agents.hook.progress import Progress
from hardwon.analysis import CommandRun, parse_command, redacted_line
from hardwon.documents import entry_places, has_places, is_markdown, lesson_folders
from hardwon.hosts import HookEvent, Reply
from hardwon.workspace import Reporter

_ONLY_TALKED = "only talked"  # a slot of the conversation's memory, which a prompt fills and any work empties
_MAX_FILES = 8  # of one patch
_SHORT_PROMPT = 400  # characters. A longer one, such as a bug report, names many symbols that it is not about


def respond(host: str, event: HookEvent, log: Callable[[str], None]) -> Reply:
    workspace = workspace_of(event, Reporter(log))
    note_run(workspace, host)
    context = HookContext(workspace, event)
    if event.shell:
        context.event = event._replace(run=_whole_run(context))
    return deliver(context, _Response(context).notices())


class _Response:
    def __init__(self, context: HookContext) -> None:
        self._context = context
        self._workspace, self._event, self._memory = context.workspace, context.event, context.memory

    def notices(self) -> list[Notice]:
        if self._context.is_from_outside and self._memory.claim_once("entered"):
            self._prepare()  # the conversation's start did not know of this repository
        handlers: dict[str, Callable[[], list[Notice]]] = {
            "start": self._start,
            "compaction": self._start,
            "prompt": self._prompt,
            "plan": self._plan,
            "command": self._command,
            "edit": self._edit,
            "commit": self._uncommitted,
            "stop": self._uncommitted,
        }
        return handlers[self._event.kind]()

    @cached_property
    def _progress(self) -> Progress:
        return Progress(self._workspace, self._memory, self._event.call)

    def _prepare(self) -> int:
        """Have the indexes built in the background if they are missing, and return the number of lessons."""
        from hardwon.agents.hook import changes
        from hardwon.workspace import clean_up

        self._memory.sweep()
        clean_up(self._workspace)
        changes.at_start(self._context)
        return self._context.search.count()

    def _start(self) -> list[Notice]:
        key = "greeting"
        if self._event.kind == "compaction" or self._event.source in ("compact", "clear"):
            key = "greeting again"
            self._memory.forget_messages(unless_recent=key if self._event.kind == "start" else "")
        count, notices = self._prepare(), workarounds.at_start(self._context)
        if not count or self._event.subagent:
            return notices
        folders = [*filter(self._workspace.exists, lesson_folders(self._workspace)), *entry_places(self._workspace)]
        return [message.greeting(key, count, folders), *notices]

    def _prompt(self) -> list[Notice]:
        from hardwon.agents.hook import prompts, triggers

        if not self._event.subagent and not self._event.prompt.startswith("<"):  # not a notice of the host's
            self._memory.hold(_ONLY_TALKED, True)
        if not (text := prompts.request_in(self._event.prompt)):
            return []
        prose = prompts.prose_of(text)
        trigger = None if self._event.subagent else triggers.find(prose)  # another agent wrote a subagent's prompt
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
        from hardwon.agents.hook import changes

        if not self._context.is_on("prompt"):  # which also saves loading the embedding model
            return []
        answers = self._context.search.confident_lessons(request, MAX_LESSONS)
        notices = self._context.lesson_notices(answers, "prompt", request)
        if self._event.kind == "plan" or len(request) <= _SHORT_PROMPT:
            notices += changes.named_in(self._context, request)
        return notices

    def _command(self) -> list[Notice]:
        context, run = self._context, self._event.run
        command = parse_command(run.line)
        if command.words or command.changes_files:
            self._memory.take(_ONLY_TALKED)
        if command.words[:1] == ["hardwon"]:
            if command.words[1:2] == ["capture"] and run.result == "passed":
                self._progress.captured()
            return []
        if (result := run.result) == "unfinished":
            return []
        failed = result == "failed"
        notices = self._progress.ran(run, failed=failed) + workarounds.after_command(context, run, failed=failed)
        if command.commits:
            context.outcomes.committed()
        if not failed:
            context.outcomes.passed(run.line)
        elif run.output.strip() and (has_places(self._workspace) or libraries.named_libraries(self._workspace)):
            answers = context.search.confident_lessons(run.output, MAX_LESSONS, output=True)
            # A lesson that the output names has been shown by `hardwon run` or by a guard.
            unnamed = [answer for answer in answers if answer.card.location not in run.output]
            notices += context.lesson_notices(unnamed, "failure", run.output)
        return notices

    def _edit(self) -> list[Notice]:
        from hardwon.agents.hook import changes

        workspace = self._workspace
        edits = absolute_edits(self._event, workspace)[:_MAX_FILES]
        edits = [edit._replace(path=workspace.relative(edit.path)) for edit in edits if workspace.holds(edit.path)]
        files = [edit.path for edit in edits]
        folders = tuple(f"{folder}/" for folder in lesson_folders(workspace))
        if any(file.startswith(folders) and is_markdown(file) for file in files):
            self._progress.captured()
            return []
        if not files:
            return []
        self._progress.edited(edits)
        workarounds.after_edit(self._context, edits)
        self._memory.take(_ONLY_TALKED)
        return changes.after_edit(self._context, edits)

    def _uncommitted(self) -> list[Notice]:
        """After a turn in which the agent only talked and looked around, what is uncommitted is the user's own work."""
        from hardwon.agents.hook import changes

        if not self._context.is_on("finding") or (self._event.kind == "stop" and self._memory.has(_ONLY_TALKED)):
            return []
        notices = changes.uncommitted(self._context)
        self._context.outcomes.reviewed(notices)
        return notices


def _whole_run(context: HookContext) -> CommandRun:
    """A slow command's result comes in a later event, which has only the id of its shell."""
    run, slot = context.event.run, f"shell {context.event.shell}"
    if run.line:
        context.memory.hold(slot, redacted_line(run.line, 1000))
    elif run.finished:
        line = context.memory.take(slot)
        return run._replace(line=line or "", finished=bool(line))
    return run
