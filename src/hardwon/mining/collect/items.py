"""Learning items, read from their sources and numbered."""

import functools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from hardwon.analysis.secrets import redact
from hardwon.documents import markdown
from hardwon.documents.document import Document
from hardwon.mining.collect.extract import extract
from hardwon.mining.collect.sources import SourceFile
from hardwon.search import Vectors
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line, plural, shorten
from hardwon.workspace.workspace import Workspace, read_file

Embed = Callable[[Sequence[str]], Vectors]

_LEAD = re.compile(r"\*\*(?P<words>[^*\n]+)(?:[:.]\*\*|\*\*(?:[:.]| +[—–-]+|(?=\n)|$))\s*")
_NOISE = re.compile(
    r"\b[A-Z]{1,6}(?:-[A-Z]{1,6}){0,3}-?\d+(?:[.-]\d+)*[a-z]?\b:?|`"
    r"|\b(?:Decision|Rationale|Impact|Finding|Problem|Fix|Lesson|Rule|Note|WARNING|CRITICAL):"
)


@dataclass(frozen=True)
class LearningItem:
    id: str
    source: str
    line: int
    section: str
    category: str
    content: str

    @property
    def is_status(self) -> bool:
        """Whether it reports something open, as opposed to something learned."""
        return bool(re.search("(?i)blockers|verification status", self.section))

    @property
    def headline(self) -> str:
        return shorten(self.text, 200)

    @property
    def title(self) -> str:
        """Its bold lead, if that is more than a label; else its first sentence."""
        lead = self._lead
        words = one_line(lead["words"]) if lead else re.split(r"(?<=[.!?;。])\s", self.text)[0]
        return shorten(words.rstrip(":.;"), 120)

    @property
    def body(self) -> str:
        """The content without a lead that serves as its title."""
        return (self.content[lead.end() :] if (lead := self._lead) else "") or self.content

    @property
    def _lead(self) -> re.Match[str] | None:
        lead = _LEAD.match(self.content)
        return lead if lead and len(lead["words"].split()) > 2 else None

    @functools.cached_property
    def text(self) -> str:
        """The content as one line of plain text."""
        first, *rest = map(one_line, re.split(r"(?m)^[ \t]*(?:[-*+]|#+) +", markdown.plain(_with_colon(self.content))))
        ended = (
            part if part.endswith((".", ":", "!", "?", ";")) else f"{part};" for part in (first, *rest[:-1]) if part
        )
        return " ".join([*ended, rest[-1]]).replace(": Decision: ", ": ", 1) if rest else first

    @property
    def comparable_text(self) -> str:
        """The text without ticket numbers and template labels, which make unlike items look alike."""
        return one_line(_NOISE.sub("", self.text[:2000]))


def read_items(workspace: Workspace, sources: Sequence[SourceFile], *, were_named: bool) -> list[LearningItem]:
    """The items, redacted because they end up in committed files. An unreadable file is skipped with a note."""
    items: list[LearningItem] = []
    redacted_kinds: list[str] = []
    allow = workspace.settings.allow
    for source in workspace.reporter.progress(sources, "Reading"):
        try:
            document = Document(source.name, read_file(source.file, name=source.name))
            if "\0" in document.text:
                raise HardwonError("is not a text file", path=source.name)
        except HardwonError as error:
            workspace.reporter.note(f"skipped {error}")
            continue
        name = redact(source.name, allow)[0] if source.file.as_posix() == source.name else source.name
        for found in extract(document, kind=source.kind, was_named=were_named):
            content, kinds = redact(found.content, allow)
            redacted_kinds += kinds
            section = redact(found.section, allow)[0]
            items.append(LearningItem(f"L{len(items) + 1:03}", name, found.line, section, found.category, content))
    if redacted_kinds:
        workspace.reporter.note(
            f"redacted {plural(len(redacted_kinds), 'value')}: {', '.join(sorted(set(redacted_kinds)))}"
        )
    return items


def item_named(items: Sequence[LearningItem], name: str) -> LearningItem:
    number = re.fullmatch(r"[Ll]?([0-9]{1,9})", name.strip())
    if number and 0 < int(number[1]) <= len(items):
        return items[int(number[1]) - 1]
    known = f"The items are L001 to {items[-1].id}." if items else "There are no items."
    raise HardwonError(f"no item is called {name!r}", fix=f"{known} Ids hold only for the same sources and since.")


def _with_colon(content: str) -> str:
    return re.sub(r"\A(\*\*[^*\n]*[^*\n:.]\*\*)\n", r"\1:\n", content)
