"""What the agent reads. It is worded as reference: orders from a tool's output rightly alarm a model."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.workspace import one_line, plural, printable, shorten

if TYPE_CHECKING:
    from hardwon.documents import Finding
    from hardwon.search import Card

MOST_LESSONS = 2
MOST_CHARACTERS = 2_000

FAILURE = "hardwon: a similar failure was solved before. For reference, from the project's lessons:"
PROMPT = "hardwon: the project's lessons may bear on this request. For reference:"
EDIT = "hardwon: the project's lessons mention what was just edited. For reference:"
GUARD = "hardwon: what was just edited has a pattern that one of the project's lessons guards against:"


class Item(NamedTuple):
    key: str  # it is said once under this name
    text: str
    lead: str = ""  # the line above it, which items of one kind share
    lesson: str = ""


def of_card(card: "Card", lead: str) -> Item:
    marks = [card.status, f"from the library {card.origin}" * bool(card.origin)]
    marked = f" ({short_line(', '.join(filter(None, marks)), 100)})" if any(marks) else ""
    lines = [f"- {short_line(card.title, 160)}{marked}", f"  {_path(card.path)}"]
    lines += [f"  > {line}" for line in shorten(printable(card.fix), 440).splitlines()[:8]]
    return Item(card.path, "\n".join(lines), lead, card.path)


def of_violations(findings: Sequence["Finding"]) -> Item:
    """The places in one file where one guard matches."""
    first = findings[0]
    lines = ",".join(str(line) for line in sorted({finding.line for finding in findings})[:5])
    text = f"- {_path(first.path)}:{lines}: {short_line(first.message, 300)}\n  {_path(first.lesson)}"
    fix = f"\n  > {short_line(first.fix, 300)}" if first.fix else ""
    return Item(f"guard {first.lesson} {first.path} {first.message}", text + fix, GUARD, first.lesson)


def greeting(key: str, count: int, folders: Sequence[str]) -> Item:
    place = f" in {short_line(' and '.join(folders), 200)}" if folders else ""
    return Item(
        key,
        f"hardwon: this project keeps {plural(count, 'lesson')} from solved problems{place}.\n"
        '`hardwon recall "<error or task>"` searches them, and `hardwon capture` adds one.',
    )


def choose(items: Iterable[Item], claim: Callable[[Item], bool]) -> list[Item]:
    """The items that fit in one message, and that `claim` grants. One that does not fit is not claimed."""
    chosen: list[Item] = []
    for item in items:
        lessons = {each.lesson for each in (*chosen, item) if each.lesson}
        if len(lessons) <= MOST_LESSONS and len(render([*chosen, item])) <= MOST_CHARACTERS and claim(item):
            chosen.append(item)
    return chosen


def render(items: Sequence[Item]) -> str:
    groups: dict[str, list[str]] = {}
    for item in items:
        groups.setdefault(item.lead or item.key, [item.lead] if item.lead else []).append(item.text)
    return "\n\n".join("\n".join(group) for group in groups.values())


def short_line(text: str, length: int) -> str:
    return shorten(printable(one_line(text)), length)


def _path(path: str) -> str:
    return printable(path).replace("\n", "\\n")
