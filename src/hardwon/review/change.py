"""A change as review sees it: for each file, the tokens before and after each edit."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from hardwon.analysis.code import Trigram, is_name, syntax_of, tokens_by_line, trigrams
from hardwon.analysis.file_kinds import is_test_file
from hardwon.review.shapes import Code

_CONTEXT = 4  # lines on each side of an edit
_MAX_COMMENT, _MAX_DOCSTRING = 300, 40  # lines that are searched for the ends of one
_OPENS_COMMENT = ("/*", "{{/*", "{{- /*", "{# ", "{#-", "<%#", "{{!--")
_CLOSES_COMMENT = ("*/", "*/}}", "*/ -}}", "#}", "%>", "--}}")
_MINIFIED_LINE = 500  # characters in the average line
_LONG_LINE = 200
_GENERATED = (  # in a comment at the top
    r"(?m)^\W*(?:#|//|\*|--).*(?:@generated|generated\b.*(?:\n.*)?do not (?:edit|modify)|file should not be edited"
    r"|(?:file(?: is| was| has been)?|[#/*-]) (?:auto|automatically)[- ]?generated(?: by| from| file|\W*$))"
)
_TEMPLATES = (".tmpl", ".j2", ".jinja", ".erb", ".hbs", ".ejs")  # their header is that of the file that they make


class Edit(NamedTuple):
    """Neighbouring changed lines, with some context. Both sides give lines of the new file."""

    before: Code
    after: Code


class ChangedFile:
    """`path` is empty if the file was deleted, and `old_path` if it is new."""

    def __init__(self, path: str, old_path: str, old_text: str, text: str) -> None:
        self.path, self.old_path, self.old_text, self.text = path, old_path, old_text, text
        self.syntax = syntax_of(path or old_path)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def is_test(self, line: int) -> bool:
        """Whether this line belongs to a test. Rust keeps a module's tests at the end of its file."""
        return line > self._lines_before_tests

    @cached_property
    def _lines_before_tests(self) -> int:
        if is_test_file(self.path):
            return 0
        tests = re.search(r"(?m)^#\[cfg\(test\)\]\s+mod \w+ \{", self.text) if self.path.endswith(".rs") else None
        return self.text.count("\n", 0, tests.start()) if tests else len(self.lines)

    @cached_property
    def edits(self) -> list[Edit]:
        """Those that change more than comments and layout."""
        if self.text == self.old_text or _is_generated(self.path or self.old_path, self.text or self.old_text):
            return []
        old, new = self.old_text.split("\n"), self.lines
        if (self.path or self.old_path).endswith(".json"):
            old, new = (["" if _is_embedded_text(line) else line for line in side] for side in (old, new))
        edits = (self._edit(old, new, group) for group in _groups(old, new))
        return [edit for edit in edits if edit.before.tokens != edit.after.tokens]

    def _edit(self, old: list[str], new: list[str], group: list["_Replacement"]) -> Edit:
        first, last = group[0], group[-1]
        removed = {
            number: min(each.new_start + number - each.old_start, max(each.new_end - 1, each.new_start), len(new) - 1)
            for each in group
            for number in range(each.old_start, each.old_end)
        }
        added = {number: number for each in group for number in range(each.new_start, each.new_end)}
        return Edit(
            self._code(old, first.old_start, last.old_end, removed),
            self._code(new, first.new_start, last.new_end, added),
        )

    def _code(self, lines: list[str], start: int, end: int, changed: dict[int, int]) -> Code:
        start = max(start - _CONTEXT, 0)
        opening = _comment_opening(lines, start)
        by_line = tokens_by_line(
            "\n".join(lines[opening : _comment_closing(lines, opening, end + _CONTEXT)]), self.syntax
        )
        numbered = list(enumerate(by_line[start - opening : end + _CONTEXT - opening], start))
        return Code(
            [token for _, line in numbered for token in line],
            [changed.get(number, number) + 1 for number, line in numbered for _ in line],
            [number in changed for number, line in numbered for _ in line],
        )

    @cached_property
    def added_words(self) -> set[str]:
        return {token for edit in self.edits for token in edit.after.changed_tokens}

    @cached_property
    def removed_words(self) -> set[str]:
        return {token for edit in self.edits for token in edit.before.changed_tokens}

    @cached_property
    def net_trigrams(self) -> Counter[Trigram]:
        """How many more of each trigram the file has than before. Negative for those that it lost."""
        net = Counter(each for edit in self.edits for each in trigrams(edit.after.tokens))
        net.subtract(each for edit in self.edits for each in trigrams(edit.before.tokens))
        return net


class Change:
    """Findings are for `files` alone. Edits made `elsewhere` only show where code has come from or gone to.

    Those are not read until a finding depends on them.
    """

    def __init__(self, files: Sequence[ChangedFile], elsewhere: Iterable[ChangedFile] = ()) -> None:
        self.files, self._elsewhere = files, elsewhere

    @cached_property
    def all_files(self) -> list[ChangedFile]:
        return [*self.files, *self._elsewhere]

    @cached_property
    def _adding(self) -> dict[str, list[ChangedFile]]:
        found = defaultdict(list)
        for file in self.all_files:
            for word in file.added_words:
                found[word].append(file)
        return dict(found)

    def adding(self, word: str) -> Sequence[ChangedFile]:
        """The files that have this word on an added line."""
        return self._adding.get(word, ())

    def likely_homes(self, tokens: Sequence[str], most: int = 20) -> list[ChangedFile]:
        """The files to which this code may have moved: those that gained its rarest names."""
        gained = sorted(filter(None, map(self.adding, sorted(set(filter(is_name, tokens))))), key=len)
        return list(dict.fromkeys(file for files in gained[:3] for file in files[:most]))


class _Replacement(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def _groups(old: list[str], new: list[str]) -> Iterator[list[_Replacement]]:
    """The replacements that turn one text into the other, grouped where their contexts meet."""
    group: list[_Replacement] = []
    for each in _replacements([line.strip() for line in old], [line.strip() for line in new]):
        if group and each.new_start - group[-1].new_end > 2 * _CONTEXT:
            yield group
            group = []
        group.append(each)
    if group:
        yield group


def _replacements(old: list[str], new: list[str]) -> Iterator[_Replacement]:
    """The common start and end are cut off first, since difflib's time can grow with the square of what is left."""
    start = next(
        (n for n, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), min(len(old), len(new))
    )
    old, new = old[start:], new[start:]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    for action, *ends in SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            yield _Replacement(*(start + end for end in ends))


def _comment_opening(lines: list[str], start: int) -> int:
    """Where to start reading so that a docstring or block comment around line `start` is seen to be one."""
    for number in range(start - 1, max(start - _MAX_COMMENT, -1), -1):
        line = lines[number].strip()
        if line.endswith(_CLOSES_COMMENT):
            break
        if line.startswith(_OPENS_COMMENT) or (line.startswith(('"""', 'r"""')) and start - number < _MAX_DOCSTRING):
            return max(number - 1, 0)
    return start


def _comment_closing(lines: list[str], opening: int, end: int) -> int:
    read = "\n".join(lines[opening:end])
    last = min(end + (_MAX_COMMENT if read.rfind("/*") > read.rfind("*/") else _MAX_DOCSTRING), len(lines))
    return next((n for n in range(end, last) if lines[n].rstrip().endswith(('"""', *_CLOSES_COMMENT))), end - 1) + 1


def _is_embedded_text(line: str) -> bool:
    """A JSON string that holds a whole file or page, as a build step writes it."""
    return len(line) > _LONG_LINE and "\\n" in line


def _is_generated(path: str, text: str) -> bool:
    """Minified, or marked as a program's output."""
    if len(text) > _MINIFIED_LINE * (text.count("\n") + 2):
        return True
    top = text[:600].lower()
    return (
        ("generated" in top or "edited" in top) and not path.endswith(_TEMPLATES) and bool(re.search(_GENERATED, top))
    )
