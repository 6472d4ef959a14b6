"""Finding a one-line mistake whose call has other arguments: `get(url)` in `get(link_to(page), headers=sent)`.

So short a sample has too few trigrams to spare any, so it is matched whole.
"""

from collections.abc import Collection, Iterator, Sequence

from hardwon.analysis.code import is_name
from hardwon.review.shapes import MAX_SEEDS, VARIABLE, Code, Match

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_OPERATORS = ("+", "-", "*", "/", "%")


def find_statement(shape: Sequence[str], code: Code, cures: Collection[str] | None) -> Iterator[Match]:
    """A variable in the call stands for any argument, and the call may have more keyword arguments.

    Those must not be among `cures`, the names that the remedy adds. With None, it may have no more.
    """
    call = shape.index("(") - 1
    tokens = code.tokens
    for position in code.positions.get(shape[call], ())[:MAX_SEEDS]:
        before = range(position - call, position)
        if before.start < 0 or not all(_fits(own, tokens[at]) for own, at in zip(shape, before, strict=False)):
            continue
        if rest := _positions(shape[call:], tokens, position, cures):
            pairs = list(enumerate([*before, *rest]))
            same = {shape[own] for own, at in pairs if shape[own].removeprefix(VARIABLE) == tokens[at]}
            yield Match(dict(pairs[:-2]), same)


def _fits(own: str, token: str) -> bool:
    return own == token or (own[0] == VARIABLE and is_name(token))


def _positions(shape: Sequence[str], tokens: Sequence[str], at: int, cures: Collection[str] | None) -> list[int]:
    """Where each token of the shape stands, if it starts `at` this position. Empty if it does not."""
    if at >= len(tokens):
        return []
    ends = _operand_ends(tokens, at) if shape[0][0] == VARIABLE else [at + 1] * (shape[0] == tokens[at])
    for end in ends:
        if len(shape) == 1:
            return [at]
        if rest := _positions(shape[1:], tokens, end, cures):
            return [at, *rest]
    is_keyword = is_name(tokens[at]) and "=" in tokens[at + 1 : at + 2] and ")" in shape
    if is_keyword and cures is not None and tokens[at] not in cures:
        return _positions(shape, tokens, max(_operand_ends(tokens, at + 2), default=len(tokens)), cures)
    return []


def _operand_ends(tokens: Sequence[str], at: int) -> Iterator[int]:
    """Each position at which the expression that starts here may end: after `a`, `a.b`, `a.b(c)`, `a.b(c) + "d"`."""
    wants_operand = True
    while at < len(tokens):
        token = tokens[at]
        if wants_operand and token in ("f", "b", "r") and '"' in tokens[at + 1 : at + 2]:
            at += 1
        elif not wants_operand and token in (".", *_OPERATORS):
            at, wants_operand = at + 1, True
        elif token in _OPENING[: 2 + wants_operand] or (wants_operand and (token[0] in '"_' or token[0].isalnum())):
            at, wants_operand = _after(tokens, at), False
            yield at
        else:
            return


def _after(tokens: Sequence[str], at: int) -> int:
    """The position after the word, the string or the brackets that start here."""
    depth, in_string = 0, False
    for position in range(at, len(tokens)):
        token = tokens[position]
        in_string ^= token == '"'
        if not in_string and not (depth := depth + (token in _OPENING) - (token in _CLOSING)):
            return position + 1
    return len(tokens)
