"""Keeping the other proposals for a file valid once one of them has been approved."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from hardwon.documents.proposal import fingerprint
from hardwon.upkeep.proposals.pending import Waiting
from hardwon.upkeep.proposals.targets import require_sound
from hardwon.workspace.changes import Change, change_to
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source, split_lines
from hardwon.workspace.workspace import Workspace


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]


def carried_over(workspace: Workspace, made: Change, others: list[Waiting]) -> Iterator[Change]:
    """Each of `others`, made anew for the text that `made` leaves. One that collides with it stays, and goes stale."""
    base, now = made.before.text if made.before else "", made.after or ""
    for other in others:
        if other.change is None or other.change.path != made.path or other.proposal.kind == "lesson":
            continue
        if workspace.locate(other.proposal.path).is_symlink():
            continue
        both = merged(base, now, other.change.after or "")
        if both is None or both == now:
            continue
        change = Change(made.path, Source(now.encode()), both)
        try:
            require_sound(workspace, other.proposal.kind, change)
        except HardwonError:
            continue
        renewed = replace(other.proposal, base=fingerprint(now), diff=change.diff())
        yield change_to(workspace, renewed.path, renewed.render())


def merged(base: str, first: str, second: str) -> str | None:
    """Both edits of `base`, or None if they alter the same lines.

    Of two additions at one place the second follows the first, less a heading or a key that both open with.
    """
    base, first, second = (text.removesuffix("\n") + "\n" if text else "" for text in (base, first, second))
    lines = split_lines(base)
    ours = _edits(lines, first)
    edits = list(ours)
    for edit in _edits(lines, second):
        twin = next((each for each in ours if each[:2] == edit[:2]), None)
        if twin == edit:
            continue
        if twin and edit.start == edit.end:
            edits.append(edit._replace(lines=edit.lines[_shared_opening(twin.lines, edit.lines) :]))
        elif any(each.start < edit.end and edit.start < each.end for each in ours):
            return None
        else:
            edits.append(edit)
    for edit in sorted(edits, key=lambda each: each[:2])[::-1]:  # of two at one place, the later goes in first
        lines[edit.start : edit.end] = edit.lines
    return "".join(lines)


def _edits(lines: list[str], text: str) -> list[_Edit]:
    new = split_lines(text)
    codes = SequenceMatcher(None, lines, new, autojunk=False).get_opcodes()
    return [_Edit(start, end, new[since:until]) for tag, start, end, since, until in codes if tag != "equal"]


def _shared_opening(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (ours, theirs) in pairs if ours != theirs or ours.lstrip().startswith(("- ", "```"))), 0)
