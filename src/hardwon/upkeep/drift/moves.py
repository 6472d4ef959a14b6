"""The paths that have gone, and where they went."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable

from hardwon.upkeep.drift.history import Commit, History, fields_of
from hardwon.upkeep.drift.tree import FOREIGN, PathIndex, Tree, folders_of

GLOBS = {"GIT_LITERAL_PATHSPECS": "0"}
OURS = tuple(f":(glob,exclude)**/{folder}/**" for folder in FOREIGN)
_RENAMES = ("--raw", "-z", "-M", "-l2000", "--diff-filter=R", "--no-ext-diff")
_PACKAGE_FILES = ("__init__", "index", "mod")
_MOST = 0.6
_LONGEST_CHAIN = 20


class Moves:
    """`removed` maps each file and folder that has gone to the commit that last held it."""

    def __init__(self, history: History, tree: Tree) -> None:
        self.history, self.tree = history, tree
        self.removed: dict[str, Commit] = {}
        self.held: defaultdict[str, list[str]] = defaultdict(list)  # the files of each folder that has gone
        self._renames: dict[Commit, dict[str, str]] = {}
        for path, edits in history.edits.items():
            if path not in tree.files and path not in tree.folders:
                # With no deletion on record, a merge dropped it.
                self._add(path, next((edit for edit in edits if edit.status == "D"), edits[0]).commit)
        self.index = PathIndex(self.removed)

    def _add(self, path: str, commit: Commit) -> None:
        self.removed[path] = commit
        for folder in folders_of(path):
            if folder in self.tree.folders:
                break
            self.held[folder].append(path)
            self.removed[folder] = min(commit, self.removed.get(folder, commit))

    def follow(self, paths: Iterable[str]) -> dict[str, str]:
        """Today's path for each of those that moved. It takes one git process for each step of the longest chain."""
        trails = {path: path for path in paths if path in self.removed}
        arrived: dict[str, str] = {}
        for _ in range(_LONGEST_CHAIN):
            self._read_renames({self.removed[now] for now in trails.values()})
            steps = {path: self._step(now) for path, now in trails.items()}
            arrived |= {path: now for path, now in steps.items() if now in self.tree.files or now in self.tree.folders}
            trails = {path: now for path, now in steps.items() if now in self.removed and path not in arrived}
        return arrived

    def _step(self, path: str) -> str:
        renames = self._renames[self.removed[path]]
        if path in self.held and path not in self.history.edits:
            return self._folder_step(path, renames)
        renamed, package = renames.get(path, ""), self._package(path)
        return renamed if renamed.startswith(package) and (not package or _stem(renamed) in _PACKAGE_FILES) else package

    def _package(self, path: str) -> str:
        """The folder that a module was split into."""
        folder, extension = posixpath.splitext(path)
        for name in _PACKAGE_FILES:
            edits = self.history.edits.get(f"{folder}/{name}{extension}", [])
            if any(edit.status == "A" and abs(edit.commit.age - self.removed[path].age) <= 1 for edit in edits):
                return folder
        return ""

    def _folder_step(self, folder: str, renames: dict[str, str]) -> str:
        """Where most of a folder's last files went, under their own names."""
        last = [path for path in self.held[folder] if self.removed[path] == self.removed[folder]]
        tails = ((renames.get(path, ""), path.removeprefix(folder)) for path in last)
        votes = Counter(new.removesuffix(tail) for new, tail in tails if new.endswith(tail))
        return next((new for new, count in votes.most_common(1) if count >= _MOST * len(last)), "")

    def _read_renames(self, commits: set[Commit]) -> None:
        unread = commits - self._renames.keys()
        self._renames |= {commit: self._namesakes(commit) for commit in unread}
        if self.history.work_tree in unread:
            self._add_renames(self.history.ask("diff", *_RENAMES, "HEAD", "--", *OURS, env=GLOBS))
        if ids := "".join(f"{commit.id}\n" for commit in sorted(unread) if commit.id).encode():
            self._add_renames(self.history.ask("diff-tree", "--stdin", "-r", *_RENAMES, *OURS, stdin=ids, env=GLOBS))

    def _add_renames(self, output: bytes) -> None:
        commit, fields = self.history.work_tree, fields_of(output)
        for field in fields:
            if field.startswith(":"):
                old, new = next(fields, ""), next(fields, "")
                self._renames[commit][old] = new
            elif field:
                commit = self.history.by_id[field]

    def _namesakes(self, commit: Commit) -> dict[str, str]:
        """Moves that need no content to see: one file goes, and one with its name or its very bytes comes."""
        edits = self.history.edits_in[commit]
        gone = [(edit.path, edit.blob) for edit in edits if edit.status == "D"]
        come = [(edit.path, edit.blob) for edit in edits if edit.status == "A"]
        if not commit.id and gone:
            come += [(path, "") for path in self.history.git.untracked()]
        olds, news = _by_mark(gone), _by_mark(come)
        return {old[0]: news[mark][0] for mark, old in olds.items() if len(old) == len(news.get(mark, ())) == 1}


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _by_mark(files: list[tuple[str, str]]) -> dict[str, list[str]]:
    marked: defaultdict[str, list[str]] = defaultdict(list)
    for path, blob in files:
        name, stem = posixpath.basename(path), _stem(path)
        if stem not in (*_PACKAGE_FILES, "main", "types", "utils", "config", "package", "") and not stem.isupper():
            marked[name].append(path)
        if blob and not blob.startswith("e69de29bb2d1"):  # every empty file is like every other
            marked[blob].append(path)
    return marked
