"""The paths that no longer exist, and where they moved."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable

from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.tree import VENDORED, PathIndex, WorkTree, folders_of
from hardwon.workspace.git_log import RAW_FLAGS, Commit, log_command, parse_changes, parse_log

ALLOW_GLOBS = {"GIT_LITERAL_PATHSPECS": "0"}
EXCLUDE_VENDORED = tuple(f":(glob,exclude)**/{folder}/**" for folder in VENDORED)
_RENAMES = ("-M", "-l2000", "--diff-filter=R")
_PACKAGE_FILES = ("__init__", "index", "mod")
_MIN_FOLDER_SHARE = 0.6  # of a folder's files must move together for the folder to count as moved
_MAX_RENAME_CHAIN = 20


class Moves:
    """`removed` maps each file and folder that no longer exists to the commit that removed it."""

    def __init__(self, history: History, tree: WorkTree) -> None:
        self.history, self.tree = history, tree
        self.removed: dict[str, Commit] = {}
        self.folder_files: defaultdict[str, list[str]] = defaultdict(list)  # for each removed folder
        self._renames: dict[str, dict[str, str]] = {}  # by commit id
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
            self.folder_files[folder].append(path)
            self.removed[folder] = min(commit, self.removed.get(folder, commit), key=self.history.age)

    def follow(self, paths: Iterable[str]) -> dict[str, str]:
        """Today's path for each of `paths` that moved. Each step of the longest chain costs one git process."""
        pending = {path: path for path in paths if path in self.removed}
        arrived: dict[str, str] = {}
        for _ in range(_MAX_RENAME_CHAIN):
            if not pending:
                break
            self._read_renames({self.removed[now] for now in pending.values()})
            steps = {path: self._step(now) for path, now in pending.items()}
            arrived |= {path: now for path, now in steps.items() if now in self.tree.files or now in self.tree.folders}
            pending = {path: now for path, now in steps.items() if now in self.removed and path not in arrived}
        return arrived

    def kept_content(self, path: str) -> bool:
        """Whether the commit that removed a file added one with the very same content."""
        removals = self.history.edits.get(path, [])[:1]
        return any(change.new_blob == each.blob for each in removals for change in each.commit.changes)

    def _step(self, path: str) -> str:
        """Where `path` went in the commit that removed it, or nothing."""
        renames = self._renames[self.removed[path].id]
        if path in self.folder_files and path not in self.history.edits:
            return self._folder_step(path, renames)
        renamed, package = renames.get(path, ""), self._package(path)
        return renamed if renamed.startswith(package) and (not package or _stem(renamed) in _PACKAGE_FILES) else package

    def _package(self, path: str) -> str:
        """The folder that a module was split into."""
        folder, extension = posixpath.splitext(path)
        age = self.history.age(self.removed[path])
        for name in _PACKAGE_FILES:
            edits = self.history.edits.get(f"{folder}/{name}{extension}", [])
            if any(edit.status == "A" and abs(self.history.age(edit.commit) - age) <= 1 for edit in edits):
                return folder
        return ""

    def _folder_step(self, folder: str, renames: dict[str, str]) -> str:
        """The folder to which most of this folder's last files moved, keeping their names."""
        last = [path for path in self.folder_files[folder] if self.removed[path] == self.removed[folder]]
        tails = ((renames.get(path, ""), path.removeprefix(folder)) for path in last)
        votes = Counter(new.removesuffix(tail) for new, tail in tails if new.endswith(tail))
        return next((new for new, count in votes.most_common(1) if count >= _MIN_FOLDER_SHARE * len(last)), "")

    def _read_renames(self, commits: set[Commit]) -> None:
        """Rename detection reads file contents, so it is run only for the commits that removed a cited path."""
        unread = {commit.id: self._obvious_renames(commit) for commit in commits if commit.id not in self._renames}
        self._renames |= unread
        if "" in unread:
            diff = self.history.run_git("diff", *RAW_FLAGS, *_RENAMES, "HEAD", "--", *EXCLUDE_VENDORED, env=ALLOW_GLOBS)
            unread[""] |= {change.old_path: change.path for change in parse_changes(diff)}
        if ids := "".join(f"{commit_id}\n" for commit_id in unread if commit_id).encode():
            command = log_command("--no-walk", "--stdin", *_RENAMES, paths=EXCLUDE_VENDORED)
            for commit in parse_log(self.history.run_git(*command, stdin=ids, env=ALLOW_GLOBS)):
                unread[commit.id] |= {change.old_path: change.path for change in commit.changes}

    def _obvious_renames(self, commit: Commit) -> dict[str, str]:
        """Renames found without reading content: one file is deleted, and one with its name or blob is added."""
        deleted = [(change.path, change.old_blob) for change in commit.changes if change.status == "D"]
        added = [(change.path, change.new_blob) for change in commit.changes if change.status == "A"]
        if not commit.id and deleted:
            added += [(path, "") for path in self.history.git.untracked()]
        olds, news = _by_name_and_blob(deleted), _by_name_and_blob(added)
        return {old[0]: news[key][0] for key, old in olds.items() if len(old) == len(news.get(key, ())) == 1}


def _stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _by_name_and_blob(files: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Paths by file name and by blob id. Names too common to identify a file are left out."""
    paths: defaultdict[str, list[str]] = defaultdict(list)
    for path, blob in files:
        name, stem = posixpath.basename(path), _stem(path)
        if stem not in (*_PACKAGE_FILES, "main", "types", "utils", "config", "package", "") and not stem.isupper():
            paths[name].append(path)
        if blob and not blob.startswith("e69de29bb2d1"):  # the empty blob identifies nothing
            paths[blob].append(path)
    return paths
