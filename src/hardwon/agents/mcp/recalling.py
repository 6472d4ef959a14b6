"""Tools that bring lessons back."""

from typing import Annotated

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Call, Limit, Offset, Result, require_one
from hardwon.libraries import note_unused
from hardwon.search import Hit, open_lesson, record_recall
from hardwon.upkeep import gone_from, warned
from hardwon.workspace import to_json

_PIECE = 1_000  # characters of a lesson that one step of `offset` stands for


class Hits(Result):
    hits: list[Hit]


class Shown(Result):
    path: str
    title: str
    status: str
    origin: str
    warnings: list[str]
    text: str
    next_offset: int | None


def recall(
    call: Call,
    text: Annotated[str, Field(description="An error or raw output as it was printed, or a task in plain words.")] = "",
    file: Annotated[str, Field(description="A file or folder: get the lessons that cite it or its symbols.")] = "",
    diff: Annotated[str, Field(description="HEAD for uncommitted work, another revision, or a range A..B.")] = "",
    limit: Limit = 5,
) -> Hits:
    """Search this repository's lessons, glossary, catalogued docs and decisions. Call it before debugging an error or
    planning a change. Give one of text, file and diff.

    Hits come best first, each with its fix in a few lines. Only a hit that is `confident` is likely to apply. `status`
    and `warnings` say when it may be out of date, and `origin` when it is another repository's. `show` opens a
    lesson; a hit of another `kind` is a file to read.
    """
    require_one(text=text, file=file, diff=diff)
    with call.search() as search:
        if file.strip():
            hits = search.for_file(call.workspace.relative(file), limit)
        else:
            hits = search.for_diff(diff, limit) if diff.strip() else search.recall(text, limit)
    record_recall(call.workspace, [hit.path for hit in hits if hit.confident], "mcp")
    note_unused(call.workspace)
    return Hits(hits=warned(call.workspace, hits))


def show(
    call: Call,
    name: Annotated[str, Field(description="A hit's path, a slug, or a part of one slug. A library's is NAME:SLUG.")],
    offset: Offset = 0,
) -> Shown:
    """Read one lesson whole: the problem, what did not work, the fix and why it works. Read it before relying on a hit.

    A very long one comes in parts.
    """
    origin, lesson = open_lesson(call.workspace, name)
    pieces = [lesson.text[start : start + _PIECE] for start in range(0, len(lesson.text), _PIECE)]
    part = page("text", pieces, offset, len(pieces))
    return Shown(
        **to_json(lesson),
        origin=origin,
        warnings=[] if origin else gone_from(call.workspace, [lesson.path]).get(lesson.path, []),
        text="".join(part["text"]),
        next_offset=part["next_offset"],
    )
