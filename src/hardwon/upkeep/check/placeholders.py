"""What is left of a template that was never filled in."""

import re
from collections.abc import Iterator

from hardwon.documents import placeholders, yaml_text
from hardwon.documents.document import Document
from hardwon.documents.fields import FRONTMATTER_FIELDS
from hardwon.upkeep.check.flaw import Flaw, shown


def placeholder_flaws(document: Document) -> Iterator[Flaw]:
    yield from _in_frontmatter(document)
    body = document.front.body
    line, position = 0, 0
    defined = set(re.findall(r"(?m)^(\[[^\]\n]+\]):", body.lower())) if "]:" in body else set()
    for match in placeholders.LINE.finditer(body):
        line, position = line + body.count("\n", position, match.start()), match.start()
        if line not in document.outline.code_lines and match[1].lower() not in defined:
            yield _left_over(line, match[1])


def _in_frontmatter(document: Document) -> Iterator[Flaw]:
    for entry in document.front.entries:
        field = FRONTMATTER_FIELDS.get(entry.key)
        if field is None or field.shape == "other" or not (field.in_draft or field.shape == "date"):
            continue
        values = yaml_text.as_list(entry.value)
        is_bracketed = isinstance(entry.value, list) and "[" in document.front.lines[entry.start]
        if is_bracketed and not field.is_list and len(values) == 1:  # `severity: [high | low]`
            values = [f"[{values[0]}]"]
        if found := next((value for value in values if placeholders.VALUE.fullmatch(value)), None):
            yield _left_over(entry.start, found)


def _left_over(line: int, text: str) -> Flaw:
    return Flaw("placeholder", line, f"{shown(text)} is a placeholder")
