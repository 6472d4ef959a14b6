"""What any code that matches a pattern has to hold, so that a file without it need not be parsed."""

import re

VARIABLE = r"\${1,3}[A-Z_][A-Z\d_]*|\$\$\$"
_WORD = r"[A-Za-z_]\w+"


def words_of(pattern: str) -> list[str]:
    """In lower case, which some languages do not tell from upper."""
    return re.findall(rf"\b{_WORD}", _fixed(pattern).lower(), re.ASCII)


def regexes_of(pattern: str) -> frozenset[str]:
    """Its words, and each `a.b` as two words with no other between them, unless a comment follows the first."""
    pairs = re.findall(rf"\b(?=({_WORD})(?:\.|::|->)({_WORD}))", _fixed(pattern), re.ASCII)
    words = (rf"\b{word}\b" for word in words_of(pattern))
    chains = (rf"\b{first}\W*(?:{second}\b|#|/[/*]|--)" for first, second in pairs)
    return frozenset(f"(?i){sign}" for sign in (*words, *chains))


def _fixed(pattern: str) -> str:
    return re.sub(rf"(?:#|//|/\*|--).*|{VARIABLE}", " ", pattern)
