"""Tools that hold a change, or the files that it will touch, against the lessons."""

from typing import Annotated

from pydantic import Field

from hardwon.agents.mcp.sizes import page
from hardwon.agents.mcp.tool import Limit, Offset, Record, Texts, record
from hardwon.repo import Repo


def review(
    repo: Repo,
    base: Annotated[str, Field(description="A branch, for all since it was left, or a range A..B.")] = "",
    limit: Limit = 30,
    offset: Offset = 0,
) -> Record:
    """Check a change against the lessons and past fixes, by default the uncommitted one. Call it before committing.

    `guard`, `undone` and `repeated` findings mean that a solved problem may be back. `drift` means that a lesson needs
    updating, and `related` that one is about the changed lines.
    """
    result = record(repo.review(base))
    return result | page("findings", result["findings"], offset, limit)


def brief(repo: Repo, paths: Annotated[Texts, Field(description="Files or folders.")], limit: Limit = 10) -> Record:
    """What to know before touching these files: one rule for each lesson, the gravest first."""
    return record(repo.brief(paths, limit))
