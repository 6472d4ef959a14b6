"""The decisions that a refresh leaves to a person."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from hardwon.documents.draft import Draft
from hardwon.upkeep.refresh.results import Assessment

Answer = Literal["merge", "reverse", "draft", "successor", "delete", "stale", "keep", "skip", "stop", "yes"]


class Question(NamedTuple):
    """`choices` are answers with their wording, the recommended one first."""

    about: str
    facts: Sequence[str]
    text: str
    choices: dict[Answer, str]
    diff: str = ""


class Person(Protocol):
    has_model: bool

    def choose(self, question: Question) -> Answer: ...

    def successor(self, review: Assessment, *, by_model: bool) -> Draft | None:
        """A draft from a file that they name, or from their model. None if they think better of it."""


LATER: dict[Answer, str] = {"skip": "Decide later", "stop": "Decide this and the rest later"}


def question_for(review: Assessment, other_title: str, *, has_model: bool) -> Question:
    """`other_title` is that of the lesson that it may go into."""
    stale: dict[Answer, str] = {"stale": "Mark it stale"} if review.status == "active" else {}
    keep: dict[Answer, str] = {"keep": "Keep it, and remember that"}
    delete: dict[Answer, str] = {"delete": "Delete it"}
    successor: dict[Answer, str] = {"draft": "Replace it: have your model draft a successor"} if has_model else {}
    successor["successor"] = "Replace it with a draft from a file"
    choices: dict[Answer, str]
    if review.outcome == "consolidate":
        merge: dict[Answer, str] = {"merge": "Merge it into the other", "reverse": "Merge the other into this"}
        both: dict[Answer, str] = {"keep": "Keep both, and remember that"}
        choices = both | merge if review.confidence == "low" else merge | both
    elif review.outcome == "delete":
        choices = delete | stale | successor | keep
    elif review.into:
        choices = {"yes": f"Point its links to {review.into}, and delete it"}
        choices |= keep
    else:
        choices = successor | stale | keep | delete
    facts = [review.title, review.reason, *([f"The other: {other_title}"] if other_title else [])]
    facts += [f"- {each.message}" for each in review.evidence[:5]]
    return Question(
        review.path, facts, review.questions[0] if review.questions else "What should be done?", choices | LATER
    )
