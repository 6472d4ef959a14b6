"""Rewriting references in place: those to code that moved, and those to a lesson that is removed."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import Outline
from hardwon.documents.slug import slug_of_path
from hardwon.upkeep.drift.references import Mention, mentions
from hardwon.upkeep.drift.tree import possible_paths, tracked_path
from hardwon.upkeep.drift.usage import UsageClassifier
from hardwon.upkeep.refresh.inbound import InboundLink, is_prose, listing_end, replace_mentions
from hardwon.upkeep.refresh.results import LessonEvidence
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_SAFE_NAME = re.compile(r"[\w.@$(][\w./@+$()\[\]*{}, -]*")  # a file's name must not become Markdown or YAML


def address(mention: Mention, file: str, target: str) -> str:
    """How `file` should cite `target` in place of `mention`: a link from the file, a path as it was given."""
    if mention.is_wiki:
        return posixpath.splitext(target if "/" in mention.text else posixpath.basename(target))[0]
    relative = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))
    if mention.text.startswith("./") and not relative.startswith("."):
        relative = f"./{relative}"
    if mention.kind == "link":
        return re.sub(r"[^\w./@+$~-]", lambda unsafe: quote(unsafe[0], errors="surrogateescape"), relative)
    if mention.text.startswith("../"):
        return relative
    if "\\" in mention.text and not mention.is_absolute:
        return target.replace("/", "\\")
    return f"./{target}" if mention.text.startswith("./") else target


def repointed(workspace: Workspace, lesson: Lesson, evidence: Sequence[LessonEvidence]) -> str:
    """The lesson with each reference that moved at its new place. Quoted output and old code stay as they were."""
    moved = {(each.kind, each.reference): each.moved_to for each in evidence if each.moved_to}
    classifier = UsageClassifier(lesson)
    edits: list[tuple[Mention, str]] = []
    renamed = [old for kind, old in moved if kind == "symbol"]
    for mention in (*mentions(lesson.document), *_symbols_in_code(lesson, renamed)):
        new = moved.get((mention.kind, mention.text))
        if new and classifier.usage(mention) != "example":
            edits.append((mention, _new_citation(workspace, mention, lesson, new)))
    edits += _guard_edits(lesson, {old: new for (kind, old), new in moved.items() if kind == "guard"})
    unsafe = [new for _, new in edits if not _SAFE_NAME.fullmatch(new.replace("%", "").replace("\\", "/").lstrip("!/"))]
    text = replace_mentions(lesson.text, edits)
    if unsafe or _shape(Document(lesson.path, text)) != _shape(lesson.document):
        raise HardwonError("a new name has characters that would garble the lesson", fix="Edit it by hand.")
    return text


def _new_citation(workspace: Workspace, mention: Mention, lesson: Lesson, new: str) -> str:
    if mention.kind in ("symbol", "commit"):
        return new
    was_bare_folder = not posixpath.splitext(mention.text)[1] and not mention.text.endswith("/")
    slash = "/" if (workspace.root / new).is_dir() and not was_bare_folder else ""
    if mention.kind == "link" and mention.text.endswith(".html") and new.endswith(".md"):
        new = f"{new.removesuffix('.md')}.html"
    elif mention.kind == "path" and lesson.base and not mention.text.startswith((f"{lesson.base}/", ".", "/")):
        new = new.removeprefix(f"{lesson.base}/")
    return address(mention, tracked_path(workspace, lesson.path), new) + slash


def _shape(document: Document) -> tuple[int, list[int]]:
    """What an edit must not change: the number of frontmatter errors, and the lengths of its lists."""
    front = document.front
    return len(front.faults), [len(entry.value) for entry in front.entries if isinstance(entry.value, list)]


def _symbols_in_code(lesson: Lesson, symbols: list[str]) -> Iterator[Mention]:
    """Symbols in code blocks and in longer spans: they raise no finding, but should follow a rename."""
    for symbol in symbols:
        whole = re.compile(rf"(?<![\w$]){re.escape(symbol)}(?![\w$])")
        for number, line in enumerate(lesson.document.outline.lines):
            for found in whole.finditer(line):
                if number in lesson.document.outline.code_lines or line.count("`", 0, found.start()) % 2:
                    yield Mention("symbol", symbol, number, found.start())


def _guard_edits(lesson: Lesson, moved: dict[str, str]) -> Iterator[tuple[Mention, str]]:
    entry = lesson.document.front.entry("guards")
    for old, new in moved.items():
        whole = re.compile(rf"""(?<![^\s\[,"']){re.escape(old)}(?![^\s\],"':])""")
        for number in range(entry.start, entry.end) if entry else ():
            line = lesson.document.front.lines[number]
            if not re.match(r"[\s-]*(?:regex|pattern|message):", line):
                yield from ((Mention("path", old, number, found.start()), new) for found in whole.finditer(line))


def relinked(text: str, links: Sequence[InboundLink], successor: str, titles: tuple[str, str] = ("", "")) -> str:
    """`text` with its `links` pointing to `successor`. A label equal to the first of `titles` becomes the second."""
    edits = ((link.mention, _successor_address(link, successor, links)) for link in links)
    lines = replace_mentions(text, edits).split("\n")
    if all(titles) and not re.search(r"[\[\]<|\\]", titles[1]):
        for number in {link.mention.line for link in links}:
            lines[number] = lines[number].replace(f"[{titles[0]}](", f"[{titles[1]}](")
    return "\n".join(lines)


def _successor_address(link: InboundLink, successor: str, others: Sequence[InboundLink]) -> str:
    mention = link.mention
    if mention.kind == "symbol":
        return slug_of_path(successor)
    if mention.kind == "path" and "/" not in mention.text:
        is_label = any(other.mention.kind == "link" and other.mention.line == mention.line for other in others)
        beside = posixpath.dirname(successor) == posixpath.dirname(link.cited)
        if is_label or beside:
            return posixpath.basename(successor) if successor.endswith(f"/{slug_of_path(successor)}.md") else successor
    return address(mention, link.file, successor)


def unlinked(text: str, links: Sequence[InboundLink], *, may_drop: bool) -> str:
    """`text` without its `links`: an item that only lists one is dropped, and other links become their labels."""
    if not links or not is_prose(links[0].file):
        return text
    lines = text.split("\n")
    for number in sorted({link.mention.line for link in links} - set(Outline(text).code_lines), reverse=True):
        own = [link for link in links if link.mention.line == number]
        listed = may_drop and not any(link.substantive for link in own)
        if listed and (end := listing_end(lines, [link.mention for link in own])):
            del lines[number:end]
        else:
            for link in sorted(own, key=lambda link: -link.mention.start):
                lines[number] = _as_label(lines[number], link.mention)
    return "\n".join(lines)


def _as_label(line: str, mention: Mention) -> str:
    before = re.search(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(\s*<?$", line[: mention.start])
    after = re.match(r"[^)]*\)", line[mention.end :])
    if mention.kind != "link" or not before or not after:
        return line
    return line[: before.start()] + before[1] + line[mention.end + after.end() :]


def rebased(document: Document, path: str) -> str:
    """A document's text with its relative links as they must be from `path`."""
    edits = []
    for mention in mentions(document) if posixpath.dirname(path) != posixpath.dirname(document.path) else ():
        relative = mention.text.startswith("../") or (mention.kind == "link" and not mention.text.startswith("/"))
        if relative and not mention.is_wiki and (places := possible_paths(mention.target, document.path, link=True)):
            edits.append((mention, address(mention, path, places[0]) + "/" * mention.text.endswith("/")))
    return replace_mentions(document.text, edits)
