"""Whether something that has gone is drift, or just part of the story that the lesson tells."""

import posixpath
from typing import NamedTuple

from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.cited import Lapse, Suspect
from hardwon.upkeep.drift.commits import is_own_commit
from hardwon.upkeep.drift.finding import Drift
from hardwon.upkeep.drift.history import DAY, LOOK_BACK, Commit
from hardwon.upkeep.drift.wording import Stance, Wording

_MOST_MENTIONS = 200
_FIX_COMMITS = 10
_CURRENT = {"pointer", "relied"}


class Writing(NamedTuple):
    """A lesson's committed versions, oldest first. A text is None where git lacks it."""

    versions: list[tuple[Commit, str | None]]
    work_tree: Commit

    def of(self, words: str) -> Commit:
        """The commit that first had these words."""
        return next((commit for commit, text in self.versions if text is None or words in text), self.work_tree)

    @property
    def first(self) -> Commit:
        return self.of("")


def lapses_in(lesson: Lesson, suspects: list[Suspect], writing: Writing) -> list[Lapse]:
    wording = Wording(lesson)
    said = [
        {mention: wording.stance(mention) for mention in each.reference.mentions[:_MOST_MENTIONS]} for each in suspects
    ]
    known = {_subject(each) for each, stances in zip(suspects, said, strict=True) if "gone" in stances.values()}
    known |= {_subject(each) for each in suspects if _noted_since(lesson, wording, each, writing)}
    lapses = [
        Lapse(_drift(suspect, min(m.line for m, stance in stances.items() if stance != "aside")), stances)
        for suspect, stances in zip(suspects, said, strict=True)
        if _subject(suspect) not in known and _is_drift(lesson, suspect, set(stances.values()) - {"aside"}, writing)
    ]
    return sorted(lapses, key=lambda lapse: (lapse.drift.line, lapse.drift.reference))


def _subject(suspect: Suspect) -> str:
    """What is the same in two ways of citing one thing."""
    is_path = suspect.reference.kind in ("path", "link")
    return suspect.was if is_path and suspect.was else posixpath.normpath(suspect.reference.text)


def _noted_since(lesson: Lesson, wording: Wording, suspect: Suspect, writing: Writing) -> bool:
    """Whether someone came back to the lesson after the removal, and said so."""
    lines = lesson.document.front.lines
    return suspect.removal is not None and any(
        (added := writing.of(lines[mention.line])) != writing.first
        and added.age <= suspect.removal.age
        and bool(added.id or suspect.removal.id)
        and wording.speaks_of_loss(mention)
        for mention in suspect.reference.mentions[:_MOST_MENTIONS]
    )


def _is_drift(lesson: Lesson, suspect: Suspect, stances: set[Stance], writing: Writing) -> bool:
    reference, removal = suspect.reference, suspect.removal
    if not stances:
        return False
    if reference.kind == "link":
        return True
    if reference.kind == "commit":
        lines = lesson.document.front.lines
        return suspect.exact or any(is_own_commit(lines[each.line], each.start) for each in reference.mentions)
    if removal is None:
        return "pointer" in stances
    written = writing.of(reference.text)
    if removal.age < written.age:
        # A lesson may be committed just ahead of the fix that removes what its problem describes.
        by_the_fix = removal.time - written.time <= DAY and written.age - removal.age <= _FIX_COMMITS
        return stances != {"past"} or not by_the_fix or bool(suspect.moved_to)
    # It had gone by the time that these words were committed. Most often the fix itself removed it.
    if written != writing.first or not suspect.exact or written.time - removal.time > LOOK_BACK:
        return False
    if lesson.date and (removal.date - lesson.date).days > 1:
        return bool(stances - {"past"})
    if reference.kind == "symbol" or removal == written:
        return False
    return bool(stances & _CURRENT) and "past" not in stances


def _drift(suspect: Suspect, line: int) -> Drift:
    reference, removal = suspect.reference, suspect.removal
    evidence = (removal.id, removal.subject, removal.date.isoformat()) if removal and removal.id else ()
    return Drift(reference.doc, reference.text, reference.kind, line + 1, suspect.moved_to, suspect.was, *evidence)
