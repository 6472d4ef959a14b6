"""Whether two lessons say a thing alike, and where they say it differently."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from hardwon.documents.markdown import Outline

_LAYOUT = re.compile(r"(`+)(.+?)\1|(?<![\w*/.])\*{1,3}(?=[\w`])|(?<=[\w`.:])\*{1,3}(?![\w*/])")
_BREAK = re.compile(r"(?m)^[ >]*(?:[-*+]|\d+[.)]) |\n\s*\n|^#+ .*|(?<=[.!?])\s+|(?<=[.!?]\*\*)\s+|(?<=。)")
_DECISIVE = re.compile(r"(?i)[\d`]|^(?:not?|never|always|without|before|after|true|false|(?:en|dis)able\w*|\w+n't)$")
_REWORDED = 0.6
_MOST = 100


def sentences(text: str) -> list[str]:
    """Each sentence of prose without its layout, and each block of code as it is."""
    outline = Outline(text)
    prose = "\n".join("" if number in outline.code_lines else line for number, line in enumerate(outline.lines))
    found = [_plain(each) for each in _BREAK.split(prose)]
    code = "\n".join(
        line.rstrip() if number in outline.code_lines else "\0" for number, line in enumerate(outline.lines)
    )
    return [each for each in (*found, *(block.strip("\n") for block in code.split("\0"))) if each]


def _plain(sentence: str) -> str:
    """Signs stay, and all that is in a code span: `<` for `<=` is no repetition."""
    return " ".join(_LAYOUT.sub(lambda found: f"`{found[2]}`" if found[2] else "", sentence).split()).rstrip(".:,")


def disagreement(one: str, other: str) -> tuple[str, str] | None:
    """A statement that both texts make, but with another number, other code or the opposite sense."""
    ours, theirs = list(_statements(one)), list(_statements(other))
    only_theirs = [each for each in theirs if each not in ours][:_MOST]
    for mine in [each for each in ours if each not in theirs][:_MOST]:
        for yours in only_theirs:
            a, b = mine.split(), yours.split()
            differing = set(a) ^ set(b)
            if any(map(_DECISIVE.search, differing)) and SequenceMatcher(None, a, b).ratio() >= _REWORDED:
                return mine, yours
    return None


def _statements(text: str) -> Iterator[str]:
    for each in sentences(text):
        yield from (f"`{line.strip()}`" for line in each.split("\n")) if "\n" in each else [each]
