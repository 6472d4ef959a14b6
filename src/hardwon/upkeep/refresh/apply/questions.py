"""The decisions that a refresh leaves to the user."""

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


class Prompter(Protocol):
    """Asks the user for the decisions that a refresh cannot make alone."""

    has_model: bool

    def choose(self, question: Question) -> Answer: ...

    def successor(self, assessment: Assessment, *, by_model: bool) -> Draft | None:
        """A draft from a file that the user names, or from their model. None if they change their mind."""


POSTPONE: dict[Answer, str] = {"skip": "Decide later", "stop": "Decide this and the rest later"}


def question_for(assessment: Assessment, other_title: str, *, has_model: bool) -> Question:
    """`other_title` is the title of the lesson that this one may be merged into."""
    stale: dict[Answer, str] = {"stale": "Mark it stale"} if assessment.status == "active" else {}
    keep: dict[Answer, str] = {"keep": "Keep it, and remember that"}
    delete: dict[Answer, str] = {"delete": "Delete it"}
    successor: dict[Answer, str] = {"draft": "Replace it: have your model draft a successor"} if has_model else {}
    successor["successor"] = "Replace it with a draft from a file"
    choices: dict[Answer, str]
    if assessment.outcome == "consolidate":
        merge: dict[Answer, str] = {"merge": "Merge it into the other", "reverse": "Merge the other into this"}
        both: dict[Answer, str] = {"keep": "Keep both, and remember that"}
        choices = both | merge if assessment.confidence == "low" else merge | both
    elif assessment.outcome == "delete":
        choices = delete | stale | successor | keep
    elif assessment.into:
        choices = {"yes": f"Point its links to {assessment.into}, and delete it"}
        choices |= keep
    else:
        choices = successor | stale | keep | delete
    facts = [assessment.title, assessment.reason, *([f"The other: {other_title}"] if other_title else [])]
    facts += [f"- {each.message}" for each in assessment.evidence[:5]]
    text = assessment.questions[0] if assessment.questions else "What should be done?"
    return Question(assessment.path, facts, text, choices | POSTPONE)
