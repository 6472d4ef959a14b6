"""Later notes in a lesson that take back what it first said. A note that only adds to it is no correction."""

import re
from collections.abc import Iterator

from hardwon.documents.excerpt import Block, blocks_of
from hardwon.documents.lesson import Lesson

_DAY = r"\d{4}-\d\d(?:-\d\d)?"
_OPENS_A_NOTE = re.compile(
    rf"(?i)\W*(?:{_DAY}\W*)?(?:later |important )?(?:"
    r"(?:(?P<correction>correction|erratum|retraction|(?:\w+ )?super[sc]eded(?: in part| by \S+)?)"
    r"|(?P<addition>addendum|postscript|follow-up)|updated?|amendment|revision|edit(?:ed)?|actualización)"
    rf"\s*(?:$|[:,(—–-]|{_DAY})|追記|更新[:：(（]|訂正|解決済み|정정)"
)
_CALLS_IT_WRONG = re.compile(
    r"(?i)no longer|\b(?:super[sc]eded|obsolete|stale|outdated|wrong|incorrect|revert\w*|retract\w*|correction|harmful"
    r"|unnecessary|(?:did|does)(?: not|n't) (?:work|help|fix|hold)|(?:real|actual|better|new|proper) "
    r"(?:fix|cause|solution))\b|ya no|成り立たない|誤り|不要|訂正|解決済み|不再|더 이상|정정"
)
_TELLS_OF_A_CHANGE = re.compile(r"(?i)\b(?:instead|replaced|removed|renamed|changed|do not|don't)\b")
_BOLD_NOTE = r"(?m)^(?:> *|[-*] +)?\*\*.+(?:\n(?![-*#]).+)*"
_OPENING_CHARACTERS = 500  # a long update has one of those words somewhere, whatever it is about


def latest_correction(lesson: Lesson) -> list[Block]:
    """The correction with the latest date. Of one day's, or of those without a date, the last counts."""
    latest: list[Block] = []
    latest_day: list[str] = []
    for opening, note in _notes(lesson):
        text = " ".join(block.text for block in note)[:_OPENING_CHARACTERS]
        day = re.findall(_DAY, text[:60])[:1]
        if _takes_back(opening, text) and day >= latest_day:
            latest, latest_day = note, day
    return latest


def is_later_note(heading: str) -> bool:
    """Whether a heading such as `Update (2026-05-01)` starts a note on what stands above it."""
    return bool(_OPENS_A_NOTE.match(heading))


def _notes(lesson: Lesson) -> Iterator[tuple[re.Match[str], list[Block]]]:
    """Bold notes at the top or beside the problem or the fix, and then sections of their own."""
    for text in (lesson.part("problem"), lesson.part("solution"), lesson.lead):
        for note in re.findall(_BOLD_NOTE, text):
            if opening := _OPENS_A_NOTE.match(note.replace("*", "").partition("\n")[0]):
                yield opening, blocks_of(note)
    outline = lesson.document.outline
    for heading in outline.headings[bool(lesson.document.title_heading or lesson.anchor) :]:
        if opening := _OPENS_A_NOTE.match(heading.text):
            yield opening, blocks_of(f"# {heading.text}\n\n{outline.under(heading)}")


def _takes_back(opening: re.Match[str], text: str) -> bool:
    if opening["correction"] or _CALLS_IT_WRONG.search(text):
        return True
    return not opening["addition"] and bool(_TELLS_OF_A_CHANGE.search(text))
