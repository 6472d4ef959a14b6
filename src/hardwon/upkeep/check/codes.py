"""Every kind of finding, and how a rule reports one. The codes are public: scripts and CI settings name them."""

from collections.abc import Iterable
from typing import NamedTuple

from hardwon.documents.findings import Finding, Severity
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import did_you_mean, one_line, shorten


class Code(NamedTuple):
    """`fix` is the advice for a finding that has none of its own."""

    severity: Severity
    summary: str
    fix: str


_QUOTE = "Put the value in quotes."
_REFRESH = "Run `hardwon refresh`, or correct the reference."

CODES = {
    "unreadable": Code("error", "The file cannot be read", "Correct the file, or move it out of the lessons' folder."),
    "merge-conflict": Code("error", "The file has conflict markers", "Resolve the conflict."),
    "delimiter-missing": Code("error", "Frontmatter has no opening delimiter", "Add --- as the first line."),
    "delimiter-wrong": Code("error", "A delimiter is not ---", "Write exactly --- on a line of its own."),
    "delimiter-late": Code("error", "Something stands before the frontmatter", "Move the frontmatter to the top."),
    "delimiter-unclosed": Code("error", "Frontmatter is never closed", "Repeat its first line after the last field."),
    "yaml-invalid": Code("error", "The YAML does not parse", "Check the indent, quotes and brackets up to this line."),
    "toml-invalid": Code("error", "The TOML does not parse", "Check the quotes and brackets up to this line."),
    "duplicate-key": Code("error", "A key is given twice", "Merge the two, or remove one."),
    "value-cut": Code("error", "A value is cut at ' #'", f"{_QUOTE} A true comment goes on a line of its own."),
    "unquoted-colon": Code("error", "A value holds ': ' without quotes", _QUOTE),
    "reserved-start": Code("error", "A value starts with a character that YAML reserves", _QUOTE),
    "item-mapping": Code("error", "A list item turns into a mapping", _QUOTE),
    "control-character": Code("error", "A value holds a control character", "Remove it, or escape it in quotes."),
    "guard-invalid": Code("error", "A guard cannot run", "Correct the guard."),
    "frontmatter-missing": Code("warning", "The lesson has no frontmatter", "Add the fields between two --- lines."),
    "field-missing": Code("warning", "A required field is missing or empty", "Add it."),
    "field-name": Code("warning", "A required field goes by another name", "Rename the key."),
    "value-unknown": Code("warning", "A value is not on its closed list", "Use a value from the list."),
    "value-case": Code("warning", "A closed-list value is in the wrong case", "Write it as the list does."),
    "value-comment": Code("warning", "A comment follows a closed-list value", "Move it to a line of its own."),
    "value-type": Code("warning", "Text is read as a number, date, boolean or list", _QUOTE),
    "list-expected": Code("warning", "A lone value stands where a list belongs", "Write it as a list."),
    "list-size": Code("warning", "A list is too long", "Keep the most useful items, and move the rest to the body."),
    "tag-form": Code("warning", "A tag is not in lower case with hyphens", "Write it in lower case with hyphens."),
    "date-invalid": Code("warning", "A date is not a real date", "Write the date as YYYY-MM-DD."),
    "date-ambiguous": Code("warning", "Day and month could be either way round", "Write the date as YYYY-MM-DD."),
    "date-format": Code("warning", "A date is not spelled as the dialect wants", "Write the date as YYYY-MM-DD."),
    "folder-wrong": Code("warning", "The lesson is not where its fields put it", "Move it, or correct its fields."),
    "placeholder": Code("warning", "A template's placeholder is left over", "Fill it in, or remove it."),
    "link-broken": Code("warning", "A link to a lesson leads nowhere", "Correct the link, or remove it."),
    "secret": Code("warning", "The lesson holds a secret", "Revoke and remove it, or list it in the setting allow."),
    "invisible-text": Code("warning", "The text holds characters that a reviewer cannot see", "Remove them."),
    "guard-doubtful": Code("warning", "A guard's pattern may never match", "Try it with `hardwon guard --prove`."),
    "drift-path": Code("warning", "A cited file has moved or gone", _REFRESH),
    "drift-symbol": Code("warning", "A cited code symbol has gone", _REFRESH),
    "drift-link": Code("warning", "A linked file has moved or gone", _REFRESH),
    "drift-reworked": Code("warning", "The lesson's fix has gone or changed", "`hardwon refresh LESSON` shows how."),
    "drift-commit": Code("warning", "A cited commit is not in the history", _REFRESH),
}
_FAMILIES = {code.partition("-")[0] for code in CODES}


def selected(only: Iterable[str] = (), ignore: Iterable[str] = ()) -> frozenset[str]:
    """The codes to report. A name is a code, a code's first word (`date`) or a severity; commas separate several."""
    return frozenset((_codes_named(only) or set(CODES)) - _codes_named(ignore))


def asks_for_drift(only: Iterable[str]) -> bool:
    """Whether drift is named outright, and so has to be looked for."""
    return any(name.strip().startswith("drift") for name in ",".join(only).split(","))


def _codes_named(names: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for name in filter(None, map(str.strip, ",".join(names).split(","))):
        codes = {code for code, kind in CODES.items() if name in (code, code.partition("-")[0], kind.severity)}
        if not codes:
            hint = did_you_mean(name, sorted({*CODES, *_FAMILIES})) or f"The codes are {', '.join(CODES)}."
            raise HardwonError(f"no finding has the code {name!r}", fix=hint)
        found |= codes
    return found


class TextEdit(NamedTuple):
    """`text` takes the place of the characters `start:end`, counted from the start of `line`."""

    line: int
    start: int
    end: int
    text: str


class Violation(NamedTuple):
    """A finding before it has a path. `line` counts from 0. `edit` is its mechanical repair, if any."""

    code: str
    line: int
    message: str
    fix: str = ""
    edit: TextEdit | None = None

    def finding(self, path: str) -> Finding:
        code = CODES[self.code]
        return Finding(
            path, self.line + 1, self.code, code.severity, self.message, self.fix or code.fix, self.edit is not None
        )


def quote_value(value: str) -> str:
    """A user's value, fit to stand in a message."""
    return f'"{shorten(one_line(value), 60)}"'
