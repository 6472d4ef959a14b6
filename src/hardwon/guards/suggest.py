"""Guards drawn from a fix's diff. Only those that it proves, and that today's code passes, are offered."""

from collections.abc import Sequence
from typing import NamedTuple

from hardwon.documents.document import Document
from hardwon.documents.lessons import Lessons
from hardwon.documents.markdown import code_span
from hardwon.documents.proposal import propose
from hardwon.documents.splice import extend_field, set_field
from hardwon.guards.guard import Guard
from hardwon.guards.ideas import Idea, Topic, ideas_in
from hardwon.guards.prove import Proof, prove, steps_of_commits, steps_of_fix
from hardwon.guards.run import violations
from hardwon.guards.scanner import require_usable
from hardwon.guards.trees import Step, Tree, step_of, step_since
from hardwon.guards.validate import guards_of
from hardwon.workspace.changes import Change, apply
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import GitError
from hardwon.workspace.locks import write_lock
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

_MOST_PATTERNS = 2
_MOST_TRIES = 8


class Suggestion(NamedTuple):
    guard: Guard
    reason: str  # what the fix did
    proof: Proof


def suggest_guards(
    workspace: Workspace,
    title: str,
    commits: Sequence[str] = (),
    files: Sequence[str] = (),
    about: str = "",
    last: str = "HEAD",
) -> list[Suggestion]:
    """From the fix's commits or, with none, from the latest change to `files`, or else the uncommitted change.

    `about` is the lesson's text, which tells the fix from whatever else the change holds. `last` is the latest
    commit that may be the fix.
    """
    if not workspace.git.available:
        return []
    try:
        if commits:
            return suggest_from(steps_of_commits(workspace, commits), Topic(title, about), Tree(workspace))
        return suggest_from(_latest_change(workspace, files, last), Topic(title, about, files), Tree(workspace))
    except GitError as error:
        workspace.reporter.note(f"no guard is suggested: {error}")
        return []


def _latest_change(workspace: Workspace, files: Sequence[str], last: str) -> list[Step]:
    """The fix may have just been committed. A change that leaves all of `files` alone is some other work."""

    def touches(step: Step) -> bool:
        return not files or not set(files).isdisjoint(step.changed)

    if touches(pending := step_since(workspace)):
        return [pending]
    head = workspace.git.resolve(f"{last}^") and workspace.git.resolve(last)
    return [step] if head and touches(step := step_of(workspace, head)) else []


def suggest_for_lesson(
    workspace: Workspace, name: str, against: str = "", *, dry_run: bool = False
) -> tuple[list[Suggestion], Change | None]:
    """The guards that an existing lesson could have and has not, and the change that files them as a proposal."""
    lesson = Lessons(workspace).find(name)
    found = suggest_from(steps_of_fix(workspace, lesson, against), Topic(lesson.title, lesson.text), Tree(workspace))
    change = propose_guards(workspace, lesson.path, lesson.document.source, found)
    if change and not dry_run:
        with write_lock(workspace):
            apply(workspace, [change])
    return _new_to(lesson.document, found), change


def propose_guards(workspace: Workspace, path: str, source: Source, found: Sequence[Suggestion]) -> Change | None:
    """The change that files a proposal to add these guards to a lesson. None if it has them all."""
    document = Document(path, source)
    if not (new := _new_to(document, found)):
        return None
    items = [each.guard.to_dict() for each in new]
    lone = document.front.values.get("guards")
    if isinstance(lone, dict):
        text = set_field(source.text, "guards", [lone, *items])
    else:
        text = extend_field(source.text, "guards", items)
    reasons = "\n".join(f"- {code_span(each.guard.rule)}: {each.reason}. Proved: {each.proof.reason}." for each in new)
    title = f"Guard: {Lessons(workspace).parse(document).title}"
    return propose(workspace, "guard", Change(path, source, text), reasons, [path], title=title)


def suggest_from(steps: Sequence[Step], topic: Topic, today: Tree) -> list[Suggestion]:
    """The best patterns and the best test."""
    ideas = sorted((idea for step in steps for idea in ideas_in(step, topic)), key=lambda idea: -idea.merit)
    found: list[Suggestion] = []
    for kind, most in (("pattern", _MOST_PATTERNS), ("test", 1)):
        chosen: dict[str, Suggestion] = {}
        for idea in [idea for idea in ideas if idea.forms[0].kind == kind][:_MOST_TRIES]:
            if len(chosen) < most and idea.forms[0].rule not in chosen and (proved := widest_proved(idea, today)):
                chosen[proved.guard.rule] = proved
        found += chosen.values()
    return found


def widest_proved(idea: Idea, today: Tree) -> Suggestion | None:
    for guard in idea.forms:
        try:
            require_usable(guard)
        except HardwonError:
            return None
        if guard.covered(today.files) and not violations(today, [guard]):
            proof = prove(guard, idea.step)
            if proof.verdict == "proved":
                return Suggestion(guard, idea.reason, proof)
    return None


def _new_to(document: Document, found: Sequence[Suggestion]) -> list[Suggestion]:
    held = {guard.rule for guard in guards_of(document)[0]}
    return [each for each in found if each.guard.rule not in held]
