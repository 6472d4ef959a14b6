"""The tool with which an agent says what a lesson was worth."""

from typing import Annotated, Literal

from pydantic import Field

from hardwon.agents.mcp.tool import Record, record
from hardwon.repo import Repo
from hardwon.workspace import HardwonError


def feedback(
    repo: Repo,
    lesson: Annotated[str, Field(description="Its path or slug.")] = "",
    verdict: Literal["useful", "noise", "wrong"] | None = None,
    reason: Annotated[str, Field(description="With wrong: what is untrue, in a sentence.")] = "",
    undo: Annotated[bool, Field(description="Take back this verdict on the lesson, or all of them.")] = False,
) -> Record:
    """Say that a lesson was useful, noise (it did not apply) or wrong. Without a verdict, list what has been said.

    Noise keeps it from being offered on such evidence again, and wrong raises it in the next refresh. Feedback is kept
    for this user, outside the repository.
    """
    if (verdict or undo) and not lesson:
        raise HardwonError("name the lesson")
    if reason and (undo or not verdict):
        raise HardwonError("a reason goes with a new verdict")
    if undo:
        return record({"taken_back": repo.undo_feedback(lesson, verdict or "")})
    return record({"feedback": [repo.feedback(lesson, verdict, reason)] if verdict else repo.list_feedback(lesson)})
