"""A draft's parts as Markdown, by role, and the check that they read back once written."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from hardwon.analysis.failures import named_error
from hardwon.documents import yaml_text
from hardwon.documents.document import Document
from hardwon.documents.draft import Draft
from hardwon.documents.fields import SECTION_KEYS
from hardwon.documents.headings import Role, role_of
from hardwon.documents.lessons import Lessons
from hardwon.documents.markdown import code_block, code_span, escape
from hardwon.workspace import limits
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


class DraftParts:
    """`texts` by role, `references` as bullets, and `further` sections that have no place in any dialect.

    `prose` is `texts` before the draft's lists joined it.
    """

    def __init__(self, workspace: Workspace, draft: Draft, path: str) -> None:
        self.texts: dict[Role, str] = {role: getattr(draft, role) for role in LABELS if role in SECTION_KEYS}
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
    existing = comparable(text)
    return continued(text, "\n".join(bullet(item) for item in items if not text or comparable(item) not in existing))


def symptom_line(symptom: str) -> str:
    """A symptom as one line of frontmatter. Of pasted output, which the body holds whole, that is its last error."""
    lines = symptom.split("\n")
    errors = [line for line in lines if named_error(line)] if len(lines) > 2 else []
    return one_line(errors[-1] if errors else symptom)


def comparable(text: str) -> str:
    """Text for comparing, without what writing it may change: its spacing, and the marks of headings and code."""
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
    """A list item. Text of several lines is taken to be program output, and goes in a code block."""
    return indented(code_block(text) if "\n" in text else text)


def indented(text: str) -> str:
    """Any Markdown as one item of a list."""
    first, *rest = text.split("\n")
    return "\n".join([f"- {first}", *(f"  {line}" if line else "" for line in rest)])


def link(title: str, target: str, source: str) -> str:
    """A link from the file `source` to the file `target`."""
    address = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{source}"))
    return f"[{escape(title)}]({re.sub(r'[ ()<>%#?]', lambda unsafe: quote(unsafe[0]), address)})"


def _references(workspace: Workspace, draft: Draft, path: str) -> Iterable[tuple[str, str]]:
    """Each reference as a key and a bullet. A lesson that contains the key has that reference already."""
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


def require_reads_back(
    path: str, text: str, front: Mapping[str, object], texts: Iterable[str], faults: int = 0
) -> None:
    """Raise unless `text` parses back to these values and texts, with no more frontmatter `faults` than it had."""
    if len(text.encode()) > limits.DOCUMENT_BYTES:
        raise HardwonError(f"would be over the limit of {limits.DOCUMENT_BYTES // limits.MB} MB", path=path)
    read = Document(path, text).front
    lost = [key for key, value in front.items() if _words(read.values.get(key)) != _words(value)]
    words, whole = set(text.split()), "".join(text.split())
    lost += [each[:40] for each in texts if not all(word in whole for word in set(comparable(each).split()) - words)]
    if lost or len(read.faults) > faults:
        what = repr(lost[0]) if lost else f"its frontmatter ({read.faults[0].message})"
        raise HardwonError(f"would not read back as written, in {what}", path=path, fix="Nothing was changed.")


def _words(value: object) -> str:
    return "".join(filter(str.isalnum, yaml_text.as_text(list(value) if isinstance(value, tuple) else value))).lower()
