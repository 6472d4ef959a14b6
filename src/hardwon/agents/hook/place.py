"""Which repository an event is about.

An agent's shell wanders: into a submodule, out to /tmp, into a folder that it then deletes. The project's lessons, and
what the conversation has been told, must follow it there.
"""

import os

from hardwon.agents.hook.hosts import Event
from hardwon.documents import lesson_folders
from hardwon.workspace import HardwonError, Reporter, Workspace


def workspace_of(event: Event, reporter: Reporter) -> Workspace:
    """Of the folders that the host names, the first that has lessons, and for an edit holds the file."""
    named = [folder for folder in (*event.folders, os.environ.get("CLAUDE_PROJECT_DIR", "")) if folder] or ["."]
    present = list(dict.fromkeys(filter(os.path.exists, named)))
    if not present:
        raise HardwonError("no such folder", path=named[0])
    workspaces = [Workspace(folder, reporter) for folder in present]
    if len({workspace.root for workspace in workspaces}) == 1:
        return workspaces[0]
    files = edited_files(event, workspaces[0])
    return max(workspaces, key=lambda each: (_has_lessons(each), any(map(each.holds, files))))


def edited_files(event: Event, workspace: Workspace) -> list[str]:
    """As absolute paths. A patch names its files from the agent's working folder."""
    start = os.path.realpath(event.folders[0]) if event.folders else workspace.start
    return [os.path.join(start, file.replace("\\", "/")) for file in event.files]


def _has_lessons(workspace: Workspace) -> bool:
    try:
        return bool(workspace.settings.libraries) or any(map(workspace.exists, lesson_folders(workspace)))
    except HardwonError:  # the broken settings of a repository that the agent only visits
        return False
