"""Which repository an event is about."""

import os
import re

from hardwon.analysis import FileEdit
from hardwon.documents import has_places
from hardwon.hosts import HookEvent
from hardwon.workspace import HardwonError, Reporter, Workspace

_MAX_PLACES = 8
_WORD = r""""([^"]+)"|'([^']+)'|([^\s;&|()<>="']+)"""


def workspace_of(event: HookEvent, reporter: Reporter) -> Workspace:
    """The repository that the command or edit is in, if it has lessons. Otherwise the best that the host names.

    An agent may start above several repositories, and its shell wanders: into a submodule, out to /tmp, into a folder
    that it then deletes. The project's lessons, and what the conversation has been shown, must follow it there.
    """
    folders = event.folders or (".",)
    named = [Workspace(folder, reporter) for folder in dict.fromkeys(folders) if os.path.exists(folder)]
    if not named:
        raise HardwonError("no such folder", path=folders[0])
    paths = [edit.path for edit in absolute_edits(event, named[0])] or _paths_in_command(event.run.line, named[0])
    acted_in = [Workspace(path, reporter) for path in filter(None, map(_existing, paths[:_MAX_PLACES]))]
    by_root = {each.root: each for each in reversed([*named, *acted_in])}
    if len(by_root) == 1:
        return named[0]
    root = next((each.root for each in [*acted_in, *named] if _has_lessons(each)), None)
    return by_root[root] if root else next(filter(_is_repository, [*named, *acted_in]), named[0])


def absolute_edits(event: HookEvent, workspace: Workspace) -> list[FileEdit]:
    """A patch names its files from the agent's working folder."""
    start = os.path.realpath(event.folders[0]) if event.folders else workspace.start
    return [edit._replace(path=os.path.join(start, edit.path.replace("\\", "/"))) for edit in event.edits]


def _paths_in_command(line: str, here: Workspace) -> list[str]:
    """Where it changes folder to. Outside any repository also each path that it is given, as in `make -C app`."""
    is_above = not _is_repository(here)
    if not (line and (is_above or "cd " in line or " -C " in line)):
        return []
    words = ["".join(found) for found in re.findall(_WORD, line[:2000])]
    entered, given, folder = [], [], str(here.start)
    for before, word in zip(["", *words], words, strict=False):
        path = os.path.join(folder, os.path.expanduser(word.partition("::")[0]))
        if before in ("cd", "pushd", "-C") and os.path.isdir(path):
            entered.append(folder := path)
        elif is_above and os.path.exists(path) and here.holds(path):
            given.append(path)
    return entered[::-1] + given


def _existing(path: str) -> str:
    """A file that an edit names may be gone again, or be a link that leads elsewhere, so its folder stands for it."""
    return next(filter(os.path.isdir, (path, os.path.dirname(path))), "")


def _is_repository(workspace: Workspace) -> bool:
    return os.path.exists(workspace.root / ".git")


def _has_lessons(workspace: Workspace) -> bool:
    try:
        return bool(workspace.settings.libraries) or has_places(workspace)
    except HardwonError:  # the broken settings of a repository that the agent only visits
        return False
