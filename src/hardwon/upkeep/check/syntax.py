"""What loses or garbles data when another tool reads the frontmatter, and what a reviewer cannot see."""

import re
from collections.abc import Iterator

from hardwon.analysis.hidden import describe_invisible, invisible_runs, without_invisible
from hardwon.documents.frontmatter import Frontmatter
from hardwon.documents.quoting import SyntaxFault
from hardwon.upkeep.check.codes import TextEdit, Violation

_ADVICE = {"tab": "Use spaces.", "no space": "Put a space after the colon."}


def syntax_violations(front: Frontmatter) -> Iterator[Violation]:
    for fault in front.faults:
        advice = next((fix for phrase, fix in _ADVICE.items() if fault.repair and phrase in fault.message), "")
        fix = advice if fault.code == "yaml-invalid" else ""
        yield Violation(fault.code, fault.line, fault.message, fix, _edit_for(fault, front))


def invisible_violations(text: str) -> Iterator[Violation]:
    for number, line in enumerate(text.split("\n")) if any(invisible_runs(text)) else ():
        for start, end in list(invisible_runs(line))[:1]:
            edit = TextEdit(number, 0, len(line), without_invisible(line))
            yield Violation("invisible-text", number, f"this line has {describe_invisible(line[start:end])}", edit=edit)


def is_delimited(front: Frontmatter) -> bool:
    """Whether the file says where its frontmatter ends. Where that is a guess, an edit could reach the body."""
    return not any(fault.code in ("delimiter-missing", "delimiter-unclosed") for fault in front.faults)


def is_understood(front: Frontmatter) -> bool:
    """Whether every value is certain, once the mechanical repairs are made."""
    return all(fault.repair or fault.code in ("delimiter-late", "delimiter-wrong") for fault in front.faults)


def _edit_for(fault: SyntaxFault, front: Frontmatter) -> TextEdit | None:
    if not is_delimited(front):
        return None
    if fault.repair:
        replaced = "\n".join(front.lines[fault.line : fault.line + len(fault.repair)])
        return TextEdit(fault.line, 0, len(replaced), "\n".join(fault.repair))
    line = front.lines[fault.line]
    if fault.code == "delimiter-wrong" and re.fullmatch(r"\s*(?:[-—–]+|\.\.\.)\s*", line):
        return TextEdit(fault.line, 0, len(line), "---")
    lead = "\n".join(front.lines[: fault.line])
    return TextEdit(0, 0, len(lead) + 1, "") if fault.code == "delimiter-late" and not lead.strip() else None
