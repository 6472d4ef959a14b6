"""Committing hardwon's own lines, while the user's staged and unstaged lines stay where they are."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import Git

# What git keeps in its folder while each operation is unfinished.
_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}
_REGULAR_FILE = "100644"


class CommitDeclinedError(HardwonError):
    """The commit would take in the user's work, or could be lost with it."""


class WrittenFile(NamedTuple):
    """A file's bytes before and after hardwon wrote it. None is no file. `path` has no links in it."""

    path: str
    before: bytes | None
    after: bytes | None
    used_up: bool = False  # deleted, along with whatever the user had changed in it


class _Blob(NamedTuple):
    mode: str
    id: str


_Blobs = Mapping[str, _Blob | None]


def commit_files(git: Git, files: Sequence[WrittenFile], subject: str, op: str) -> str:
    """Commit the step from each file's `before` to its `after`, with the trailer `Op: extend|correct|purge`.

    Return the commit's id, or "" if HEAD would not change. The step is made twice, on HEAD's version of each file
    and on the index's, so that what the user had staged is afterwards still staged and nothing more.
    """
    _require_no_operation(git)
    paths = [file.path for file in files]
    has_head = git.resolve("HEAD") is not None
    head, index = _in_head(git, paths) if has_head else dict.fromkeys(paths), _in_index(git, paths)
    _require_not_ignored(git, [file.path for file in files if file.after is not None and not index[file.path]])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        new_head = {file.path: _with_step(git, scratch, file, head[file.path]) for file in files}
        staged = [file for file in files if index[file.path] != head[file.path]]
        new_index = new_head | {file.path: _with_step(git, scratch, file, index[file.path]) for file in staged}
        _stage(git, new_index)
        if new_head == head:
            return ""
        try:
            _commit(git, scratch, new_head, f"{subject}\n\nOp: {op}\n", has_head=has_head)
        except BaseException:
            _stage(git, index)
            raise
    # A pre-commit hook may have reformatted a file on its way into the commit.
    _stage(git, _in_head(git, [path for path in paths if index[path] == head[path]]))
    return git.commit_named("HEAD")


def _require_no_operation(git: Git) -> None:
    for name, operation in _UNFINISHED.items():
        if (git.folder / name).exists():
            cause = f"a {operation} is in progress, and a commit made now would become part of it"
            raise CommitDeclinedError(cause, fix="Commit once it is finished or aborted.")
    if git.run("ls-files", "--unmerged"):  # as after `git stash pop`, which leaves no other trace
        raise CommitDeclinedError("a merge has left conflicts", fix="Commit once they are resolved.")


def _require_not_ignored(git: Git, paths: Sequence[str]) -> None:
    if paths and (ignored := git.paths("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths)):
        raise CommitDeclinedError(f"git ignores {ignored[0]}")


def _in_head(git: Git, paths: Sequence[str]) -> dict[str, _Blob | None]:
    rows = (row.split(maxsplit=3) for row in git.paths("ls-tree", "-z", "HEAD", "--", *paths)) if paths else ()
    return dict.fromkeys(paths) | {path: _Blob(mode, blob) for mode, _, blob, path in rows}


def _in_index(git: Git, paths: Sequence[str]) -> dict[str, _Blob | None]:
    rows = (row.split(maxsplit=3) for row in git.paths("ls-files", "-z", "--stage", "--", *paths))
    return dict.fromkeys(paths) | {path: _Blob(mode, blob) for mode, blob, _, path in rows}


def _with_step(git: Git, scratch: Path, file: WrittenFile, version: _Blob | None) -> _Blob | None:
    """One version of a file, with hardwon's step made on it."""
    before, after = _store(git, file.path, file.before), _store(git, file.path, file.after)
    current = version.id if version else None
    if current in (before, after) or file.used_up:
        return _Blob(version.mode if version else _REGULAR_FILE, after) if after else None
    if version is None:
        raise CommitDeclinedError(f"{file.path} has never been committed", fix="Commit all of it yourself.")
    if before and after and (merged := _merge(git, scratch, version.id, before, after)):
        return _Blob(version.mode, merged)
    raise CommitDeclinedError(f"it would take in your own changes to {file.path}", fix="Commit them together yourself.")


def _store(git: Git, path: str, data: bytes | None) -> str | None:
    """The id of `data` as git would add it at `path`: with its line ends converted, and through its filters."""
    if data is None:
        return None
    return git.run_bytes("hash-object", "-w", "--stdin", f"--path={path}", stdin=data).decode().strip()


def _merge(git: Git, scratch: Path, current: str, base: str, other: str) -> str | None:
    """A three-way merge of blobs. None if the two sides touch the same lines, or are binary to git, as UTF-16 is."""
    for name, data in git.blobs([current, base, other]).items():
        (scratch / name).write_bytes(data)
    with contextlib.suppress(HardwonError):
        merged = git.run_bytes("merge-file", "--stdout", *(str(scratch / name) for name in (current, base, other)))
        return git.run_bytes("hash-object", "-w", "--stdin", "--no-filters", stdin=merged).decode().strip()
    return None


def _stage(git: Git, blobs: _Blobs, env: Mapping[str, str] | None = None) -> None:
    if present := [f"{blob.mode} {blob.id}\t{path}\0" for path, blob in blobs.items() if blob]:
        git.run_bytes("update-index", "-z", "--index-info", stdin=os.fsencode("".join(present)), env=env)
    if absent := [path for path, blob in blobs.items() if not blob]:
        git.run_bytes("update-index", "--force-remove", "--", *absent, env=env)


def _commit(git: Git, scratch: Path, blobs: _Blobs, message: str, *, has_head: bool) -> None:
    """Commit HEAD plus `blobs` from an index of its own. The user's hooks and signing apply as to any commit."""
    env = {"GIT_INDEX_FILE": str(scratch / "index")}
    if has_head:
        shutil.copy2(git.folder / "index", scratch / "index")  # its stamps spare git from reading every file again
        git.run_bytes("read-tree", "--reset", "HEAD", env=env)
    _stage(git, blobs, env)
    for_hooks = env | {"GIT_LITERAL_PATHSPECS": "0"}  # hooks may rely on globs
    git.run_bytes("commit", "--quiet", "--file=-", stdin=message.encode(), network=True, env=for_hooks)
