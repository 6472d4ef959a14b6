"""Which files a collection reads, and in what order."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from hardwon.documents.lessons import Lessons
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

Kind = Literal["session_handoffs", "memory_files", "custom_paths"]
KINDS: tuple[Kind, ...] = ("session_handoffs", "memory_files", "custom_paths")

_USUAL = ("sessions/session_*", "MEMORY.md", ".claude/agent-memory/*/MEMORY.md")
_HANDOFF = re.compile(r"(?i)session_(\d{1,9})(?:_.*)?\.md")
_SUFFIXES = (".md", ".mdx", ".markdown", ".txt")
_NOT_NOTES = (".git", "node_modules", ".venv", ".hardwon")


class SourceFile(NamedTuple):
    """`name` is the path from the root, or the whole path of a file elsewhere. Only a handoff has a `number`."""

    name: str
    file: Path
    kind: Kind
    number: int


def parse_since(since: int | str | None) -> int | None:
    if since is None or since == "":
        return None
    number = re.fullmatch(r"(?i)(?:session[-_ ]?)?([0-9]{1,9})", str(since).strip())
    if not number:
        raise HardwonError(f"--since is {since!r}", fix="Give a handoff's number, as in 40 or session-40.")
    return int(number[1])


def find_sources(
    workspace: Workspace, typed: Sequence[str], since: int | None, *, anywhere: bool = False
) -> list[SourceFile]:
    """The files that were named, else the usual ones: handoffs by number, then memories, then files of entries."""
    if typed:
        files = [file for each in typed for file in _named(workspace, each, anywhere)]
    else:
        usual = (file for pattern in _USUAL for file in sorted(workspace.root.glob(pattern)))
        lessons = Lessons(workspace)
        files = [file for file in usual if _describe(workspace, file).kind != "custom_paths"]
        files += [workspace.root / path for path in lessons.all_paths() if lessons.places.is_entry_file(path)]
        files = [file for file in dict.fromkeys(files) if _safe(workspace, file)]
    found = {os.path.realpath(file): _describe(workspace, file) for file in reversed(files)}.values()
    kept = (each for each in found if each.kind != "session_handoffs" or each.number >= (since or 0))
    return sorted(kept, key=lambda each: (KINDS.index(each.kind), each.number, each.name))


def _named(workspace: Workspace, typed: str, anywhere: bool) -> Iterator[Path]:
    path = Path(os.path.normpath(workspace.start / os.path.expanduser(typed)))
    if not anywhere or path.is_relative_to(workspace.root):
        path = workspace.locate(workspace.relative(os.path.expanduser(typed)))
    if not os.path.exists(path):
        raise HardwonError("no such file or folder", path=typed)
    if not path.is_dir():
        if not (anywhere or path.name.lower().endswith(_SUFFIXES)):  # a tool call must not open any file that it likes
            raise HardwonError(f"is not a file of notes ({', '.join(_SUFFIXES)})", path=typed)
        yield path
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(set(folders).difference(_NOT_NOTES))
        files = (Path(folder, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES))
        yield from (file for file in files if _safe(workspace, file, path))


def _safe(workspace: Workspace, file: Path, folder: Path | None = None) -> bool:
    """A link may lead within the repository, or within the folder elsewhere that the user named."""
    elsewhere = os.path.realpath(folder) if folder and not folder.is_relative_to(workspace.root) else ""
    try:
        if not (elsewhere and Path(os.path.realpath(file)).is_relative_to(elsewhere)):
            workspace.locate(str(file))
    except HardwonError as error:
        workspace.reporter.note(f"skipped {_describe(workspace, file).name}: it {error.cause}")
        return False
    return True


def _describe(workspace: Workspace, file: Path) -> SourceFile:
    name = (file.relative_to(workspace.root) if file.is_relative_to(workspace.root) else file).as_posix()
    if handoff := _HANDOFF.fullmatch(file.name):
        return SourceFile(name, file, "session_handoffs", int(handoff[1]))
    return SourceFile(name, file, "memory_files" if file.name.lower() == "memory.md" else "custom_paths", 0)
