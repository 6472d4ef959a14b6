"""Carrying out one outcome that a user or their agent has chosen."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from hardwon.documents.draft import Draft, as_draft
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.documents.slug import slug_of_path
from hardwon.upkeep.drift.tree import linked_folders
from hardwon.upkeep.refresh.apply.applier import Applier
from hardwon.upkeep.refresh.apply.concepts import apply_concept_outcome, is_concept
from hardwon.upkeep.refresh.apply.editor import Editor, RefusalError
from hardwon.upkeep.refresh.assess.assessor import Assessor
from hardwon.upkeep.refresh.results import OUTCOMES, Assessment, RefreshAction, RefreshResult, short_list
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git_log import read_log
from hardwon.workspace.transaction import WRITE, WriteMode
from hardwon.workspace.workspace import Workspace

Drafter = Callable[[str, str], Draft]  # writes a successor from a lesson's path and the evidence against it
Successor = Draft | Mapping[str, Any] | Drafter | None


def apply_outcome(
    workspace: Workspace,
    name: str,
    outcome: str,
    into: str = "",
    successor: Successor = None,
    mode: WriteMode = WRITE,
) -> RefreshResult:
    """Carry out `outcome` for the lesson or concept `name`. A refused step comes back as recommended, with why."""
    _validate_arguments(outcome, into, successor)
    editor = Editor(workspace, mode)
    deletes = outcome not in ("keep", "update")
    if deletes and (gone := _already_deleted(workspace, name)):
        workspace.reporter.note(f"{gone} has gone already")
        return editor.finished()
    if is_concept(workspace, name):
        apply_concept_outcome(editor, name, outcome, into)
        return editor.finished()
    lessons = Lessons(workspace)
    lesson = lessons.find(name, entries=outcome == "keep")
    if lesson.is_entry:
        _keep_entry(editor, lesson)
        return editor.finished()
    path = lesson.path
    # Were part of a name enough, running the same command again could delete the next lesson that matches.
    if deletes and not _is_full_name(name, path):
        fix = f"To delete a lesson, give its whole name or its path: {path}"
        raise HardwonError(f"no lesson is called exactly {name!r}", fix=fix)
    assessment = Assessor(workspace).assess([path], include_kept=True)[0]
    if outcome == "update":  # whoever names the outcome has settled the doubts
        assessment.evidence = [replace(each, doubt="") for each in assessment.evidence]
    if into or assessment.outcome != outcome:
        assessment = replace(assessment, into=lessons.find(into).path if into else "")
    if assessment.into == path:
        raise HardwonError("cannot be merged into itself", path=path, fix="Name another lesson with --into.")
    try:
        _carry_out(editor, replace(assessment, outcome=next(each for each in OUTCOMES if each == outcome)), successor)
    except RefusalError as error:
        editor.result.recommended.append(RefreshAction(path, outcome, f"Not done: {error}", assessment.into or None))
    return editor.finished()


def _keep_entry(editor: Editor, entry: Lesson) -> None:
    """Only the kept file is written, since an entry's file is its owner's."""
    keys = Assessor(editor.workspace).keys_of_entry(entry)
    if editor.write(editor.kept_file_edit({entry.key: keys}, add=True), f"Keep the entry {entry.slug}", "correct"):
        editor.result.applied.append(RefreshAction(entry.location, "keep", "kept, until the evidence changes"))


def _validate_arguments(outcome: str, into: str, successor: Successor) -> None:
    if outcome not in OUTCOMES:
        raise HardwonError(f"{outcome!r} is not an outcome", fix=f"It must be one of {', '.join(OUTCOMES)}.")
    if into and outcome != "consolidate":
        raise HardwonError("--into goes with the outcome consolidate")
    if successor is not None and outcome != "replace":
        raise HardwonError("a successor goes with the outcome replace")


def _carry_out(editor: Editor, assessment: Assessment, successor: Successor) -> None:
    applier = Applier(editor, [assessment])
    if assessment.outcome == "update":
        lost = [each.reference for each in assessment.evidence if each.was and not each.moved_to]
        if lost and not any(each.moved_to for each in assessment.evidence):
            raise RefusalError(f"git cannot say what became of {short_list(lost)}", fix="Edit the lesson by hand.")
        applier.update([assessment])
        if assessment.path in applier.refused:
            raise RefusalError(applier.refused[assessment.path])
    elif assessment.outcome == "consolidate":
        if not assessment.into:
            fix = "Name it with --into."
            raise HardwonError("no other lesson is the clear one to keep", path=assessment.path, fix=fix)
        applier.carry_out(assessment, "merge")
    elif assessment.outcome == "replace":
        if successor is None and not assessment.into:
            fix = "Give a draft with --successor FILE, or have your model write one with --draft."
            raise HardwonError("cannot be replaced without a successor", path=assessment.path, fix=fix)
        applier.steps.require_deletable(assessment)
        given = successor(assessment.path, assessment.evidence_text()) if callable(successor) else successor
        applier.replace(assessment, *applier.steps.replacement(assessment, None if given is None else as_draft(given)))
    else:
        applier.carry_out(assessment, assessment.outcome)


def _already_deleted(workspace: Workspace, name: str) -> str:
    """The path of a deleted lesson called `name`, unless an existing lesson has that name too."""
    lessons, git = Lessons(workspace), workspace.git
    if not lessons.folders or git.resolve("HEAD") is None or any(_is_full_name(name, path) for path in lessons.paths()):
        return ""
    linked = linked_folders(workspace, lessons.folders)
    for folder in lessons.folders:
        real = linked.get(folder, folder)
        paths = git.paths("diff", "--name-only", "--no-renames", "--diff-filter=D", "-z", "HEAD", "--", real)
        paths += [path for commit in read_log(git, "--diff-filter=D", "HEAD", paths=[real]) for path in commit.files]
        for path in (folder + path.removeprefix(real) for path in paths):
            if _is_full_name(name, path):
                return path
    return ""


def _is_full_name(name: str, path: str) -> bool:
    typed = "/" + name.replace("\\", "/").lower().strip("/").removesuffix(".md")
    while typed.startswith(("/./", "/../")):
        typed = typed[typed.index("/", 1) :]
    whole = f"/{path.lower().removesuffix('.md')}"
    forms = (whole, whole.removesuffix("/readme").removesuffix("/index"))
    is_slug = typed[1:] == slug_of_path(path).lower()
    return is_slug or any(each.endswith(typed) or typed.endswith(each) for each in forms)
