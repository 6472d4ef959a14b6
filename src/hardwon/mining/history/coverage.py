"""Whether a lesson already tells of a fix."""

import math
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime

from hardwon.analysis.tokens import terms
from hardwon.documents.citations import paths_in
from hardwon.documents.lesson import Lesson
from hardwon.mining.history.commits import ParsedCommit, tickets_in

# The share of a subject's words, weighted by rarity, that a lesson's summary has to hold.
_ALONE, _WITH_A_FILE, _WITH_A_TICKET = 0.75, 0.5, 0.15


class Coverage:
    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._dates: dict[str, date | None] = {}
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._by_ticket: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._headlines: dict[str, frozenset[str]] = {}
        for lesson in lessons:
            self._add(lesson)

    def _add(self, lesson: Lesson) -> None:
        self._dates[lesson.path] = lesson.last_updated or lesson.date
        for cited in re.findall(r"\b[0-9a-f]{7,64}\b", lesson.text):
            self._ids[cited[:7]].add(cited)
        for ticket in tickets_in(re.sub(r"/(?:pull|issues)/(?=\d)", " #", lesson.text)):
            self._by_ticket[ticket].add(lesson.path)
        for path in set(paths_in(lesson.text)):
            self._by_name[posixpath.basename(path)].add((path.removeprefix("./"), lesson.path))
        self._headlines[lesson.path] = frozenset(terms(" ".join([lesson.title, *lesson.symptoms])))
        summary = [lesson.title, *lesson.symptoms, *lesson.tags, lesson.part("problem")[:500]]
        for word in terms(" ".join([*summary, lesson.part("solution")[:300]])):
            self._by_word[word].add(lesson.path)

    def covers(self, commit: ParsedCommit) -> bool:
        """Whether a lesson cites the commit, came with it, or is about the same thing."""
        return self._names(commit) or self._describes(commit)

    def covers_hotspot(self, file: str, commits: Sequence[ParsedCommit]) -> bool:
        """Whether a lesson on the file was written during or since, or one tells of any of the commits."""
        began = datetime.fromtimestamp(commits[0].author_time, UTC).date()
        since = any((self._dates[lesson] or began) >= began for lesson in self._citing([file]))
        return since or any(map(self.covers, commits))

    def _names(self, commit: ParsedCommit) -> bool:
        came_with_it = sum(file in self._dates for file in commit.added)
        return 0 < came_with_it <= 3 or commit.id.startswith(tuple(self._ids.get(commit.id[:7], ())))

    def _describes(self, commit: ParsedCommit) -> bool:
        held: dict[str, float] = defaultdict(float)
        matches: Counter[str] = Counter()
        total = 0.0
        for word in commit.message.words:
            holders = self._by_word.get(word, set())
            weight = math.log(1 + len(self._dates) / max(1, len(holders)))
            total += weight
            matches.update(holders)
            for lesson in holders:
                held[lesson] += weight
        on_file = self._citing(commit.main_files)
        on_ticket = {lesson for ticket in commit.message.tickets for lesson in self._by_ticket.get(ticket, ())}
        return bool(on_file & on_ticket) or any(
            (lesson in on_ticket and weight >= _WITH_A_TICKET * total)
            or (lesson in on_file and matches[lesson] >= 2 and weight >= _WITH_A_FILE * total)
            or (matches[lesson] >= 3 and weight >= _ALONE * total and self._is_about(lesson, commit))
            for lesson, weight in held.items()
        )

    def _is_about(self, lesson: str, commit: ParsedCommit) -> bool:
        """Words that are only scattered over a lesson's tags and prose meet a short subject by chance."""
        return 2 * len(commit.message.words & self._headlines[lesson]) >= len(commit.message.words)

    def _citing(self, files: Iterable[str]) -> set[str]:
        return {
            lesson
            for file in files
            for cited, lesson in self._by_name.get(posixpath.basename(file), ())
            if f"/{file}".endswith(f"/{cited}")
        }
