"""Tools that bring lessons back."""

from typing import Annotated

from pydantic import Field

from hardwon.agents.mcp.tool import Call, Limit, Result
from hardwon.search import libraries, recall_log
from hardwon.search.hit import Hit
from hardwon.workspace.errors import HardwonError


class Hits(Result):
    hits: list[Hit]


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
    and `warnings` say when it may be out of date, and `origin` when it is another repository's. `show` has the rest.
    """
    if sum(bool(each.strip()) for each in (text, file, diff)) != 1:
        raise HardwonError("recall takes exactly one of text, file and diff")
    with call.search() as search:
        if file.strip():
            hits = search.for_file(call.workspace.relative(file), limit)
        else:
            hits = search.for_diff(diff, limit) if diff.strip() else search.recall(text, limit)
    recall_log.record(call.workspace, [hit.path for hit in hits if hit.confident], "mcp")
    libraries.note_unused(call.workspace)
    return Hits(hits=hits)
