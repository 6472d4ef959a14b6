"""Where a file's text breaks patterns and regexes. For the edit hook, each engine is imported only when needed."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.guards import languages, signs
from hardwon.guards.guard import Guard

if TYPE_CHECKING:
    from hardwon.documents.findings import Finding

_COMMENT = r"""(?:#|//|/\*|<!--|--|;|%|\bREM\b)"""
_IGNORE = rf"{_COMMENT}[^\n]{{0,200}}?\bhardwon: ?ignore\b(?:\[([^\]\n]*)\])?"
_ONLY_A_COMMENT = rf"\s*\{{?{_COMMENT}"


class Violation(NamedTuple):
    """`code` is the text of the lines at fault, which names the place whatever its number."""

    guard: Guard
    path: str
    line: int
    code: str = ""
    detail: str = ""

    def finding(self) -> "Finding":
        from hardwon.documents.findings import Finding

        guard = self.guard
        message = f"{self.detail}. {guard.message}" if self.detail else guard.message
        return Finding(self.path, self.line, f"guard-{guard.kind}", "error", message, lesson=guard.lesson)


def require_usable(guard: Guard) -> None:
    """Raises if the guard's pattern or regex does not compile."""
    if guard.kind == "regex":
        from hardwon.guards import regexes

        regexes.compiled(guard.rule)
    elif guard.kind == "pattern":
        from hardwon.guards import patterns

        patterns.rule_for(guard.rule, guard.language)


class Scanner:
    """One pass of RE2 over a file tells which guards could match it, and most files are then never parsed."""

    def __init__(self, guards: Sequence[Guard]) -> None:
        from hardwon.guards.regexes import Sieve

        self._needs = {guard: _needs(guard) for guard in guards if guard.kind != "test"}
        self._sieve = Sieve(sorted({need for needs in self._needs.values() for need in needs}))

    def violations(self, path: str, text: str, guards: Sequence[Guard]) -> list[Violation]:
        present = self._sieve.passing(text.encode(errors="replace"))
        return scan(path, text, [guard for guard in guards if guard.kind != "test" and self._needs[guard] <= present])


def scan(path: str, text: str, guards: Sequence[Guard]) -> list[Violation]:
    """One for each guard and line, less those that a comment suppresses."""
    spans = {(first, guard): last for guard, first, last in _matches(path, text, guards)}
    lines = text.split("\n") if spans else []
    return [
        Violation(guard, path, first, "".join("".join(lines[first - 1 : last][:20]).split())[:2000])
        for (first, guard), last in sorted(spans.items())
        if not _is_suppressed(guard, lines, first, last)
    ]


def introduced(now: Sequence[Violation], earlier: Sequence[Violation], before: str, after: str) -> list[Violation]:
    """Those in one file that its earlier text did not have. Code that only moved, or was indented, is not new."""
    old = Counter((each.guard, each.code) for each in earlier)
    old_lines, new_lines = before.split("\n"), after.split("\n")
    settings = {_setting(old_lines, each.line) for each in earlier}
    fresh = []
    # Of several places with the same code, those with the same neighbours as before are the old ones.
    for each in sorted(now, key=lambda each: _setting(new_lines, each.line) not in settings):
        old[each.guard, each.code] -= 1
        if old[each.guard, each.code] < 0:
            fresh.append(each)
    return fresh


def _setting(lines: list[str], line: int) -> tuple[str, ...]:
    return tuple(lines[max(line - 3, 0) : line])


def _needs(guard: Guard) -> frozenset[str]:
    return frozenset([guard.rule]) if guard.kind == "regex" else signs.regexes_of(guard.rule)


def _matches(path: str, text: str, guards: Sequence[Guard]) -> Iterator[tuple[Guard, int, int]]:
    data = text.encode(errors="replace") if guards else b""
    by_grammar: dict[str, dict[str, list[Guard]]] = defaultdict(lambda: defaultdict(list))
    for guard in guards:
        if guard.kind == "regex":
            from hardwon.guards import regexes

            yield from ((guard, first, last) for first, last in regexes.find(data, guard.rule))
        elif guard.kind == "pattern":
            by_grammar[languages.grammar_for(guard.language, path)][guard.rule].append(guard)
    for grammar, by_pattern in by_grammar.items():
        from hardwon.guards import patterns

        for pattern, first, last in patterns.find(data.decode(), grammar, list(by_pattern)):
            yield from ((guard, first, last) for guard in by_pattern[pattern])


def _is_suppressed(guard: Guard, lines: list[str], first: int, last: int) -> bool:
    """By a comment on the match's first or last line, or by one that has the line above to itself."""
    if not any("hardwon:" in line for line in (*lines[max(first - 2, 0) : first], *lines[last - 1 : last])):
        return False
    above = [line for line in lines[max(first - 2, 0) : first - 1] if re.match(_ONLY_A_COMMENT, line)]
    folder, name = posixpath.split(guard.lesson.lower().removesuffix(".md"))
    slug = posixpath.basename(folder) if name in ("readme", "index") else name
    for line in (*above, *lines[first - 1 : first], *lines[last - 1 : last]):
        for mark in re.finditer(_IGNORE, line):
            if mark[1] is None or slug in map(str.strip, mark[1].lower().split(",")):
                return True
    return False
