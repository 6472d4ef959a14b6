"""`last-audit.md`."""

from hardwon.documents.markdown import code_span
from hardwon.upkeep.audit.findings import Audit
from hardwon.workspace.text import plural, printable


def render(audit: Audit) -> str:
    """Names are in code spans, so that whatever they hold stays text."""
    groups = audit.groups
    size = plural(audit.total_entries, "entry", "entries")
    rows = (f"| {g.name} | {g.severity} | {len(g.items)} | {g.points * len(g.items)} |" for g in groups)
    parts = [
        f"# Knowledge Index Audit — {audit.at.date()}",
        f"**Health score: {audit.health_score}/100.** {audit.verdict}",
        f"{_text(audit.catalog)} has {size}, for the docs under {_text(audit.folder)}.",
        "\n".join(["| Finding | Severity | Count | Points |", "|---|---|---|---|", *rows]),
        "## Suggested actions",
        "\n".join(f"- {text}" for text in audit.suggestions),
    ]
    for severity in ("high", "medium", "low"):
        found = [group for group in groups if group.severity == severity and group.items]
        parts += [f"### {severity.capitalize()} severity"] if found else []
        for group in found:
            parts += [f"**{group.name}.** {group.action}", "\n".join(f"- {item.text(_text)}" for item in group.items)]
    parts += [] if any(group.items for group in groups) else ["None."]
    return "\n\n".join(filter(None, parts)) + "\n"


def _text(text: str) -> str:
    return code_span(printable(text).replace("\n", "\\n"))
