"""The results of earlier scans, each held until something that it depends on changes."""

import posixpath
from collections.abc import Iterable, Mapping
from typing import Any

from hardwon.upkeep.drift.code_search import CodeSearch
from hardwon.upkeep.drift.commits import object_kinds
from hardwon.upkeep.drift.findings import ScanResult
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.known import drift_cache, file_stamp, git_state
from hardwon.upkeep.drift.tree import WorkTree, folders_of
from hardwon.workspace.git import GitError
from hardwon.workspace.git_log import Commit, read_log

ANY_REF = "refs/*"  # watched by a lesson that cites a commit outside HEAD's history
UNKNOWN_ID = "refs/?"  # before a cited id that this clone lacks

FileScans = dict[str, ScanResult]  # by the key of the file's lesson, or of each of its entries


class ScanCache:
    """Opening it drops the results that the changes since the last scan may have altered.

    A result is dropped when one of its `watched_files` is edited, or when one of its `watched_words` comes or goes: a
    file's or folder's name, a name or a line of code, or a commit's id.
    """

    def __init__(self, tree: WorkTree, history: History) -> None:
        self._workspace = workspace = tree.workspace
        self._tree, self._history, self._state = tree, history, git_state(workspace)
        self._now: dict[str, Any] = {
            "context": [*history.folders, self._state[0], bool(history.head)],
            "head": history.head,
            "refs": workspace.git.run("for-each-ref", "--format=%(objectname)") if history.head else "",
            "stamps": {path: file_stamp(workspace, path) for path in tree.files},
        }
        then = drift_cache(workspace, "scans").load()
        commits = self._commits_between(then["head"]) if then.get("context") == self._now["context"] else None
        self._files: dict[str, Any] = {} if commits is None else then["files"]
        self.code = CodeSearch(tree, {} if commits is None else then["answers"])
        self._is_saved = all(then.get(name) == value for name, value in self._now.items())
        if commits is not None and not self._is_saved:
            self._drop_outdated(then, commits)

    def _commits_between(self, head: str | None) -> list[Commit] | None:
        """The commits that HEAD has gained or lost since it was `head`. None if git no longer knows."""
        try:
            return [] if head == self._history.head else read_log(self._workspace.git, f"{head}...HEAD")
        except GitError:
            return None

    def _drop_outdated(self, then: dict[str, Any], commits: list[Commit]) -> None:
        old, new = then["stamps"], self._now["stamps"]
        committed = [change for commit in commits for change in commit.changes]
        files = {path for path, _ in old.items() ^ new.items()} | {change.path for change in committed}
        came_or_went = {*(old.keys() ^ new.keys()), *(change.path for change in committed if change.status != "M")}
        lasting = {path.rpartition("/")[0] for path in old.keys() & new.keys() - came_or_went} if came_or_went else ()
        folders = _with_parents(came_or_went) - _with_parents(f"{each}/" for each in lasting)
        words = {*map(watched_name, came_or_went | folders), *(commit.id[:7] for commit in commits)}
        words |= self.code.update(files)
        if commits or then["refs"] != self._now["refs"]:
            words |= {ANY_REF, *self._ids_that_turned_up(commits)}
        if any(posixpath.basename(path) == ".gitignore" for path in files):
            words.add(".gitignore")
        self._files = {
            path: entry
            for path, entry in self._files.items()
            if files.isdisjoint(entry["watched_files"]) and words.isdisjoint(entry["watched_words"])
        }

    def _ids_that_turned_up(self, commits: list[Commit]) -> set[str]:
        """The watched unknown ids that git now has, or that one of `commits` names."""
        watched = {word for entry in self._files.values() for word in entry["watched_words"]}
        ids = [word.removeprefix(UNKNOWN_ID) for word in watched if word.startswith(UNKNOWN_ID)]
        kinds, bodies = object_kinds(self._history, ids), "\n".join(commit.body for commit in commits)
        return {UNKNOWN_ID + each for each in ids if kinds.get(each) != (each, "missing") or each in bodies}

    def has(self, path: str) -> bool:
        return path in self._files and self._files[path]["stamp"] == file_stamp(self._workspace, path)

    def get(self, path: str) -> FileScans:
        return {key: ScanResult.from_json(scan) for key, scan in self._files[path]["scans"].items()}

    def save(self, fresh: Mapping[str, FileScans], stamps: Mapping[str, int], *, is_partial: bool) -> None:
        """Add the `fresh` results, made from files with these `stamps`. Partial ones serve only as warnings."""
        entries = {path: self._entry(path, stamps[path], scans) for path, scans in fresh.items()}
        if not is_partial:
            self._files |= entries
        scanned = drift_cache(self._workspace, "scanned")
        if fresh or not self._is_saved:
            watched = {word for entry in self._files.values() for word in entry["watched_words"]}
            answers = {each: file for each, file in self.code.answers.items() if each in watched}
            drift_cache(self._workspace, "scans").save(self._now | {"files": self._files, "answers": answers})
        elif scanned.load().get("state") == self._state:
            return
        self._save_warnings(self._files | entries)
        files = {path: entry["on_disk"] for path, entry in (self._files | entries).items()}
        scanned.save({"state": self._state, "files": files})
        self._is_saved = True

    def _entry(self, path: str, stamp: int, scans: FileScans) -> dict[str, Any]:
        gone = {finding.drift.was for scan in scans.values() for finding in scan.findings} - {""}
        return {
            "stamp": stamp,
            "scans": {key: scan.as_json() for key, scan in scans.items()},
            "warnings": {key: scan.warnings for key, scan in scans.items() if scan.warnings},
            "watched_files": sorted(set().union(*(scan.watched_files for scan in scans.values()))),
            "watched_words": sorted(set().union(*(scan.watched_words for scan in scans.values()))),
            # What recall can verify without git.
            "on_disk": {
                "stamps": {each: self._now["stamps"].get(each, 0) for each in gone} | {path: stamp},
                "present": sorted(
                    {each for scan in scans.values() for each in scan.paths.values() if self._tree.on_disk(each)}
                ),
            },
        }

    def _save_warnings(self, entries: Mapping[str, Any]) -> None:
        """A lesson that waits for its next scan keeps its last warnings."""
        cache = drift_cache(self._workspace, "warnings")
        found = {key: old for key, old in cache.load().items() if isinstance(old, dict) and old["path"] not in entries}
        for path, entry in entries.items():
            for key, warnings in entry["warnings"].items():
                found[key] = {"path": path, "stamp": entry["stamp"], "warnings": warnings}
        cache.save(found)


def watched_name(path: str) -> str:
    """A path's last part, without what a link may leave out or spell otherwise."""
    return posixpath.basename(path.rstrip("/")).lower().removesuffix(".md").removesuffix(".html")


def _with_parents(paths: Iterable[str]) -> set[str]:
    return {folder for path in paths for folder in folders_of(path)}
