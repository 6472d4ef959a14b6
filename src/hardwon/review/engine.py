"""A change against the lessons and past fixes. The command and the edit hook both come through here."""

from collections.abc import Iterable

from hardwon.review.change import Change, ChangedFile
from hardwon.review.finding import ReviewFinding, in_order
from hardwon.review.related import related
from hardwon.review.samples import remedies_removed, repeated
from hardwon.review.store import Store
from hardwon.review.undone import is_product, undone

MAX_RELATED = 3
_MAX_LESSONS_FOR_ONE_FIX = 3


def read_change(store: Store, change: Change, base: str) -> list[ReviewFinding]:
    """What the changed code itself shows: `undone`, `repeated`, and `related` of any strength."""
    return [*alarms_in(store, change, base), *related_to(store, change)]


def alarms_in(store: Store, change: Change, base: str) -> list[ReviewFinding]:
    """`undone` and `repeated`. Only a fix that is in the history of `base` can be undone."""
    found = [*undone(store, change), *remedies_removed(store, change), *repeated(store, change, base)]
    later = {each.commit for each in found if each.commit}
    later = {commit for commit in later if not _is_ancestor(store, commit, base)}
    return _not_ignored(change, (each for each in found if each.commit not in later))


def related_to(store: Store, change: Change) -> list[ReviewFinding]:
    return _not_ignored(change, related(store, change))


def _not_ignored(change: Change, found: Iterable[ReviewFinding]) -> list[ReviewFinding]:
    files = {file.path: file for file in change.files}
    return in_order(each for each in found if not is_ignored(each, files.get(each.path)))


def choose(findings: Iterable[ReviewFinding], sure: float) -> list[ReviewFinding]:
    """Those worth saying. A lesson speaks of a file in its gravest way only, and is `related` only if it is no more."""
    chosen: list[ReviewFinding] = []
    kinds: dict[tuple[str, str], str] = {}
    named: set[str] = set()
    places: dict[tuple[str, str, int], int] = {}
    seen: set[tuple[str, str, int]] = set()
    room = MAX_RELATED
    for each in in_order(_without_echoes(list(findings))):
        in_file, place = (each.source, each.path), (each.kind, each.path, each.line)
        if each.kind == "related":
            if each.source in named or each.score < sure or not room:
                continue
            room -= 1
        elif each.kind in ("undone", "repeated"):
            is_said = in_file in kinds and (kinds[in_file] != "repeated" or (*in_file, each.line) in seen)
            if is_said or places.get(place, 0) >= (_MAX_LESSONS_FOR_ONE_FIX if each.lesson else 1):
                continue
        if each.kind != "drift":
            kinds.setdefault(in_file, each.kind)
        seen.add((*in_file, each.line))
        named.add(each.source)
        places[place] = places.get(place, 0) + 1
        chosen.append(each)
    return chosen


def _without_echoes(findings: list[ReviewFinding]) -> list[ReviewFinding]:
    """A reverted fix takes its tests and its prose along. That is one finding, in the code."""
    reverted = {each.source for each in findings if each.kind == "undone" and is_product(each.path)}
    return [
        each
        for each in findings
        if not (each.kind in ("undone", "drift") and each.source in reverted and not is_product(each.path))
    ]


def is_ignored(finding: ReviewFinding, file: ChangedFile | None) -> bool:
    if file is None or "hardwon:" not in file.text:
        return False
    from hardwon.guards.scanner import is_suppressed

    return is_suppressed(finding.lesson, file.lines, finding.line, finding.line)


def _is_ancestor(store: Store, commit: str, base: str) -> bool:
    if base == "HEAD" and store.has_history():  # which saves the hook a process
        return commit not in store.fact("elsewhere")
    # `rev-list` prints nothing for a commit that `base` contains, and fails for one that is gone.
    git = store.workspace.git
    return git.run("rev-list", "--count", "--max-count=1", commit, f"^{base}", "--", ok=(0, 128)).strip() == "0"
