"""What to know before touching some files: each lesson's rule, the gravest first."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.analysis.definitions import is_source, main_symbols
from hardwon.analysis.file_kinds import is_reviewable, is_test_file
from hardwon.guards.guard import usable_guards
from hardwon.guards.scanner import texts_on_disk
from hardwon.guards.trees import Tree
from hardwon.review import store as stored
from hardwon.review.related import lessons_about
from hardwon.review.run import with_store
from hardwon.review.store import KnownLesson, Store
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_GRAVITY = {"critical": 4, "high": 3, "medium": 2, "": 1.5, "low": 1}
_MAX_READ_FILES = 500  # for the symbols that they define
_MIN_SYMBOL_WEIGHT = 0.5


class Rule(NamedTuple):
    lesson: str
    line: int  # where an entry starts in the lesson's file
    title: str
    rule: str
    severity: str
    status: str
    why: str  # what ties the lesson to the paths


class Brief(NamedTuple):
    rules: list[Rule]
    more: int  # how many the limit left out


def brief_for(workspace: Workspace, paths: Sequence[str], limit: int = 10) -> Brief:
    if limit < 1:
        raise HardwonError(f"the limit is {limit}", fix="It must be 1 or more.")
    named = [workspace.relative(path) for path in paths]
    for path in named:
        if not workspace.exists(path):
            workspace.reporter.note(f"there is no {path}, so only its name and its folder are looked for")
    rules = with_store(workspace, lambda store: _rules(store, named), history=False)
    return Brief(rules[:limit], len(rules[limit:]))


def _rules(store: Store, named: list[str]) -> list[Rule]:
    workspace = store.workspace
    everything = Tree(workspace).files
    folders = tuple(f"{path}/".removeprefix("./") for path in named if (workspace.root / path).is_dir())
    files = [path for path in named if not (workspace.root / path).is_dir()]
    files += [path for path in everything if path.startswith(folders)]
    inside, outside = _by_name(files), _by_name(sorted(set(everything).difference(files)))
    symbols = lessons_about(store, _defined_in(store, files))
    ranked = []
    for lesson in store.all_lessons():
        ties = [_guards(lesson, files), *(_cites(cited, inside, outside, files) for cited in lesson.files)]
        if lesson.id in symbols and symbols[lesson.id][0] >= _MIN_SYMBOL_WEIGHT:
            ties.append((symbols[lesson.id][0], f"is about {symbols[lesson.id][1]}"))
        strength, why = max(ties, key=lambda tie: tie[0])
        if strength:
            # A lesson that cites twenty files says less about each one.
            focus = sum(each for each, _ in ties) / (len(lesson.files) + 1)
            gravity = _GRAVITY.get(lesson.severity, _GRAVITY[""]) - bool(lesson.status)
            rule = Rule(lesson.path, lesson.line, lesson.title, lesson.rule, lesson.severity, lesson.status, why)
            ranked.append((-gravity, not lesson.guards, -strength - focus, rule))
    return [rule for *_, rule in sorted(ranked)]


def _by_name(paths: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in paths:
        found.setdefault(posixpath.basename(path), []).append(f"/{path}")
    return found


def _cites(
    cited: str, inside: dict[str, list[str]], outside: dict[str, list[str]], files: list[str]
) -> tuple[float, str]:
    """The end of a path counts only if it fits no file elsewhere: `index.ts` could be any of them."""
    if cited.endswith("/"):
        return 0.4 * any(path.startswith(cited) for path in files), f"cites {cited}"
    name = posixpath.basename(cited)
    here, elsewhere = (
        [path for path in each.get(name, ()) if path.endswith(f"/{cited}")] for each in (inside, outside)
    )
    return float(f"/{cited}" in here or bool(here and not elsewhere)), f"cites {cited}"


def _guards(lesson: KnownLesson, files: list[str]) -> tuple[float, str]:
    return float(any(guard.covered(files) for guard in usable_guards(lesson.guards, lesson.path))), "guards it"


def _defined_in(store: Store, files: list[str]) -> set[str]:
    """The symbols that these files define and some lesson names. Only the lines with such a name are parsed."""
    code = [path for path in files if is_source(path) and is_reviewable(path) and not is_test_file(path)]
    found: set[str] = set()
    for path, text in texts_on_disk(store.workspace, code[:_MAX_READ_FILES]):
        names = {name for name, _, _ in store.look_up(stored.TOPIC, set(re.findall(r"\w{5,}", text)))}
        lines = (line for line in text.split("\n") if names and not names.isdisjoint(re.findall(r"\w+", line)))
        found |= names.intersection(main_symbols(path, "\n".join(lines)))
    return found
