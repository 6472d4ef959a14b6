"""The glossary's share of a refresh."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from hardwon.documents.glossary import Glossary, read_glossary
from hardwon.documents.lessons import Lessons
from hardwon.documents.locations import GLOSSARY
from hardwon.upkeep.concepts.review import ConceptAssessment, commit_message, decided, plan_review, review_concepts
from hardwon.upkeep.refresh.asking import LATER, Answer, Person, Question
from hardwon.upkeep.refresh.editor import Editor, RefusalError
from hardwon.upkeep.refresh.inbound import slug_of
from hardwon.upkeep.refresh.results import Action
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def reviews(workspace: Workspace, scope: str, kept: Mapping[str, list[str]]) -> list[ConceptAssessment]:
    """A glossary that cannot be read costs a note, and the lessons go on."""
    try:
        found = review_concepts(workspace, scope)
    except HardwonError as error:
        workspace.reporter.note(f"skipped {error}")
        return []
    return [
        ConceptAssessment(each.term, each.line, "keep", "its findings were reviewed and kept")
        if each.evidence and set(each.evidence).issubset(kept.get(_name(each), ()))
        else each
        for each in found
    ]


def is_concept(workspace: Workspace, name: str) -> bool:
    """A lesson's whole slug comes before a concept's name, and that before a part of a slug."""
    if name.lower().endswith(".md") or name.lower() in (slug_of(path).lower() for path in Lessons(workspace).paths()):
        return False
    try:
        return read_glossary(workspace).find(name) is not None
    except HardwonError:
        return False


def decide(editor: Editor, term: str, outcome: str, into: str) -> None:
    review = decided(editor.workspace, term, outcome, into)
    if review.outcome == "keep":
        _keep(editor, review)
    else:
        _carry_out(editor, review)


def apply_all(editor: Editor, found: Sequence[ConceptAssessment], person: Person | None) -> None:
    """What is doubtful is left untouched unless a person says otherwise."""
    for review in (each for each in found if each.outcome != "keep"):
        answer: Answer = "yes" if review.clear else "skip"
        if person and not review.clear:
            answer = person.choose(_question(review))
            person = None if answer == "stop" else person
        if answer == "yes":
            _carry_out(editor, review)
        elif answer == "keep":
            _keep(editor, review)
        else:
            editor.result.recommended.append(_action(review, review.reason))


def _name(review: ConceptAssessment) -> str:
    return f"{GLOSSARY}#{review.term}"


def _action(review: ConceptAssessment, detail: str) -> Action:
    return Action(GLOSSARY, review.outcome, detail, review.into or None, review.term)


def _question(review: ConceptAssessment) -> Question:
    wordings = {"consolidate": f"Merge it into {review.into}", "delete": "Delete it"}
    keep: dict[Answer, str] = {"keep": "Keep it, and remember that"}
    choices = {"yes": wordings[review.outcome], **keep, **LATER} if review.outcome in wordings else LATER | keep
    facts = [f"The concept {review.term}: {review.reason}.", *(f"- {each}" for each in review.evidence)]
    return Question(f"{GLOSSARY}:{review.line}", facts, "What should be done?", choices)


def _carry_out(editor: Editor, review: ConceptAssessment) -> None:
    try:
        if review.outcome != "refresh":
            editor.require_deletable(GLOSSARY)
        change = plan_review(editor.workspace, review, Glossary(editor.source(GLOSSARY)))
        if change and editor.make({GLOSSARY: change.after}, *commit_message(review)):
            moves = ", ".join(f"{old} → {new}" for old, new in review.moved)
            done = {"consolidate": f"merged into {review.into}", "delete": "deleted"}.get(review.outcome, moves)
            editor.result.applied.append(_action(review, done))
    except RefusalError as error:
        editor.result.recommended.append(_action(review, f"Not done: {error}"))


def _keep(editor: Editor, review: ConceptAssessment) -> None:
    if editor.make(editor.remembering(_name(review), review.evidence), f"Keep the concept {review.term}", "correct"):
        editor.result.applied.append(_action(replace(review, outcome="keep"), "kept, until the evidence changes"))
