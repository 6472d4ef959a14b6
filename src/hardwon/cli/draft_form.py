"""A draft as a form to fill in: a lesson's Markdown, with a hint wherever something is missing."""

import re
import textwrap
from collections.abc import Mapping
from typing import Any

from hardwon.capture import LABELS
from hardwon.documents import TEXT_KEYS, Dialect, as_draft, contained, dump_yaml

QUESTIONS = {
    "title": "The problem and its cause, in one line",
    "problem_type": "What kind of problem was it?",
    "category": "Which category is it in?",
    "module": "Which area of the code?",
    "symptoms": "What did you see? Paste the error, or give one symptom a line",
    "problem": "What went wrong?",
    "tried": "What did not work?",
    "cause": "Why did it happen?",
    "solution": "What fixed it?",
    "prevention": "How can it be kept from returning?",
    "severity": "How severe was it?",
    "root_cause": "What kind of cause?",
    "resolution_type": "What kind of fix?",
}
_HINTS = {key: f"<!-- {QUESTIONS.get(key, 'Code or commands that show it.')} -->" for key in TEXT_KEYS}


def form_of(given: Mapping[str, Any], dialect: Dialect, *, gaps: bool = True) -> str:
    """Without `gaps`, only what the draft says, to be read rather than filled in."""
    draft = as_draft(given).model_dump(exclude_defaults=True)
    roles = [role for role in LABELS if role in TEXT_KEYS and (gaps or role in draft)]
    sections = [(LABELS[role], draft.pop(role, "") or _HINTS[role]) for role in roles]
    sections += draft.pop("sections", {}).items()
    draft |= draft.pop("fields", {})
    front = ""
    for key in dict.fromkeys(["title", "problem_type", *dialect.order, *draft]):
        if key in draft:
            front += dump_yaml({key: draft[key]})
        elif gaps and key in (*QUESTIONS, "tags") and key != "category":
            choices = dialect.closed.get(key) or (tuple(dialect.category_of) if key == "problem_type" else ())
            front += "".join(f"# {line}\n" for line in textwrap.wrap(", ".join(choices), 96)) + f"{key}:\n"
    return f"---\n{front}---\n" + "".join(f"\n## {heading}\n\n{contained(text, 2)}\n" for heading, text in sections)


def without_hints(text: str) -> str:
    return re.sub(f"(?m)^(?:{'|'.join(map(re.escape, _HINTS.values()))})", "", text)
