"""The lesson that a decision to delete names.

It must be named in full. Were part of a name enough, the same command run again would delete the next lesson that fits.
"""

from hardwon.documents.lessons import Lessons
from hardwon.upkeep.refresh.inbound import slug_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace


def require_whole_name(name: str, path: str) -> None:
    if not _names(name, path):
        fix = f"A lesson that is to go needs its whole name or its path: {path}"
        raise HardwonError(f"no lesson is called exactly {name!r}", fix=fix)


def gone_already(workspace: Workspace, name: str) -> str:
    """The path of a deleted lesson by this name, unless one that exists has it too."""
    lessons, git = Lessons(workspace), workspace.git
    if not lessons.folders or git.resolve("HEAD") is None or any(_names(name, path) for path in lessons.paths()):
        return ""
    deleted = ("--name-only", "--no-renames", "--diff-filter=D", "-z", "HEAD", "--", *lessons.folders)
    paths = (*git.paths("diff", "--no-ext-diff", *deleted), *git.paths("log", "--format=", "--relative", *deleted))
    return next((path for path in paths if _names(name, path)), "")


def _names(name: str, path: str) -> bool:
    typed = "/" + name.replace("\\", "/").lower().strip("/").removesuffix(".md")
    while typed.startswith(("/./", "/../")):
        typed = typed[typed.index("/", 1) :]
    whole = f"/{path.lower().removesuffix('.md')}"
    forms = (whole, whole.removesuffix("/readme").removesuffix("/index"))
    return typed[1:] == slug_of(path).lower() or any(each.endswith(typed) or typed.endswith(each) for each in forms)
