"""The code at one moment, on disk or in a commit, and the change from one moment to another."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from hardwon.guards.scanner import is_binary, texts_on_disk, without_lessons
from hardwon.workspace import limits
from hardwon.workspace.git import DIFF_FLAGS, GitError
from hardwon.workspace.git_log import RAW_FLAGS, parse_changes
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

UNSHALLOW = "`git fetch --unshallow` gets the history, and so does `fetch-depth: 0` in GitHub Actions."
_BATCH = 500
_SKIPPED_FOLDERS = (".git", ".hg", ".venv", "venv", "node_modules", "__pycache__")


class Tree:
    """The work tree, or with `revision` a commit or tree of git's."""

    def __init__(self, workspace: Workspace, revision: str = "") -> None:
        self.workspace, self.revision = workspace, revision

    @cached_property
    def files(self) -> list[str]:
        """All but what git ignores, lessons and proposals."""
        git = self.workspace.git
        if self.revision:
            paths = list(self._blobs)
        else:
            gone = set(git.paths("ls-files", "-z", "--deleted")) if git.available else set()
            paths = [path for path in (git.files() if git.available else self._walk()) if path not in gone]
        return without_lessons(self.workspace, paths)

    @cached_property
    def _blobs(self) -> dict[str, str]:
        entries = (entry.partition("\t") for entry in self.workspace.git.paths("ls-tree", "-rz", self.revision))
        return {path: header.rpartition(" ")[2] for header, _, path in entries if header.startswith("100")}

    def _walk(self) -> Iterator[str]:
        root = self.workspace.root
        for folder, folders, names in os.walk(root):
            folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS]
            above = os.path.relpath(folder, root).replace(os.sep, "/")
            yield from (name if above == "." else f"{above}/{name}" for name in names)

    def texts(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Each path with its text. Binary files and links are left out."""
        return self._committed(paths) if self.revision else texts_on_disk(self.workspace, paths)

    def _committed(self, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
        present = [path for path in paths if path in self._blobs]
        for start in range(0, len(present), _BATCH):
            batch = present[start : start + _BATCH]
            contents = self.workspace.git.blobs(self._blobs[path] for path in batch)
            for path in batch:
                data = contents.get(self._blobs[path])
                if data is None:
                    raise GitError(f"this clone lacks its text at {self.revision[:8]}", path=path, fix="Fetch it all.")
                if len(data) <= limits.DOCUMENT_BYTES and not is_binary(text := Source(data).text):
                    yield path, text


@dataclass(frozen=True)
class TreeChange:
    """A change to the code. `name` describes it in messages."""

    before: Tree
    after: Tree
    name: str
    is_exact: bool = True  # else no merge base was found, and what the other branch did since shows as undone

    @cached_property
    def changed(self) -> dict[str, str]:
        """The files that differ, each with the path that it had before. Deleted ones are among them."""
        git = self.before.workspace.git
        ends = filter(None, (self.before.revision, self.after.revision))
        changes = parse_changes(git.run_bytes("diff", *DIFF_FLAGS, *RAW_FLAGS, "-M", *ends, "--"))
        found = {each.path: each.old_path for each in changes}
        return found if self.after.revision else {path: path for path in git.untracked()} | found

    def texts(self, paths: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """Those of `paths` that changed and still exist, each with its text before and after."""
        changed = self.changed
        wanted = [path for path in paths if path in changed]
        before = dict(self.before.texts([changed[path] for path in wanted]))
        return ((path, before.get(changed[path], ""), text) for path, text in self.after.texts(wanted))


def change_since(workspace: Workspace, revision: str = "") -> TreeChange:
    """From the merge base of HEAD and `revision` to the work tree, or for `A..B` and `A...B` from theirs to B.

    What A gained since then is left out, as in `git log A..B`. It would look as if B had undone it.
    """
    git = workspace.git
    git.require("a diff")
    if revision in ("", "HEAD"):
        return TreeChange(
            Tree(workspace, git.resolve("HEAD") or git.empty_tree()), Tree(workspace), "the uncommitted change"
        )
    first, dots, last = revision.partition("..." if "..." in revision else "..")
    if missing := next((each for each in (first, last) if each and not git.resolve(each) and git.is_shallow()), None):
        raise GitError(f"{missing} is not a commit in this shallow clone", fix=UNSHALLOW)
    start, end = git.commit_named(first or "HEAD"), git.commit_named(last or "HEAD")
    fork = git.run("merge-base", start, end, ok=(0, 1)).strip()
    if dots == ".." and fork == end:  # a step back in history
        fork = start
    return TreeChange(Tree(workspace, fork or start), Tree(workspace, end if dots else ""), revision, bool(fork))


def staged_change(workspace: Workspace) -> TreeChange:
    """What the next commit would hold. During `git commit -a`, that is in an index which git names to its hooks."""
    before = change_since(workspace).before
    index = {name: os.path.abspath(os.environ[name]) for name in ("GIT_INDEX_FILE",) if os.environ.get(name)}
    tree = workspace.git.run_bytes("write-tree", env=index).decode().strip()
    return TreeChange(before, Tree(workspace, tree), "the staged change")


def change_of(workspace: Workspace, first: str, last: str = "") -> TreeChange:
    """What one commit did, or all from `first` to `last`. Both are full ids."""
    header = workspace.git.run("cat-file", "commit", first).partition("\n\n")[0]
    parent = next((line[7:] for line in header.split("\n") if line.startswith("parent ")), "")
    if parent and not workspace.git.resolve(parent):
        raise GitError(f"this clone lacks the code before {first[:8]}", fix=UNSHALLOW)
    name = f"commits {first[:8]} to {last[:8]}" if last else f"commit {first[:8]}"
    return TreeChange(Tree(workspace, parent or workspace.git.empty_tree()), Tree(workspace, last or first), name)
