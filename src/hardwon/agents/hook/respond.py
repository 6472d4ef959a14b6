"""What to say to each kind of event."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from hardwon.agents.hook import message, place
from hardwon.agents.hook.hosts import Event
from hardwon.agents.hook.memory import Memory
from hardwon.agents.hook.message import MOST_LESSONS, Item
from hardwon.agents.hook.progress import Progress
from hardwon.documents import lesson_folders
from hardwon.workspace import Reporter, Workspace

if TYPE_CHECKING:
    from hardwon.documents import Finding
    from hardwon.search import Answer, Search

_CLOSE = 0.8  # a lesson that merely cites a file is less sure than this
_MOST_FILES = 8  # of one patch


def respond(event: Event, log: Callable[[str], None]) -> str:
    """The context to add, if any."""
    return _Response(place.workspace_of(event, Reporter(log)), event).text()


class _Response:
    def __init__(self, workspace: Workspace, event: Event) -> None:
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
        if lessons := list(dict.fromkeys(item.lesson for item in chosen if item.lesson)):
            from hardwon.search import record_recall

            record_recall(self._workspace, lessons, "hook")
        return message.render(chosen)

    def _deliver(self, items: list[Item]) -> list[Item]:
        """What cannot be said now waits for the next event that is heard. Capturing is not a subagent's job."""
        event = self._event
        slots = {
            "lessons": [item for item in items if item.lesson],
            "nudge": [item for item in items if not item.lesson],
        }
        waiting = ("lessons", "nudge") if not event.is_heard else ("nudge",) if event.subagent else ()
        for slot in waiting:
            if held := slots.pop(slot):
                self._memory.hold(slot, held)
        if not waiting and event.kind != "start":
            for slot, fresh in slots.items():
                fresh += [Item(*fields) for fields in self._memory.take(slot) or ()]
        return message.choose(slots.get("nudge", []) + slots.get("lessons", []), self._claim)

    def _claim(self, item: Item) -> bool:
        is_new = self._memory.tell(item.key)
        if is_new and item.lesson and item.lesson != item.key:  # a guard's finding has pointed to its lesson
            self._memory.tell(item.lesson)
        return is_new

    @cached_property
    def _search(self) -> "Search":
        from hardwon.search import Search

        return Search(self._workspace, wait=False)

    @cached_property
    def _progress(self) -> Progress:
        return Progress(self._workspace, self._memory, self._event)

    def _start(self) -> list[Item]:
        key = "greeting"
        if self._event.source in ("compact", "clear"):
            key = "greeting again"
            self._memory.forget(unless_just_told=key)
        self._memory.sweep()
        if not (count := self._search.count()):
            return []
        return [message.greeting(key, count, list(filter(self._workspace.exists, lesson_folders(self._workspace))))]

    def _compaction(self) -> list[Item]:
        self._memory.forget()
        return []

    def _prompt(self) -> list[Item]:
        from hardwon.agents.hook import languages, prompts, triggers

        self._memory.take("lessons")  # any that still wait were for the prompt before
        if not (text := prompts.request_in(self._event.text)):
            return []
        prose = languages.prose_of(text)
        trigger = triggers.find(prose)
        self._progress.spoke(trigger.language if trigger and trigger.language != "en" else languages.language_of(prose))
        items = self._progress.triggered(trigger) if trigger else []
        text = trigger.rest if trigger else text
        if prompts.has_subject(text):
            items += self._items(self._search.applying(text, MOST_LESSONS), message.PROMPT)
        return items

    def _command(self) -> list[Item]:
        from hardwon.analysis import parse_command

        event, command = self._event, parse_command(self._event.command)
        if command.words[:1] == ["hardwon"]:
            if command.words[1:2] == ["capture"] and not event.failed:
                self._progress.captured()
            return []
        failed = bool(event.failed)
        if not failed and command.words and (event.failed is None or command.hides_status):
            from hardwon.analysis import shows_failure

            failed = not command.commits and shows_failure(event.text)
        if not failed:
            return self._progress.passed(command)
        self._progress.failed(command)
        output = event.text.partition("\n")[2] if event.text.startswith("Exit code ") else event.text
        if not output.strip():
            return []
        items = self._items(self._search.applying(output, MOST_LESSONS, output=True), message.FAILURE)
        return [item for item in items if item.lesson not in output]  # `hardwon run` or a guard has named it

    def _edit(self) -> list[Item]:
        workspace = self._workspace
        typed = place.edited_files(self._event, workspace)[:_MOST_FILES]
        files = [workspace.relative(file) for file in typed if workspace.holds(file)]
        folders = tuple(f"{folder}/" for folder in lesson_folders(workspace))
        if any(file.startswith(folders) and file.lower().endswith(".md") for file in files):
            self._progress.captured()
            return []
        if not files:
            return []
        self._progress.edited(files)
        violations = self._violations(files)
        named = {item.lesson for item in violations}
        return violations + [item for item in self._tied(files) if item.lesson not in named]

    def _violations(self, files: Sequence[str]) -> list[Item]:
        if not (cards := self._search.guarded()):
            return []
        from hardwon.guards import check_edited

        groups: dict[tuple[str, str, str], list[Finding]] = {}
        for file in files:
            for finding in check_edited(self._workspace, file, cards):
                groups.setdefault((finding.path, finding.lesson, finding.message), []).append(finding)
        return [message.of_violations(group) for group in groups.values()]

    def _tied(self, files: Sequence[str]) -> list[Item]:
        tied = [each for file in files for each in self._search.tied_to(file, MOST_LESSONS)]
        close = [
            each for each in tied if each.confidence >= _CLOSE and each.card.kind == "lesson" and not each.card.status
        ]
        return self._items(sorted(close, key=lambda each: -each.score), message.EDIT)

    def _items(self, answers: Sequence["Answer"], lead: str) -> list[Item]:
        """Only ever the best: once they have been told, the next best do not move up to take their place."""
        best = {answer.card.path: answer.card for answer in answers if self._is_there(answer)}
        return [message.of_card(card, lead) for card in list(best.values())[:MOST_LESSONS]]

    def _is_there(self, answer: "Answer") -> bool:
        """After a large change, such as a switch of branch, the index lags until the background has caught up."""
        workspace, card = self._workspace, answer.card
        return card.origin in workspace.settings.libraries if card.origin else workspace.exists(card.path)
