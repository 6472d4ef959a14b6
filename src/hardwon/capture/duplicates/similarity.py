"""How alike a draft and a lesson are, in words and in meaning, and the model that turns that into a score."""

import math
import re
import statistics
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.analysis.logistic import LogisticModel
from hardwon.analysis.tokens import plain_words
from hardwon.capture.duplicates.neighbours import NEIGHBOURS, Neighbour, Wording, coverage, shared_idf, tf_coverage
from hardwon.capture.outcome import Level
from hardwon.documents.citations import citations
from hardwon.documents.draft import Draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import without_fences
from hardwon.documents.summary import problem_of, remedy_of
from hardwon.search import path_suffixes
from hardwon.workspace.text import one_line

if TYPE_CHECKING:
    from hardwon.search import VectorCache

HIGH, MODERATE = 0.7, 0.25
_MIN_SHARED_IDF = 15  # about five rare words
_MIN_LEAD = 0.03
_TYPICAL_RIVAL = 0.55  # as a share of a candidate's own coverage; stands in for rivals that a small repository lacks
# These are IDFs, summed over the terms.
_LONG_REMEDY, _LONG_DRAFT = 85, 180
_SHORT_REMEDY = 45  # a remedy of fewer words is in many lessons by chance, and counts for that much less
_SHORT_LESSON_TERMS = 100  # below this, as in a one-line entry, brevity is no further evidence
_MAX_PART_LENGTH = 6000  # characters
_CHUNK_LENGTH, _MAX_CHUNKS = 300, 5  # a lesson's part is embedded in chunks about as long as a draft's part


class Features(NamedTuple):
    """Of one draft and one candidate lesson. Two problems on one subject differ most in their remedies."""

    remedy_coverage: float  # how much of the draft's cause, solution and prevention the lesson has, by IDF
    remedy_lead: float  # the same weighted by term frequency, less the mean of the other candidates'
    crowding: float  # the other candidates' mean TF-IDF cosine, which is high in a series of lessons on one subject
    long_draft: float  # a long draft shares many words with any lesson on its subject
    long_lesson: float  # a long lesson has most words somewhere
    shared_idf: float  # of all the terms in common
    cosine: float = 0  # of the embeddings
    shared_files: float = 0  # not fitted, because the labelled cases name no files


# The output of benchmarks/fit.py. The biases lean to HIGH: a false duplicate costs a question, and a missed one a file.
SEMANTIC_MODEL = LogisticModel(
    bias=-3.47, remedy_coverage=5.79, remedy_lead=9.1, crowding=-9.28, long_draft=-10.02, long_lesson=-0.75,
    cosine=11.23, shared_files=0.4,
)  # fmt: skip
LEXICAL_MODEL = LogisticModel(
    bias=4.9, remedy_coverage=11.31, remedy_lead=11.72, crowding=-5.18, long_draft=-8.64, long_lesson=-1.55,
    shared_files=0.4,
)  # fmt: skip


def lexical_features(wording: Wording, neighbours: Sequence[Neighbour]) -> list[Features]:
    """For each neighbour, with the others as its rivals. A draft without a remedy is judged by half its problem."""
    remedy, weight = (wording.remedy, 1.0) if wording.remedy else (wording.whole, 0.5)
    weight *= min(sum(remedy.values()) / _SHORT_REMEDY, 1)
    coverages = [weight * tf_coverage(remedy, each.lesson) for each in neighbours]
    cosines = sum(each.word_cosine for each in neighbours)
    found = []
    for number, ((lesson, cosine), own) in enumerate(zip(neighbours, coverages, strict=True)):
        rivals = coverages[:number] + coverages[number + 1 :] + [own * _TYPICAL_RIVAL] * (NEIGHBOURS - len(coverages))
        features = Features(
            remedy_coverage=weight * coverage(remedy, lesson),
            remedy_lead=own - statistics.fmean(rivals),
            crowding=(cosines - cosine) / (NEIGHBOURS - 1),
            long_draft=long_draft(wording),
            long_lesson=math.log(max(lesson.body.total(), _SHORT_LESSON_TERMS)),
            shared_idf=shared_idf(wording.whole, lesson),
        )
        found.append(features)
    return found


def long_draft(wording: Wording) -> float:
    return math.log(max(sum(wording.remedy.values()) / _LONG_REMEDY, sum(wording.whole.values()) / _LONG_DRAFT, 1))


def score_of(features: Features, *, semantic: bool) -> float:
    """From 0 to 1. A high score needs a lead over the rivals and, without embeddings, several rare words in common."""
    score = (SEMANTIC_MODEL if semantic else LEXICAL_MODEL).probability(features._asdict())
    is_supported = features.remedy_lead >= _MIN_LEAD and (semantic or features.shared_idf >= _MIN_SHARED_IDF)
    return score if is_supported else min(score, HIGH)


def level_of(score: float) -> Level:
    return "high" if score > HIGH else "moderate" if score > MODERATE else "low"


def parts_of(draft: Draft) -> dict[str, str]:
    """The texts of a draft that are compared, by name."""
    problem = "\n".join([draft.title, *draft.symptoms, *draft.applies_when, draft.problem]).strip()
    parts = {"problem": problem, "cause": draft.cause, "solution": draft.solution, "prevention": draft.prevention}
    return {name: text[:_MAX_PART_LENGTH] for name, text in parts.items() if text}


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
