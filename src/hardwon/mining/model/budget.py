"""Keeping a prompt within a number of tokens, without knowing the model's tokenizer."""

import re
from collections.abc import Mapping

# Tokenizers spend about one token on a short word, on a digit or two, on a sign, and on a character of CJK.
_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|\s{2,16}|\n|[^\sA-Za-z\d]")
_GAP = "\n[… cut …]\n"
_MOST_CHARACTERS_PER_TOKEN = 17


def tokens_in(text: str) -> int:
    return _TOKEN.subn("", text)[1]


def fit(parts: Mapping[str, str], tokens: int) -> dict[str, str]:
    """The parts within `tokens` in all. Short ones stay whole, and the long ones share the rest."""
    fitted = dict(parts)
    for done, name in enumerate(sorted(parts, key=lambda name: len(parts[name]))):
        fitted[name] = _cut(parts[name], max(tokens, 0) // (len(parts) - done))
        tokens -= tokens_in(fitted[name])
    return fitted


def _cut(text: str, tokens: int) -> str:
    """Its start and its end: a log ends with its error, and a lesson starts with its point."""
    keep = min(len(text), tokens * _MOST_CHARACTERS_PER_TOKEN)
    while keep:
        kept = text if keep == len(text) else text[: keep * 2 // 3] + _GAP + text[len(text) - keep // 3 :]
        if (size := tokens_in(kept)) <= tokens:
            return kept
        keep = min(keep - 1, int(keep * 0.98 * tokens / size))
    return ""
