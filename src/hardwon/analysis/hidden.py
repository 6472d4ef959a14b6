"""Text that a model reads and a reviewer does not see: invisible characters, and what rendered Markdown leaves out.

The hook imports this module and seldom needs its patterns, so they are compiled on first use.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from hardwon.analysis.secrets import redact

# Unicode's default-ignorable code points, which are drawn as nothing, and the annotation marks that hide a run of text.
_INVISIBLE = (
    "[\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
# What emoji and many scripts need after a character: a variation selector, then a joiner or a direction mark.
_SPELLING = "[\u180b-\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef]?[\u200c-\u200f\u061c]?"
_BLACK_FLAG = "\U0001f3f4"
_REGIONS = ("gbeng\x7f", "gbsct\x7f", "gbwls\x7f")  # the only flags that are spelled in tag characters
_TAG_OFFSET = 0xE0000

_CODE = (
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:\n[ \t>]*+(?P=fence)[`~]*+[ \t]*$|\Z)"
    r"|\\[`<\\]|(?P<ticks>`++)(?:[^\n]{1,2000}?(?<!`)(?P=ticks)(?!`))?"
)
_HIDDEN_HTML = (
    r"^[ \t>]*+<!--.*?(?:-->|\Z)|<!--.{0,20000}?-->|<\?[^>]{0,2000}\?>|<!\[CDATA\[.{0,20000}?\]\]>"
    r"|<(?P<tag>(?:script|style|template)\b|\w++(?=[^<>]{0,300}(?:\shidden[\s=>]|display: ?none)))"
    r".{0,20000}?</(?P=tag)>"
)
_LINK_AS_COMMENT = r"^ {0,3}\[[^\]\n^][^\]\n]*\]:[ \t]*(?:#|<>)(?:[ \t][^\n]*)?$"  # `[//]: # (a comment)`
_HTML_BLOCK = (
    r"^ {0,3}</?(?:div|p|details|summary|table|center|section|blockquote|pre|[oud]l|h\d)\b.*?(?=\n[ \t]*\n|\Z)"
)


def invisible_runs(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each run of invisible characters, apart from those that spell an emoji or a word."""
    if text.isascii():
        return
    for run in re.finditer(_INVISIBLE, text):
        start, end = run.span()
        if not _is_spelling(text[start - 1 : start], run[0], text[end : end + 1]):
            yield start, end


def _is_spelling(before: str, run: str, after: str) -> bool:
    if before == _BLACK_FLAG and _tag_text(run) in _REGIONS and len(run) == len(_REGIONS[0]):
        return True
    is_keycap = after == "\u20e3"
    return (is_keycap or not before.isascii()) and re.fullmatch(_SPELLING, run) is not None


def _tag_text(run: str) -> str:
    """Tag characters are an invisible copy of ASCII."""
    return "".join(chr(ord(each) - _TAG_OFFSET) for each in run if 0 <= ord(each) - _TAG_OFFSET < 128)


def describe_invisible(run: str) -> str:
    """For a finding. What a run spells is left out, since an agent may be the one who reads the finding."""
    import unicodedata

    first = f"U+{ord(run[0]):04X} {unicodedata.name(run[0], '')}".rstrip()
    return f"an invisible character ({first})" if len(run) == 1 else f"{len(run)} invisible characters ({first}, …)"


def without_invisible(text: str) -> str:
    return _with_runs_replaced(text, lambda run: "")


def with_invisible_marked(text: str) -> str:
    """For a person, who should learn that something is hidden there."""
    return _with_runs_replaced(text, lambda run: f"[{describe_invisible(run)}]")


def _with_runs_replaced(text: str, replacement: Callable[[str], str]) -> str:
    pieces, position = [], 0
    for start, end in invisible_runs(text):
        pieces += [text[position:start], replacement(text[start:end])]
        position = end
    return "".join([*pieces, text[position:]])


def visible_text(markdown: str) -> str:
    """What a reader of the rendered page sees. Comments inside code stay, and every line keeps its number."""
    text = without_invisible(markdown)
    if "<" not in text and "]:" not in text:
        return text
    return re.sub(f"(?ims)(?P<hidden>{_HIDDEN_HTML}|{_LINK_AS_COMMENT})|(?P<html>{_HTML_BLOCK})|{_CODE}", _shown, text)


def _shown(match: re.Match[str]) -> str:
    if match["html"]:  # backticks make no code there
        return re.sub(f"(?ims){_HIDDEN_HTML}", _line_ends, match[0])
    return _line_ends(match) if match["hidden"] else match[0]


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def safe_text(text: str, allow: Sequence[str] = ()) -> str:
    """`text` as an agent may be given it: no invisible characters, and no credentials."""
    return redact(without_invisible(text), allow, credentials_only=True)[0]
