"""Finding a piece of code again, under other variable names, in another layout and amid other code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

from hardwon.analysis.code import Syntax, is_name, tokens_by_line

VARIABLE = "§"  # a shape's token that starts with this stands for any name
_MIN_RUN, _MIN_KEYWORD_RUN = 3, 5  # tokens in a row, around a name and around a mere keyword
MAX_SEEDS = 200  # places tried for one token
_DECLARES = ("const", "let", "var", "val", "mut", "local", "def", "func", "function", "fn", "for", "as")


class Code:
    """A run of tokens. `lines` has each one's line, and `changed` whether the change added or removed that line."""

    def __init__(self, tokens: Sequence[str], lines: Sequence[int] = (), changed: Sequence[bool] = ()) -> None:
        self.tokens, self.lines, self.changed = tokens, lines, changed

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for position, token in enumerate(self.tokens):
            found[token].append(position)
        return dict(found)

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(self.tokens))

    @property
    def changed_lines(self) -> list[int]:
        return sorted({line for line, changed in zip(self.lines, self.changed, strict=True) if changed})

    @cached_property
    def changed_tokens(self) -> list[str]:
        return [token for token, changed in zip(self.tokens, self.changed, strict=True) if changed]


class Match(NamedTuple):
    """Where a shape was found. Its trigrams are numbered by their first token."""

    trigrams: dict[int, int]  # each that was found, with its position in the code
    words: set[str]  # the shape's own tokens that the code has in the same places

    def share(self, trigrams: Sequence[int]) -> float:
        return sum(each in self.trigrams for each in trigrams) / len(trigrams) if trigrams else 0


def shape_of(text: str, syntax: Syntax) -> list[str]:
    """The tokens of some code, with its variables marked. An ellipsis, for code left out, is dropped."""
    lines = tokens_by_line(re.sub(r"(?<![\w.\])])(?:\.\.\.|…)(?![\w(\[])", " ", text), syntax)
    declared = {name for line in lines for name in _declared(line, syntax)}
    shape = []
    for line in lines:
        in_string = False
        for before, token, after in zip(["", *line], line, [*line[1:], ""], strict=False):
            in_string ^= token == '"'
            if not is_name(token) or before in (".", "::", "->", "-", "/"):
                is_variable = False
            elif in_string or syntax == "commands":
                is_variable = before == "$" or (before == "{" and in_string and token.islower())
                is_variable |= token in declared and (before == "{" or not in_string)
            else:
                is_variable = token in declared or (token[0].islower() and after not in ("(", ":", "=", "!", "::", '"'))
            shape.append(VARIABLE + token if is_variable else token)
    return shape


def _declared(line: list[str], syntax: Syntax) -> Iterable[str]:
    if line[1:2] == ["="] or line[1:3] == [":", "="]:
        yield from (name for name in line[:1] if syntax != "commands" or name.islower())
    yield from (name for word, name in pairwise(line) if word in _DECLARES)
    if "(" in line and not set(line[: line.index("(")]).isdisjoint(("def", "function", "fn")):
        parameters = takewhile(lambda token: token != ")", line[line.index("(") :])
        yield from (name for before, name in pairwise(parameters) if before not in (":", "=", ".") and name.islower())


def plain(shape: Iterable[str]) -> list[str]:
    return [token.removeprefix(VARIABLE) for token in shape]


def outline(tokens: Iterable[str]) -> list[str]:
    """Code without its names and numbers, which a renaming or a newer version leaves as it was."""
    return ["_" if is_name(token) or token.isdigit() else token for token in tokens]


def patterns_in(tokens: Iterable[str]) -> list[str]:
    """Each run of four tokens of the outline, as in `= [ ] )`. They tell what little a shape without names can."""
    blank = outline(tokens)
    return list(map(" ".join, zip(blank, blank[1:], blank[2:], blank[3:], strict=False)))


def trigrams_in(shape: Sequence[str], others: Iterable[Sequence[str]]) -> set[int]:
    """The trigrams of a shape that any of these runs of tokens has."""
    return {index for tokens in others for _, run in _runs(shape, Code(tokens)) for index in run.trigrams}


def find(shape: Sequence[str], code: Code, wanted: Sequence[int]) -> list[Match]:
    """The places that have half of the `wanted` trigrams close together. They do not overlap."""
    if 2 * len(_possible(shape, code).intersection(wanted)) < len(wanted):
        return []
    runs = sorted(_runs(shape, code), key=lambda each: each[0])
    reach, needed = 2 * len(shape) + 30, set(wanted)
    matches: list[Match] = []
    inside: Counter[int] = Counter()
    windows, end = [], 0
    for first, (start, run) in enumerate(runs):
        while end < len(runs) and runs[end][0] <= start + reach:
            inside.update(runs[end][1].trigrams.keys())
            end += 1
        if (count := len(needed & inside.keys())) * 2 >= len(needed):
            windows.append((-count, -len(inside), -first, end))
        inside -= Counter(run.trigrams.keys())
    used: set[int] = set()
    for _, _, first, end in sorted(windows):
        match = Match({}, set())
        for number in sorted(set(range(-first, end)) - used, key=lambda each: -len(runs[each][1].trigrams)):
            run = runs[number][1]
            if run.trigrams.keys() - match.trigrams.keys():
                used.add(number)
                match = Match(run.trigrams | match.trigrams, run.words | match.words)
        if match.share(wanted) >= 0.5:
            matches.append(match)
    return matches


def _possible(shape: Sequence[str], code: Code) -> set[int]:
    """The trigrams that a quick look does not rule out: the code has their fixed tokens, with the same neighbours."""
    has = [token[0] == VARIABLE or token in code.positions for token in shape]
    joins = [VARIABLE in (pair[0][0], pair[1][0]) or pair in code.pairs for pair in pairwise(shape)]
    return {at for at in range(len(shape) - 2) if joins[at] and joins[at + 1] and all(has[at : at + 3])}


def _runs(shape: Sequence[str], code: Code) -> Iterable[tuple[int, Match]]:
    """Each stretch that the shape and the code share, with where it starts.

    It is grown from a word that both have, or from an operator if the shape has no word.
    """
    seen: set[tuple[int, int]] = set()
    has_words = any(map(str.isidentifier, shape))
    for index, token in enumerate(shape):
        if token.isidentifier() or not has_words:
            for position in code.positions.get(token, ())[:MAX_SEEDS]:
                if (index, position) not in seen:
                    pairs = [*_grown(shape, code, index, position, -1)[:0:-1], *_grown(shape, code, index, position, 1)]
                    if len(pairs) >= min(_MIN_RUN if is_name(token) else _MIN_KEYWORD_RUN, len(shape)):
                        seen.update(pairs)
                        same = {shape[own] for own, at in pairs if shape[own].removeprefix(VARIABLE) == code.tokens[at]}
                        yield pairs[0][1], Match(dict(pairs[:-2]), same)


def _grown(shape: Sequence[str], code: Code, index: int, position: int, step: int) -> list[tuple[int, int]]:
    tokens, pairs = code.tokens, []
    while 0 <= index < len(shape) and 0 <= position < len(tokens):
        if shape[index] != tokens[position]:
            if shape[index][0] != VARIABLE or not (is_name(tokens[position]) or tokens[position] in ("self", "this")):
                break
            # A variable also stands for `self.config.url`.
            is_receiver = 0 <= index + step < len(shape) and shape[index + step] == "."
            while not is_receiver and 0 <= position + 2 * step < len(tokens) and tokens[position + step] == ".":
                position += 2 * step
        pairs.append((index, position))
        index, position = index + step, position + step
    return pairs
