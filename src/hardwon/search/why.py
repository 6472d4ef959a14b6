"""Why an entry matched, in the query's own spelling."""

import re

from hardwon.analysis.stopwords import EVERYDAY, FILLER
from hardwon.analysis.tokens import is_cjk, tokenize
from hardwon.search.evidence import Evidence
from hardwon.search.query import Query
from hardwon.workspace.text import shorten

_MOST_WORDS = 5
_PHRASE_WORDS = 3


def why_matched(query: Query, evidence: Evidence) -> str:
    phrase = evidence.phrase if sum(term not in FILLER for term in evidence.phrase) >= _PHRASE_WORDS else []
    quoted = _as_typed(query, phrase) if phrase else ""
    words = _shared_words(query, evidence, set(phrase) if quoted else set())
    named = [f'"{shorten(quoted, 70)}"', *words[:2]] if quoted else words[:_MOST_WORDS]
    return f"matches {', '.join(named)}" if named else "similar in meaning"


def _as_typed(query: Query, phrase: list[str]) -> str:
    """The stretch of the query that holds these terms in a row."""
    wanted = f" {' '.join(phrase)} "
    line = next(line.text for line, words in query.lines if wanted in f" {' '.join(words)} ")
    chunks = line.split()
    owners = [(number, word) for number, chunk in enumerate(chunks) for word in tokenize(chunk).words]
    words = [word for _, word in owners]
    start = next(n for n in range(len(words)) if words[n : n + len(phrase)] == phrase)
    if is_cjk(phrase[0]) and is_cjk(phrase[-1]):  # a chunk may be a whole sentence
        spelled = re.search(f"{re.escape(phrase[0])}.{{0,{3 * len(phrase)}}}?{re.escape(phrase[-1][-1])}", line)
        return spelled[0] if spelled else ""
    return " ".join(chunks[owners[start][0] : owners[start + len(phrase) - 1][0] + 1]).strip("\"'`,.:;")


def _shared_words(query: Query, evidence: Evidence, said: set[str]) -> list[str]:
    """The query's words whose every part the entry has, the most telling first."""
    shared = evidence.shared
    found: dict[tuple[str, ...], tuple[float, str]] = {}
    for word in dict.fromkeys(re.findall(r"\w+(?:\+\+|#)?", query.text)):
        parts, wholes = tokenize(word)
        if parts and any(map(is_cjk, parts)):
            found |= {(part,): (shared[part], part) for part in parts if part in shared and part not in said}
        elif parts and all(term in shared for term in wholes or parts) and not said.issuperset(parts):
            found.setdefault(tuple(parts), (sum(shared.get(term, 0) for term in parts + wholes), word))
    telling = {parts: each for parts, each in found.items() if not EVERYDAY.issuperset(parts)}
    return [word for _, word in sorted((telling or found).values(), key=lambda each: -each[0])]
