"""How alike a draft and a lesson are, in words and in meaning, and the model that turns that into a score."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from hardwon.analysis.logistic import LogisticModel
from hardwon.analysis.rarity import idf_with_prior, tf_weighted
from hardwon.analysis.tokens import content_terms, plain_words
from hardwon.capture.outcome import Level
from hardwon.documents.citations import citations
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import without_fences
from hardwon.documents.summary import problem_of, remedy_of
from hardwon.search import IndexView, StoredRecord, path_suffixes
from hardwon.workspace.text import one_line

if TYPE_CHECKING:
    from hardwon.search import VectorCache

HIGH, MODERATE = 0.7, 0.25
_MIN_SHARED_IDF = 15  # about five rare words
_MAX_PART_LENGTH = 6000  # characters
_CHUNK_LENGTH, _MAX_CHUNKS = 300, 5  # a lesson's part is embedded in chunks about as long as a draft's part


class Features(NamedTuple):
    """Of one draft and one candidate lesson."""

    remedy_coverage: float  # how much of the draft's cause, solution and prevention the lesson has, by IDF
    lead_over_rivals: float  # its TF-weighted coverage of the whole draft, less the mean of the other candidates'
    gap_to_best: float  # by BM25: 0 for the top candidate, up to 1
    long_draft: float  # a long draft shares many words with any lesson on its subject
    short_draft: float  # a short one may share half its words by chance
    long_lesson: float  # a long lesson has most words somewhere
    cosine: float  # of the embeddings
    shared_files: float  # not fitted, because the labelled cases name no files


# Fitted on model-labelled cases by benchmarks/fit.py. The bias makes a score pass HIGH where the odds are about even,
# leaning to high: a false duplicate costs a question, and a missed one a second file.
SEMANTIC_MODEL = LogisticModel(
    bias=-1.8, remedy_coverage=4.8, lead_over_rivals=5.3, gap_to_best=-5, long_draft=-9, long_lesson=-0.9, cosine=9.8,
    shared_files=0.4,
)  # fmt: skip
LEXICAL_MODEL = LogisticModel(
    bias=3, remedy_coverage=7.4, lead_over_rivals=11.4, gap_to_best=-6.8, long_draft=-7.5, short_draft=-1.6,
    long_lesson=-1.02, shared_files=0.4,
)  # fmt: skip


def score_of(features: Features, shared_idf: float, *, semantic: bool) -> float:
    """From 0 to 1. Without embeddings, a high score also needs several rare words in common."""
    if semantic:
        return SEMANTIC_MODEL.probability(features._asdict())
    return min(LEXICAL_MODEL.probability(features._asdict()), (shared_idf / _MIN_SHARED_IDF) ** 3 * HIGH)


def level_of(score: float) -> Level:
    return "high" if score > HIGH else "moderate" if score > MODERATE else "low"


def parts_of(draft: Draft) -> dict[str, str]:
    """The texts of a draft that are compared, by name."""
    problem = "\n".join([draft.title, *draft.symptoms, *draft.applies_when, draft.problem]).strip()
    parts = {"problem": problem, "cause": draft.cause, "solution": draft.solution, "prevention": draft.prevention}
    return {name: text[:_MAX_PART_LENGTH] for name, text in parts.items() if text}


class SharedTerms:
    """The terms of a text, each weighted by its IDF, against those of one indexed lesson.

    `indexed` says that the text is itself from a lesson in the index, which must not make its terms look commoner.
    """

    def __init__(self, view: IndexView, entry: StoredRecord, text: str, *, indexed: bool) -> None:
        self._body = entry.terms("body")
        self._idf = {}
        for term in content_terms(text):
            counted = indexed + (term in self._body)  # the two that are compared say nothing of how rare it is
            self._idf[term] = idf_with_prior(term, max(view.frequency(term) - counted, 0), max(view.size - counted, 0))
        self.lesson_length = self._body.total()
        self.total_idf = sum(self._idf.values())
        self.shared_idf = sum(idf for term, idf in self._idf.items() if term in self._body)

    def coverage(self) -> float:
        """The share that the lesson has. Real lessons put a fact under any heading, so all of the lesson counts."""
        return self.shared_idf / (self.total_idf or 1)

    def tf_weighted_coverage(self) -> float:
        return tf_weighted(self._idf, self._body) / (self.total_idf or 1)


def shared_files(draft: Draft, lesson: Lesson) -> float | None:
    """The share of the draft's files that the lesson cites. None unless both name some."""
    cited = {each.text for each in citations(lesson.document) if each.kind == "path"} if draft.files else set()
    return sum(not cited.isdisjoint(path_suffixes(file)) for file in draft.files) / len(draft.files) if cited else None


def jaccard(draft: Draft, lesson: Lesson) -> float:
    """Of the plain words in title and problem."""
    ours = set(plain_words(f"{draft.title} {draft.problem}"))
    theirs = set(plain_words(f"{lesson.title} {problem_of(lesson)}"))
    return len(ours & theirs) / (len(ours | theirs) or 1)


def cosine(cache: "VectorCache", parts: Mapping[str, str], lesson: Lesson) -> float:
    """Between the mean embeddings of the two, so that one sentence in common moves it little."""
    remedy = remedy_of(lesson)
    theirs = ["\n".join([lesson.title, *lesson.symptoms, *lesson.applies_when, problem_of(lesson)])]
    theirs += [lesson.part(role) or remedy for role in ("cause", "solution", "prevention")]
    one = cache.embed([" ".join(chunks(text)[:3]) for text in parts.values()]).sum(axis=0)
    other = cache.embed([chunk for text in theirs for chunk in chunks(text)]).sum(axis=0)
    return float(one @ other) / (float((one @ one) * (other @ other)) ** 0.5 or 1)


def chunks(text: str) -> list[str]:
    """The start of a text's prose, cut between sentences."""
    text = text[:_MAX_PART_LENGTH]
    prose = without_fences(text).strip() or text
    found: list[str] = []
    for sentence in re.split(r"(?<=[.!?。])\s+|\n[ \t]*\n|\n(?=[ \t]*[-*#])", prose):
        plain = one_line(re.sub("[`#|*]", "", sentence))
        if found and len(found[-1]) + len(plain) <= _CHUNK_LENGTH:
            found[-1] = f"{found[-1]} {plain}".strip()
        elif plain:
            found.append(plain[: 2 * _CHUNK_LENGTH])
    return found[:_MAX_CHUNKS]
