"""Small helpers for the text that people read."""

import re
from collections.abc import Iterable

ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B]|[=>@-Z\\^_])"


def plural(count: int, noun: str, many: str = "") -> str:
    """`1 lesson`, `1,200 lessons`."""
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, length: int) -> str:
    """`text` cut to `length` characters, at a word where one is near."""
    if len(text) <= length:
        return text
    cut = text[: length - 1]
    space = cut.rfind(" ")
    return (cut[:space] if space > length * 0.7 else cut).rstrip(" ,;:") + "…"


def without_accents(text: str) -> str:
    """`café` as `cafe`. The marks of Asian scripts stay, since there a mark makes another letter."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)))


def conflict_line(text: str) -> int:
    """The line, from 1, on which an unresolved merge conflict starts; else 0. One that a code block quotes is none."""
    if ">>>>>>>" not in text:
        return 0
    in_code, start, divided = False, 0, False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif re.match(r"<{7}(?: |$)", line) and not in_code:
            start, divided = number, False
        elif line.rstrip() == "=======":
            divided = True
        elif start and divided and re.match(r">{7}(?: |$)", line):
            return start
    return 0


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot drive a terminal."""
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    unsafe = "[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)


def nearest(word: str, choices: Iterable[str]) -> list[str]:
    """Up to three `choices` that `word` may have meant."""
    from difflib import get_close_matches

    return get_close_matches(word.lower(), list(choices), n=3, cutoff=0.5)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    close = nearest(word, choices)
    return f"Did you mean {' or '.join(close)}?" if close else ""
