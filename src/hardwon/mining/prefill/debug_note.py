"""A draft from one of Harness's debug notes."""

import re
from typing import Any

from hardwon.analysis.failures import errors_in_prose
from hardwon.documents.citations import paths_in
from hardwon.documents.document import Document
from hardwon.documents.headings import role_of
from hardwon.mining.prefill import parts, prose
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import ESCAPES, one_line
from hardwon.workspace.workspace import Workspace, read_file

FOLDER = ".harness/debug/active"
# The template's own prompts, where nobody has replaced them.
_UNFILLED = re.compile(r"(?m)^\((?:append entries|track what|filled in)[^)\n]*\)$|(?<=: )<[\w -]+>$")
_REJECTED = re.compile(
    r"(?i)\b(?:rejected|ruled out|refuted|disproved|falsified|no effect|did(?: not|n't) (?:help|work|fix))\b"
)
_CONFIRMED = re.compile(r"(?i)(?<!not )\bconfirmed\b")


def debug_notes(workspace: Workspace) -> list[str]:
    """The notes of sessions under way, the latest first."""
    files = workspace.locate(FOLDER).glob("*.md") if workspace.exists(FOLDER) else ()
    paths = [f"{FOLDER}/{file.name}" for file in files if workspace.exists(f"{FOLDER}/{file.name}")]
    return sorted(paths, key=lambda path: (workspace.locate(path).stat().st_mtime, path), reverse=True)


def draft_from_debug_note(workspace: Workspace, file: str = "") -> dict[str, Any]:
    """From the note that `file` names, or else from the latest."""
    document = _open(workspace, file)
    # Pasted colour codes and non-breaking spaces would keep `#` from making a heading.
    text = _UNFILLED.sub("", re.sub(ESCAPES, "", document.front.body).replace("\xa0", " "))
    document = Document(document.path, text)
    outline, heading = document.outline, document.title_heading
    sections = {each.text.lower(): outline.under(each) for each in outline.headings if each != heading}
    first = next((each.line for each in outline.headings if each != heading), None)
    header = "\n".join(outline.lines[heading.start if heading else 0 : first])
    error = re.search(r"(?im)^\W*error\**:\** *(.*(?:\n(?![\w*]+:).+)*)", header)
    # The log and the hypotheses hold guesses, under the very labels that the resolution uses for facts.
    conclusions = {name: body for name, body in sections.items() if role_of(name) not in (None, "tried")}
    by_role = prose.labelled("\n\n".join(f"## {name}\n\n{body}" for name, body in conclusions.items()))
    hypotheses = [each for name, body in sections.items() if "hypothes" in name for each in _entries(body)]
    confirmed = [each for each in hypotheses if _CONFIRMED.search(each) and not _REJECTED.search(each)]
    symptom = one_line(error[1].replace("```", "")) if error else ""
    draft = {
        "title": re.sub(r"(?i)^debug(?: session)?(?::| [-–—]) *", "", heading.text) if heading else "",
        "symptoms": [symptom] if symptom else errors_in_prose(by_role.get("symptoms", "")),
        "problem": by_role.get("problem") or symptom or by_role.get("symptoms", ""),
        "tried": parts.bullets(filter(_REJECTED.search, hypotheses)),
        "cause": prose.stated_cause(f"## Cause\n\n{by_role['cause']}") if "cause" in by_role else " ".join(confirmed),
        "solution": by_role.get("solution", ""),
        "prevention": by_role.get("prevention", ""),
        "verified": by_role.get("verification", ""),
    }
    if not any(value for key, value in draft.items() if key != "title"):
        raise HardwonError("names no error, hypothesis or resolution, so there is nothing to draft", path=document.path)
    cited = paths_in("\n".join(by_role.values()) or text)
    return parts.finished(workspace, draft, [path for path in dict.fromkeys(cited) if workspace.exists(path)])


def _open(workspace: Workspace, file: str) -> Document:
    if file:
        path = workspace.start / file
        is_inside = path.is_relative_to(workspace.root) and ".." not in path.parts
        return Document(file, workspace.read(workspace.relative(file)) if is_inside else read_file(path, name=file))
    if notes := debug_notes(workspace):
        return Document(notes[0], workspace.read(notes[0]))
    raise HardwonError(f"there is no debug note in {FOLDER}")


def _entries(text: str) -> list[str]:
    """The hypotheses in a section: under headings of their own, or else as bullets or paragraphs."""
    is_headed = re.search(r"(?m)^#{3,6} ", text)
    starts = (
        r"(?m)^#{3,6} +" if is_headed else r"(?m)^(?:[-*]|\d+[.)]) +|\n\n(?!\s|\W*(?:Test|Result))|^(?=H\d|Hypothesis)"
    )
    return [one_line(entry) for entry in re.split(starts, text) if entry.strip()]
