"""The tool that writes a lesson."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from hardwon.agents.mcp.schemas import plain
from hardwon.agents.mcp.tool import Call, Commit, DryRun, Record, Result
from hardwon.capture import Action, Match, OnDuplicate, Options, Tier
from hardwon.documents import Draft
from hardwon.workspace import to_json

# The library reads the draft, as it does a file's: it knows the keys' other names, and names every fault at once.
GivenDraft = Annotated[Record, WithJsonSchema(plain(Draft.model_json_schema()))]


class Captured(Result):
    action: Action
    path: str | None
    reason: str
    tier: Tier | None
    matches: list[Match]


def capture(
    call: Call,
    draft: GivenDraft,
    on_duplicate: Annotated[OnDuplicate | None, Field(description="What to do if it repeats a lesson.")] = None,
    into: Annotated[str, Field(description="Add the draft to this lesson.")] = "",
    auto: Annotated[bool, Field(description="The user did not ask for it. Needs `score` and `verified`.")] = False,
    force: Annotated[bool, Field(description="Keep it in spite of a low score, because the user asked.")] = False,
    wait: Annotated[float, Field(ge=0, le=50, description="Seconds to queue behind another writer.")] = 5,
    commit: Commit = False,
    dry_run: DryRun = False,
) -> Captured:
    """Write a solved, verified and non-trivial problem down as a lesson. It validates the draft, redacts secrets, looks
    for overlap and chooses the file. Never invent a cause.

    A bug needs title, problem_type, module, severity, symptoms, root_cause, resolution_type, problem and solution.
    `route` skill files a proposal instead, and decision a Proposed ADR. Each of `guards` has `paths` (globs), `message`
    and one of `pattern` (ast-grep, with `language`), `regex` and `test`.

    Heed `action`. `refused`: `reason` names all that must change. `duplicate`: nothing was written; read the lesson at
    `path`, then call again with on_duplicate append (a further case), overwrite (a correction) or create (another
    problem). `skipped` and `unchanged` need nothing more. `tier` full: expand the lesson from `related`.
    """
    from hardwon.capture import capture_draft

    options = Options(
        on_duplicate=on_duplicate, into=into, auto=auto, force=force, wait=wait, commit=commit, dry_run=dry_run
    )
    with call.search() as search:
        return Captured(**to_json(capture_draft(call.workspace, draft, options, search)))
