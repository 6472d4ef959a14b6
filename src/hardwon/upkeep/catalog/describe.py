"""A first catalog entry for a doc, from what the doc says of itself."""

import posixpath
import re
from collections import Counter

from hardwon.analysis import secrets
from hardwon.documents import markdown
from hardwon.documents.catalog import CatalogEntry
from hardwon.documents.citations import citations
from hardwon.documents.document import Document
from hardwon.documents.slug import kebab, slug_of
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, shorten
from hardwon.workspace.workspace import Workspace

_MOST_TAGS, _MOST_PATHS, _TRIGGER_CHARACTERS = 6, 5, 200
_SAYS_WHEN = ("read_when", "applies_when", "when_to_use")
_SAYS_WHAT = ("applicability", "description", "summary")
_NOT_PROSE = re.compile(r"[#|<!=\[]|[-*+] |\d+[.)] |[-*_]{3}|\*\*[^*]{1,30}(?::\*\*|\*\*:)|[A-Z][\w ]{0,20}: ")


def describe(workspace: Workspace, path: str, folder: str) -> CatalogEntry:
    """The entry for `path`, a doc under `folder`. One that cannot be read is described by its name, with a note."""
    try:
        document = Document(path, workspace.read(path) if path.lower().endswith((".md", ".mdx", ".txt")) else "")
    except HardwonError as error:
        workspace.reporter.note(f"described by its name alone: {error}")
        document = Document(path, "")
    *folders, name = posixpath.splitext(path.removeprefix(f"{folder}/"))[0].split("/")
    if name.lower() in ("readme", "index"):
        name = f"{folders[-1] if folders else posixpath.basename(folder)} overview"
    name = re.sub(r"^\d{4}-\d\d-\d\d[-_](?:\d{3}-)?(?=.)|^\d{1,4}[-_](?=\D)", "", name)
    tags = [*(tag for given in document.front.texts("tags") for tag in given.split(",")), *folders]
    tags = [tag for each in tags if (tag := kebab(re.sub(r"^\d+[-_]", "", each)))]
    return CatalogEntry(
        concept=slug_of(name, "doc"),
        file=path,
        read_when=secrets.redact(_trigger(document, name), workspace.settings.allow)[0],
        tags=tuple(dict.fromkeys(tags))[:_MOST_TAGS],
        related_code=_related_code(workspace, document),
    )


def _trigger(document: Document, name: str) -> str:
    front, heading = document.front, document.title_heading
    if given := next(filter(None, map(front.texts, _SAYS_WHEN)), None):
        return shorten(one_line("; ".join(given)), 2 * _TRIGGER_CHARACTERS)
    title = front.text("title") or (heading.text if heading else "") or name.replace("-", " ").replace("_", " ")
    title = re.sub(r"^(?:feat|fix|refactor|docs|chore|test|perf)(?:\(.*?\))?: |^[^\w`\[.]+|[.:]$", "", _plain(title))
    said = next(filter(None, map(front.texts, _SAYS_WHAT)), None)
    about = _plain("; ".join(said)) if said else _opening_sentence(document)
    title = _mid_sentence(title or name, document)
    opening = "asking" if re.match(r"(?:how|why|what|when|where) ", title) else "working on"
    trigger = shorten(f"{opening} {title}", _TRIGGER_CHARACTERS)
    room = _TRIGGER_CHARACTERS - len(trigger) - 3
    return (
        f"{trigger} ({shorten(_mid_sentence(about.rstrip('.'), document), room)})" if about and room > 60 else trigger
    )


def _mid_sentence(text: str, document: Document) -> str:
    """`text` with a small first letter, unless it is in title case or the doc writes its first word as a name."""
    first = re.match(r"[A-Z](?:[^\W\dA-Z_]+\b(?![./]\w)|(?= [a-z]))(?! [A-Z][a-z])", text)
    is_word = first and not re.search(rf"[a-z,] {first[0]}\b", document.text)
    return text[0].lower() + text[1:] if is_word else text


def _plain(text: str) -> str:
    return one_line(markdown.plain(text[:2000]).replace("`", ""))


def _opening_sentence(document: Document) -> str:
    code = document.outline.code_lines
    lines = ("" if n in code or line[:1] == "#" else line for n, line in enumerate(document.outline.lines[:150]))
    for paragraph in re.split(r"\n\s*\n", re.sub(r"(?s)<!--.*?-->", "", "\n".join(lines))):
        text = paragraph.strip()
        if len(text) >= 30 and not _NOT_PROSE.match(text) and text[0] != ">":
            text = _plain(re.split(r"\n\s*(?:[-*+]|\d+\.) ", text)[0])
            return re.split(r"(?<=[^\W\d_]{2}[.!?])\s+(?=[A-Z])|(?<=。)", text)[0].rstrip(".:。")
    return ""


def _related_code(workspace: Workspace, document: Document) -> tuple[str, ...]:
    """The code that it names most often, among what exists."""
    beside = posixpath.dirname(document.path)
    cited = Counter(
        posixpath.normpath(posixpath.join(beside, each.text) if each.text.startswith("../") else each.text)
        for each in citations(document)
        if each.kind == "path" and "/" in each.text.rstrip("/") and not each.text.lower().endswith((".md", ".mdx"))
    )
    found: list[str] = []
    for path, _ in cited.most_common():
        if len(found) < _MOST_PATHS and "/" in path and not path.startswith("docs/") and workspace.exists(path):
            found.append(f"{path}/" if workspace.locate(path).is_dir() else path)
    return tuple(found)
