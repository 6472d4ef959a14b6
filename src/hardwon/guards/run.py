"""Running guards over the code."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hardwon.documents.findings import Finding
from hardwon.documents.lesson import Lesson
from hardwon.guards import regression
from hardwon.guards.guard import INACTIVE_STATUSES, Guard, Guarded, guards_covering
from hardwon.guards.scanner import Scanner, Violation, compiles, introduced
from hardwon.guards.trees import Tree, TreeChange, change_since
from hardwon.guards.validate import guarded_lessons, guards_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.parallel import spread
from hardwon.workspace.workspace import Workspace


@dataclass(frozen=True)
class GuardRun:
    """`findings` are the violations, and the guards that could not run. `guards` and `files` are counts."""

    findings: list[Finding]
    guards: int
    files: int


def run_guards(workspace: Workspace, paths: Sequence[str] = (), diff: str | None = None) -> GuardRun:
    """Every guard in force, on the files and folders in `paths` or on all.

    With `diff`, a revision or a range (empty for HEAD), only the violations that the change brought are reported.
    """
    guards: list[Guard] = []
    findings: list[Finding] = []
    for lesson in guarded_lessons(workspace):
        usable, invalid = guards_of(lesson.document)
        guards += (guard for guard in usable if not guard.why_skipped)
        for reason in filter(None, (guard.why_skipped for guard in usable)):
            workspace.reporter.note(reason)
        findings += invalid
    run = _run(workspace, guards, paths, None if diff is None else change_since(workspace, diff))
    return GuardRun(sorted({*findings, *run.findings}), run.guards, run.files)


def guard_change(change: TreeChange, lessons: Iterable[Guarded]) -> list[Finding]:
    """The violations that a change brings, of guards that were read earlier. One that cannot run is passed over."""
    guards = guards_covering(list({*change.changed, *change.changed.values()}), lessons)
    return _run(change.after.workspace, list(filter(compiles, guards)), (), change).findings if guards else []


def _run(workspace: Workspace, guards: list[Guard], paths: Sequence[str], change: TreeChange | None) -> GuardRun:
    tree = change.after if change else Tree(workspace)
    files = _named_files(workspace, paths, list(change.changed) if change else tree.files, guards)
    tests = [
        guard for guard in guards if guard.kind == "test" and (not (paths or change) or _concerns(guard, files, change))
    ]
    present = set(tree.files)
    plan = _guards_by_file(guards, [file for file in files if file in present])
    found = _introduced_by(change, plan, tests) if change else [*_in_code(tree, plan), *missing_tests(tree, tests)]
    return GuardRun(sorted({each.finding() for each in found}), len(guards), len(plan))


def violations(tree: Tree, guards: Sequence[Guard]) -> list[Violation]:
    """In the whole of a tree."""
    return [*_in_code(tree, _guards_by_file(guards, tree.files)), *missing_tests(tree, guards)]


def _guards_by_file(guards: Sequence[Guard], files: Sequence[str]) -> dict[str, list[Guard]]:
    """Each file that some guard looks at, with those guards."""
    covered: dict[tuple[object, ...], set[str]] = {}
    plan: dict[str, list[Guard]] = defaultdict(list)
    for guard in guards:
        key = guard.paths, guard.language, guard.test_file
        if key not in covered:
            covered[key] = guard.covered(files)
        for file in covered[key]:
            plan[file].append(guard)
    return plan


def missing_tests(tree: Tree, guards: Sequence[Guard]) -> Iterator[Violation]:
    """A test may move to any file that its guard's paths cover."""
    for guard in guards:
        if guard.kind != "test":
            continue
        file, name = guard.test_file, guard.test_name
        has_file = bool(file) and file in tree.files
        if has_file and (not name or any(regression.defines(text, name) for _, text in tree.texts([file]))):
            continue
        if name and any(regression.defines(text, name) for _, text in tree.texts(sorted(guard.covered(tree.files)))):
            continue
        place = (file, 1) if has_file else (guard.lesson, guard.line)
        yield Violation(guard, *place, detail=f"The regression test {name if has_file else guard.rule} is gone")


def _in_code(tree: Tree, plan: dict[str, list[Guard]]) -> Iterator[Violation]:
    paths = sorted(path for path in plan if any(each.kind != "test" for each in plan[path]))
    if paths and tree.revision:
        scanner = _scanner(plan)
        for path, text in tree.texts(paths):
            yield from scanner.violations(path, text, plan[path])
    elif paths:
        for found in spread(tree.workspace, functools.partial(_scan_worker, plan), paths, "Running guards"):
            yield from found


def _scan_worker(plan: dict[str, list[Guard]], workspace: Workspace) -> Callable[[str], list[Violation]]:
    scanner, tree = _scanner(plan), Tree(workspace)
    return lambda path: [each for _, text in tree.texts([path]) for each in scanner.violations(path, text, plan[path])]


def _introduced_by(change: TreeChange, plan: dict[str, list[Guard]], tests: Sequence[Guard]) -> list[Violation]:
    found = list(missing_tests(change.after, tests))
    gone_before = {each.guard for each in missing_tests(change.before, [each.guard for each in found])}
    found = [each for each in found if each.guard not in gone_before]
    if all(guard.kind == "test" for guards in plan.values() for guard in guards):
        return found
    scanner, old_paths = _scanner(plan), change.changed
    for path, before, after in change.texts(sorted(plan)):
        if now := scanner.violations(path, after, plan[path]):
            earlier = [guard for guard in {each.guard for each in now} if guard.covered([old_paths[path]])]
            found += introduced(now, scanner.violations(path, before, earlier), before, after)
    return found


def _scanner(plan: dict[str, list[Guard]]) -> Scanner:
    return Scanner(list({id(guard): guard for guards in plan.values() for guard in guards}.values()))


def _concerns(guard: Guard, files: list[str], change: TreeChange | None) -> bool:
    old_paths = change.changed if change else {}
    return bool(guard.covered([*files, *(old_paths[file] for file in files if file in old_paths)]))


def _named_files(workspace: Workspace, typed: Sequence[str], files: list[str], guards: Sequence[Guard]) -> list[str]:
    """The files that the user named. A test's file counts even when it is gone."""
    if not typed:
        return files
    known = list(dict.fromkeys([*files, *filter(None, (guard.test_file for guard in guards))]))
    named = {workspace.relative(each) for each in typed}
    for path in sorted(named.difference(known)):
        if not workspace.exists(path):
            raise HardwonError("no such file or folder", path=path)
    folders = tuple(f"{path}/".removeprefix("./") for path in named.difference(known))
    return [file for file in known if file in named or file.startswith(folders)]


def unmatched_guards(workspace: Workspace, lessons: Iterable[Lesson]) -> list[Guard]:
    """The guards of these lessons whose paths cover no file any more."""
    tree = Tree(workspace)
    guards = (
        guard
        for lesson in lessons
        if lesson.retired not in INACTIVE_STATUSES
        for guard in guards_of(lesson.document)[0]
    )
    return [guard for guard in guards if not guard.covered(tree.files)]
