"""Telling from its output that a command failed, and quoting the failure."""

import re

from hardwon.workspace.text import ESCAPES, one_line, printable, shorten

_HEAD = 10_000
_TAIL = 40_000
_QUOTED_LINES = 3
_QUOTED_LINE = 200

# Each is a way in which tools report an error. A mere mention of one, as in a test's name, matches none.
_REPORT = (
    r"(?m)^(?:\S+ ){0,2}\W{0,8}(?:[\w.:]*(?:Error|Exception)(?: \[\w+\])?: |(?:error|fatal|panic)(?:\[\w+\]| \w+\d)?: "
    r"|ERROR\b|FATAL\b|FAIL(?:ED)?\b|ERR!|npm error )|^E   |: (?:fatal )?error\b|\d +error  |panicked at|\(fail\)"
    r"|^make.*\*\*\*|^\S+: .*(?:not found|No such file or directory|Permission denied)$|Segmentation fault"
    r'|^\S+\.go:\d+:\d+: |\[error\]|"level": ?"error"|\bERR_[A-Z]|Module not found|^(?:Cannot|Could not|Unable to) '
)
_TROUBLE = r"error|exception|failed|denied|refused|cannot|could not|unable to|not found|timed out|invalid|expected"
_VERDICT = (
    r"(?m)^Traceback \(most|\b[1-9]\d* (?:failed|failing|failures?|fail|errors?)\b|BUILD FAIL|^\W+fail [1-9]"
    r"|(?:exit(?:ed with)?|failed with exit) (?:code|status):? [1-9]"
)
_ALL_PASSED = r"(?m)^\W*(?:Tests:? +)?\d+ passed|^OK\b|^test result: ok|^ *0 fail|\b0 failures"


def shows_failure(output: str) -> bool:
    """For a command whose exit status is unknown."""
    text = _ends(output)
    if re.search(_VERDICT, text):
        return True
    report = re.search(_REPORT, text)  # tests that pass may log errors on their way
    return bool(report) and not re.search(_ALL_PASSED, text[-500:])


def quote(output: str) -> list[str]:
    """The few lines that best say what went wrong, redacted."""
    from hardwon.analysis.secrets import redact

    # Redaction comes first: a secret that was cut short would no longer be recognised.
    lines = [line.rpartition("\r")[2] for line in redact(_ends(output))[0].split("\n")]
    lines = [line for line in lines if any(map(str.isalpha, line)) and not line.startswith("Exit code ")]
    reports = [line for line in lines if re.search(_REPORT, line[: 2 * _QUOTED_LINE])]
    reports = reports or [line for line in lines if re.search(_TROUBLE, line[: 2 * _QUOTED_LINE].lower())]
    best = list(dict.fromkeys(map(one_line, reports or lines[-_QUOTED_LINES:])))[:_QUOTED_LINES]
    return [shorten(printable(line.removeprefix("E ")), _QUOTED_LINE) for line in best]


def _ends(output: str) -> str:
    if len(output) > _HEAD + _TAIL:
        tail = output[-_TAIL:]
        output = output[:_HEAD].rpartition("\n")[0] + tail[max(tail.find("\n"), 0) :]
    output = output.replace("\r\n", "\n")
    return re.sub(ESCAPES, "", output) if "\x1b" in output else output
