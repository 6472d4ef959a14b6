"""Which items of a list, and rows of a table, are there only to list a lesson."""

import re
from collections.abc import Sequence

from hardwon.upkeep.drift.mentions import Mention
from hardwon.upkeep.refresh.rewriting import replaced

LISTED = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_CITATION = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*<?\0[^)]*\)|\[\[\0[^\]]*\]\]|\0[#:][\w-]+")
_LEAD_IN = r"(?:(?:see(?: also)?|related(?: \w+)?|\d{4}-\d\d-\d\d)\b)?"
_ITEM = re.compile(rf"(?is)\s*(?:[-*+]|\d+[.)]) [^\w\0]*{_LEAD_IN}[^\w\0]*\0(?:[^\w\0]*\0)*[`*_\"']*(?P<blurb>.*)")
_BLURB = re.compile(r"(?s)\W*|\s*[-–—:：(（].*")
_SECOND_SENTENCE = re.compile(r"[.!?]\s+[A-Z]|。\s*\w")
_ROW = re.compile(r"\|(?:[\d -]+\|)?[^\w|\0]*\0[^\w|]*\|")
_ANOTHER = re.compile(r"\]\(|\.md\b|://|\[\[")


def entry_end(lines: Sequence[str], mentions: Sequence[Mention]) -> int:
    """The line after the entry in which `mentions`, all on one line, stand; or 0 if it says more than what they are.

    An entry opens with the lesson, and may go on to describe it. Nothing is nested in it.
    """
    start = mentions[0].line
    end = start + 1
    while end < len(lines) and _indent(lines[end]) > _indent(lines[start]) and not LISTED.match(lines[end]):
        end += 1
    if _indent(next((line for line in lines[end : end + 3] if line.strip()), "")) > _indent(lines[start]):
        return 0
    text = replaced("\n".join(lines[start:end]), ((mention._replace(line=0), "\0") for mention in mentions))
    text = _CITATION.sub("\0", text)
    item = _ITEM.fullmatch(text)
    is_entry = _BLURB.fullmatch(item["blurb"]) and not _SECOND_SENTENCE.search(text) if item else _ROW.match(text)
    return end if is_entry and not _ANOTHER.search(text) else 0


def is_listing(line: str, mention: Mention) -> bool:
    """Whether a line lists the lesson, in a cell of its own or at the head of an item, and builds no sentence on it."""
    text = _CITATION.sub("\0", replaced(line, [(mention._replace(line=0), "\0")]))
    if line.startswith("|"):
        return any("\0" in cell and not re.search(r"\w+ \w+ \w", cell) for cell in text.split("|"))
    in_label = re.match(r"\s*(?:[-*+]|\d+[.)]) \W*\[[^\]]*\0[^\]]*\]\(", text)
    item = _ITEM.fullmatch(text)
    return bool(in_label or (item and _BLURB.fullmatch(item["blurb"])))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0
