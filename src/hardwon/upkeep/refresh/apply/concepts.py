"""Carrying out the outcomes of glossary concepts."""

from collections.abc import Sequence
from dataclasses import replace

from hardwon.documents.glossary import Glossary, read_glossary
from hardwon.documents.lessons import Lessons
from hardwon.documents.locations import glossary_path
from hardwon.documents.slug import slug_of_path
from hardwon.upkeep.concepts.assessment import ConceptAssessment, commit_message, decide_concept, plan_change
from hardwon.upkeep.refresh.apply.editor import Editor, RefusalError
from hardwon.upkeep.refresh.apply.questions import POSTPONE, Answer, Prompter, Question
from hardwon.upkeep.refresh.results import RefreshAction, concept_key
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def is_concept(workspace: Workspace, name: str) -> bool:
    """Whether `name` means a concept. A lesson's full slug wins over a concept, and a concept over part of a slug."""
    slugs = (slug_of_path(path).lower() for path in Lessons(workspace).paths())
    if name.lower().endswith(".md") or name.lower() in slugs:
        return False
    try:
        return read_glossary(workspace).find(name) is not None
    except HardwonError:
        return False


def apply_concept_outcome(editor: Editor, term: str, outcome: str, into: str) -> None:
    assessment = replace(decide_concept(editor.workspace, term, outcome, into), path=glossary_path(editor.workspace))
    if assessment.outcome == "keep":
        _keep(editor, assessment)
    else:
        _carry_out(editor, assessment)


def apply_concepts(editor: Editor, found: Sequence[ConceptAssessment], prompter: Prompter | None) -> None:
    """Carry out the clear outcomes. A doubtful concept is left alone unless the user decides otherwise."""
    for assessment in (each for each in found if each.outcome != "keep"):
        answer: Answer = "yes" if assessment.clear else "skip"
        if prompter and not assessment.clear:
            answer = prompter.choose(_question(assessment))
            prompter = None if answer == "stop" else prompter
        if answer == "yes":
            _carry_out(editor, assessment)
        elif answer == "keep":
            _keep(editor, assessment)
        else:
            editor.result.recommended.append(_action(assessment, assessment.reason))


def _action(assessment: ConceptAssessment, detail: str) -> RefreshAction:
    return RefreshAction(assessment.path, assessment.outcome, detail, assessment.into or None, assessment.term)


def _question(assessment: ConceptAssessment) -> Question:
    labels = {"consolidate": f"Merge it into {assessment.into}", "delete": "Delete it"}
    keep: dict[Answer, str] = {"keep": "Keep it, and remember that"}
    label = labels.get(assessment.outcome)
    choices = {"yes": label, **keep, **POSTPONE} if label else POSTPONE | keep
    facts = [f"The concept {assessment.term}: {assessment.reason}.", *(f"- {each}" for each in assessment.evidence)]
    return Question(f"{assessment.path}:{assessment.line}", facts, "What should be done?", choices)


def _carry_out(editor: Editor, assessment: ConceptAssessment) -> None:
    try:
        if assessment.outcome != "refresh":
            editor.require_deletable(assessment.path)
        change = plan_change(editor.workspace, assessment, Glossary(editor.source(assessment.path), assessment.path))
        if change and editor.write({assessment.path: change.after}, *commit_message(assessment)):
            moves = ", ".join(f"{old} → {new}" for old, new in assessment.moved)
            done = {"consolidate": f"merged into {assessment.into}", "delete": "deleted"}.get(assessment.outcome, moves)
            editor.result.applied.append(_action(assessment, done))
    except RefusalError as error:
        editor.result.recommended.append(_action(assessment, f"Not done: {error}"))


def _keep(editor: Editor, assessment: ConceptAssessment) -> None:
    texts = editor.kept_file_edit({concept_key(assessment): assessment.evidence})
    if editor.write(texts, f"Keep the concept {assessment.term}", "correct"):
        editor.result.applied.append(_action(replace(assessment, outcome="keep"), "kept, until the evidence changes"))
