"""Making the report, and putting it where it was asked for."""

import os
from dataclasses import dataclass
from pathlib import Path

from hardwon.report.content import gather
from hardwon.report.page import GENERATOR, render_page
from hardwon.workspace import HardwonError, Workspace, sweep, why, write_atomic

DEFAULT_NAME = "hardwon-report.html"


@dataclass(frozen=True)
class Report:
    """The file, and how much is in it. `path` is from the root where it is inside the repository."""

    path: str
    url: str
    size: int
    lessons: int
    drifted: int
    guards: int
    candidates: int
    concepts: int
    proposals: int


def write_report(workspace: Workspace, out: str = DEFAULT_NAME, *, dry_run: bool = False) -> Report:
    file = Path(os.path.normpath(workspace.start / os.path.expanduser(out)))
    is_inside = file.is_relative_to(workspace.root)
    path = file.relative_to(workspace.root).as_posix() if is_inside else str(file)
    if is_inside:  # the user may name any place, but a link that came with the repository may not lead out of it
        workspace.locate(path)
    _require_replaceable(file, path)
    content = gather(workspace)
    page = render_page(content).encode(errors="replace")
    if not dry_run:
        try:
            write_atomic(file, page)
            sweep(file.parent)
        except OSError as error:
            raise HardwonError(f"cannot be written: {why(error)}", path=path) from error
    facts = content.facts
    return Report(
        path=path,
        url=file.as_uri(),
        size=len(page),
        lessons=len(facts["lessons"]),
        drifted=sum(bool(lesson["drift"]) for lesson in facts["lessons"]),
        guards=sum(len(lesson["guards"]) for lesson in facts["lessons"]),
        candidates=len(facts["fixes"]),
        concepts=len(facts["concepts"]),
        proposals=len(facts["proposals"]),
    )


def _require_replaceable(file: Path, path: str) -> None:
    """An earlier report is, and so is a page that was named outright. A slip of the keys must not cost a README."""
    if not file.exists():
        return
    if not file.is_file():
        raise HardwonError("is not a file", path=path, fix="Name the page itself, as in --out site/index.html.")
    with file.open("rb") as existing:
        head = existing.read(1000)
    is_page = file.suffix.lower() in (".html", ".htm") and not file.is_symlink()
    if head and not is_page and GENERATOR.encode() not in head:
        raise HardwonError("exists, and is not a report", path=path, fix="Name another file with --out.")
