"""Where the repository links to its lessons, and whether a link only lists one or depends on it."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from hardwon.analysis.definitions import is_source
from hardwon.documents.discovery import lesson_folders
from hardwon.documents.document import Document
from hardwon.documents.fields import field_of
from hardwon.documents.headings import role_of
from hardwon.documents.slug import slug_of_path
from hardwon.upkeep.drift.references import Mention, mentions_on
from hardwon.upkeep.drift.tree import PathIndex, WorkTree, is_vendored, linked_folders, possible_paths
from hardwon.workspace.errors import HardwonError

_PROSE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".org")
_GENERATED_FILES = (".hardwon/kept.json", ".hardwon/logs/", ".hardwon/proposals/", "docs/.specture-meta/")
_WORDS_APART = bytes(byte if bytes([byte]).isalnum() or byte > 127 or byte in b"_-" else 32 for byte in range(256))
_SLUG = re.compile(r"(?<=\[\[)[^\[\]|#/]+?(?=(?:\.md)?(?:\]\]|[|#]))|(?<![\w/.-])\w+(?:-\w+){2,}(?![\w/-]|\.\w)")

# The patterns below see each mention of the lesson as a NUL character.
LIST_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_CITATION = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]\(\s*<?\0[^)]*\)|\[\[\0[^\]]*\]\]|\0[#:][\w-]+")
_LEAD_IN = r"(?:(?:see(?: also)?|related(?: \w+)?|\d{4}-\d\d-\d\d)\b)?"
_ITEM = re.compile(
    rf"(?is)\s*(?:[-*+]|\d+[.)]) [^\w\0]*{_LEAD_IN}[^\w\0]*\0(?:[^\w\0]*\0)*[`*_\"']*(?P<description>.*)"
)
_DESCRIPTION = re.compile(r"(?s)\W*|\s*[-–—:：(（].*")
_SECOND_SENTENCE = re.compile(r"[.!?]\s+[A-Z]|。\s*\w")
_ROW = re.compile(r"\|(?:[\d -]+\|)?[^\w|\0]*\0[^\w|]*\|")
_OTHER_LINK = re.compile(r"\]\(|\.md\b|://|\[\[")


class InboundLink(NamedTuple):
    """A mention of the lesson `target`: as a link, as a path, or (with the kind `symbol`) by its slug alone.

    It is `substantive` if the surrounding text depends on the lesson, and does not just list it.
    """

    file: str
    target: str
    cited: str  # the path that was used, which differs from `target` if the lessons' folder is a symbolic link
    mention: Mention
    substantive: bool


def is_prose(path: str) -> bool:
    return path.lower().endswith(_PROSE_SUFFIXES)


class InboundLinks:
    """The files that may refer to each of `lessons`, found in one pass over the repository."""

    def __init__(self, tree: WorkTree, lessons: Collection[str]) -> None:
        self.tree = tree
        self._linked = linked_folders(tree.workspace, lesson_folders(tree.workspace))
        pages = {self._lesson_path(path) for path in tree.files if path.lower().endswith(".md")}
        self._index = PathIndex(pages)
        self._by_slug: defaultdict[str, list[str]] = defaultdict(list)
        for path in pages.union(lessons):
            self._by_slug[slug_of_path(path)].append(path)
        # The longest word of each slug: a file without it cannot refer to the lesson, and need not be parsed.
        self._keywords = {
            path: max(slug_of_path(path).encode(errors="replace").translate(_WORDS_APART).split() or [b"md"], key=len)
            for path in lessons
        }
        self._files: defaultdict[bytes, list[str]] = defaultdict(list)
        keywords = set(self._keywords.values())
        for file in sorted(tree.files) if keywords else ():
            data = self._read(file)
            if b".md" in data or b".MD" in data or is_prose(file):
                words = (unquote_to_bytes(data) if b"%" in data else data).translate(_WORDS_APART)
                for keyword in keywords.intersection(words.split()):
                    self._files[keyword].append(self._lesson_path(file))

    def _lesson_path(self, path: str) -> str:
        """git lists a lesson in a linked folder by its real path, but hardwon knows it by the link's."""
        for link, real in self._linked.items():
            if path.startswith(f"{real}/"):
                return link + path.removeprefix(real)
        return path

    def _read(self, file: str) -> bytes:
        if is_vendored(file) or file.startswith(_GENERATED_FILES) or not (is_source(file) or is_prose(file)):
            return b""
        try:
            linked = (self.tree.workspace.root / file).is_symlink()  # its target is read under its own name
            return b"" if linked else self.tree.text_of(file)
        except HardwonError:
            return b""

    def files(self, lesson: str) -> list[str]:
        return [file for file in self._files[self._keywords[lesson]] if file != lesson]

    def links(self) -> dict[str, list[InboundLink]]:
        """Every link to each of the lessons."""
        found: dict[str, list[InboundLink]] = {lesson: [] for lesson in self._keywords}
        for file in sorted({file for files in self._files.values() for file in files}):
            for link in self.links_in(file, self._read(file).decode(), found):
                found[link.target] += [link] if link.target != file else []
        return found

    def links_in(self, file: str, text: str, targets: Collection[str]) -> list[InboundLink]:
        lines = text.split("\n")
        found = [
            (cited, mention)
            for number, line in enumerate(lines)
            for cited, mention in self._on_line(file, line, number)
            if self._lesson_path(cited) in targets
        ]
        document = _parsed(file, text) if found else None
        links = []
        for cited, mention in found:
            if (context := _link_context(document, lines, mention)) != "record":
                links.append(InboundLink(file, self._lesson_path(cited), cited, mention, context == "prose"))
        return links

    def _on_line(self, file: str, line: str, number: int) -> Iterator[tuple[str, Mention]]:
        taken: list[Mention] = []
        for mention in mentions_on(line, number) if ".md" in line.lower() or "/)" in line else ():
            if mention.kind in ("path", "link") and (target := self._resolve(file, mention)):
                taken.append(mention)
                yield target, mention
        for slug in _SLUG.finditer(line) if is_prose(file) else ():
            named = self._by_slug.get(slug[0], [])
            if len(named) == 1 and not any(each.start <= slug.start() < each.end for each in taken):
                yield named[0], Mention("symbol", slug[0], number, slug.start())

    def _resolve(self, file: str, mention: Mention) -> str:
        for place in possible_paths(mention.target, file, link=mention.kind == "link"):
            for path in (place, f"{place}/README.md"):
                if path in self.tree.files or path in self._keywords:
                    return path
        matches = self._index.ending_in(re.sub(r"^(?:\.{1,2}/|/)+", "", mention.target))
        return matches[0] if len(matches) == 1 else ""


def _parsed(file: str, text: str) -> Document | None:
    try:
        return Document(file, text) if file.lower().endswith((".md", ".mdx")) else None
    except HardwonError:
        return None


def _link_context(document: Document | None, lines: list[str], mention: Mention) -> str:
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


def replace_mentions(text: str, edits: Iterable[tuple[Mention, str]]) -> str:
    """`text` with each mention replaced. Of two that overlap, the later one is."""
    lines = text.split("\n")
    limit = (len(lines), 0)
    for mention, new in sorted(edits, key=lambda edit: (edit[0].line, edit[0].start, edit[0].end), reverse=True):
        if (mention.line, mention.end) <= limit:
            line = lines[mention.line]
            lines[mention.line] = line[: mention.start] + new + line[mention.end :]
            limit = mention.line, mention.start
    return "\n".join(lines)


def listing_end(lines: Sequence[str], mentions: Sequence[Mention]) -> int:
    """The line after the list item or table row with these `mentions`, or 0 if it does more than list them.

    Such an item starts with the lesson, may describe it briefly, and has nothing nested in it.
    """
    start = mentions[0].line
    end = start + 1
    while end < len(lines) and _indent(lines[end]) > _indent(lines[start]) and not LIST_ITEM.match(lines[end]):
        end += 1
    if _indent(next((line for line in lines[end : end + 3] if line.strip()), "")) > _indent(lines[start]):
        return 0
    text = replace_mentions("\n".join(lines[start:end]), ((mention._replace(line=0), "\0") for mention in mentions))
    text = _CITATION.sub("\0", text)
    item = _ITEM.fullmatch(text)
    only_lists = (
        _DESCRIPTION.fullmatch(item["description"]) and not _SECOND_SENTENCE.search(text) if item else _ROW.match(text)
    )
    return end if only_lists and not _OTHER_LINK.search(text) else 0


def is_listing(line: str, mention: Mention) -> bool:
    """Whether the line only lists the lesson, in its own table cell or at the start of an item."""
    text = _CITATION.sub("\0", replace_mentions(line, [(mention._replace(line=0), "\0")]))
    if line.startswith("|"):
        return any("\0" in cell and not re.search(r"\w+ \w+ \w", cell) for cell in text.split("|"))
    in_label = re.match(r"\s*(?:[-*+]|\d+[.)]) \W*\[[^\]]*\0[^\]]*\]\(", text)
    item = _ITEM.fullmatch(text)
    return bool(in_label or (item and _DESCRIPTION.fullmatch(item["description"])))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip()) if line.strip() else 0
