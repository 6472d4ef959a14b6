"""The stretches of a transcript in which a command failed, things were tried, and it passed."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hardwon.analysis.failures import describes_problem, shows_failure
from hardwon.mining.prefill.events import Command, Edit, Event, Folder, Step, Words

_MOST_STEPS = 200
_MOST_ATTEMPTS = 12
_MOST_OPEN = 20
_LOOKS = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|fd|wc|pwd|cd|echo|which|type|test|\[|diff|stat|file|tree|nl|env|printenv|sleep"
    r"|ps|export|source|\.|set|true|sort|jq|awk|sed(?! -i)"
    r"|git (?:status|log|diff|show|grep|blame|branch|add|commit)|hardwon)(?: |$)"
)
_RUNNERS = re.compile(
    r"^(?:\w+=\S* +|(?:sudo|time|timeout \S+|npx|bunx|(?:uv|poetry|pipenv) run"
    r"|(?:bundle|pnpm) exec|python[\d.]* -m) +)*"
)
_HAS_VERBS = re.compile(
    r"npm|pnpm|yarn|bun|deno|cargo|go|make|just|git|docker|pip\d?|uv|dotnet|mvn|gradlew?"
    r"|python[\d.]*|node|(?:ba)?sh|ruby"
)
_CHANGES = re.compile(
    r"\b(?:install|uninstall|add|remove|upgrade|update|sync|migrate|rm|mv|cp|ln|chmod|mkdir"
    r"|restart|clean|config|sed -i)\b"
)
_FOLLOWS_UP = re.compile(r"(?i)\b(?:still|again|instead|try|same|fix|revert|undo|what about|go ahead)\b")


class Attempt(NamedTuple):
    steps: list[Step]
    result: Command  # the failure that followed


@dataclass
class Episode:
    """`steps` are the changes since the latest failure, and `words` are the agent's since then."""

    request: str
    failure: Command
    attempts: list[Attempt] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    words: deque[str] = field(default_factory=lambda: deque(maxlen=8))
    before: list[Edit] = field(default_factory=list)  # edits since the request, such as a test that shows the bug
    success: Command | None = None

    @property
    def merit(self) -> tuple[bool, int]:
        return self.success is not None, len(self.attempts)


class Story:
    """Reads a transcript's events, and keeps the episode most worth a lesson: solved, and after the most tries."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.folder = ""
        self.events = 0
        self._request = ""
        self._edits: deque[Edit] = deque(maxlen=_MOST_STEPS)
        self._words: deque[str] = deque(maxlen=8)
        self._open: dict[str, Episode] = {}
        self._best: Episode | None = None
        self._closing: Episode | None = None  # solved, and still taking the agent's summing up
        self._unsolved: Episode | None = None  # of those that the user moved on from
        self._edited: Episode | None = None
        for event in events:
            self._take(event)
        self._end_turn()

    @property
    def episode(self) -> Episode | None:
        """Where no command failed, a request that led to edits stands in, with an empty failure."""
        return self._best or self._best_unsolved() or self._edited

    def _best_unsolved(self) -> Episode | None:
        known = [*reversed(self._open.values()), *filter(None, [self._unsolved])]
        return max(known, key=lambda each: each.merit, default=None)

    def _take(self, event: Event) -> None:
        if isinstance(event, Folder):
            self.folder = self.folder or event.path
            return
        self.events += 1
        if isinstance(event, Command):
            self._ran(event)
        elif isinstance(event, Edit):
            self._edits.append(event)
            self._changed(event)
        elif event.by_user:
            self._asked(event)
        else:
            self._words.append(event.text)
            for episode in filter(None, (*self._open.values(), self._closing)):
                episode.words.append(event.text)

    def _asked(self, words: Words) -> None:
        self._closing = None
        if len(words.text) > 20 or not self._request:  # "go on" and "yes" belong to the request before them
            self._end_turn()
            self._request = words.text
            if not (_FOLLOWS_UP.search(words.text) or describes_problem(words.text)):  # other work is no try at a fix
                self._unsolved = self._best_unsolved()
                self._open.clear()

    def _end_turn(self) -> None:
        """The last request that tells of trouble is kept, and failing that the last of all."""
        was_problem = self._edited and describes_problem(self._edited.request)
        is_outranked = was_problem and not describes_problem(self._request)
        if self._edits and not is_outranked:
            self._edited = Episode(self._request, Command(""), steps=list(self._edits), words=self._words.copy())
        self._edits.clear()
        self._words.clear()

    def _changed(self, step: Step) -> None:
        for episode in self._open.values():
            if len(episode.steps) < _MOST_STEPS:
                episode.steps.append(step)
        if self._closing and isinstance(step, Edit) and len(self._closing.before) < _MOST_STEPS:
            self._closing.before.append(step)

    def _ran(self, command: Command) -> None:
        kinds = _kinds_of(command.text)
        if not kinds:
            return
        kind, hides_status = kinds[-1], command.status is None or bool(re.search(r"[|;]", command.text))
        failed = bool(command.status) or (hides_status and shows_failure(command.output))
        episode = self._open.get(kind)
        if _CHANGES.search(command.text) and (len(kinds) > 1 or not (failed or episode)):
            self._changed(command._replace(output=""))
        if failed:
            self._failed(kind, command)
        elif episode and not (episode.steps and _are_unrelated(command.text, episode.failure.text)):
            del self._open[kind]
            was_run_another_way = command.text != episode.failure.text
            if not episode.steps and was_run_another_way and not _are_unrelated(command.text, episode.failure.text):
                episode.steps.append(command)
            if episode.steps:
                episode.success = command
                if self._best is None or episode.merit >= self._best.merit:
                    self._best = self._closing = episode

    def _failed(self, kind: str, command: Command) -> None:
        self._closing = None
        episode = self._open.get(kind)
        if episode is None:
            self._open[kind] = Episode(self._request, command, before=list(self._edits))
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
        elif episode.steps:
            episode.attempts = [*episode.attempts, Attempt(episode.steps, command)][-_MOST_ATTEMPTS:]
            episode.steps = []
            episode.words.clear()


def _are_unrelated(one: str, other: str) -> bool:
    """That `pytest tests/a.py` passes says nothing of `pytest tests/b.py`."""
    ours, theirs = (
        set(re.findall(r"[\w-]+\.[a-z]{1,4}\b(?!/)", text[:2000].rpartition("&&")[2].partition("|")[0]))
        for text in (one, other)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _kinds_of(text: str) -> list[str]:
    """What a line runs, less its arguments and whatever only looks: `cd a && uv run pytest -x | tail` runs pytest."""
    kinds = []
    unquoted = re.sub(r"""\"[^"]*(?:"|$)|'[^']*(?:'|$)""", "''", text[:2000].partition("<<")[0])
    for part in re.split(r"&&|\|\||;|\n", unquoted):
        command = _RUNNERS.sub("", re.sub(r"^\S*/", "", part.partition("|")[0].strip(" (")))
        words = [word for word in command.split() if word != "run" and not word.startswith(("-", "2>", ">"))]
        if words and not _LOOKS.match(command):
            kinds.append(" ".join(words[:2]) if _HAS_VERBS.fullmatch(words[0]) else words[0])
    return kinds
