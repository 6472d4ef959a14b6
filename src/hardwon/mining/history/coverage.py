"""Whether a lesson already covers a fix."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, timedelta

from hardwon.analysis.commit_message import tickets_in
from hardwon.analysis.rarity import idf
from hardwon.analysis.tokens import content_terms, terms
from hardwon.documents.citations import paths_in
from hardwon.documents.lesson import Lesson
from hardwon.documents.usual_places import is_log, is_markdown
from hardwon.mining.history.commits import ParsedCommit

# The share of a subject's words, weighted by rarity, that a lesson's summary has to hold.
_MIN_SHARE, _MIN_SHARE_WITH_FILE, _MIN_SHARE_WITH_TICKET = 0.75, 0.5, 0.15
_DAYS_TO_WRITE = range(-1, 4)  # from a fix to its lesson; time zones can put the lesson a day earlier
_MIN_RETOLD_TERMS, _MIN_RETOLD_SHARE = 9, 0.4  # the share is of the shorter of a paragraph and a message's opening
_OPENING = 500  # characters


class Coverage:
    """The lessons, indexed by the commits, tickets, files and words that they mention."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self._dates: dict[str, date | None] = {}
        self._ids: dict[str, set[str]] = defaultdict(set)
        self._by_ticket: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[tuple[str, str]]] = defaultdict(set)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._headlines: dict[str, frozenset[str]] = {}
        self._entry_files: set[str] = set()
        self._texts_on: dict[date, list[str]] = defaultdict(list)
        self._paragraphs_on: dict[date, list[frozenset[str]]] = {}
        for lesson in lessons:
            self._add(lesson)

    def _add(self, lesson: Lesson) -> None:
        self._dates[lesson.key] = lesson.last_updated or lesson.date
        if lesson.date:
            self._texts_on[lesson.date].append(lesson.text)
        if lesson.is_entry:
            self._entry_files.add(lesson.path)
        for cited in re.findall(r"\b[0-9a-f]{7,64}\b", lesson.text):
            self._ids[cited[:7]].add(cited)
        for ticket in tickets_in(re.sub(r"/(?:pull|issues)/(?=\d)", " #", lesson.text)):
            self._by_ticket[ticket].add(lesson.key)
        for path in set(paths_in(lesson.text)):
            self._by_name[posixpath.basename(path)].add((path.removeprefix("./"), lesson.key))
        self._headlines[lesson.key] = frozenset(terms(" ".join([lesson.title, *lesson.symptoms])))
        summary = [lesson.title, *lesson.symptoms, *lesson.tags, lesson.part("problem")[:500]]
        for word in terms(" ".join([*summary, lesson.part("solution")[:300]])):
            self._by_word[word].add(lesson.key)

    def covers(self, commit: ParsedCommit) -> bool:
        """Whether a lesson cites the commit, came with it, or describes the same problem."""
        return self._cites(commit) or self._describes(commit)

    def retells(self, commit: ParsedCommit) -> bool:
        """Whether a lesson of the same days tells of it in one paragraph, as a summary of a day's work does."""
        told = frozenset(content_terms(f"{commit.message.title} {commit.message.body[:_OPENING]}"))
        if len(told) < _MIN_RETOLD_TERMS:
            return False
        day = datetime.fromtimestamp(min(commit.commit_time, 2**33), UTC).date()
        return any(
            len(shared := told & paragraph) >= _MIN_RETOLD_TERMS
            and len(shared) >= _MIN_RETOLD_SHARE * min(len(told), len(paragraph))
            and not shared.isdisjoint(commit.message.words)
            for days in _DAYS_TO_WRITE
            for paragraph in self._paragraphs(day + timedelta(days))
        )

    def _paragraphs(self, day: date) -> list[frozenset[str]]:
        """The terms of each paragraph or item in the lessons of that day."""
        if day not in self._paragraphs_on:
            found = (part for text in self._texts_on[day] for part in re.split(r"\n(?:\s*\n|\s*[-*] )", text))
            self._paragraphs_on[day] = [frozenset(content_terms(part[:_OPENING])) for part in found]
        return self._paragraphs_on[day]

    def covers_hotspot(self, file: str, commits: Sequence[ParsedCommit]) -> bool:
        """Whether a lesson cites the file and is no older than the hotspot, or covers any of its commits."""
        began = datetime.fromtimestamp(commits[0].author_time, UTC).date()
        since = any((self._dates[lesson] or began) >= began for lesson in self._citing([file]))
        return since or any(map(self.covers, commits))

    def _cites(self, commit: ParsedCommit) -> bool:
        added_lessons = sum(file in self._dates for file in commit.added)
        # A file of entries that has since been split or emptied counts too.
        added_lessons += sum(file in self._entry_files or (is_markdown(file) and is_log(file)) for file in commit.files)
        return 0 < added_lessons <= 3 or commit.id.startswith(tuple(self._ids.get(commit.id[:7], ())))

    def _describes(self, commit: ParsedCommit) -> bool:
        matched_idf: dict[str, float] = defaultdict(float)
        matches: Counter[str] = Counter()
        total = 0.0
        for word in commit.message.words:
            lessons = self._by_word.get(word, set())
            weight = idf(len(lessons), len(self._dates))
            total += weight
            matches.update(lessons)
            for lesson in lessons:
                matched_idf[lesson] += weight
        on_file = self._citing(commit.main_files)
        on_ticket = {lesson for ticket in commit.message.tickets for lesson in self._by_ticket.get(ticket, ())}
        return bool(on_file & on_ticket) or any(
            (lesson in on_ticket and weight >= _MIN_SHARE_WITH_TICKET * total)
            or (lesson in on_file and matches[lesson] >= 2 and weight >= _MIN_SHARE_WITH_FILE * total)
            or (matches[lesson] >= 3 and weight >= _MIN_SHARE * total and self._is_about(lesson, commit))
            for lesson, weight in matched_idf.items()
        )

    def _is_about(self, lesson: str, commit: ParsedCommit) -> bool:
        """Whether half the subject's words are in the title or symptoms. Elsewhere they can match by chance."""
        return 2 * len(commit.message.words & self._headlines[lesson]) >= len(commit.message.words)

    def _citing(self, files: Iterable[str]) -> set[str]:
        return {
            lesson
            for file in files
            for cited, lesson in self._by_name.get(posixpath.basename(file), ())
            if f"/{file}".endswith(f"/{cited}")
        }
