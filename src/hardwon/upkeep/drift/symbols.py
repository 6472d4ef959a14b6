"""Cited names that this repository once defined, and that its code no longer has."""

import re
import tempfile
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from hardwon.analysis.definitions import NOT_SOURCE, defined_in, is_comment, is_source, main_symbols
from hardwon.analysis.diffs import Hunk, parse_diff
from hardwon.analysis.file_kinds import is_test_file, kind_of
from hardwon.analysis.tokens import identifier_parts
from hardwon.upkeep.drift.code_search import CodeSearch
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.known import drift_cache
from hardwon.upkeep.drift.moves import ALLOW_GLOBS, EXCLUDE_VENDORED
from hardwon.upkeep.drift.references import MissingReference, Reference
from hardwon.upkeep.drift.tree import VENDORED, is_vendored
from hardwon.workspace.git import DIFF_FLAGS, GitError
from hardwon.workspace.git_log import Commit

_BATCH = 250
_MAX_HUNKS = 200
_BODY_LINES = 60  # after a definition, that are taken for its body
_PATCH = ("-p", "-U0", "--no-renames", "--diff-filter=MD", "--src-prefix=a/", "--dst-prefix=b/", *DIFF_FLAGS)
_SOURCES = (*EXCLUDE_VENDORED, *(f":(exclude)*{ending}" for ending in NOT_SOURCE))
# The same as attributes, for many commits: git tries each pathspec on every file of a folder, which takes far longer.
_SKIPPED = "".join([*(f"*{ending} -diff\n" for ending in NOT_SOURCE), *(f"**/{each}/** -diff\n" for each in VENDORED)])
# git takes a file over this size for binary, and so spends no time on bundles and data.
_ENV = ALLOW_GLOBS | {
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "core.bigFileThreshold",
    "GIT_CONFIG_VALUE_0": "512k",
}
# A longer line is minified code or data.
_REMOVED_LINE = re.compile(r"\n-(?!-- )([^\n]{1,400})(?![^\n])")
_ADDED_LINE = re.compile(r"\n\+(?!\+\+ )([^\n]{1,400})(?![^\n])")
_SHORT_VALUE = re.compile(r"\s*(?::[^=]*)?=\s*(?:[\w.\"'-]{1,10}|\[\]|\{\});?")

_LOOKS_LIKE_CODE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_|_[^\W_]")


class Removal(NamedTuple):
    commit: Commit
    path: str
    new_name: str
    is_only_renamed: bool  # the commit changed nothing but names there
    is_main: bool  # a function, a type or a top-level variable


class Removals:
    """The definitions that each commit removed. A commit never changes, so its diff is read once and cached."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._cache = drift_cache(history.workspace, "removals")
        self._by_commit: dict[str, dict[str, list[Any]]] = self._cache.load()
        self.unread = [
            commit
            for commit in history.commits[1:]
            if commit.id not in self._by_commit
            and any(change.status != "A" and is_source(change.path) for change in commit.changes)
        ]

    def read(self) -> None:
        """Read the diffs that are not in the cache."""
        batches = [self.unread[start : start + _BATCH] for start in range(0, len(self.unread), _BATCH)]
        if not batches:
            return
        with tempfile.TemporaryDirectory() as folder:
            attributes = Path(folder, "attributes")
            attributes.write_text(_SKIPPED, encoding="utf-8")
            for batch in self.history.workspace.reporter.progress(batches, "Reading history"):
                self._read(batch, attributes)
        self._cache.save(self._by_commit)
        self.unread = []

    def _read(self, batch: list[Commit], attributes: Path) -> None:
        command = ("diff-tree", "--stdin", "-r", *_PATCH)
        env = _ENV | {
            "GIT_CONFIG_COUNT": "2",
            "GIT_CONFIG_KEY_1": "core.attributesFile",
            "GIT_CONFIG_VALUE_1": str(attributes),
        }
        ids = "".join(f"{commit.id}\n" for commit in batch).encode()
        try:
            output = self.history.git.run_bytes(*command, stdin=ids, env=env)
            self._by_commit |= {commit.id: {} for commit in batch}
            complete = True
        except GitError:
            output, complete = self.history.run_git(*command, stdin=ids, env=env), False
        _, *parts = re.split(r"\n([\da-f]{40,64})(?=\n)", "\n" + output.decode(errors="replace"))
        patches = list(zip(parts[::2], parts[1::2], strict=True))
        self._by_commit |= {name: _removed_by(patch) for name, patch in (patches if complete else patches[:-1])}

    def of(self, names: Collection[str]) -> dict[str, list[Removal]]:
        """Each removal of a definition of one of `names`, newest first."""
        tables = self._by_commit
        if any(is_source(change.path) for change in self.history.work_tree.changes):
            patch = self.history.run_git("diff", *_PATCH, "HEAD", "--", *_SOURCES, env=_ENV)
            tables = tables | {"": _removed_by(patch.decode(errors="replace"))}
        found: dict[str, list[Removal]] = {}
        for commit in self.history.commits:
            for name, row in tables.get(commit.id, {}).items():
                if name in names:
                    found.setdefault(name, []).append(Removal(commit, *row))
        return found


def _removed_by(patch: str) -> dict[str, list[Any]]:
    """Hunks are parsed only where a name may have been renamed: parsing them all would slow a first scan."""
    removed: dict[str, list[Any]] = {}
    for diff in f"\n{patch}".replace("\r\n", "\n").split("\ndiff --git ")[1:]:
        if "\n@@ " not in diff:
            continue
        path = parse_diff("diff --git " + diff.partition("\n")[0])[0].path
        if not is_source(path) or is_vendored(path):  # the repository's own attributes can bring back their diffs
            continue
        before = "\n".join(_REMOVED_LINE.findall(diff))
        old = dict(defined_in(path, before))
        new = dict(defined_in(path, "\n".join(_ADDED_LINE.findall(diff)))) if old else {}
        lost, gained = old.keys() - new.keys(), new.keys() - old.keys()
        hunks = parse_diff(diff)[0].hunks if lost and gained and diff.count("\n@@ ") < _MAX_HUNKS else []
        main = set(main_symbols(path, before)) if lost else set()
        for name in lost:
            new_name = _new_name(name, old[name], gained, hunks)
            is_only_renamed = bool(new_name) and _is_only_renamed(name, hunks) and kind_of(path) != "config"
            removed.setdefault(name, [path, new_name, is_only_renamed, name in main])
    return removed


def _is_only_renamed(name: str, hunks: list[Hunk]) -> bool:
    """Whether the code in and just after each hunk that has `name` changed in nothing but names.

    A function that got a new body along with its new name may no longer do what a lesson says of it.
    """

    def shape(lines: Iterable[str]) -> str:
        code = " ".join(line for line in lines if not is_comment(line))
        return re.sub(r"[\s,]", "", re.sub(r"[A-Za-z_$][\w$]*", "x", code))

    starts = [hunk.old_start for hunk in hunks if any(name in line for line in hunk.removed)]
    near = (hunk for hunk in hunks if any(0 <= hunk.old_start - start <= _BODY_LINES for start in starts))
    return all(shape(hunk.removed) == shape(hunk.added) for hunk in near)


def _new_name(name: str, line: str, gained: Collection[str], hunks: list[Hunk]) -> str:
    """The new name, if a hunk changes the definition's name and nothing else."""
    for hunk in hunks:
        if hunk.old_count == hunk.new_count and len(old := hunk.removed) == len(new := hunk.added):
            after = next((b for a, b in zip(old, new, strict=True) if a.strip() == line), "").strip()
            other = re.match(r"[\w$]*", after[line.index(name) :])
            if other and other[0] in gained and [a.replace(name, other[0]) for a in old] == new:
                return "" if _is_coincidence(line, name, other[0]) else other[0]
    return ""


def _is_coincidence(line: str, name: str, other: str) -> bool:
    """`RETRIES = 3` replacing `PAGES = 3` is no rename: with so short a value, the names must share a word."""
    words, others = (set(map(str.lower, identifier_parts(each))) for each in (name, other))
    return bool(_SHORT_VALUE.fullmatch(line.partition(name)[2])) and not words & others


def names_in(symbol: str) -> list[str]:
    """The parts of `Class.method` that do not look like ordinary words; a single name is always kept."""
    parts = re.findall(r"[\w$]+", symbol)
    return parts if len(parts) == 1 else [part for part in parts if _LOOKS_LIKE_CODE.search(part)]


def names_of(references: Iterable[Reference]) -> set[str]:
    return {name for reference in references for name in names_in(reference.text)}


def missing_symbols(
    code: CodeSearch, removals: Removals, references: Sequence[Reference]
) -> tuple[list[MissingReference], dict[str, str]]:
    """The references to removed symbols, and a file for each name still in use."""
    removals.read()
    cited = names_of(references)
    removed = removals.of(cited)
    chains = _rename_chains(removals, removed)
    used = code.find({*cited, *(step.new_name for chain in chains.values() for step in chain)})
    found: list[MissingReference] = []
    for reference in references:
        if gone := [name for name in names_in(reference.text) if name in removed and name not in used]:
            renames = chains[gone[0]] if len(gone) == 1 else []
            found.append(_missing(reference, gone[0], removed[gone[0]], renames, used))
    return found, used


def _missing(
    reference: Reference, name: str, removals: list[Removal], renames: list[Removal], used: Collection[str]
) -> MissingReference:
    last = removals[0]
    steps = next((renames[:count] for count, step in enumerate(renames, 1) if step.new_name in used), [])
    whole_word = rf"(?<![\w$]){re.escape(name)}(?![\w$])"
    return MissingReference(
        reference,
        last.path,
        last.commit,
        re.sub(whole_word, steps[-1].new_name, reference.text) if steps else None,
        doubt="" if all(step.is_only_renamed for step in steps) else "more than its name may have changed",
        name=name,
        definers=list(dict.fromkeys(each.path for each in removals))[:10],
        is_central=not name.isupper() and any(each.is_main and not is_test_file(each.path) for each in removals),
    )


def _rename_chains(removals: Removals, removed: dict[str, list[Removal]]) -> dict[str, list[Removal]]:
    """The successive renames of each removed name."""
    chains: dict[str, list[Removal]] = {name: [] for name in removed}
    latest = {name: each[0] for name, each in removed.items() if each[0].new_name}
    while latest:
        for name, rename in latest.items():
            chains[name].append(rename)
        again = removals.of({rename.new_name for rename in latest.values()})
        steps = {name: again[rename.new_name][0] for name, rename in latest.items() if rename.new_name in again}
        latest = {name: step for name, step in steps.items() if step.new_name and step not in chains[name]}
    return chains
