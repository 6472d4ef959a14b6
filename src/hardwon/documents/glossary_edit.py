"""Edits to the glossary, in its own style. Each returns the new text, in which no other entry has changed."""

import re
from collections import Counter
from collections.abc import Sequence

from hardwon.documents.glossary import AVOID, NOTE_HEADINGS, Concept, Glossary, Note, Span
from hardwon.documents.glossary_names import key_of
from hardwon.workspace.errors import HardwonError

FIRST_CLUSTER = "Domain"
OPENING = "# Concepts\n\nThe words that mean something particular in this project, with one definition each.\n"


def with_concept(
    glossary: Glossary, term: str, definition: str, avoid: Sequence[str] = (), rules: str = "", cluster: str = ""
) -> str:
    """A new entry at the end of `cluster`, which is made if need be. A file without clusters stays without."""
    if not glossary.text.strip():
        glossary = Glossary.of_text(OPENING)
    forms = Counter(concept.form for concept in glossary.concepts)
    form = forms.most_common(1)[0][0] if forms else "### \0\n"
    is_item = not form.startswith(("#", "**"))
    line_start = "\n  " if is_item else "\n"
    entry = form.replace("\0", term) + _as_paragraph(definition)
    entry += f"{line_start}*Avoid:* {', '.join(avoid)}" if avoid else ""
    entry += f"\n{line_start}{_as_paragraph(rules)}" if rules else ""
    position, heading = _place(glossary, form, cluster)
    gap = "\n" if is_item and not heading else "\n\n"
    text = _spliced(glossary.text, position, position, f"{gap}{heading}{entry}")
    return _verified(text, glossary, added=term)


def _place(glossary: Glossary, form: str, cluster: str) -> tuple[int, str]:
    """Where a new entry goes, and the heading of a new cluster to go before it."""
    concepts = glossary.concepts
    is_flat = form.startswith("## ") or (bool(concepts) and not glossary.clusters)
    if is_flat:
        return _line_end(glossary, concepts[-1].span.end), ""
    known = next((each for each in glossary.clusters if key_of(each.text) == key_of(cluster)), None)
    if known and (members := [each for each in concepts if each.cluster == known.text]):
        return _line_end(glossary, members[-1].span.end), ""
    if known:
        return _end_before(glossary, known.end), ""
    last = concepts[-1].line if concepts else 0
    headings = glossary.outline.headings if concepts else glossary.note_headings["ambiguity"]
    after = next((each.line for each in headings if each.level <= 2 and each.line >= last), len(glossary.outline.lines))
    return _end_before(glossary, after), f"## {cluster or FIRST_CLUSTER}\n\n"


def _end_before(glossary: Glossary, line: int) -> int:
    return _line_end(glossary, glossary.trimmed(0, glossary.offset(line)).end)


def _line_end(glossary: Glossary, position: int) -> int:
    """Past the spaces that may end the line at `position`."""
    end = glossary.text.find("\n", position)
    return end if end >= 0 else len(glossary.text)


def with_changes(
    glossary: Glossary, concept: Concept, definition: str = "", avoid: Sequence[str] = (), rules: str = ""
) -> str:
    """The entry with a new definition, further retired names or new rules. What is not given stays."""
    text, indent = glossary.text, "" if concept.form.startswith(("#", "**")) else "  "
    line_end = _line_end(glossary, concept.definition_span.end)
    edits = []
    if rules and rules != concept.rules:
        edits.append(_rules_edit(glossary, concept, rules, indent))
    if avoid and concept.avoid_span:
        at = concept.avoid_span.start + len(re.split(r" [—–] ", text[slice(*concept.avoid_span)])[0])
        edits.append((at, at, (", " if concept.avoid else "") + ", ".join(avoid)))
    elif avoid:
        edits.append((line_end, line_end, f"\n{indent}*Avoid:* {', '.join(avoid)}"))
    if definition and concept.definition and definition != concept.definition:
        edits.append(_replacement(glossary, concept.definition_span, definition))
    elif definition and not concept.definition:
        at = _line_end(glossary, concept.span.start)
        edits.append((at, at, ("\n" if concept.form[0] == "#" else " ") + _as_paragraph(definition)))
    for start, end, new in sorted(edits, key=lambda edit: -edit[0]):
        text = _spliced(text, start, end, new)
    return _verified(text, glossary)


def _rules_edit(glossary: Glossary, concept: Concept, rules: str, indent: str) -> tuple[int, int, str]:
    """New rules replace the first paragraph of the old. Rules that continue the old, as in a merge, are added."""
    start, end = concept.rules_span
    paragraph = _first_paragraph(glossary, concept.rules_span)
    if concept.rules and rules.startswith(concept.rules):
        more = rules.removeprefix(concept.rules)
        if paragraph and "\n" not in more:
            return paragraph.end, paragraph.end, more
        return end, end, f"\n\n{indent}{more.strip()}"
    if paragraph:
        return _replacement(glossary, paragraph, rules)
    at = _line_end(glossary, glossary.trimmed(concept.span.start, start if start < end else concept.span.end).end)
    return at, at, f"\n\n{indent}{_as_paragraph(rules)}"


def _first_paragraph(glossary: Glossary, span: Span) -> Span | None:
    """The first run of prose above any heading. Code, tables, quotes, asides and the Avoid line are not prose."""
    asides = glossary.asides(*span)
    found = None
    for line in re.compile(r"[^\n]+").finditer(glossary.text, *span):
        text = line[0].strip()
        start = line.end() - len(line[0].lstrip())
        is_code = glossary.is_code(start)
        if (found and line.start() > found.end + 1) or (re.match(r"#+ ", text) and not is_code):
            break
        is_aside = any(aside.start <= start < aside.end for aside in asides)
        if text and not (is_code or is_aside or text[0] in "|><" or AVOID.match(text)):
            found = Span(found.start if found else start, line.end())
    if found is None:
        return None
    return Span(found.start, max([found.end, *(aside.end for aside in asides if aside.start < found.end)]))


def _replacement(glossary: Glossary, span: Span, text: str) -> tuple[int, int, str]:
    """`text` in place of a paragraph, whose asides follow it."""
    return *span, "\n".join([_as_paragraph(text), *_asides(glossary, *span)])


def _asides(glossary: Glossary, start: int, end: int) -> list[str]:
    return [glossary.text[slice(*aside)] for aside in glossary.asides(start, end)]


def without(glossary: Glossary, concept: Concept) -> str | None:
    """The text without an entry, and without a cluster that it leaves empty. None if only the opening is left.

    Its link definitions and comments stay: those at the end of the file fall within the last entry.
    """
    start, end = concept.span
    if sum(each.cluster == concept.cluster for each in glossary.concepts) == 1:
        for cluster in glossary.clusters:
            if glossary.trimmed(glossary.offset(cluster.start), glossary.offset(cluster.end)) == concept.span:
                start = glossary.offset(cluster.line)
    above, below = glossary.text[:start], glossary.text[_line_end(glossary, end) :]
    if asides := _asides(glossary, start, end):
        return _verified(above + "\n".join(asides) + below, glossary, removed=concept)
    gaps = (above[len(above.rstrip("\n")) :], below[: len(below) - len(below.lstrip("\n"))])
    text = above.rstrip("\n") + (max(gaps, key=len) + below.lstrip("\n") if below.strip() else "\n")
    return None if text.strip() in ("", OPENING.strip()) else _verified(text, glossary, removed=concept)


def with_note(glossary: Glossary, kind: Note, note: str) -> str:
    """One more relationship, in a section near the top, or flagged ambiguity, in one at the end."""
    if sections := glossary.note_headings[kind]:
        at = _end_before(glossary, sections[-1].end)
        is_list = re.search(r"(?m)^[-*+] ", glossary.outline.under(sections[-1]))
        marker = f"\n{is_list[0]}" if is_list else "\n\n" if glossary.notes(kind) else "\n\n- "
        return _verified(_spliced(glossary.text, at, at, marker + _as_paragraph(note)), glossary)
    first = next((each.line for each in glossary.outline.headings if each.level > 1), 0)
    opens_with_cluster = kind == "relationship" and first and first < glossary.concepts[0].line
    is_safe = opens_with_cluster and any(each.line == first and each.level == 2 for each in glossary.outline.headings)
    at = _end_before(glossary, first if is_safe else len(glossary.outline.lines))
    section = f"\n\n## {NOTE_HEADINGS[kind]}\n\n- {_as_paragraph(note)}"
    return _verified(_spliced(glossary.text, at, at, section), glossary)


def _as_paragraph(text: str) -> str:
    """Text whose first character would open a heading, a list, code or HTML has that character escaped."""
    return f"\\{text}" if re.match(r"[#>=<|]|[-+*] |-{2}|```|~~~", text) else text


def _spliced(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + (text[end:] or "\n")


def _verified(text: str, before: Glossary, added: str = "", removed: Concept | None = None) -> str:
    """`text`, once it has been read back and found to hold exactly the terms that it should."""
    expected = Counter(concept.term for concept in before.concepts if concept is not removed) + Counter(
        [added] * bool(added)
    )
    found = Counter(concept.term for concept in Glossary.of_text(text).concepts)
    if found != expected:
        odd = next(iter((found - expected) + (expected - found)))
        fix = "Look for Markdown in what you gave, or for a code block that the file leaves open."
        raise HardwonError(f"after this edit the entry {odd!r} would not read back", path=before.path, fix=fix)
    return text
