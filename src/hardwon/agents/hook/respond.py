"""What to say to each kind of event."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hardwon.agents.hook import message
from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import MAX_LESSONS, Notice
from hardwon.agents.hook.progress import Progress
from hardwon.analysis import FileEdit, has_failed, parse_command
from hardwon.documents import lesson_folders
from hardwon.hosts import HookEvent
from hardwon.workspace import HardwonError, Reporter, Workspace

if TYPE_CHECKING:
    from hardwon.documents import Finding
    from hardwon.search import Answer, Search

_MIN_CONFIDENCE = 0.8  # for an edit; a lesson that merely cites the file scores less
_MAX_FILES = 8  # of one patch


def respond(event: HookEvent, log: Callable[[str], None]) -> str:
    """The context to add, if any."""
    return _Response(_workspace_of(event, Reporter(log)), event).text()


class _Response:
    def __init__(self, workspace: Workspace, event: HookEvent) -> None:
        self._workspace, self._event = workspace, event
        self._memory = Memory(workspace, event.conversation, event.subagent)

    def text(self) -> str:
        handlers = {
            "start": self._start,
            "compaction": self._compaction,
            "prompt": self._prompt,
            "command": self._command,
            "edit": self._edit,
        }
        chosen = self._deliver(handlers[self._event.kind]())
        if lessons := list(dict.fromkeys(notice.lesson for notice in chosen if notice.lesson)):
            from hardwon.search import record_recall

            record_recall(self._workspace, lessons, "hook")
        return message.render(chosen)

    def _deliver(self, notices: list[Notice]) -> list[Notice]:
        """What cannot reach the model now is held for the next event. A subagent's nudge goes to the main agent."""
        event = self._event
        slots = {
            "lessons": [notice for notice in notices if notice.lesson],
            "nudge": [notice for notice in notices if not notice.lesson],
        }
        waiting = ("lessons", "nudge") if not event.reaches_model else ("nudge",) if event.subagent else ()
        for slot in waiting:
            if held := slots.pop(slot):
                self._memory.hold(slot, held)
        if not waiting and event.kind != "start":
            for slot, fresh in slots.items():
                fresh += [Notice(*fields) for fields in self._memory.take(slot) or ()]
        return message.choose(slots.get("nudge", []) + slots.get("lessons", []), self._claim)

    def _claim(self, notice: Notice) -> bool:
        is_new = self._memory.claim_message(notice.key)
        if is_new and notice.lesson and notice.lesson != notice.key:  # a guard's finding has pointed to its lesson
            self._memory.claim_message(notice.lesson)
        return is_new

    @cached_property
    def _search(self) -> "Search":
        from hardwon.search import Search

        return Search(self._workspace, wait=False)

    @cached_property
    def _progress(self) -> Progress:
        return Progress(self._workspace, self._memory, self._event.call)

    def _start(self) -> list[Notice]:
        key = "greeting"
        if self._event.source in ("compact", "clear"):
            key = "greeting again"
            self._memory.forget_messages(unless_recent=key)
        self._memory.sweep()
        if not (count := self._search.count()):
            return []
        return [message.greeting(key, count, list(filter(self._workspace.exists, lesson_folders(self._workspace))))]

    def _compaction(self) -> list[Notice]:
        self._memory.forget_messages()
        return []

    def _prompt(self) -> list[Notice]:
        from hardwon.agents.hook import prompts, triggers

        self._memory.take("lessons")  # any that still wait were for the prompt before
        if not (text := prompts.request_in(self._event.prompt)):
            return []
        prose = prompts.prose_of(text)
        trigger = triggers.find(prose)
        language = trigger.language if trigger and trigger.language != "en" else prompts.language_of(prose)
        self._progress.set_language(language)
        notices = self._progress.triggered(trigger) if trigger else []
        text = trigger.rest if trigger else text
        if prompts.has_subject(text):
            notices += self._lesson_notices(self._search.confident_lessons(text, MAX_LESSONS), message.PROMPT)
        return notices

    def _command(self) -> list[Notice]:
        run = self._event.run
        words = parse_command(run.line).words
        if words[:1] == ["hardwon"]:
            if words[1:2] == ["capture"] and not run.status:
                self._progress.captured()
            return []
        failed = has_failed(run)
        nudges = self._progress.ran(run, failed=failed)
        if not failed or not run.output.strip():
            return nudges
        notices = self._lesson_notices(
            self._search.confident_lessons(run.output, MAX_LESSONS, output=True), message.FAILURE
        )
        # A lesson that the output names has been shown by `hardwon run` or by a guard.
        return [notice for notice in notices if notice.lesson not in run.output]

    def _edit(self) -> list[Notice]:
        workspace = self._workspace
        edits = _absolute_edits(self._event, workspace)[:_MAX_FILES]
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
        if not (cards := self._search.guarded()):
            return []
        from hardwon.guards import check_edited

        groups: dict[tuple[str, str, str], list[Finding]] = {}
        for file in files:
            for finding in check_edited(self._workspace, file, cards):
                groups.setdefault((finding.path, finding.lesson, finding.message), []).append(finding)
        return [message.guard_notice(group) for group in groups.values()]

    def _lessons_about(self, files: Sequence[str]) -> list[Notice]:
        citing = [each for file in files for each in self._search.citing(file, MAX_LESSONS)]
        close = [
            each
            for each in citing
            if each.confidence >= _MIN_CONFIDENCE and each.card.kind == "lesson" and not each.card.status
        ]
        return self._lesson_notices(sorted(close, key=lambda each: -each.score), message.EDIT)

    def _lesson_notices(self, answers: Sequence["Answer"], heading: str) -> list[Notice]:
        """The best lessons. Once those have been shown, the next best do not take their place."""
        best = {answer.card.path: answer.card for answer in answers if self._still_exists(answer)}
        return [message.lesson_notice(card, heading) for card in list(best.values())[:MAX_LESSONS]]

    def _still_exists(self, answer: "Answer") -> bool:
        """After a large change, such as a switch of branch, the index lags until the background has caught up."""
        workspace, card = self._workspace, answer.card
        return card.origin in workspace.settings.libraries if card.origin else workspace.exists(card.path)


def _workspace_of(event: HookEvent, reporter: Reporter) -> Workspace:
    """Of the folders that the host names, the first that has lessons, and for an edit holds the file.

    An agent's shell wanders: into a submodule, out to /tmp, into a folder that it then deletes. The project's lessons,
    and what the conversation has been shown, must follow it there.
    """
    named = event.folders or (".",)
    present = list(dict.fromkeys(filter(os.path.exists, named)))
    if not present:
        raise HardwonError("no such folder", path=named[0])
    workspaces = [Workspace(folder, reporter) for folder in present]
    if len({workspace.root for workspace in workspaces}) == 1:
        return workspaces[0]
    files = [edit.path for edit in _absolute_edits(event, workspaces[0])]
    return max(workspaces, key=lambda each: (_has_lessons(each), any(map(each.holds, files))))


def _absolute_edits(event: HookEvent, workspace: Workspace) -> list[FileEdit]:
    """A patch names its files from the agent's working folder."""
    start = os.path.realpath(event.folders[0]) if event.folders else workspace.start
    return [edit._replace(path=os.path.join(start, edit.path.replace("\\", "/"))) for edit in event.edits]


def _has_lessons(workspace: Workspace) -> bool:
    try:
        return bool(workspace.settings.libraries) or any(map(workspace.exists, lesson_folders(workspace)))
    except HardwonError:  # the broken settings of a repository that the agent only visits
        return False
