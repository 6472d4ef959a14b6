"""Every place where a text may refer to a file, a symbol or a commit.

This errs on the side of finding too much: only what git once held can become drift.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from hardwon.documents.citations import paths_in, symbols_in
from hardwon.documents.document import Document
from hardwon.upkeep.drift.finding import Kind

_LONGEST_LINE = 10_000
_SPAN = re.compile(r"(?<!`)(`{1,2})(?!`) ?([^\n]{1,300}?) ?\1(?!`)")
_LINK = re.compile(
    r"\]\(\s*(?:<([^<>\n#]{1,400})[^<>\n]{0,200}>|((?:[^\s()#?]|\([^\s()]{0,80}\)){1,400}))"
    r"|^ {0,3}\[[^\]^][^\]]{0,200}\]:\s+([^\s#?<]{1,400})(?=\S*\s*(?:[\"'(]|$))"
)
_URL = re.compile(r"\b[a-z][a-z+]{1,20}://[^\s)>`]+")
_SUFFIX = re.compile(r"(?::~?L?\d[\d,:L–+ -]*|#L\d[\dLC-]*|(?:::?|#)(?P<name>[A-Za-z_][\w.:-]*)(?:\(\))?)$")
_WHOLE_PATH = re.compile(r"(?![~/$-])(?=.*[./])[\w.@+$()\[\]/ -]*[\w/\])]")
_SLASHED = re.compile(r"(?<![\w/.:@~$}>*\\-])(?:[\w.@+-]{1,100}/){1,20}[\w.@+-]{0,100}(?<![.-])(?![\w/*<{$-])")
_COMMIT = re.compile(r"(?<![\w/@#.:=-])(?=[\da-f]*[a-f])(?=[a-f]*\d)(?:[\da-f]{40}|[\da-f]{7,12})(?![\w/-]|\.\w|…)")


class Mention(NamedTuple):
    """`text` stands at `start` on `line`, both from 0. It has no line suffix, anchor or arguments."""

    kind: Kind
    text: str
    line: int
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def target(self) -> str:
        """The path that is meant."""
        return unquote(self.text) if self.kind == "link" else self.text


def mentions(document: Document) -> list[Mention]:
    code = document.outline.code_lines
    found: list[Mention] = []
    for number, line in enumerate(document.front.lines):
        found += mentions_on(line, number, in_code=number in code)
    return found


def mentions_on(line: str, number: int, *, in_code: bool = False) -> list[Mention]:
    line = line[:_LONGEST_LINE]
    found: list[Mention] = []
    if not in_code:
        found += _links(line, number)
        for link in found:
            line = _blank(line, link.start, link.end)
    if "://" in line:
        line = _URL.sub(lambda url: " " * len(url[0]), line)
    if not in_code:
        found += (Mention("commit", match[0], number, match.start()) for match in _COMMIT.finditer(line))
        for span in _SPAN.finditer(line) if "`" in line else ():
            found += _in_span(span[2], number, span.start(2))
    for path in found:
        if path.kind == "path" and " " not in path.text:
            line = _blank(line, path.start, path.end)
    return found + list(_in_text(line, number))


def _blank(line: str, start: int, end: int) -> str:
    return line[:start] + " " * (end - start) + line[end:]


def _links(line: str, number: int) -> Iterator[Mention]:
    if "](" in line or "]:" in line:
        for link in _LINK.finditer(_SPAN.sub(lambda span: " " * len(span[0]), line)):
            group = link.lastindex or 0
            if not re.match(r"[a-zA-Z][\w+.-]*:(?!\d)|//|~", link[group]):
                yield Mention("link", re.sub(r":\d[\d:-]*$", "", link[group]), number, link.start(group))


def _in_span(code: str, number: int, start: int) -> Iterator[Mention]:
    suffix = _SUFFIX.search(code)
    path = code[: suffix.start()] if suffix else code
    if _WHOLE_PATH.fullmatch(path):
        yield Mention("path", path, number, start)
        if suffix and suffix["name"] and any(paths_in(path)):
            yield Mention("symbol", suffix["name"], number, start + suffix.start("name"))
            return
    for symbol in symbols_in(f"`{code}`"):
        yield Mention("symbol", symbol, number, start + code.index(symbol))


def _in_text(line: str, number: int) -> Iterator[Mention]:
    if "/" not in line and not re.search(r"\.\w", line):
        return
    places = {match.start(): match[0] for match in _SLASHED.finditer(line)} if "/" in line else {}
    places = {start: path for start, path in places.items() if path.count("/") > 1 or re.search(r"\.\w+$", path)}
    for word in re.finditer(r"(?<!\S)\S*?[./]\w\S*", line):
        position = 0
        for path in paths_in(word[0]):
            position = word[0].index(path, position)
            places[word.start() + position] = path
            position += len(path)
    yield from (Mention("path", path, number, start) for start, path in sorted(places.items()))
