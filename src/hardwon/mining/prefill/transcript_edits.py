"""Which of a conversation's edits stayed: not those that were undone, nor an agent's scratch files."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from hardwon.analysis.conversation import Action, CommandRun, FileEdit
from hardwon.analysis.file_kinds import is_reviewable, is_test_file
from hardwon.analysis.shell import simple_commands

_SCRATCH_NAME = (
    r"(?i)(?:^|_)(?:test|debug|repro\w*|verify|check|demo|example|scratch|te?mp)(?:[_-]\w+)?\.(?:py|sh|[cm]?js)$"
)
_SCRATCH_PLACE = r"(?i)(?:^|/)(?:outputs?|te?mp|scratch|test_\w+)/|\.(?:patch|diff|log)$"
_REPRODUCTION = r"(?:test_)?repro(?:duce|duction)?(?:_\w+)?/"
_KEPT_PLACE = r"(?:^|/)(?:tests?|testing|__tests__|spec|scripts|bin|tools|examples)/"


def lasting(actions: Sequence[Action], later: Sequence[Action] = ()) -> list[FileEdit]:
    """The edits among `actions` that neither they nor the `later` commands have undone."""
    by_file: dict[str, list[FileEdit]] = {}
    for action in (*actions, *(each for each in later if isinstance(each, CommandRun))):
        if isinstance(action, FileEdit):
            by_file.setdefault(action.path, []).append(action)
        elif not action.status:
            for pattern in _discarded(action):
                by_file = {path: edits for path, edits in by_file.items() if not _is_named(path, pattern)}
    changed = {path for path, edits in by_file.items() if edits[0].before}
    scripts = {name for action in actions if isinstance(action, CommandRun) for name in _scripts_run(action)}
    kept = {path for path in by_file if _changes_something(by_file[path]) and not _is_scratch(path, changed, scripts)}
    return [
        action
        for action in actions
        if isinstance(action, FileEdit) and action.path in kept and action in by_file[action.path]
    ]


def is_source(edit: FileEdit) -> bool:
    return is_reviewable(edit.path) and not is_test_file(edit.path) and not edit.path.lower().endswith(".md")


def combined(edits: Sequence[FileEdit]) -> list[FileEdit]:
    """Where an edit rewrites just what an earlier one wrote, the two are one."""
    result: list[FileEdit] = []
    for edit in edits:
        earlier = next((each for each in result if (each.path, each.after) == (edit.path, edit.before)), None)
        if earlier:
            result.remove(earlier)
            edit = FileEdit.between(edit.path, earlier.before, edit.after)
        result.append(edit)
    return [edit for edit in result if edit.diff]


def _discarded(run: CommandRun) -> Iterator[str]:
    """The files that a command removes, or puts back as they were."""
    for command in simple_commands(run.line):
        program = command.program
        restores = program[:1] == ["git"] and {"restore", "checkout", "rm"} & {*program[1:4]}
        if program[:1] == ["rm"] or (restores and not {"--staged", "--cached"} & {*program}):
            yield from (posixpath.normpath(word.strip("\"'")) for word in program[1:] if not word.startswith("-"))


def _is_named(path: str, pattern: str) -> bool:
    """The command's working folder is unknown, so the end of the path decides."""
    parts = [part.replace("[", "[[]") for part in pattern.split("/") if part.strip(".")]
    pairs = zip(reversed(path.split("/")), reversed(parts), strict=False)
    return bool(parts) and not parts[-1].startswith("*") and all(fnmatchcase(*pair) for pair in pairs)


def _changes_something(edits: Sequence[FileEdit]) -> bool:
    """A single edit may only reorder lines, or come with no diff at all."""
    before = Counter(line for edit in edits for line in edit.before.splitlines())
    after = Counter(line for edit in edits for line in edit.after.splitlines())
    return len(edits) == 1 or before != after or not before


def _scripts_run(run: CommandRun) -> Iterator[str]:
    for command in simple_commands(run.line) if ".py" in run.line or "js" in run.line else ():
        if (program := command.program)[1:] and program[0].startswith(("python", "node")):
            yield posixpath.basename(program[1])


def _is_scratch(path: str, changed: set[str], scripts: set[str]) -> bool:
    """A new file for reproducing the bug or for output, unless it lies among tests or beside the code that changed."""
    if re.match(_REPRODUCTION, path):
        return True
    if path in changed or re.search(_KEPT_PLACE, path) or posixpath.dirname(path) in map(posixpath.dirname, changed):
        return False
    is_probe = bool(changed) and path in scripts  # written at the root, and run by hand
    return is_probe or bool(re.search(_SCRATCH_NAME, posixpath.basename(path)) or re.search(_SCRATCH_PLACE, path))
