"""Comparing two lessons sentence by sentence."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from hardwon.documents.markdown import Outline

_CODE_OR_EMPHASIS = re.compile(r"(`+)(.+?)\1|(?<![\w*/.])\*{1,3}(?=[\w`])|(?<=[\w`.:])\*{1,3}(?![\w*/])")
_SENTENCE_BREAK = re.compile(r"(?m)^[ >]*(?:[-*+]|\d+[.)]) |\n\s*\n|^#+ .*|(?<=[.!?])\s+|(?<=[.!?]\*\*)\s+|(?<=。)")
_CHANGES_MEANING = re.compile(
    r"(?i)[\d`]|^(?:not?|never|always|without|before|after|true|false|(?:en|dis)able\w*|\w+n't)$"
)
_MIN_SIMILARITY = 0.6  # from which two sentences are versions of one statement
_MAX_STATEMENTS = 100


def sentences(text: str) -> list[str]:
    """Each sentence of prose without its layout, and each block of code as it is."""
    outline = Outline(text)
    prose = "\n".join("" if number in outline.code_lines else line for number, line in enumerate(outline.lines))
    found = [_plain(each) for each in _SENTENCE_BREAK.split(prose)]
    code = "\n".join(
        line.rstrip() if number in outline.code_lines else "\0" for number, line in enumerate(outline.lines)
    )
    return [each for each in (*found, *(block.strip("\n") for block in code.split("\0"))) if each]


def _plain(sentence: str) -> str:
    """Without emphasis and extra spaces. Symbols and code spans stay, because `<` and `<=` differ."""
    return " ".join(_CODE_OR_EMPHASIS.sub(lambda found: f"`{found[2]}`" if found[2] else "", sentence).split()).rstrip(
        ".:,"
    )


def disagreement(one: str, other: str) -> tuple[str, str] | None:
    """A statement that both texts make, but with another number, other code or the opposite sense."""
    ours, theirs = list(_statements(one)), list(_statements(other))
    only_theirs = [each for each in theirs if each not in ours][:_MAX_STATEMENTS]
    for mine in [each for each in ours if each not in theirs][:_MAX_STATEMENTS]:
        for yours in only_theirs:
            a, b = mine.split(), yours.split()
            differing = set(a) ^ set(b)
            if any(map(_CHANGES_MEANING.search, differing)) and SequenceMatcher(None, a, b).ratio() >= _MIN_SIMILARITY:
                return mine, yours
    return None


def _statements(text: str) -> Iterator[str]:
    for each in sentences(text):
        yield from (f"`{line.strip()}`" for line in each.split("\n")) if "\n" in each else [each]
