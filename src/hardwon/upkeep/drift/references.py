"""Every place where a text may refer to a file, a symbol or a commit.

This errs on the side of finding too much: only what git once held can become drift.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from hardwon.documents.citations import paths_in, symbols_in
from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.findings import ReferenceKind
from hardwon.workspace.git_log import Commit

_MAX_LINE_LENGTH = 10_000
_CODE_SPAN = re.compile(r"(?<!`)(`{1,2})(?!`) ?([^\n]{1,300}?) ?\1(?!`)")
_LINK = re.compile(
    r"\]\(\s*(?:<([^<>\n#]{1,400})[^<>\n]{0,200}>|((?:[^\s()#?]|\([^\s()]{0,80}\)){1,400}))"
    r"|^ {0,3}\[[^\]^][^\]]{0,200}\]:\s+([^\s#?<]{1,400})(?=\S*\s*(?:[\"'(]|$))"
)
_URL = re.compile(r"\b[a-z][a-z+]{1,20}://[^\s)>`]+")
_SUFFIX = re.compile(r"(?::~?L?\d[\d,:L–+ -]*|#L\d[\dLC-]*|(?:::?|#)(?P<name>[A-Za-z_][\w.:-]*)(?:\(\))?)$")
_WHOLE_PATH = re.compile(r"(?![~/$-])(?=.*[./])[\w.@+$()\[\]/ -]*[\w/\])]")
_PATH_IN_TEXT = re.compile(r"(?<![\w/.:@~$}>*\\-])(?:[\w.@+-]{1,100}/){1,20}[\w.@+-]{0,100}(?<![.-])(?![\w/*<{$-])")
_BACKSLASH_PATH = re.compile(r"(?:\.{1,2}\\)*[\w.@-]+(?:\\[\w.@-]+)+\\?")
_IN_HOME_FOLDER = re.compile(r"(?:/(?:Users|home|workspaces)/|~/|[A-Za-z]:[\\/])[\w.@+\\/-]*\.\w+")
_FILE_WITHOUT_EXTENSION = re.compile(r"[A-Z][A-Za-z]+file|(?:make|just)file")
_WIKI_LINK = re.compile(r"(?<![\[\w$])\[\[([^\W_][^\[\]|#^\n\"$=,]{0,200}?)(?:[|#][^\[\]\n]{0,200})?\]\](?![(\]])")
_COMMIT_ID = re.compile(r"(?<![\w/@#.:=-])(?=[\da-f]*[a-f])(?=[a-f]*\d)(?:[\da-f]{40}|[\da-f]{7,12})(?![\w/-]|\.\w|…)")


class Mention(NamedTuple):
    """`text` is at column `start` of `line`, both from 0. It has no line suffix, anchor or arguments."""

    kind: ReferenceKind
    text: str
    line: int
    start: int
    is_wiki: bool = False  # a link by name, `[[like-this]]`

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def target(self) -> str:
        """The path, with forward slashes, and with a link's percent-encoding undone."""
        if self.is_wiki:
            return self.text if re.search(r"\.[a-z]{2,4}$", self.text) else f"{self.text}.md"
        return (unquote(self.text) if self.kind == "link" else self.text).replace("\\", "/")

    @property
    def is_absolute(self) -> bool:
        return bool(re.match(r"/|~/|[A-Za-z]:/", self.target))


def mentions(document: Document) -> list[Mention]:
    code = document.outline.code_lines
    found: list[Mention] = []
    for number, line in enumerate(document.front.lines):
        if line.strip():
            found += mentions_on(line, number, in_code=number in code)
            found += () if number in code else wiki_links(document, number)
    return found


def wiki_links(document: Document, number: int) -> Iterator[Mention]:
    """Those on a line. In frontmatter only quoted ones count, since YAML and TOML have their own use for brackets."""
    line, block = document.front.lines[number], document.front.block
    for link in _WIKI_LINK.finditer(_without_code_spans(line)) if "[[" in line else ():
        if not block or number >= block.end or line[: link.start()].endswith(("'", '"')):
            yield Mention("link", link[1].rstrip(" \\"), number, link.start(1), is_wiki=True)


def _without_code_spans(line: str) -> str:
    return _CODE_SPAN.sub(lambda span: " " * len(span[0]), line)


def mentions_on(line: str, number: int, *, in_code: bool = False) -> list[Mention]:
    line = line[:_MAX_LINE_LENGTH]
    found: list[Mention] = []
    if not in_code:
        found += _links(line, number)
        for link in found:
            line = _blank(line, link.start, link.end)
    if "://" in line:
        line = _URL.sub(lambda url: " " * len(url[0]), line)
    if not in_code:
        found += (Mention("commit", match[0], number, match.start()) for match in _COMMIT_ID.finditer(line))
        for span in _CODE_SPAN.finditer(line) if "`" in line else ():
            found += _mentions_in_code_span(span[2], number, span.start(2))
        if (item := re.fullmatch(r"\s*- [\"']?([^\s\"']+)[\"']?", line)) and _IN_HOME_FOLDER.fullmatch(item[1]):
            found.append(Mention("path", item[1], number, item.start(1)))
    for path in found:
        if path.kind == "path" and " " not in path.text:
            line = _blank(line, path.start, path.end)
    return found + list(_paths_in_text(line, number))


def _blank(line: str, start: int, end: int) -> str:
    """Hide a span from later patterns without shifting any column."""
    return line[:start] + " " * (end - start) + line[end:]


def _links(line: str, number: int) -> Iterator[Mention]:
    if "](" in line or "]:" in line:
        for link in _LINK.finditer(_without_code_spans(line)):
            group = link.lastindex or 0
            if not re.match(r"[a-zA-Z][\w+.-]*:(?!\d)|//|~", link[group]):
                yield Mention("link", re.sub(r":\d[\d:-]*$", "", link[group]), number, link.start(group))


def _mentions_in_code_span(code: str, number: int, start: int) -> Iterator[Mention]:
    suffix = _SUFFIX.search(code)
    path = code[: suffix.start()] if suffix else code
    if any(each.fullmatch(path) for each in (_WHOLE_PATH, _BACKSLASH_PATH, _IN_HOME_FOLDER, _FILE_WITHOUT_EXTENSION)):
        yield Mention("path", path, number, start)
        if suffix and suffix["name"] and any(paths_in(path)):
            yield Mention("symbol", suffix["name"], number, start + suffix.start("name"))
            return
    for symbol in symbols_in(f"`{code}`"):
        yield Mention("symbol", symbol, number, start + code.index(symbol))


def _paths_in_text(line: str, number: int) -> Iterator[Mention]:
    if "/" not in line and not re.search(r"\.\w", line):
        return
    paths_at = {match.start(): match[0] for match in _PATH_IN_TEXT.finditer(line)} if "/" in line else {}
    paths_at = {start: path for start, path in paths_at.items() if path.count("/") > 1 or re.search(r"\.\w+$", path)}
    for word in re.finditer(r"(?<!\S)\S*?[./]\w\S*", line):
        position = 0
        for path in paths_in(word[0]):
            position = word[0].index(path, position)
            paths_at[word.start() + position] = path
            position += len(path)
    yield from (Mention("path", path, number, start) for start, path in sorted(paths_at.items()))


class Reference(NamedTuple):
    """All of a lesson's mentions of one thing."""

    key: str
    doc: str
    base: str  # the lesson's package
    tracked_doc: str  # differs where the lessons' folder is a symbolic link
    mentions: list[Mention]

    @property
    def kind(self) -> ReferenceKind:
        return self.mentions[0].kind

    @property
    def text(self) -> str:
        return self.mentions[0].text

    @property
    def is_path(self) -> bool:
        return self.kind in ("path", "link")


class MissingReference(NamedTuple):
    """A reference whose target git shows to be gone. How the lesson uses it decides whether that is drift."""

    reference: Reference
    was: str = ""
    removal: Commit | None = None
    moved_to: str | None = None
    exact: bool = True  # the lesson gave the whole path, and not just its end
    doubt: str = ""  # about `moved_to`
    is_split: bool = False  # `moved_to` is where the cited part of the file went
    name: str = ""  # of a symbol: the part of the reference that is gone
    definers: Sequence[str] = ()  # the files that have defined it
    is_central: bool = False  # it was a function or a type, outside the tests


def references_of(lesson: Lesson, tracked_doc: str) -> list[Reference]:
    grouped: defaultdict[tuple[ReferenceKind, str], list[Mention]] = defaultdict(list)
    for mention in mentions(lesson.document):
        grouped[mention.kind, mention.text].append(mention)
    return [Reference(lesson.key, lesson.path, lesson.base, tracked_doc, same) for same in grouped.values()]
