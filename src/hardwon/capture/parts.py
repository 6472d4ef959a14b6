"""What a draft says, as the Markdown of each role."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from hardwon.documents.draft import Draft
from hardwon.documents.draft_file import TEXT_KEYS
from hardwon.documents.headings import Role, role_of
from hardwon.documents.lessons import Lessons
from hardwon.documents.markdown import code_block, code_span
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line
from hardwon.workspace.workspace import Workspace

LABELS: dict[Role, str] = {
    "problem": "Problem",
    "symptoms": "Symptoms",
    "applies": "When to Apply",
    "tried": "What Didn't Work",
    "cause": "Root Cause",
    "solution": "Solution",
    "examples": "Examples",
    "verification": "Verification",
    "prevention": "Prevention",
}
_ERROR_LINE = re.compile(r"(?i)\W*(?:E +)?[\w.]*(?:error|exception|fatal|panic)(?:\[\w+\]| \[?\w+\]?)?: +\S")


class Parts:
    """`texts` by role, `references` as bullets, and `further` sections that have no place in any dialect.

    `prose` is `texts` before the draft's lists joined it.
    """

    def __init__(self, workspace: Workspace, draft: Draft, path: str) -> None:
        self.texts: dict[Role, str] = {role: getattr(draft, role) for role in LABELS if role in TEXT_KEYS}
        self.further: dict[str, str] = {}
        for heading, text in draft.sections.items():
            role = role_of(heading)
            if role in ("symptoms", "applies", "related", "verification") and role not in self.texts:
                self.texts[role] = text
            elif text:
                self.further[heading or "Notes"] = text
        self.prose = dict(self.texts)
        self.texts["symptoms"] = listed(self.texts.get("symptoms", ""), draft.symptoms)
        self.texts["applies"] = listed(self.texts.get("applies", ""), draft.applies_when)
        if isinstance(draft.verified, str):
            self.texts["verification"] = joined(self.texts.get("verification", ""), draft.verified)
        self.texts = {role: text for role, text in self.texts.items() if text.strip()}
        self.references = dict(_references(workspace, draft, path))


def listed(text: str, items: Iterable[str]) -> str:
    """`text`, and a bullet for each item that it lacks."""
    held = gist(text)
    return continued(text, "\n".join(bullet(item) for item in items if not text or gist(item) not in held))


def headline(symptom: str) -> str:
    """A symptom as one line of frontmatter. Of pasted output, which the body holds whole, that is its last error."""
    lines = symptom.split("\n")
    errors = [line for line in lines if _ERROR_LINE.match(line)] if len(lines) > 2 else []
    return one_line(errors[-1] if errors else symptom)


def gist(text: str) -> str:
    """Text without what writing it may change: its spacing, and the marks of headings and code."""
    return " ".join(
        re.sub(r"(?m)^[^\S\n]*+(?:#+ |[=-]++[^\S\n]*$|```+\w*|~~~+\w*)|(?<!#)#++[^\S\n]*$", " ", text).split()
    )


def joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def continued(text: str, bullets: str) -> str:
    """`text` with more bullets: in the list that it ends with, if it does."""
    in_list = bullets and re.match(r"[-*+] ", text.rpartition("\n")[2])
    return f"{text}\n{bullets}" if in_list else joined(text, bullets)


def bullet(text: str) -> str:
    """Several lines are output, and go in a code block."""
    return indented(code_block(text) if "\n" in text else text)


def indented(text: str) -> str:
    """Any Markdown as one item of a list."""
    first, *rest = text.split("\n")
    return "\n".join([f"- {first}", *(f"  {line}" if line else "" for line in rest)])


def link(title: str, target: str, source: str) -> str:
    """A link from the file `source` to the file `target`."""
    address = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
    label = re.sub(r"([\\\[\]<])", r"\\\1", one_line(title))
    return f"[{label}]({re.sub(r'[ ()<>%#?]', lambda unsafe: quote(unsafe[0]), address)})"


def _references(workspace: Workspace, draft: Draft, path: str) -> Iterable[tuple[str, str]]:
    """Each bullet, by the text that shows a lesson to have it already."""
    yield from _related(workspace, draft.related, path)
    for file in map(one_line, draft.files):
        yield file, f"- {code_span(file)}"
    for commit in draft.commits:
        full = workspace.git.resolve(commit)
        name = full[: max(7, len(commit) if full.startswith(commit) else 0)][:12] if full else commit
        yield name[:7] if full else name, f"- Commit {code_span(name)}"


def _related(workspace: Workspace, names: list[str], path: str) -> Iterator[tuple[str, str]]:
    lessons = Lessons(workspace)
    for name in map(one_line, names):
        try:
            lesson = lessons.find(name) if re.fullmatch(r"[\w./ -]+\.md|\w+(?:-\w+){2,}", name) else None
        except HardwonError:
            lesson = None
        if lesson is None:
            yield name, f"- {name}"
        elif lesson.path != path:
            yield lesson.slug, f"- {link(lesson.title, lesson.path, path)}"
