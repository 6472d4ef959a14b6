"""A question or a log as weighted terms. Nothing in it is ever read as query syntax."""

from typing import NamedTuple

from hardwon.analysis.error_lines import Line, is_output, message_in, reduce_lines
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import tokenize

_MAX_PROSE_CHARS = 12_000
_DOCUMENT_TERMS = 70  # prose with more distinct terms is taken for a document
_GENERIC_ERROR_WORDS = STOPWORDS | {"error", "fatal", "panic"}
_CONTEXT_WEIGHT = 0.5  # of a line of output that reports no error itself
_REPETITION_WEIGHT = 0.3  # what a term's second occurrence adds


class Query(NamedTuple):
    text: str  # if it was output, only the lines that matter
    is_output: bool
    terms: dict[str, float]
    pairs: dict[tuple[str, str], float]  # neighbouring words
    lines: list[tuple[Line, list[str]]]  # each with its words
    messages: list[frozenset[str]]  # the words of each error that the output states

    @property
    def is_document(self) -> bool:
        """A plan or a specification, as opposed to a complaint or a failure."""
        return not self.is_output and (len(self.terms) > _DOCUMENT_TERMS or self.text.startswith("# "))

    @property
    def heading(self) -> str:
        """A document's first line, which says what all the rest is about."""
        return next((line.text for line, words in self.lines if words), "") if self.is_document else ""


def parse_query(text: str, *, output: bool | None = None) -> Query:
    """`output` says whether a program printed the text. By default that is guessed."""
    output = is_output(text) if output is None else output
    lines = reduce_lines(text) if output else []
    lines = lines or [Line(line, False) for line in text[:_MAX_PROSE_CHARS].split("\n")]
    has_errors = any(line.is_error for line in lines)
    terms: dict[str, float] = {}
    pairs: dict[tuple[str, str], float] = {}
    tokenized = []
    for line in lines:
        weight = _CONTEXT_WEIGHT if has_errors and not line.is_error else 1.0
        words, identifiers = tokenize(line.text)
        tokenized.append((line, words))
        for term in words + identifiers:
            terms[term] = _repeated(terms.get(term), weight)
        for pair in zip(words, words[1:], strict=False):  # noqa: RUF007
            if not STOPWORDS.issuperset(pair):
                pairs[pair] = max(pairs.get(pair, 0), weight)
    content = {term: weight for term, weight in terms.items() if term not in STOPWORDS}
    reduced = "\n".join(line.text for line in sorted(lines, key=lambda line: not line.is_error))
    return Query(reduced, output, content or terms, pairs, tokenized, _messages(lines) if output else [])


def _messages(lines: list[Line]) -> list[frozenset[str]]:
    """Output of a single line is its own message."""
    messages = [message_in(line.text) for line in lines if line.is_error]
    messages = messages if any(messages) or len(lines) > 1 else [line.text for line in lines]
    return [
        words
        for message in dict.fromkeys(messages)
        if (words := frozenset(tokenize(message).words) - _GENERIC_ERROR_WORDS)
    ]


def _repeated(before: float | None, weight: float) -> float:
    """A term's weight once it occurs again. Each repetition adds less than the one before."""
    return weight if before is None else max(weight, before + _REPETITION_WEIGHT * weight / max(before, 1) ** 2)
