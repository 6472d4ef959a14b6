"""What the hook says about a change: in a plan, after an edit, before a commit, and at the end of a turn."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from hardwon import review
from hardwon.agents.hook.context import HookContext
from hardwon.agents.hook.message import MAX_LESSONS, REQUEST, Notice
from hardwon.workspace import one_line, printable, shorten

if TYPE_CHECKING:
    from hardwon.analysis import FileEdit
    from hardwon.review import ReviewFinding

_FINDING = "hardwon: this change may bring back a problem that was solved before. For reference:"
_HEADINGS = {
    "guard": "hardwon: what was just edited has a pattern that one of the project's lessons guards against:",
    "undone": _FINDING,
    "repeated": _FINDING,
    "drift": "hardwon: this change leaves one of the project's lessons out of date:",
    "related": "hardwon: one of the project's lessons is about what was just edited. For reference:",
}
_MAY_NAME_A_SYMBOL = r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_]_[^\W_]"
_MAX_LINES = 5  # named for one finding


def at_start(context: HookContext) -> None:
    review.prepare_review(context.workspace)


def after_edit(context: HookContext, edits: Sequence["FileEdit"]) -> list[Notice]:
    return _notices(review.review_edits(context.workspace, edits))


def uncommitted(context: HookContext) -> list[Notice]:
    """This also sees edits that were made through the shell. A finding has the same key as it had after its edit."""
    return _notices(review.review_uncommitted(context.workspace))


def named_in(context: HookContext, text: str) -> list[Notice]:
    """The lessons about a symbol that a prompt or a plan names."""
    if not re.search(_MAY_NAME_A_SYMBOL, text):
        return []
    from hardwon.search import Answer, Card

    answers = [
        Answer(
            Card(each.path, each.title, each.remedy, status=each.status, line=each.line, anchor=each.anchor),
            1,
            0.8,
            name,
        )
        for each, name in review.lessons_named_in(context.workspace, text)[:MAX_LESSONS]
    ]
    return context.lesson_notices(answers, "prompt", text)


def _notices(findings: Sequence["ReviewFinding"]) -> list[Notice]:
    """One for each thing that a lesson has to say about a file, with all the lines that it is about."""
    groups: dict[str, list[ReviewFinding]] = {}
    for each in findings:
        key = each.lesson_key if each.kind == "related" else f"{each.kind} {each.lesson_key} {each.path} {each.message}"
        groups.setdefault(key, []).append(each)
    return [_notice(key, group) for key, group in groups.items()]


def _notice(key: str, findings: Sequence["ReviewFinding"]) -> Notice:
    first = findings[0]
    lines = ",".join(str(line) for line in sorted({each.line for each in findings})[:_MAX_LINES])
    text = f"- {one_line(first.path)}:{lines}: {shorten(one_line(first.message), 300)}\n  {one_line(first.source)}"
    remedy = "" if first.kind == "guard" else shorten(first.remedy, 440)  # a guard's message says what to do
    text = printable(text + "".join(f"\n  > {line}" for line in remedy.splitlines()[:8]))
    if first.kind == "related":
        return Notice("edit", key, text, _HEADINGS[first.kind], first.lesson_key, evidence=first.path)
    return Notice("finding", key, text, _HEADINGS[first.kind], first.lesson_key, REQUEST, first.path)
