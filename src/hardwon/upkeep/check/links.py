"""Links between lessons. Other references need git's history, and are left to drift detection."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote, unquote

from hardwon.documents import yaml_text
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.check.codes import Violation
from hardwon.upkeep.drift.references import wiki_links
from hardwon.upkeep.drift.tree import WorkTree
from hardwon.workspace.workspace import Workspace

_SPAN = re.compile(r"(`{1,3})([^`]+)\1")
_LINK = re.compile(
    r"(?i)(?:\]\(\s*|^ {0,3}\[[^\]^]+\]:\s+)"
    r"(?:<([^<>#]+\.md)[#>]|((?:[^\s()#?<>]|\([^\s()]*\)){1,400}\.md)(?=[\s)#?]|$))"
)
_PATH = re.compile(r"(?i)([^\s*<>{}#`]+\.md)(?:#\S*)?")
_FIELDS = re.compile(r"related|see_also|superseded_by")  # not `supersedes`: what that names is meant to be gone


class Links:
    """Knows where every lesson is, so that a link costs no look at the disk unless it is broken."""

    def __init__(self, workspace: Workspace, folders: Sequence[str], paths: Sequence[str]) -> None:
        self._workspace, self._tree = workspace, WorkTree(workspace)
        self._folders = tuple("" if folder == "." else f"{folder}/" for folder in folders)
        self._paths = frozenset(paths)
        self._by_name: dict[str, list[str]] = {}
        for path in paths:
            self._by_name.setdefault(posixpath.basename(path).lower(), []).append(path)

    def violations(self, lesson: Lesson) -> Iterator[Violation]:
        for line, target, is_link in dict.fromkeys(_references(lesson)):
            is_local = not re.match(r"[a-zA-Z][\w+.-]*:|//|~", target)
            if is_local and self._is_broken(lesson, target, is_link) and _is_real_reference(lesson, line, is_link):
                yield Violation("link-broken", line, f"{target} does not exist", self._advice(lesson, target, is_link))
        document = lesson.document
        for number in range(len(document.front.lines)) if "[[" in lesson.text else ():
            for link in wiki_links(document, number):
                if number not in document.outline.code_lines and not self._tree.pages_called(link.text):
                    yield Violation("link-broken", number, f"[[{link.text}]] does not exist")

    def _is_broken(self, lesson: Lesson, target: str, is_link: bool) -> bool:
        """A path starts at the lesson's folder or at the root. In a field it may be just the end of a path."""
        from_root = posixpath.normpath(target.lstrip("/"))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(lesson.path), target))
        if beside in self._paths or from_root in self._paths:
            return False
        is_relative = target.startswith(("./", "../")) or (is_link and not self._is_rooted(target))
        if not (beside if is_relative else from_root).startswith(self._folders):
            return False
        return not (self._workspace.exists(beside) or self._workspace.exists(from_root))

    def _is_rooted(self, target: str) -> bool:
        first, slash, _ = target.partition("/")
        return bool(slash) and (not first or self._workspace.exists(first))

    def _advice(self, lesson: Lesson, target: str, is_link: bool) -> str:
        same_name = self._by_name.get(posixpath.basename(target).lower(), [])
        if len(same_name) != 1:
            return ""
        relative = quote(posixpath.relpath(f"/{same_name[0]}", f"/{posixpath.dirname(lesson.path)}"))
        return f"A lesson of that name is at {relative if is_link else same_name[0]}."


def _references(lesson: Lesson) -> Iterator[tuple[int, str, bool]]:
    """Each line and path that names a Markdown file, and whether it does so as a link."""
    document = lesson.document
    for entry in document.front.entries:
        for value in yaml_text.as_list(entry.value) if _FIELDS.match(entry.key) else ():
            if path := _PATH.fullmatch(value):
                lines = range(entry.start, entry.end)
                yield next((n for n in lines if value in document.front.lines[n]), entry.start), path[1], False
    body = document.front.body
    if ".md" not in body.lower():
        return
    for number, line in enumerate(body.split("\n")):
        if ".md" not in line.lower():
            continue
        links = [unquote(bracketed or bare) for bracketed, bare in _LINK.findall(_SPAN.sub("", line))]
        yield from ((number, link, True) for link in links)
        if not links:
            yield from ((number, path[1], False) for _, code in _SPAN.findall(line) if (path := _PATH.fullmatch(code)))


def _is_real_reference(lesson: Lesson, line: int, is_link: bool) -> bool:
    """False for an example in a code block. Checked last, since it needs the lesson's outline parsed."""
    document = lesson.document
    if is_link:
        return line not in document.outline.code_lines
    in_field = any(entry.start <= line < entry.end for entry in document.front.entries)
    return in_field or any(section.line < line < section.end for section in lesson.sections_for("related"))
