"""A draft as it was meant: its files from the root, and nothing left of the template that it was written in."""

import re

from hardwon.documents import placeholders
from hardwon.documents.draft import Draft
from hardwon.documents.draft_file import TEXT_KEYS
from hardwon.documents.markdown import code_span
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.workspace import Workspace

_LINES = ("title", "module", "component", "problem_type", "category", "severity", "root_cause", "resolution_type")
_LISTS = ("applies_when", "tags", "related")
_NOTHING = re.compile(r"(?i)(?:- )?(?:n/a|none|not applicable)\.?")


def tidied(workspace: Workspace, draft: Draft) -> Draft:
    """This comes before redaction, which would spoil an absolute path."""
    changes: dict[str, object] = {key: "" for key in (*_LINES, "date") if _is_unfilled(getattr(draft, key))}
    changes |= {key: "" for key in TEXT_KEYS if _says_nothing(getattr(draft, key))}
    changes |= {key: [each for each in getattr(draft, key) if not _is_unfilled(each)] for key in _LISTS}
    changes["sections"] = {heading: text for heading, text in draft.sections.items() if not _says_nothing(text)}
    if emptied := [key for key, value in changes.items() if value != getattr(draft, key)]:
        workspace.reporter.note(f"left out the placeholder in {', '.join(emptied)}")
    files = list(dict.fromkeys(_from_root(workspace, file) for file in draft.files))
    # A program may well print `[object Object]`, so a symptom stays, in a form that check does not report.
    symptoms = [code_span(each) if _is_unfilled(each) else each for each in draft.symptoms]
    return draft.model_copy(update=changes | {"files": files, "symptoms": symptoms})


def _is_unfilled(value: str) -> bool:
    return bool(placeholders.VALUE.fullmatch(value))


def _says_nothing(text: str) -> bool:
    lines = filter(str.strip, text.split("\n"))
    return bool(_NOTHING.fullmatch(text)) or all(map(placeholders.LINE.fullmatch, lines))


def _from_root(workspace: Workspace, file: str) -> str:
    try:
        return file if workspace.exists(file) and file[0] not in "/." else workspace.relative(file)
    except (HardwonError, OSError, ValueError):
        return file
