"""Where a file breaks pattern and regex guards.

The edit hook imports this, so RE2 and ast-grep are imported only once a guard required them, and git not at all.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hardwon.documents import discovery
from hardwon.documents.slug import slug_of_path
from hardwon.guards import languages
from hardwon.guards.guard import Guard
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.documents.findings import Finding

_COMMENT = r"""(?:#|//|/\*|<!--|--|;|%|\bREM\b)"""
_IGNORE = rf"{_COMMENT}[^\n]{{0,200}}?\bhardwon: ?ignore\b(?:\[([^\]\n]*)\])?"
_ONLY_A_COMMENT = rf"\s*\{{?{_COMMENT}"

_WORD = r"[A-Za-z_]\w+"


class Violation(NamedTuple):
    """`code` is the text of the lines at fault, which identifies the place even when its line number changes."""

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
    if guard.why_skipped:
        return
    if guard.kind == "regex":
        from hardwon.guards import regexes

        regexes.compiled(guard.rule)
    elif guard.kind == "pattern":
        from hardwon.guards import patterns

        patterns.rule_for(guard.rule, guard.language)


def compiles(guard: Guard) -> bool:
    try:
        require_usable(guard)
    except HardwonError:
        return False
    return True


class Scanner:
    """One pass of RE2 over a file tells which guards could match it, and most files are then never parsed."""

    def __init__(self, guards: Sequence[Guard]) -> None:
        from hardwon.guards.regexes import RegexSet

        self._required = {guard: _prefilter(guard) for guard in guards if guard.kind != "test"}
        self._regex_set = RegexSet(sorted({regex for required in self._required.values() for regex in required}))

    def violations(self, path: str, text: str, guards: Sequence[Guard]) -> list[Violation]:
        present = self._regex_set.passing(text.encode(errors="replace"))
        return scan(
            path, text, [guard for guard in guards if guard.kind != "test" and self._required[guard] <= present]
        )


def scan(path: str, text: str, guards: Sequence[Guard]) -> list[Violation]:
    """One for each guard and line, except those that a comment suppresses."""
    spans = {(first, guard): last for guard, first, last in _matches(path, text, guards)}
    lines = text.split("\n") if spans else []
    return [
        Violation(guard, path, first, "".join("".join(lines[first - 1 : last][:20]).split())[:2000])
        for (first, guard), last in sorted(spans.items())
        if not is_suppressed(guard.lesson, lines, first, last)
    ]


def introduced(now: Sequence[Violation], earlier: Sequence[Violation], before: str, after: str) -> list[Violation]:
    """Those in one file that its earlier text did not have. Code that only moved, or was indented, is not new."""
    old = Counter((each.guard, each.code) for each in earlier)
    old_lines, new_lines = before.split("\n"), after.split("\n")
    contexts = {_context(old_lines, each.line) for each in earlier}
    new = []
    # Of several places with the same code, those with the same neighbours as before are the old ones.
    for each in sorted(now, key=lambda each: _context(new_lines, each.line) not in contexts):
        old[each.guard, each.code] -= 1
        if old[each.guard, each.code] < 0:
            new.append(each)
    return new


def _context(lines: list[str], line: int) -> tuple[str, ...]:
    return tuple(lines[max(line - 3, 0) : line])


def _prefilter(guard: Guard) -> frozenset[str]:
    return frozenset([guard.rule]) if guard.kind == "regex" else _required_regexes(guard.rule)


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


def is_suppressed(lesson: str, lines: list[str], first: int, last: int) -> bool:
    """By a comment on the match's first or last line, or by one that has the line above to itself."""
    if not any("hardwon:" in line for line in (*lines[max(first - 2, 0) : first], *lines[last - 1 : last])):
        return False
    above = [line for line in lines[max(first - 2, 0) : first - 1] if re.match(_ONLY_A_COMMENT, line)]
    slug = slug_of_path(lesson).lower()
    for line in (*above, *lines[first - 1 : first], *lines[last - 1 : last]):
        for comment in re.finditer(_IGNORE, line):
            if comment[1] is None or slug in map(str.strip, comment[1].lower().split(",")):
                return True
    return False


def required_words(pattern: str) -> list[str]:
    """The words that any code matching a pattern has. In lower case, since some languages ignore case."""
    return re.findall(rf"\b{_WORD}", _literal_text(pattern).lower(), re.ASCII)


def _required_regexes(pattern: str) -> frozenset[str]:
    """Regexes that any code matching a pattern also matches: its words, and each `a.b` as two adjacent words."""
    pairs = re.findall(rf"\b(?=({_WORD})(?:\.|::|->)({_WORD}))", _literal_text(pattern), re.ASCII)
    words = (rf"\b{word}\b" for word in required_words(pattern))
    chains = (rf"\b{first}\W*(?:{second}\b|#|/[/*]|--)" for first, second in pairs)
    return frozenset(f"(?i){regex}" for regex in (*words, *chains))


def _literal_text(pattern: str) -> str:
    return re.sub(rf"(?:#|//|/\*|--).*|{languages.METAVARIABLE}", " ", pattern)


def without_lessons(workspace: Workspace, paths: Sequence[str]) -> list[str]:
    """Lessons and proposals quote the very code that they warn of."""
    folders = (*(f"{folder}/".removeprefix("./") for folder in discovery.lesson_folders(workspace)), ".hardwon/")
    return [path for path in paths if not (path.startswith(folders) and path.lower().endswith(".md"))]


def texts_on_disk(workspace: Workspace, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each path with its text. Binary files and links are left out; so is, with a note, what cannot be read."""
    for path in paths:
        file = os.path.join(workspace.root, path)
        if os.path.isfile(file) and not os.path.islink(file):
            try:
                if not is_binary(text := workspace.read(path).text):
                    yield path, text
            except HardwonError as error:
                workspace.reporter.note(f"skipped {error}")


def committed_text(workspace: Workspace, path: str) -> str | None:
    data = workspace.git.blobs([f"HEAD:{path}"]).get(f"HEAD:{path}") if workspace.git.available else None
    return None if data is None else Source(data).text


def is_binary(text: str) -> bool:
    return "\0" in text[:8000]
