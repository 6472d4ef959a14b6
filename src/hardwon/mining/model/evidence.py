"""What the repository shows of a fix, for the model to read."""

import contextlib
from collections.abc import Sequence

from hardwon.analysis.file_kinds import kind_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git import DIFF_FLAGS
from hardwon.workspace.workspace import Workspace

_MOST = 12
_CHARACTERS = 400_000  # of one commit: well over the model's cap, and soon redacted


def commits_shown(workspace: Workspace, revisions: Sequence[str]) -> str:
    """Every message, and then every patch without its lock files and the like. Authors are left out."""
    git, messages, patches = workspace.git, [], []
    for commit in filter(None, map(git.resolve, revisions[-_MOST:])):
        with contextlib.suppress(HardwonError):  # a clone may lack its objects
            messages.append(git.run("show", "--no-patch", "--format=commit %h%n%B", commit, "--").strip())
            show = ("show", "--format=", "--first-parent", *DIFF_FLAGS)
            changed = git.paths(*show, "--name-only", "-z", commit, "--")
            if files := [file for file in changed if _may_be_shown(file)][: 4 * _MOST]:
                patches.append(_whole_lines(git.run(*show, commit, "--", *files)))
    return "\n\n".join(messages + patches)


def files_shown(workspace: Workspace, paths: Sequence[str]) -> str:
    """Only files that git tracks or would: what it ignores is often private."""
    known = set(workspace.git.files()) if paths and workspace.git.available else set()
    shown = []
    for path in [path for path in paths if path in known and _may_be_shown(path)][:_MOST]:
        with contextlib.suppress(HardwonError):
            if not workspace.locate(path).is_symlink() and "\0" not in (text := workspace.read(path).text):
                shown.append(f"==> {path} <==\n{_whole_lines(text)}")
    return "\n\n".join(shown)


def _may_be_shown(path: str) -> bool:
    return kind_of(path) != "generated" and not path.rpartition("/")[2].startswith(".env")


def _whole_lines(text: str) -> str:
    return text if len(text) <= _CHARACTERS else text[:_CHARACTERS].rpartition("\n")[0]
