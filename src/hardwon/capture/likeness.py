"""How alike a draft and a lesson are: part by part in their words, and as a whole in their meaning."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from hardwon.analysis.stopwords import FILLER
from hardwon.analysis.tokens import terms
from hardwon.documents.citations import citations
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.summary import problem_of, remedy_of
from hardwon.search import Stored, View, dwelt_on, rarity, tails
from hardwon.workspace.text import one_line

if TYPE_CHECKING:
    from hardwon.search import VectorCache

_LONGEST = 6000  # characters of one part that are compared
_PIECE, _PIECES = 300, 5  # a lesson's part is embedded in pieces about as long as a draft's


def parts_of(draft: Draft) -> dict[str, str]:
    problem = "\n".join([draft.title, *draft.symptoms, *draft.applies_when, draft.problem]).strip()
    parts = {"problem": problem, "cause": draft.cause, "solution": draft.solution, "prevention": draft.prevention}
    return {name: text[:_LONGEST] for name, text in parts.items() if text}


class Words:
    """The words of a text, each weighed by how rare it is, against those of one entry."""

    def __init__(self, view: View, entry: Stored, text: str) -> None:
        self._body = entry.terms("body")
        self._told = {term: rarity(view, term, held=term in self._body) for term in terms(text) if term not in FILLER}
        self.entry_length = self._body.total()
        self.total = sum(self._told.values())

    def held(self) -> float:
        """The share that the entry has. Real lessons file a fact under any heading, so all of the entry counts."""
        return sum(tells for term, tells in self._told.items() if term in self._body) / (self.total or 1)

    def dwelt_on(self) -> float:
        return dwelt_on(self._told, self._body) / (self.total or 1)


def shared_files(draft: Draft, lesson: Lesson) -> float | None:
    """The share of the draft's files that the lesson cites. None unless both name some."""
    cited = {each.text for each in citations(lesson.document) if each.kind == "path"}
    if not cited or not draft.files:
        return None
    return sum(not cited.isdisjoint(tails(file)) for file in draft.files) / len(draft.files)


def jaccard(draft: Draft, lesson: Lesson) -> float:
    """Of the plain words in title and problem."""
    ours = set(re.findall(r"\w+", f"{draft.title} {draft.problem}".casefold()))
    theirs = set(re.findall(r"\w+", f"{lesson.title} {problem_of(lesson)}".casefold()))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def cosine(cache: "VectorCache", parts: Mapping[str, str], lesson: Lesson) -> float:
    """Between the centres of the two: one sentence in common moves it little."""
    remedy = remedy_of(lesson)
    theirs = ["\n".join([lesson.title, *lesson.symptoms, *lesson.applies_when, problem_of(lesson)])]
    theirs += [lesson.part(role) or remedy for role in ("cause", "solution", "prevention")]
    one = cache.embed([" ".join(_pieces(text)[:3]) for text in parts.values()]).sum(axis=0)
    other = cache.embed([piece for text in theirs for piece in _pieces(text)]).sum(axis=0)
    return float(one @ other) / (float((one @ one) * (other @ other)) ** 0.5 or 1)


def _pieces(text: str) -> list[str]:
    prose = re.sub(r"(?ms)^[ \t]*(```|~~~).*?^[ \t]*\1", " ", text[:_LONGEST]).strip() or text[:_LONGEST]
    pieces: list[str] = []
    for sentence in re.split(r"(?<=[.!?。])\s+|\n[ \t]*\n|\n(?=[ \t]*[-*#])", prose):
        plain = one_line(re.sub("[`#|*]", "", sentence))
        if pieces and len(pieces[-1]) + len(plain) <= _PIECE:
            pieces[-1] = f"{pieces[-1]} {plain}".strip()
        elif plain:
            pieces.append(plain[: 2 * _PIECE])
    return pieces[:_PIECES]
