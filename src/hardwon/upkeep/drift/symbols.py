"""Cited names that this repository once defined, and that its code no longer has."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from hardwon.analysis.definitions import NOT_SOURCE, defined_in, is_comment, is_source
from hardwon.analysis.diffs import Hunk, parse_diff
from hardwon.analysis.tokens import identifier_parts
from hardwon.upkeep.drift.findings import drift_cache
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.moves import ALLOW_GLOBS, EXCLUDE_VENDORED
from hardwon.upkeep.drift.references import MissingReference, Reference
from hardwon.upkeep.drift.tree import WorkTree, is_vendored
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import DIFF_FLAGS, GitError
from hardwon.workspace.git_log import Commit

_BATCH = 250
_MAX_HUNKS = 200
_PATCH = ("-p", "-U0", "--no-renames", "--diff-filter=MD", "--src-prefix=a/", "--dst-prefix=b/", *DIFF_FLAGS)
_SOURCES = (*EXCLUDE_VENDORED, *(f":(exclude)*{ending}" for ending in NOT_SOURCE))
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

_CacheRow = list[str]  # [the file that defined a name, its new name there or nothing]

# For `bytes.translate`: turns all that is no part of a name into spaces, far faster than a regex finds words.
_WORDS_APART = bytes(byte if bytes([byte]).isalnum() or byte in b"_$" else 32 for byte in range(256))
_METADATA_FOLDERS = (".hardwon/", ".specture/")  # the catalog and the kept file quote names without using them
_LOOKS_LIKE_CODE = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[^\W_]_|_[^\W_]")


class Removal(NamedTuple):
    commit: Commit
    path: str
    new_name: str


class Removals:
    """The definitions that each commit removed. A commit never changes, so its diff is read once and cached."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._cache = drift_cache(history.workspace, "removals")
        self._by_commit: dict[str, dict[str, _CacheRow]] = self._cache.load()
        self.unread = [
            commit
            for commit in history.commits[1:]
            if commit.id not in self._by_commit
            and any(change.status != "A" and is_source(change.path) for change in commit.changes)
        ]

    def read(self) -> None:
        """Read the diffs that are not in the cache."""
        batches = [self.unread[start : start + _BATCH] for start in range(0, len(self.unread), _BATCH)]
        for batch in self.history.workspace.reporter.progress(batches, "Reading history"):
            self._read(batch)
        if batches:
            self._cache.save(self._by_commit)
        self.unread = []

    def _read(self, batch: list[Commit]) -> None:
        command = ("diff-tree", "--stdin", "-r", *_PATCH, "--", *_SOURCES)
        ids = "".join(f"{commit.id}\n" for commit in batch).encode()
        try:
            output = self.history.git.run_bytes(*command, stdin=ids, env=_ENV)
            self._by_commit |= {commit.id: {} for commit in batch}
            complete = True
        except GitError:
            output, complete = self.history.run_git(*command, stdin=ids, env=_ENV), False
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


def _removed_by(patch: str) -> dict[str, _CacheRow]:
    """Hunks are parsed only where a name may have been renamed: parsing them all would slow a first scan."""
    removed: dict[str, _CacheRow] = {}
    for diff in f"\n{patch}".replace("\r\n", "\n").split("\ndiff --git ")[1:]:
        path = parse_diff("diff --git " + diff.partition("\n")[0])[0].path
        old = dict(defined_in(path, "\n".join(_REMOVED_LINE.findall(diff))))
        new = dict(defined_in(path, "\n".join(_ADDED_LINE.findall(diff)))) if old else {}
        lost, gained = old.keys() - new.keys(), new.keys() - old.keys()
        hunks = parse_diff(diff)[0].hunks if lost and gained and diff.count("\n@@ ") < _MAX_HUNKS else []
        for name in lost:
            removed.setdefault(name, [path, _new_name(name, old[name], gained, hunks)])
    return removed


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


def in_use(tree: WorkTree, names: Collection[str], files: Iterable[str]) -> dict[str, str]:
    """Those of `names` that are in the code of `files` outside comments, each with the first such file."""
    wanted = {name.encode() for name in names}
    found: dict[str, str] = {}
    for path, data in source_files(tree, files) if wanted else ():
        words = data.translate(_WORDS_APART)
        for name in wanted.intersection(words.replace(b"$", b" ").split() + _with_dollars(words)):
            if any(not is_comment(line) for line in _lines_with(name, data)):
                found[name.decode()] = path
                wanted.remove(name)
        if not wanted:
            break
    return found


def _with_dollars(words: bytes) -> list[bytes]:
    """`$` is part of a name in JavaScript, and stands before one in a shell."""
    return words.split() if b"$" in words else []


def _lines_with(name: bytes, data: bytes) -> Iterator[str]:
    at = data.find(name)
    while at >= 0:
        end = at + len(name)
        if not re.search(rb"\w", data[max(at - 1, 0) : at] + data[end : end + 1]):
            yield data[data.rfind(b"\n", 0, at) + 1 : end][:200].decode(errors="replace")
        at = data.find(name, end)


def source_files(tree: WorkTree, files: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """The source code among `files`, in UTF-8."""
    workspace = tree.workspace
    sparse: list[str] = []
    for path in files:
        if not is_source(path) or is_vendored(path) or path.startswith(_METADATA_FOLDERS):
            continue
        try:
            yield path, tree.text_of(path)
        except HardwonError:
            sparse += [] if os.path.lexists(workspace.root / path) else [f":0:{path}"]
    yield from ((name[3:], data) for name, data in workspace.git.blobs(sparse).items())


def missing_symbols(
    tree: WorkTree, removals: Removals, references: Sequence[Reference], *, every_name: bool
) -> tuple[list[MissingReference], dict[str, str]]:
    """The references to removed symbols, and a file for each name still in use.

    With `every_name`, all cited names are searched for; without, only those that some commit removed.
    """
    cited = names_of(references)
    removed = removals.of(cited)
    chains = _rename_chains(removals, removed)
    sought = {*(cited if every_name else removed), *(name for chain in chains.values() for name in chain)}
    used = in_use(tree, sought, sorted(tree.files))
    found: list[MissingReference] = []
    for reference in references:
        gone = [name for name in names_in(reference.text) if name in removed and name not in used]
        if gone:
            new_name = next((name for name in chains[gone[0]] if name in used), "") if len(gone) == 1 else ""
            whole_word = rf"(?<![\w$]){re.escape(gone[0])}(?![\w$])"
            moved_to = re.sub(whole_word, new_name, reference.text) if new_name else None
            found.append(MissingReference(reference, removed[gone[0]][0].path, removed[gone[0]][0].commit, moved_to))
    return found, used


def _rename_chains(removals: Removals, removed: dict[str, list[Removal]]) -> dict[str, list[str]]:
    """The successive new names of each removed name."""
    chains: dict[str, list[str]] = {name: [] for name in removed}
    latest = {name: each[0].new_name for name, each in removed.items() if each[0].new_name}
    while latest:
        for name, new_name in latest.items():
            chains[name].append(new_name)
        again = removals.of(set(latest.values()))
        steps = {name: again[new_name][0].new_name for name, new_name in latest.items() if new_name in again}
        latest = {name: new_name for name, new_name in steps.items() if new_name and new_name not in chains[name]}
    return chains
