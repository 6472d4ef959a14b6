"""Which definitions each commit removed. A commit never changes, so its diff is read once and cached."""

import re
from collections.abc import Collection
from typing import NamedTuple

from hardwon.analysis.definitions import NOT_SOURCE, defined_in, is_source
from hardwon.upkeep.drift import store
from hardwon.upkeep.drift.history import Commit, History
from hardwon.upkeep.drift.moves import GLOBS, OURS
from hardwon.workspace.git import DIFF_FLAGS, GitError

_BATCH = 250
_PATCH = ("-p", "-U0", "--no-renames", "--diff-filter=MD", "--src-prefix=a/", "--dst-prefix=b/", *DIFF_FLAGS)
_SOURCES = (*OURS, *(f":(exclude)*{ending}" for ending in NOT_SOURCE))
# git takes a file over this size for binary, and so spends no time on bundles and data.
_ENV = GLOBS | {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.bigFileThreshold", "GIT_CONFIG_VALUE_0": "512k"}
_REMOVED = re.compile(r"\n-([^\n]{1,400})(?![^\n])")
_ADDED = re.compile(r"\n\+([^\n]{1,400})(?![^\n])")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SHORT_VALUE = re.compile(r"\s*(?::[^=]*)?=\s*(?:[\w.\"'-]{1,10}|\[\]|\{\});?")

Row = list[str]  # the file that defined a name, and the name that took its place there


class Removal(NamedTuple):
    commit: Commit
    path: str
    new_name: str


class Removals:
    def __init__(self, history: History) -> None:
        self.history = history
        self._known: dict[str, dict[str, Row]] = store.load(history.workspace, store.REMOVALS)
        self.unread = [
            commit
            for commit in history.commits[1:]
            if commit.id not in self._known
            and any(edit.status != "A" and is_source(edit.path) for edit in history.edits_in[commit])
        ]

    def read(self) -> None:
        """Read the diffs that are not in the cache."""
        batches = [self.unread[start : start + _BATCH] for start in range(0, len(self.unread), _BATCH)]
        for batch in self.history.workspace.reporter.progress(batches, "Reading history"):
            self._read(batch)
        if batches:
            store.save(self.history.workspace, store.REMOVALS, self._known)
        self.unread = []

    def _read(self, batch: list[Commit]) -> None:
        command = ("diff-tree", "--stdin", "-r", *_PATCH, "--", *_SOURCES)
        ids = "".join(f"{commit.id}\n" for commit in batch).encode()
        try:
            output = self.history.git.run_bytes(*command, stdin=ids, env=_ENV)
            self._known |= {commit.id: {} for commit in batch}
            whole = True
        except GitError:
            output, whole = self.history.ask(*command, stdin=ids, env=_ENV), False
        _, *parts = re.split(r"\n([\da-f]{40,64})(?=\n)", "\n" + output.decode(errors="replace"))
        patches = list(zip(parts[::2], parts[1::2], strict=True))
        self._known |= {name: _removed_by(patch) for name, patch in (patches if whole else patches[:-1])}

    def of(self, names: Collection[str]) -> dict[str, list[Removal]]:
        """Each time that one of `names` lost its definition, newest first."""
        tables = self._known
        if any(is_source(edit.path) for edit in self.history.edits_in[self.history.work_tree]):
            patch = self.history.ask("diff", *_PATCH, "HEAD", "--", *_SOURCES, env=_ENV)
            tables = tables | {"": _removed_by("\n" + patch.decode(errors="replace"))}
        found: dict[str, list[Removal]] = {}
        for commit in self.history.commits:
            for name, row in tables.get(commit.id, {}).items():
                if name in names:
                    found.setdefault(name, []).append(Removal(commit, *row))
        return found


def _removed_by(patch: str) -> dict[str, Row]:
    removed: dict[str, Row] = {}
    for part in patch.replace("\r\n", "\n").split("\ndiff --git ")[1:]:
        header, *hunks = part.split("\n@@ ")
        if named := re.search(r'\n--- "?a/([^\n\t"]+)', header):
            old = dict(defined_in(named[1], "\n".join(_REMOVED.findall("\n".join(hunks)))))
            new = dict(defined_in(named[1], "\n".join(_ADDED.findall("\n".join(hunks))))) if old else {}
            lost = {name: line for name, line in old.items() if name not in new}
            gained = {name: line for name, line in new.items() if name not in old}
            for name in lost:
                removed.setdefault(name, [named[1], _new_name(name, lost[name], gained, hunks) if gained else ""])
    return removed


def _new_name(name: str, line: str, gained: dict[str, str], hunks: list[str]) -> str:
    """The name in a hunk that changes the definition's name and nothing else."""
    for hunk in hunks if len(hunks) < 200 else ():
        if line in hunk and (old := _REMOVED.findall(hunk)) and len(old) == len(new := _ADDED.findall(hunk)):
            after = next((b for a, b in zip(old, new, strict=True) if a.strip() == line), "").strip()
            start = line.index(name)
            other = re.match(r"[\w$]*", after[start:])
            if other and other[0] in gained and [a.replace(name, other[0]) for a in old] == new:
                return "" if _could_be_any(line, name, other[0]) else other[0]
    return ""


def _could_be_any(line: str, name: str, other: str) -> bool:
    """`RETRIES = 3` in the place of `PAGES = 3` is no rename: a short value tells nothing, so the names must agree."""
    words, others = ({word.lower() for word in _WORD.findall(each)} for each in (name, other))
    return bool(_SHORT_VALUE.fullmatch(line.partition(name)[2])) and not words & others
