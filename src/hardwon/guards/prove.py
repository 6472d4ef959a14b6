"""Proof that a guard would have caught the bug: it fires on the code before the fix, and is silent after it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from hardwon.documents.findings import Finding
from hardwon.documents.lesson import Lesson
from hardwon.documents.lessons import Lessons
from hardwon.fixes.commits import FixFinder, clues_of
from hardwon.guards.guard import Guard
from hardwon.guards.run import violations
from hardwon.guards.trees import TreeChange, change_of, change_since
from hardwon.guards.validate import guards_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import plural
from hardwon.workspace.workspace import Workspace

Verdict = Literal["proved", "still-fires", "cannot-fail"]
_BEST_FIRST: tuple[Verdict, ...] = ("proved", "still-fires", "cannot-fail")
_MAX_COMMITS = 10


@dataclass(frozen=True)
class Proof:
    """`before` and `after` are the places where the guard fires, on either side of the change named in `against`."""

    guard: Guard
    against: str
    before: list[str]
    after: list[str]

    @property
    def verdict(self) -> Verdict:
        return "still-fires" if self.after else "proved" if self.before else "cannot-fail"

    @property
    def reason(self) -> str:
        if self.guard.kind == "test":
            return {
                "proved": f"the test is missing before {self.against}, and there after it",
                "still-fires": f"the test is not there after {self.against}",
                "cannot-fail": f"the test was there before {self.against}, so it did not catch this bug",
            }[self.verdict]
        if self.after:
            return f"it {'still ' if self.before else ''}fires after {self.against}, at {_first_and_count(self.after)}"
        if self.before:
            return f"it fires before {self.against}, at {_first_and_count(self.before)}, and is silent after it"
        return f"it is silent on the code before {self.against}, which had the bug"

    def finding(self) -> Finding:
        """For a guard that is not proved."""
        fix = "Narrow the guard, or mend those places." if self.after else "Check its paths, and what it looks for."
        message = f"The guard {'is not proved' if self.after else 'cannot fail'}: {self.reason}"
        return Finding(self.guard.lesson, self.guard.line, f"guard-{self.verdict}", "error", message, fix)

    def to_dict(self) -> dict[str, Any]:
        facts = {"verdict": self.verdict, "reason": self.reason, "against": self.against}
        place = {"path": self.guard.lesson, "line": self.guard.line}
        return {**place, "guard": self.guard.to_dict(), **facts, "before": self.before, "after": self.after}


def prove_lesson(workspace: Workspace, name: str, against: str = "") -> list[Proof]:
    """Each of a lesson's guards, against its fix or against a commit or range `A..B` that the caller names."""
    lesson = Lessons(workspace).find(name)
    guards, invalid = guards_of(lesson.document)
    if invalid:
        raise HardwonError(invalid[0].message, path=lesson.path, line=invalid[0].line, fix=invalid[0].fix)
    if not guards:
        raise HardwonError("has no guards", path=lesson.path, fix="`hardwon guard --suggest` may find one in its fix.")
    changes = changes_of_fix(workspace, lesson, against)
    return [_best(prove(guard, change) for change in changes) for guard in guards]


def prove(guard: Guard, change: TreeChange) -> Proof:
    if guard.why_skipped:
        raise HardwonError(guard.why_skipped)
    trees = change.before, change.after
    before, after = ([f"{each.path}:{each.line}" for each in violations(tree, [guard])] for tree in trees)
    return Proof(guard, change.name, before, after)


def changes_of_fix(workspace: Workspace, lesson: Lesson, against: str = "") -> list[TreeChange]:
    """The changes that may be the lesson's fix: the commits that it cites, else its pull requests and own change."""
    git = workspace.git
    git.require("finding a lesson's fix")
    if ".." in against:
        return [change_since(workspace, against)]
    if against:
        return [change_of(workspace, workspace.git.commit_named(against))]
    clues = clues_of(lesson)
    fix = FixFinder(workspace).find([clues])[0]
    if fix.cited:
        return changes_of_commits(workspace, fix.cited)
    change = change_of(workspace, fix.added) if fix.added else change_since(workspace)
    merged = changes_of_commits(workspace, fix.merged)
    if not change.before.files or set(change.changed).isdisjoint(change.after.files):
        if merged:
            return merged
        named = clues.named
        cause = f"cites {named[0]}, which is not a commit here" if named else "cites no commit, and came with no fix"
        raise HardwonError(cause, path=lesson.path, fix="Name the fix with --against REV.")
    return [replace(change, name=f"{change.name} (which the lesson came with)"), *merged]


def changes_of_commits(workspace: Workspace, names: Sequence[str]) -> list[TreeChange]:
    """Each commit, latest first, then all of them as one. A name that is no commit here is skipped."""
    known = dict.fromkeys(filter(None, map(workspace.git.resolve, list(dict.fromkeys(names))[: 5 * _MAX_COMMITS])))
    if not known:
        return []
    commits = workspace.git.run("rev-list", "--no-walk=sorted", *list(known)[:_MAX_COMMITS][::-1], "--").split()
    whole = [change_of(workspace, commits[-1], commits[0])] if len(commits) > 1 else []
    return [*(change_of(workspace, commit) for commit in commits), *whole]


def _best(proofs: Iterable[Proof]) -> Proof:
    """A lesson also cites the commit that brought the bug, and failed tries. One change that proves it is enough."""
    tried = []
    for proof in proofs:
        if proof.verdict == "proved":
            return proof
        tried.append(proof)
    return min(tried, key=lambda proof: _BEST_FIRST.index(proof.verdict))


def _first_and_count(places: Sequence[str]) -> str:
    return places[0] + (f" and {plural(len(places) - 1, 'other place')}" if len(places) > 1 else "")
