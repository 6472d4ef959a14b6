"""Where the repository refers to its lessons."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from hardwon.analysis.definitions import is_source
from hardwon.documents.document import Document
from hardwon.documents.fields import field_of
from hardwon.documents.headings import role_of
from hardwon.upkeep.drift.mentions import Mention, mentions_on
from hardwon.upkeep.drift.tree import PathIndex, Tree, is_foreign, readings
from hardwon.upkeep.refresh.entries import is_listing
from hardwon.workspace.errors import HardwonError

PROSE = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".org")
_RECORDS = (".hardwon/kept.json", ".hardwon/logs/", ".hardwon/proposals/", "docs/.specture-meta/")
_WORDS_APART = bytes(byte if bytes([byte]).isalnum() or byte > 127 or byte in b"_-" else 32 for byte in range(256))
_SLUG = re.compile(r"(?<=\[\[)[^\[\]|#/]+?(?=(?:\.md)?(?:\]\]|[|#]))|(?<![\w/.-])\w+(?:-\w+){2,}(?![\w/-]|\.\w)")


class Link(NamedTuple):
    """A mention of the lesson `target`: as a link, as a path, or (with the kind `symbol`) by its slug alone.

    It is `substantive` where the text around it leans on the lesson, and does not just list it.
    """

    file: str
    target: str
    mention: Mention
    substantive: bool


def slug_of(path: str) -> str:
    return posixpath.basename(re.sub(r"(?i)(?:/readme|/index)?\.md$", "", path))


class Inbound:
    """The files that may refer to each of `lessons`, found in one pass over the repository."""

    def __init__(self, tree: Tree, lessons: Collection[str]) -> None:
        self.tree = tree
        self._index = PathIndex(path for path in tree.files if path.lower().endswith(".md"))
        self._by_slug: defaultdict[str, list[str]] = defaultdict(list)
        for path in {*lessons, *(path for path in tree.files if path.lower().endswith(".md"))}:
            self._by_slug[slug_of(path)].append(path)
        self._marks = {
            path: max(slug_of(path).encode(errors="replace").translate(_WORDS_APART).split() or [b"md"], key=len)
            for path in lessons
        }
        self._files: defaultdict[bytes, list[str]] = defaultdict(list)
        marks = set(self._marks.values())
        for file in sorted(tree.files) if marks else ():
            if (data := self._read(file)) and (b".md" in data or b".MD" in data or file.lower().endswith(PROSE)):
                words = (unquote_to_bytes(data) if b"%" in data else data).translate(_WORDS_APART)
                for mark in marks.intersection(words.split()):
                    self._files[mark].append(file)

    def _read(self, file: str) -> bytes:
        if is_foreign(file) or file.startswith(_RECORDS) or not (is_source(file) or file.lower().endswith(PROSE)):
            return b""
        try:
            linked = (self.tree.workspace.root / file).is_symlink()  # its target is read under its own name
            return b"" if linked else self.tree.text_of(file)
        except HardwonError:
            return b""

    def files(self, lesson: str) -> list[str]:
        return [file for file in self._files[self._marks[lesson]] if file != lesson]

    def links(self) -> dict[str, list[Link]]:
        """Every link to each of the lessons."""
        found: dict[str, list[Link]] = {lesson: [] for lesson in self._marks}
        for file in sorted({file for files in self._files.values() for file in files}):
            for link in self.links_in(file, self._read(file).decode(), found):
                found[link.target] += [link] if link.target != file else []
        return found

    def links_in(self, file: str, text: str, targets: Collection[str]) -> list[Link]:
        lines = text.split("\n")
        found = [
            (target, mention)
            for number, line in enumerate(lines)
            for target, mention in self._on_line(file, line, number)
            if target in targets
        ]
        document = _parsed(file, text) if found else None
        links = ((target, mention, _setting(document, lines, mention)) for target, mention in found)
        return [Link(file, target, mention, where == "prose") for target, mention, where in links if where != "record"]

    def _on_line(self, file: str, line: str, number: int) -> Iterator[tuple[str, Mention]]:
        taken: list[Mention] = []
        for mention in mentions_on(line, number) if ".md" in line.lower() or "/)" in line else ():
            if mention.kind in ("path", "link") and (target := self._meant(file, mention)):
                taken.append(mention)
                yield target, mention
        for slug in _SLUG.finditer(line) if file.lower().endswith(PROSE) else ():
            named = self._by_slug.get(slug[0], [])
            if len(named) == 1 and not any(each.start <= slug.start() < each.end for each in taken):
                yield named[0], Mention("symbol", slug[0], number, slug.start())

    def _meant(self, file: str, mention: Mention) -> str:
        for place in readings(mention.target, file, link=mention.kind == "link"):
            for path in (place, f"{place}/README.md"):
                if path in self.tree.files or path in self._marks:
                    return path
        matches = self._index.ending_in(re.sub(r"^(?:\.{1,2}/|/)+", "", mention.target))
        return matches[0] if len(matches) == 1 else ""


def _parsed(file: str, text: str) -> Document | None:
    try:
        return Document(file, text) if file.lower().endswith((".md", ".mdx")) else None
    except HardwonError:
        return None


def _setting(document: Document | None, lines: list[str], mention: Mention) -> str:
    """`list` for an index or further reading, `record` for a note of what was replaced, and else `prose`."""
    number, line = mention.line, lines[mention.line]
    if document is None:
        return "list" if re.match(r"\W*file\W?: ", line) else "prose"
    if entry := next((entry for entry in document.front.entries if entry.start <= number < entry.end), None):
        return "record" if field_of(entry.key) in ("supersedes", "stale_reason") else "list"
    above = [each for each in document.outline.headings if each.line <= number < each.end]
    if any(role_of(each.text) in ("related", "files") for each in above):
        return "list"
    return "list" if is_listing(line, mention) else "prose"
