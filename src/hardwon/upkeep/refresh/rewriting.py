"""References rewritten in place. Nothing else on their lines changes."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import quote

from hardwon.documents.document import Document
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.mentions import Mention, mentions
from hardwon.upkeep.drift.wording import Wording
from hardwon.upkeep.refresh.results import Evidence
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_PLAIN = re.compile(r"[\w.@$(][\w./@+$()\[\]*{}, -]*")  # a file's name must not become Markdown or YAML


def replaced(text: str, edits: Iterable[tuple[Mention, str]]) -> str:
    lines = text.split("\n")
    limit = (len(lines), 0)
    for mention, new in sorted(edits, key=lambda edit: (edit[0].line, edit[0].start, edit[0].end), reverse=True):
        if (mention.line, mention.end) <= limit:
            line = lines[mention.line]
            lines[mention.line] = line[: mention.start] + new + line[mention.end :]
            limit = mention.line, mention.start
    return "\n".join(lines)


def address(mention: Mention, file: str, target: str) -> str:
    """How `file` should cite `target` in place of `mention`: a link from the file, a path as it was given."""
    near = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))
    if mention.text.startswith("./") and not near.startswith("."):
        near = f"./{near}"
    if mention.kind == "link":
        return re.sub(r"[^\w./@+$~-]", lambda unsafe: quote(unsafe[0], errors="surrogateescape"), near)
    if mention.text.startswith("../"):
        return near
    return f"./{target}" if mention.text.startswith("./") else target


def repointed(workspace: Workspace, lesson: Lesson, evidence: Sequence[Evidence]) -> str:
    """The lesson with each reference that moved at its new place. Quoted output and old code stay as they were."""
    moved = {(each.kind, each.reference): each.moved_to for each in evidence if each.moved_to}
    wording = Wording(lesson)
    edits: list[tuple[Mention, str]] = []
    for mention in (*mentions(lesson.document), *_in_code(lesson, [old for kind, old in moved if kind == "symbol"])):
        new = moved.get((mention.kind, mention.text))
        if new and wording.stance(mention) != "aside":
            edits.append((mention, _cited(workspace, mention, lesson.path, new)))
    edits += _in_guards(lesson, {old: new for (kind, old), new in moved.items() if kind == "guard"})
    unsafe = [new for _, new in edits if not _PLAIN.fullmatch(new.replace("%", "").lstrip("!/"))]
    text = replaced(lesson.text, edits)
    if unsafe or _shape(Document(lesson.path, text)) != _shape(lesson.document):
        raise HardwonError("a new name has characters that would garble the lesson", fix="Edit it by hand.")
    return text


def _cited(workspace: Workspace, mention: Mention, file: str, new: str) -> str:
    if mention.kind in ("symbol", "commit"):
        return new
    was_folder = not posixpath.splitext(mention.text)[1] and not mention.text.endswith("/")
    return address(mention, file, new) + ("/" if (workspace.root / new).is_dir() and not was_folder else "")


def _shape(document: Document) -> tuple[int, list[int]]:
    """What an edit must not change: the frontmatter's faults, and the lengths of its lists."""
    front = document.front
    return len(front.faults), [len(entry.value) for entry in front.entries if isinstance(entry.value, list)]


def _in_code(lesson: Lesson, symbols: list[str]) -> Iterator[Mention]:
    """Symbols in code blocks and in longer spans: they raise no finding, but should follow a rename."""
    for symbol in symbols:
        whole = re.compile(rf"(?<![\w$]){re.escape(symbol)}(?![\w$])")
        for number, line in enumerate(lesson.document.outline.lines):
            for found in whole.finditer(line):
                if number in lesson.document.outline.code_lines or line.count("`", 0, found.start()) % 2:
                    yield Mention("symbol", symbol, number, found.start())


def _in_guards(lesson: Lesson, moved: dict[str, str]) -> Iterator[tuple[Mention, str]]:
    entry = lesson.document.front.entry("guards")
    for old, new in moved.items():
        whole = re.compile(rf"""(?<![^\s\[,"']){re.escape(old)}(?![^\s\],"':])""")
        for number in range(entry.start, entry.end) if entry else ():
            line = lesson.document.front.lines[number]
            if not re.match(r"[\s-]*(?:regex|pattern|message):", line):
                yield from ((Mention("path", old, number, found.start()), new) for found in whole.finditer(line))
