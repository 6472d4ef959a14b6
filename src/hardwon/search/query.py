"""A question or a log as weighted terms. Nothing in it is ever read as query syntax."""

import re
from typing import Literal, NamedTuple

from hardwon.analysis.error_lines import Line, is_output, message_in, reduce_lines, without_source_paths
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.analysis.tokens import content_terms, terms, tokenize

# What a program printed; a sentence or two of a person's; or a longer text such as a bug report or a plan.
Form = Literal["output", "prose", "document"]

_MAX_PROSE_CHARS = 12_000
_DOCUMENT_CHARS = 250  # longer prose is a document
_MAX_HEADING_CHARS = 200
_GENERIC_ERROR_WORDS = STOPWORDS | {"error", "fatal", "panic"}
_RUNNER_WORDS = frozenset((
    "e", "fail", "failed", "failures", "test", "tests", "py", "assert", "assertionerror", "expect", "expected",
    "received", "actual", "got", "want", "tobe", "toequal",
))  # fmt: skip
_CONTEXT_WEIGHT = 0.5  # of a line of output that reports no error itself
_REPETITION_WEIGHT = 0.3  # what a term's second occurrence adds


class Query(NamedTuple):
    text: str  # if it was output, only the lines that matter
    form: Form
    terms: dict[str, float]
    pairs: dict[tuple[str, str], float]  # neighbouring words
    lines: list[tuple[Line, list[str]]]  # each with its words
    messages: list[frozenset[str]]  # the words of each error that it states
    place_terms: frozenset[str]  # those that output has only in frames, source code and paths, and a test runner's own
    heading: str  # a document's first line or sentence, which says what all the rest is about

    @property
    def is_output(self) -> bool:
        return self.form == "output"

    @property
    def heading_terms(self) -> list[str]:
        return list(dict.fromkeys(content_terms(self.heading)))

    @property
    def prose(self) -> str:
        """What is embedded. Code would fill the model's short window with little meaning."""
        if self.form != "document":
            return self.text
        return re.sub(r"(?s)```.*?```|[`#|]", " ", self.text).strip() or self.text


def parse_query(text: str, *, output: bool | None = None) -> Query:
    """`output` says whether a program printed the text. By default that is guessed."""
    output = is_output(text) if output is None else output
    lines = reduce_lines(text) if output else []
    lines = lines or [Line(line, False) for line in text[:_MAX_PROSE_CHARS].split("\n")]
    has_errors = any(line.is_error for line in lines)
    weights: dict[str, float] = {}
    pairs: dict[tuple[str, str], float] = {}
    tokenized = []
    for line in lines:
        weight = _CONTEXT_WEIGHT if has_errors and not line.is_error else 1.0
        words, identifiers = tokenize(line.text)
        tokenized.append((line, words))
        for term in words + identifiers:
            weights[term] = _repeated(weights.get(term), weight)
        for pair in zip(words, words[1:], strict=False):  # noqa: RUF007
            if not STOPWORDS.issuperset(pair):
                pairs[pair] = max(pairs.get(pair, 0), weight)
    content = {term: weight for term, weight in weights.items() if term not in STOPWORDS}
    reduced = "\n".join(line.text for line in sorted(lines, key=lambda line: not line.is_error))
    is_document = len(reduced) > _DOCUMENT_CHARS or reduced.startswith("# ")
    form: Form = "output" if output else "document" if is_document else "prose"
    return Query(
        text=reduced,
        form=form,
        terms=content or weights,
        pairs=pairs,
        lines=tokenized,
        messages=_messages(lines) if output else _pasted_messages(lines),
        place_terms=frozenset(weights.keys() - _failure_terms(lines) if output else ()),
        heading=_heading(tokenized) if form == "document" else "",
    )


def _heading(lines: list[tuple[Line, list[str]]]) -> str:
    first = next((line.text.lstrip("# ") for line, words in lines if words), "")
    return first if len(first) <= _MAX_HEADING_CHARS else re.split(r"[.?!] |[。？]", first)[0][:_MAX_HEADING_CHARS]


def _failure_terms(lines: list[Line]) -> set[str]:
    """The terms that say how it failed. A stack trace alone is all that there is to go by, so then it counts."""
    told = [without_source_paths(line.text) for line in lines if not line.is_place]
    text = "\n".join(told or [line.text for line in lines])
    of_runner = [word for word in re.findall("[A-Za-z]+", text) if word.lower() in _RUNNER_WORDS]
    return {*terms(text)} - {*terms(" ".join(of_runner))}


def _messages(lines: list[Line]) -> list[frozenset[str]]:
    """Output of a single line is its own message."""
    messages = [message_in(line.text) for line in lines if line.is_error]
    return _word_sets(messages if any(messages) or len(lines) > 1 else [line.text for line in lines])


def _pasted_messages(lines: list[Line]) -> list[frozenset[str]]:
    return _word_sets([message_in(line.text) for line in lines[1:]])


def _word_sets(messages: list[str]) -> list[frozenset[str]]:
    sets = (frozenset(tokenize(message).words) - _GENERIC_ERROR_WORDS for message in dict.fromkeys(messages))
    return [words for words in sets if words]


def _repeated(before: float | None, weight: float) -> float:
    """A term's weight once it occurs again. Each repetition adds less than the one before."""
    return weight if before is None else max(weight, before + _REPETITION_WEIGHT * weight / max(before, 1) ** 2)
