"""What the user has said of lessons. It is kept in the state folder, and a repository's work trees share it.

The file is only appended to, so agents that work in parallel need no lock: taking a verdict back is a line too.
"""

import contextlib
import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from hardwon.search.outcomes import Occasion, read_outcomes
from hardwon.search.recall_log import timestamp
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.logs import append_record, read_records
from hardwon.workspace.reporter import Reporter
from hardwon.workspace.text import one_line, printable, shorten
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.documents.lesson import Lesson

Verdict = Literal["useful", "noise", "wrong"]
VERDICTS: tuple[Verdict, ...] = ("useful", "noise", "wrong")

_NAME = "feedback.jsonl"
_MAX_REASON = 500


class Feedback(NamedTuple):
    lesson: str
    verdict: Verdict
    reason: str
    ts: str
    version: int  # a checksum of the lesson's prose at that time
    occasion: Occasion | None  # on which it had last been offered

    @property
    def effect(self) -> str:
        if self.verdict == "useful":
            return "`hardwon stats` counts it."
        if self.verdict == "wrong":
            return "`hardwon refresh` raises it, and the hook warns of it, until the lesson is rewritten."
        kind, file, _ = self.occasion or Occasion("")
        where = {
            "failure": "for failures like the one that last brought it",
            "prompt": "for prompts like the one that last brought it",
            "edit": f"when {file} is edited",
            "finding": f"for changes to {file}",
        }
        return f"It is no longer offered {where.get(kind, 'for prompts and edits. Its own failure still brings it')}."

    def silences(self, occasion: Occasion) -> bool:
        """Noise about a lesson that was never offered has no evidence to go by, so it covers the weak kinds."""
        if self.verdict != "noise":
            return False
        return self.occasion.covers(occasion) if self.occasion else occasion.kind in ("prompt", "edit")

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("lesson", "verdict", "reason", "ts", "effect")}


def add_feedback(workspace: Workspace, lesson: "Lesson", verdict: str, reason: str = "") -> Feedback:
    from hardwon.analysis.secrets import redact

    offers = (each for each in reversed(read_outcomes(workspace)) if each.what == "given" and each.lesson == lesson.key)
    occasion = next((offer.occasion for offer in offers), None)
    reason = shorten(printable(one_line(redact(reason)[0])), _MAX_REASON)
    feedback = Feedback(lesson.key, _checked(verdict), reason, timestamp(), _version(lesson), occasion)
    _append(workspace, feedback._asdict())
    return feedback


def take_back_feedback(workspace: Workspace, lesson: str, verdict: str = "") -> list[Feedback]:
    """Withdraw this verdict on a lesson, or all of them, and return what was withdrawn."""
    verdicts = [_checked(verdict)] if verdict else VERDICTS
    taken = [each for each in read_feedback(workspace) if each.lesson == lesson and each.verdict in verdicts]
    if taken:
        _append(workspace, {"lesson": lesson, "taken_back": verdicts})
    return taken


def read_feedback(workspace: Workspace) -> list[Feedback]:
    """All that stands, oldest first."""
    standing: list[Feedback] = []
    for record in read_records(workspace.shared_state_dir / _NAME, workspace.reporter):
        with contextlib.suppress(TypeError, KeyError):  # from another version, or edited by hand
            if verdicts := record.get("taken_back"):
                standing = [
                    each for each in standing if each.lesson != record["lesson"] or each.verdict not in verdicts
                ]
            else:
                record["occasion"] = record["occasion"] and Occasion(*record["occasion"])
                standing.append(Feedback(**record))
    return standing


def is_noise(feedback: Iterable[Feedback], lesson: str, occasion: Occasion) -> bool:
    return any(each.lesson == lesson and each.silences(occasion) for each in feedback)


def reported_wrong(feedback: Iterable[Feedback], lesson: "Lesson") -> list[Feedback]:
    """The reports that `lesson` is wrong, if its prose has not been changed since."""
    about = (each for each in feedback if each.lesson == lesson.key and each.verdict == "wrong")
    return [each for each in about if each.version == _version(lesson)]


def _version(lesson: "Lesson") -> int:
    """Frontmatter and paths are left out: `refresh` rewrites those without answering a report."""
    words = [word for word in lesson.document.untitled().split() if "/" not in word]
    return zlib.crc32(" ".join(words).encode(errors="replace"))


def _checked(verdict: str) -> Verdict:
    if verdict not in VERDICTS:
        raise HardwonError(f"the verdict is {verdict!r}", fix=f"It must be one of {', '.join(VERDICTS)}.")
    return verdict


def _append(workspace: Workspace, record: dict[str, Any]) -> None:
    """Unlike a log's line, this is what the user asked for, so a failure to write it is an error."""

    def refuse(problem: str) -> None:
        raise HardwonError(problem, fix="Set HARDWON_STATE_DIR to a folder that can be written.")

    append_record(workspace.shared_state_dir / _NAME, record, Reporter(refuse))
