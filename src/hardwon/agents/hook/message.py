"""What the agent reads. It is worded as reference: a model rightly distrusts orders in a tool's output."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.workspace import one_line, plural, printable, shorten

if TYPE_CHECKING:
    from hardwon.documents import Finding
    from hardwon.search import Card

MAX_LESSONS = 2
MAX_CHARACTERS = 2_000

FAILURE = "hardwon: a similar failure was solved before. For reference, from the project's lessons:"
PROMPT = "hardwon: the project's lessons may bear on this request. For reference:"
EDIT = "hardwon: the project's lessons mention what was just edited. For reference:"
GUARD = "hardwon: what was just edited has a pattern that one of the project's lessons guards against:"


class Notice(NamedTuple):
    key: str  # a conversation is shown each key once
    text: str
    heading: str = ""  # the line above it, which notices of one kind share
    lesson: str = ""


def lesson_notice(card: "Card", heading: str) -> Notice:
    labels = [card.status, f"from the library {card.origin}" * bool(card.origin)]
    suffix = f" ({_short_line(', '.join(filter(None, labels)), 100)})" if any(labels) else ""
    lines = [f"- {_short_line(card.title, 160)}{suffix}", f"  {_path(card.path)}"]
    lines += [f"  > {line}" for line in shorten(printable(card.fix), 440).splitlines()[:8]]
    return Notice(card.path, "\n".join(lines), heading, card.path)


def guard_notice(findings: Sequence["Finding"]) -> Notice:
    """The places in one file where one guard matches."""
    first = findings[0]
    lines = ",".join(str(line) for line in sorted({finding.line for finding in findings})[:5])
    text = f"- {_path(first.path)}:{lines}: {_short_line(first.message, 300)}\n  {_path(first.lesson)}"
    fix = f"\n  > {_short_line(first.fix, 300)}" if first.fix else ""
    return Notice(f"guard {first.lesson} {first.path} {first.message}", text + fix, GUARD, first.lesson)


def greeting(key: str, count: int, folders: Sequence[str]) -> Notice:
    place = f" in {_short_line(' and '.join(folders), 200)}" if folders else ""
    return Notice(
        key,
        f"hardwon: this project keeps {plural(count, 'lesson')} from solved problems{place}.\n"
        '`hardwon recall "<error or task>"` searches them, and `hardwon capture` adds one.',
    )


def choose(notices: Iterable[Notice], claim: Callable[[Notice], bool]) -> list[Notice]:
    """The notices that fit in one message, and that `claim` grants. One that does not fit is not claimed."""
    chosen: list[Notice] = []
    for notice in notices:
        lessons = {each.lesson for each in (*chosen, notice) if each.lesson}
        if len(lessons) <= MAX_LESSONS and len(render([*chosen, notice])) <= MAX_CHARACTERS and claim(notice):
            chosen.append(notice)
    return chosen


def render(notices: Sequence[Notice]) -> str:
    groups: dict[str, list[str]] = {}
    for notice in notices:
        groups.setdefault(notice.heading or notice.key, [notice.heading] if notice.heading else []).append(notice.text)
    return "\n\n".join("\n".join(group) for group in groups.values())


def _short_line(text: str, length: int) -> str:
    return shorten(printable(one_line(text)), length)


def _path(path: str) -> str:
    return printable(path).replace("\n", "\\n")
