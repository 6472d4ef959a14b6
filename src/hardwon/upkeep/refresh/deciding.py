"""One decision, given outright by a person or their agent."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from hardwon.documents.draft import Draft, as_draft
from hardwon.documents.lessons import Lessons
from hardwon.upkeep.refresh import concepts
from hardwon.upkeep.refresh.applying import Run
from hardwon.upkeep.refresh.editor import Editor, RefusalError
from hardwon.upkeep.refresh.judging import some
from hardwon.upkeep.refresh.naming import gone_already, require_whole_name
from hardwon.upkeep.refresh.results import OUTCOMES, Action, Assessment, Result
from hardwon.upkeep.refresh.reviewing import Reviewer
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.transaction import WRITE, WriteMode
from hardwon.workspace.workspace import Workspace

Drafter = Callable[[str, str], Draft]  # from a lesson's path and the evidence against it
Successor = Draft | Mapping[str, Any] | Drafter | None


def decide(
    workspace: Workspace,
    name: str,
    outcome: str,
    into: str = "",
    successor: Successor = None,
    writing: WriteMode = WRITE,
) -> Result:
    """Carry out `outcome` for the lesson or concept `name`. What is refused comes back as recommended, with why."""
    _require_sense(outcome, into, successor)
    editor = Editor(workspace, writing)
    deletes = outcome not in ("keep", "update")
    if deletes and (gone := gone_already(workspace, name)):
        workspace.reporter.note(f"{gone} has gone already")
        return editor.finished()
    if concepts.is_concept(workspace, name):
        concepts.decide(editor, name, outcome, into)
        return editor.finished()
    lessons = Lessons(workspace)
    path = lessons.find(name).path
    if deletes:
        require_whole_name(name, path)
    review = Reviewer(workspace).reviews([path], forget=True)[0]
    if into or review.outcome != outcome:
        review = replace(review, into=lessons.find(into).path if into else "")
    if review.into == path:
        raise HardwonError("cannot be merged into itself", path=path, fix="Name another lesson with --into.")
    try:
        _carry_out(editor, replace(review, outcome=next(each for each in OUTCOMES if each == outcome)), successor)
    except RefusalError as error:
        editor.result.recommended.append(Action(path, outcome, f"Not done: {error}", review.into or None))
    return editor.finished()


def _require_sense(outcome: str, into: str, successor: Successor) -> None:
    if outcome not in OUTCOMES:
        raise HardwonError(f"{outcome!r} is not an outcome", fix=f"It must be one of {', '.join(OUTCOMES)}.")
    if into and outcome != "consolidate":
        raise HardwonError("--into goes with the outcome consolidate")
    if successor is not None and outcome != "replace":
        raise HardwonError("a successor goes with the outcome replace")


def _carry_out(editor: Editor, review: Assessment, successor: Successor) -> None:
    run = Run(editor, [review])
    if review.outcome == "update":
        lost = [each.reference for each in review.evidence if each.was and not each.moved_to]
        if lost and not any(each.moved_to for each in review.evidence):
            raise RefusalError(f"git cannot say what became of {some(lost)}", fix="Edit the lesson by hand.")
        run.update([review])
        if review.path in run.refused:
            raise RefusalError(run.refused[review.path])
    elif review.outcome == "consolidate":
        if not review.into:
            raise HardwonError("no other lesson is the clear one to keep", path=review.path, fix="Name it with --into.")
        run.carry_out(review, "merge")
    elif review.outcome == "replace":
        if successor is None and not review.into:
            fix = "Give a draft with --successor FILE, or have your model write one with --draft."
            raise HardwonError("cannot be replaced without a successor", path=review.path, fix=fix)
        run.steps.require_deletable(review)
        given = successor(review.path, review.case()) if callable(successor) else successor
        run.replace(review, *run.steps.replacement(review, None if given is None else as_draft(given)))
    else:
        run.carry_out(review, review.outcome)
