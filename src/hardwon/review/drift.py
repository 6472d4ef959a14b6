"""Where a change moves or removes a file or a symbol that a lesson cites."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hardwon.analysis.code import is_compound
from hardwon.analysis.definitions import NOT_SOURCE, is_source, main_symbols
from hardwon.review import store as stored
from hardwon.review.change import Change, ChangedFile
from hardwon.review.finding import ReviewFinding
from hardwon.review.store import KnownLesson, Store

if TYPE_CHECKING:
    from hardwon.guards.trees import Tree

_REMEDY = "Update the lesson in this change. `hardwon refresh` shows what it needs."


def drift(store: Store, change: Change, after: "Tree") -> Iterator[ReviewFinding]:
    yield from _files(store, change, after)
    yield from _folders(store, change, after)
    yield from _symbols(store, change, after)


def _files(store: Store, change: Change, after: "Tree") -> Iterator[ReviewFinding]:
    gone = [file for file in change.files if file.old_path and file.old_path != file.path]
    # git sees a move only once both ends are staged.
    new = {file.path.rpartition("/")[2]: file.path for file in change.files if not file.old_path}
    remaining: dict[str, list[str]] = {}
    for path in after.files if gone else ():
        remaining.setdefault(path.rpartition("/")[2], []).append(f"/{path}")
    for file in gone:
        name = file.old_path.rpartition("/")[2]
        target = file.path or new.get(name)
        for lesson in store.lessons_by(stored.FILE, [name]):
            cited = [each for each in lesson.files if f"/{file.old_path}".endswith(f"/{each}")]
            lost = [each for each in cited if not any(path.endswith(f"/{each}") for path in remaining.get(name, ()))]
            if line := _cited_on(store, lesson, lost):
                what = f"moves {file.old_path} to {target}" if target else f"removes {file.old_path}"
                yield _finding(lesson, line, target or file.old_path, 1, what)


def _folders(store: Store, change: Change, after: "Tree") -> Iterator[ReviewFinding]:
    gone = [file for file in change.files if file.old_path and file.old_path != file.path]
    for lesson in store.lessons_by(stored.FILE, [""]) if gone else ():
        for folder in (each for each in lesson.files if each.endswith("/")):
            file = next((each for each in gone if each.old_path.startswith(folder)), None)
            is_emptied = file and not any(path.startswith(folder) for path in after.files)
            if file and is_emptied and (line := _cited_on(store, lesson, [folder, folder[:-1]])):
                what = f"{'moves' if file.path else 'removes'} the folder {folder}"
                yield _finding(lesson, line, file.path or file.old_path, 1, what)


def _symbols(store: Store, change: Change, after: "Tree") -> Iterator[ReviewFinding]:
    removed: dict[str, ChangedFile] = {}
    for file in change.files:
        if file.old_path and is_source(file.old_path):
            lost = [name for name in file.removed_words if is_compound(name) and not change.adding(name)]
            if cited := {name for name, _, _ in store.look_up(stored.TOPIC, lost) if name not in file.text}:
                removed |= dict.fromkeys(cited.intersection(main_symbols(file.old_path, file.old_text)), file)
    for name in sorted(removed.keys() - _still_used(after, list(removed))):
        file = removed[name]
        place = next(
            edit.before.lines[edit.before.positions[name][0]]
            for edit in file.edits
            if name in edit.before.changed_tokens
        )
        for lesson in store.lessons_by(stored.TOPIC, [name]):
            if line := _cited_on(store, lesson, [name]):
                yield _finding(
                    lesson, line, file.path or file.old_path, min(place, len(file.lines)), f"removes `{name}`"
                )


def _still_used(tree: "Tree", names: list[str]) -> set[str]:
    """Those of these names that some source file has."""
    if not names:
        return set()
    where = [tree.revision] if tree.revision else ["--untracked"]
    prose = [f":(exclude)*{ending}" for ending in NOT_SOURCE]
    request = ("grep", "-IohwF", "-f", "-", *where, "--", ".", *prose)
    stdin = "\n".join(names).encode()
    output = tree.workspace.git.run_bytes(*request, stdin=stdin, ok=(0, 1, 128), env={"GIT_LITERAL_PATHSPECS": "0"})
    return {line.rpartition(":")[2] for line in output.decode(errors="replace").split()}


def _cited_on(store: Store, known: KnownLesson, references: list[str]) -> int:
    """The line on which the lesson relies on one of these. 0 if that is a mere example, or is said to be gone."""
    from hardwon.documents.lessons import Lessons
    from hardwon.upkeep.drift.references import mentions
    from hardwon.upkeep.drift.usage import UsageClassifier

    lessons = Lessons(store.workspace, look_around=False).each([known.path]) if references else ()
    lesson = next((each for each in lessons if each.anchor == known.anchor), None)
    if lesson is None:
        return 0
    classifier = UsageClassifier(lesson)
    usages = {
        each.line + 1: classifier.usage(each)
        for each in mentions(lesson.document)
        if each.text.removeprefix("./") in references or each.text.rpartition(".")[2] in references
    }
    return 0 if "removed" in usages.values() else min((n for n, use in usages.items() if use != "example"), default=0)


def _finding(lesson: KnownLesson, cited_on: int, path: str, line: int, what: str) -> ReviewFinding:
    finding = lesson.finding("drift", path, line, f"This {what}, which a lesson cites on its line {cited_on}", 0)
    return finding._replace(remedy=_REMEDY)
