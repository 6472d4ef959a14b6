"""The code that a lesson quotes, sorted into the mistake and the remedy."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hardwon.documents.headings import role_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import Fence, Outline
from hardwon.fixes.labels import Side, side_introduced, side_of

_OUTPUT_LANGUAGES = ("text", "txt", "console", "log", "plain", "plaintext", "output", "mermaid", "traceback", "pytb")
_COMMENT_MARK = r"(?:#+(?![#\[!])|//+|/\*+|\{/\*|--(?![a-z])|;+|<!--|%+ |\{#|\(\* )"  # not `#[unsafe]` or `--insecure`
_COMMENT_LINE = re.compile(
    rf"\s*(?:{_COMMENT_MARK}|(?=[❌✅✗✓]))(.*)|((?i:before|after|bad|good|wrong|right)\b[^=]*:)\s*$"
)
_TRAILING_COMMENT = re.compile(rf"(.*?\S)\s+(?:{_COMMENT_MARK}|←|<-+ )\s*(.*)")
_SPAN = r"`([^`\n]{6,300})`"
_MORE_THAN_A_NAME = r"[\w\]]\(|[=<>|]|\w --?\w|\w: \S"
_LABELLED_SPAN = re.compile(rf"([^`|]{{0,30}}[:：❌✅✗✓][*_ ]*){_SPAN}")
# Without a condition after it: "Never call `x()` in a loop" does not make every call a mistake.
_FORBIDDEN_SPAN = re.compile(
    rf"(?i)\b(?:never|avoid|do not|don.t) (?:(?:use|call|write|run) )?{_SPAN}(?=\W*$|\**[.;:,]| [—–-])"
)
_CONTRASTS = (  # each with the side of its first span
    (
        re.compile(rf"{_SPAN},? \(?(?:instead of|rather than|(?:and )?not|never|en (?:vez|lugar) de|statt) {_SPAN}"),
        "remedy",
    ),
    (re.compile(rf"(?i)\b(?:replac|chang|switch|swap)\w* (?:\w+ )?{_SPAN} (?:with|to|by|for) {_SPAN}"), "mistake"),
    (re.compile(rf"(?i)\binstead of {_SPAN},? \w+ {_SPAN}"), "mistake"),
    (re.compile(rf"{_SPAN} ?(?:ではなく|대신|改为|改成) ?{_SPAN}"), "mistake"),
)


class Snippet(NamedTuple):
    code: str
    language: str  # as its fence names it; empty for a diff, a code span or a bare fence
    line: int  # in the lesson's file, from 1
    marked: bool = True  # its author said which side it is on; else only the section that it stands in does


class QuotedCode(NamedTuple):
    """An unmarked mistake is code in the account of the problem. It may well be innocent."""

    mistakes: list[Snippet]
    remedies: list[Snippet]


def quoted_code(lesson: Lesson) -> QuotedCode:
    outline = lesson.document.outline
    found = QuotedCode([], [])
    sorted_snippets = [each for fence in outline.fences for each in _in_fence(outline, fence)]
    for side, snippet in (*sorted_snippets, *_in_prose(outline.prose())):
        if snippet.code.strip():
            (found.mistakes if side == "mistake" else found.remedies).append(snippet)
    return found


def _in_fence(outline: Outline, fence: Fence) -> Iterator[tuple[Side, Snippet]]:
    lines, first = fence.code.split("\n"), fence.start + 2
    if fence.language.startswith(("diff", "patch")) or _is_diff(lines, fence.language):
        yield from _in_diff(lines, first)
    elif fence.language not in _OUTPUT_LANGUAGES:
        around, marked = _side_around(outline, fence)
        for side, start, part in _parts(lines, around):
            if chosen := side or around:
                yield chosen, Snippet("\n".join(part), fence.language, first + start, marked or bool(side))


def _is_diff(lines: list[str], language: str) -> bool:
    signs = {line.lstrip()[:1] for line in lines if line.lstrip()[:2] not in ("--", "++")}
    return {"+", "-"} <= signs and language not in (*_OUTPUT_LANGUAGES, "md", "markdown")


def _in_diff(lines: list[str], first: int) -> Iterator[tuple[Side, Snippet]]:
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.lstrip().startswith(("+", "-"))), default=0)
    body = "\n".join(line[indent:] for line in lines)
    for hunk in re.split(r"(?m)^(?:@@|diff --git|index \w+\.\.|--- \S|\+\+\+ ).*$", body):
        sides: tuple[tuple[Side, str], ...] = (("mistake", "+"), ("remedy", "-"))
        for side, other in sides if re.search(r"(?m)^[-+]", hunk) else ():
            kept = (re.sub(r"^[-+]", " ", line) for line in hunk.split("\n") if not line.startswith(other))
            yield side, Snippet("\n".join(kept), "", first)


def _parts(lines: list[str], around: Side | None) -> Iterator[tuple[Side | None, int, list[str]]]:
    """A fence's code, cut at each comment that labels what follows. A label at a line's end is for that line."""
    side: Side | None = None
    start = 0
    part: list[str] = []
    for number, line in enumerate(lines):
        if (comment := _COMMENT_LINE.match(line)) and (labelled := side_of(comment[1] or comment[2] or "")):
            yield side, start, part
            side, start, part = labelled, number + 1, []
            continue
        trailing = None if comment or side else _TRAILING_COMMENT.match(line)
        if trailing and (labelled := side_of(trailing[2])):
            yield labelled, number, [trailing[1]]
            if labelled != around:
                continue
        part.append(line)
    yield side, start, part


def _side_around(outline: Outline, fence: Fence) -> tuple[Side | None, bool]:
    """The side that the text above a fence gives it, and whether that text says so outright."""
    above = [each for each in outline.headings if each.start <= fence.start < each.end and each.level > 1]
    top = max([each.start for each in above] + [each.end for each in outline.fences if each.end <= fence.start] + [0])
    paragraphs = re.split(r"\n\s*\n", "\n".join(outline.lines[top : fence.start]).strip())
    lead_in = re.split(r"\n(?=\s*(?:[-*+] |\d+[.)] |\*\*))", paragraphs[-1])[-1]
    side = side_of(outline.lines[fence.start].strip().partition(" ")[2].replace("title=", "")) or side_introduced(
        lead_in
    )
    # A label of a few words may stand further up, with a paragraph of explanation between it and the code.
    labels = (side_of(each) for each in reversed(paragraphs[:-1]) if len(each) < 60)
    if side := side or next(filter(None, labels), None):
        return side, True
    for heading in reversed(above):
        role = role_of(heading.text)
        side = None if re.search(r"(?i)before\W+(?:\w+\W+)?after", heading.text) else side_of(heading.text)
        if role in ("problem", "symptoms", "cause", "tried"):
            return "mistake", role == "tried"
        if role in ("solution", "prevention") and side != "mistake":  # "Before the fix" has a word of this role
            return "remedy", False
        if side:
            return side, True
    return None, False


def _in_prose(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[Side, Snippet]]:
    """Code spans that are labelled, contrasted with another, or in a table's labelled column."""
    columns: list[Side | None] = []
    for number, line in lines:
        cells = re.split(r"(?<!\\)\|", line) if line.lstrip().startswith("|") else []
        columns = (columns or list(map(side_of, cells))) if cells else []
        if "`" not in line or len(line) > 2000:
            continue
        spans: list[tuple[Side | None, str]] = []
        for side, cell in zip(columns, cells, strict=False):
            spans += [(side, code.replace("\\|", "|")) for code in re.findall(rf"^\s*{_SPAN}\s*$", cell)]
        if labelled := _LABELLED_SPAN.match(line):
            spans.append((side_of(labelled[1]), labelled[2]))
        spans += [("mistake", code) for code in _FORBIDDEN_SPAN.findall(line)]
        for contrast, first in _CONTRASTS:
            for match in contrast.finditer(line):
                wrong, right = match.groups() if first == "mistake" else match.groups()[::-1]
                spans += [("mistake", wrong), ("remedy", right)]
        for side, code in dict.fromkeys(spans):
            if side and re.search(_MORE_THAN_A_NAME, code):
                yield side, Snippet(code, "", number + 1)
