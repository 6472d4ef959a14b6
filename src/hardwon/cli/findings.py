"""Findings for people (text), scripts (json), GitHub's annotations (github) and code scanning (sarif)."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import click

from hardwon.cli import output
from hardwon.documents import Finding
from hardwon.workspace import one_line, plural, printable, shorten

FORMATS = ("text", "json", "github", "sarif")
_MAX_LISTED = 10  # more findings than this do not fit on a screen with their fixes
_SAMPLED = 3  # errors, and drift findings, that are still listed one by one when the rest are grouped
_COLOURS = {"error": "red", "warning": "yellow"}
_REVIEW_RULES = {
    "review-undone": "The change takes out what a fix put in",
    "review-repeated": "The change repeats a lesson's mistake",
    "review-drift": "The change moves or removes what a lesson cites",
    "review-related": "A lesson is about the changed lines",
}

format_option = click.option(
    "--format", "form", type=click.Choice(FORMATS), default="text", help="github prints annotations for Actions."
)


def chosen_format(form: str, as_json: bool) -> str:
    """The format that `--format` and `--json` ask for together."""
    if as_json and form not in ("text", "json"):
        raise click.UsageError(f"--json and --format {form} ask for different output.")
    return "json" if as_json else form


def show(findings: Sequence[Finding], form: str = "text", *, grouped: bool = False, **more: object) -> None:
    """Print findings in one of `FORMATS`. `grouped` folds long text by kind, and `more` joins the JSON."""
    if form == "json":
        output.say_json({"findings": findings, **more})
    elif form == "sarif":
        output.say_json(_sarif(findings))
    elif form == "github":
        # GitHub shows only the first few annotations of a step.
        for finding in sorted(findings, key=lambda each: (each.severity, _is_advice(each))):
            output.say(_annotation(finding))
    elif grouped and is_long(findings):
        _show_grouped(findings)
    else:
        _show_each(findings)


def is_long(findings: Sequence[Finding]) -> bool:
    return len(findings) > _MAX_LISTED


def counts(findings: Sequence[Finding]) -> str:
    """`2 errors and 1 warning`, or `no findings`."""
    tally = Counter(finding.severity for finding in findings)
    return " and ".join(plural(tally[severity], severity) for severity in sorted(tally)) or "no findings"


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}"


def _severity(finding: Finding) -> output.Styled:
    return output.styled(finding.severity, fg=_COLOURS[finding.severity], bold=True)


def _show_one(finding: Finding, *, with_fix: bool = True) -> None:
    message, code = one_line(finding.message), output.dim(f"[{finding.code}]")
    output.say(output.path(_place(finding)), ": ", _severity(finding), f": {message} ", code)
    if finding.lesson:
        output.say(output.dim("  lesson: "), output.path(finding.lesson))
    if finding.fix and with_fix:
        output.say(output.dim(f"  fix: {one_line(finding.fix)}"))


def _show_each(findings: Sequence[Finding]) -> None:
    """Advice that was just given is not repeated."""
    for before, finding in zip([None, *findings], findings, strict=False):
        _show_one(finding, with_fix=before is None or before.fix != finding.fix)


def _show_grouped(findings: Sequence[Finding]) -> None:
    """One line for each code. A few errors and drift findings come first, in full, because they matter most."""
    _show_first([each for each in findings if each.severity == "error"], "error")
    _show_first([each for each in findings if each.code.startswith("drift-")], "drift")
    kinds: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        kinds.setdefault((finding.severity, finding.code), []).append(finding)
    column = max(len(code) for _, code in kinds)
    for (_, code), group in sorted(kinds.items(), key=lambda kind: (kind[0][0], -len(kind[1]))):
        count, gap = output.bold(f"{len(group):>6,} "), " " * (8 - len(group[0].severity))
        examples = _examples(group, max(output.width() - column - 18, 30))
        output.say(count, _severity(group[0]), f"{gap}{code:{column}}  ", output.dim(examples))
    output.say()


def _show_first(findings: Sequence[Finding], name: str) -> None:
    _show_each(findings[:_SAMPLED])
    if len(findings) > _SAMPLED:
        output.say(output.dim(f"… and {len(findings) - _SAMPLED:,} more: `--only {name}` lists them."))
    if findings:
        output.say()


def _examples(group: Sequence[Finding], room: int) -> str:
    """The commonest messages of a kind, as many as fit."""
    tally = Counter(one_line(finding.message) for finding in group)
    messages = [f"{text} ({count:,} times)" if 1 < count < len(group) else text for text, count in tally.most_common(5)]
    for shown in range(len(messages), 0, -1):
        line = "; ".join(messages[:shown]) + ("; …" if shown < len(tally) else "")
        if len(line) <= room:
            return line
    return shorten(messages[0], room)


def _is_advice(finding: Finding) -> bool:
    """A related lesson says nothing against the change, so a pull request shows it below warnings."""
    return finding.code == "review-related" and finding.severity != "error"


def _in_full(finding: Finding) -> str:
    parts = (finding.message, f"Lesson: {finding.lesson}" if finding.lesson else "", finding.fix)
    return "\n".join(filter(None, parts))


def _annotation(finding: Finding) -> str:
    """A workflow command. Its escapes keep a file's name or text from starting a command of its own."""
    path = _escaped(finding.path).replace(":", "%3A").replace(",", "%2C")
    level = "notice" if _is_advice(finding) else finding.severity
    return f"::{level} file={path},line={finding.line},title={finding.code}::{_escaped(_in_full(finding))}"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _sarif(findings: Sequence[Finding]) -> dict[str, Any]:
    from importlib.metadata import version

    rules = [_sarif_rule(code) for code in sorted({finding.code for finding in findings})]
    driver = {"name": "hardwon", "version": version("hardwon"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": [_sarif_result(finding) for finding in findings]}],
    }


def _sarif_rule(code: str) -> dict[str, Any]:
    """GitHub's code scanning requires all three texts."""
    from hardwon.upkeep import CODES, Code

    summary = _REVIEW_RULES.get(code, "A lesson's guard does not hold")
    advice = "Read the lesson or the commit that the result names."
    rule = CODES.get(code) or Code("warning" if code in _REVIEW_RULES else "error", summary, advice)
    return {
        "id": code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary}."},
        "help": {"text": rule.fix},
        "defaultConfiguration": {"level": rule.severity},
    }


def _sarif_result(finding: Finding) -> dict[str, Any]:
    place = {
        "artifactLocation": {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(finding.line, 1)},
    }
    return {
        "ruleId": finding.code,
        "level": "note" if _is_advice(finding) else finding.severity,
        "message": {"text": _in_full(finding)},
        "locations": [{"physicalLocation": place}],
    }
