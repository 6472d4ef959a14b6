"""What the agent reads. It is worded as reference: a model rightly distrusts orders in a tool's output."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from hardwon import analysis
from hardwon.workspace import one_line, plural, printable, shorten

if TYPE_CHECKING:
    from hardwon.search import Answer

MAX_LESSONS = 2
MAX_CHARACTERS = 2_000
_MAX_PLACES = 3

NoticeKind = Literal["greeting", "failure", "prompt", "edit", "finding", "workaround", "nudge"]
SearchedKind = Literal["failure", "prompt"]  # the kinds that a search of the index brings

# How strongly an event points to a lesson. A lesson comes again only on stronger evidence than before.
MENTION, REQUEST, FAILURE, SURE_FAILURE = range(4)
_SURE = 0.9  # confidence

_HEADINGS = {
    "failure": "hardwon: a similar failure was solved before. For reference, from the project's lessons:",
    "prompt": "hardwon: the project's lessons may bear on this request. For reference:",
}


class Notice(NamedTuple):
    kind: NoticeKind
    key: str  # a conversation is shown each key once, unless it comes back with more strength
    text: str
    heading: str = ""  # the line above it, which notices can share
    lesson: str = ""
    strength: int = MENTION
    evidence: str = ""  # what brought the lesson: a file's path, a command's output or a prompt
    reminder: str = ""  # shown in place of `text` when the key comes back
    title: str = ""  # the lesson's


def lesson_notice(answer: "Answer", kind: SearchedKind, evidence: str, warnings: Sequence[str] = ()) -> Notice:
    card = answer.card
    labels = [card.status, f"from the library {card.origin}" * bool(card.origin)]
    suffix = f" ({_short_line(', '.join(filter(None, labels)), 100)})" if any(labels) else ""
    title = _short_line(card.title, 160)
    head = f"- {title}{suffix}\n  {_path(card.location)}"
    text = head + "".join(f"\n  > {line}" for line in shorten(printable(card.fix), 440).splitlines()[:8])
    reminder = f"{head} (mentioned earlier)" + f"\n  > {_short_line(_gist(card.fix), 200)}" * bool(card.fix)
    warning = f"\n  Warning: {_short_line(analysis.safe_text('; '.join(warnings)), 240)}" if warnings else ""
    strength = REQUEST if kind == "prompt" else SURE_FAILURE if answer.confidence >= _SURE else FAILURE
    return Notice(
        kind, card.key, text + warning, _HEADINGS[kind], card.key, strength, evidence, reminder + warning, title
    )


def greeting(key: str, count: int, folders: Sequence[str]) -> Notice:
    named = [*folders[:_MAX_PLACES], *["elsewhere"] * (len(folders) > _MAX_PLACES)]
    place = f" in {_short_line(analysis.safe_text(' and '.join(named)), 200)}" if folders else ""
    return Notice(
        "greeting",
        key,
        f"hardwon: this project keeps {plural(count, 'lesson')} from solved problems{place}.\n"
        '`hardwon recall "<error or task>"` searches them, and `hardwon capture` adds one.',
    )


def fits(notices: Sequence[Notice], root: str) -> bool:
    lessons = {notice.lesson for notice in notices if notice.lesson}
    return len(lessons) <= MAX_LESSONS and len(render(notices, root)) <= MAX_CHARACTERS


def render(notices: Sequence[Notice], root: str) -> str:
    """`root` is the repository's, for an agent that works outside it and so could not follow a lesson's path."""
    groups: dict[str, list[str]] = {}
    for notice in notices:
        groups.setdefault(notice.heading or notice.key, [notice.heading] if notice.heading else []).append(notice.text)
    text = "\n\n".join("\n".join(group) for group in groups.values())
    if root and any(notice.lesson for notice in notices):
        text += f"\n(Paths are from {_path(root)})"
    return _without_invisible(text)


def headline(notices: Sequence[Notice]) -> str:
    """One line for the person, with the name that `hardwon show` and `hardwon feedback` take."""
    titles = {notice.lesson: notice.title for notice in notices if notice.lesson}
    named = [f'"{shorten(title, 80)}" ({_path(key)})' if title else _path(key) for key, title in titles.items()]
    return _without_invisible(f"hardwon: gave the agent the lesson{'s' * (len(named) > 1)} {' and '.join(named)}")


def _gist(fix: str) -> str:
    """Its first line, unless that only introduces the rest."""
    first = fix.partition("\n")[0]
    return first if first.endswith((".", "。")) else fix


def _without_invisible(text: str) -> str:
    """The index holds a lesson's text clean already. This is for the rest: paths, commit subjects, error lines."""
    return text if text.isascii() else analysis.without_invisible(text)


def _short_line(text: str, length: int) -> str:
    return shorten(printable(one_line(text)), length)


def _path(path: str) -> str:
    return printable(path).replace("\n", "\\n")
