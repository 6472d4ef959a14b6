"""Recognising a failure in a program's output. Every other module asks this one.

A line can be evidence of three strengths: it names an error (`KeyError: 'sku'`), it is in a form in which tools report
errors (`--- FAIL: TestPay`), or it only has a word such as "refused". The patterns are compiled on first use, because
the hook imports this module and needs only some of them.
"""

import re
from typing import Literal

from hardwon.workspace.text import ESCAPES, one_line, printable, shorten

_HEAD, _TAIL = 10_000, 40_000  # characters that are read of a long output
_MAX_LINE = 1_000
_QUOTED_LINES, _QUOTED_LENGTH = 3, 200

# For a byte search of output that is too long for patterns. The first four find an error among lines of "0 errors".
FAILURE_KEYWORDS = ("error:", "error[", "exception:", "failed", "error", "fail", "panic", "fatal", "exception")

_FAILURE_PHRASE = r"denied|refused|cannot|can't|could not|unable to|not found|no such|timed out|invalid|segmentation"
_FAILURE_WORDS = (
    f"error|fail|exception|panic|fatal|{_FAILURE_PHRASE}|couldn't|undefined|unexpected|unknown|missing|abort"
    "|not permitted|assert|err!"
).split("|")
_ERROR_NAME = r"(?:Error|Exception|error|fatal|panic)(?: ?\[[\w-]+\]| \w+\d)?:"
_ERROR_LINE = (
    rf"(?P<label>{_ERROR_NAME}|\b(?:ERROR|FATAL|FAIL|FAILED|ERR)\b)"
    r'|^E  |^npm error |^\W*ERR_[A-Z_]+\s|^make.*\*\*\*|panicked at|\(fail\)|\[error\]|"level": ?"error"|level=error'
    r"|: (?:fatal )?error\b|\d +error  |^\S+\.go:\d+:\d+: "
    r"|^\S+: .*(?:not found|No such file or directory|Permission denied)$|^\S+: (?:command not found:|No module named) "
)
# Source code, stack frames, assertion diffs and the names of passing tests mention errors without reporting one.
_NOT_A_MESSAGE = (
    r'\s*(?:(?:raise|except|throw|catch|class) |//|# |> |\d+ *[|│]|at |File "|E +[-+?] |Exit code )'
    r"|.*\b0 (?:errors|failed)|(?:\S+:)?\s*(?:\(pass\)|✓|✔|--- PASS:) |\S+ PASSED"
    r"|\s*error: (?:subprocess-exited-with-error|metadata-generation-failed)"  # pip, before the build's own error
)
_RUN_FAILED = (
    r"(?m)^Traceback \(most|\b[1-9]\d* (?:failed|failing|failures?|fail|errors?)\b|BUILD FAIL|^\W+fail [1-9]"
    r"|(?:exit(?:ed with)?|failed with exit) (?:code|status):? [1-9]"
)
# People write these too, so they count only in text that is known to be a command's output.
_PLAIN_ERROR = r"(?m)Segmentation fault|\bERR_[A-Z]|Module not found|^(?:Cannot|Could not|Unable to) "
_RUN_PASSED = r"(?m)^\W*(?:Tests:? +)?\d+ passed|^OK\b|^test result: ok|^ *0 fail|\b0 failures"
_TESTS_PASSED = r"(?m)\b[1-9]\d* pass|^OK\b|^ok\s|^PASS\b|\bpass [1-9]|\b[1-9]\d* \w+, 0 failures|BUILD SUCCESS"

# Prose about something that went wrong, as in a request or a commit message.
_PROBLEM_IN_PROSE = (
    r"(?i)\b(?:fail\w*|broke\w*|breaks?|crash\w*|hung|hang(?:s|ing)?|thr[eo]w\w*|raise[sd]|caus\w+|never|silently|lost"
    r"|wrong\w*|errors?|blocked|stuck|leak\w*|timed? ?out|times out|missing|ignored|rejected|twice|slow|happen\w+"
    r"|occur\w+|cannot|(?:could|did|does|was|is|can|wo)(?:n't| not)|can't)\b|\w(?:Error|Exception)\b"
)
_QUOTE = r"""`([^`]{1,300})`|"([^"]{1,300})"|(?<!\w)'([^'\n]{8,300})'(?!\w)"""

# What stopped a command. The first cause with a phrase in the error is taken.
Cause = Literal["luck", "no service", "no program", "bad call", "not found", "failed checks", "other"]
_CAUSES: dict[Cause, str] = {
    "luck": "timed out|timeout exceeded|timeout waiting|deadline exceeded|etimedout|econnreset|eai_again|enotfound"
    "|resolve host|name resolution|failed to fetch|internal server error|connectionreset"
    "|network is|network error|connection reset|socket hang up|rate limit|too many requests|bad gateway|unavailable"
    "|http 50|status 50|try again"
    '|": eof|index.lock|.lock:|is locked|get lock|acquire lock|file lock|ebusy|already in use',
    "no service": "connection refused|econnrefused|daemon running|could not connect|couldn't connect",
    "no program": "command not found|: not found|is not recognized as",
    "bad call": "unknown option|unknown flag|unknown command|unknown arg|unknown json field|unknown shorthand"
    "|unrecognized|illegal option|invalid option|unexpected argument|no such option|no such command|not defined: -"
    '|missing script|script not found|no_script|" not found|no rule to make|no task|is being deprecated|usage:'
    "|no matches found|invalid command code|unknown compiler option",
    "not found": "no such file|not found|could not find|cannot find|can't find|can't open|couldn't find|enoent"
    "|did not match any|cannot change to|does not exist|no module named|no configuration file",
}
_OUTSIDE_CAUSES: tuple[Cause, ...] = ("luck", "no service")
_CHECKS_FAILED = r"[1-9]\d* (?:fail|error|problem|issue)|FAIL\b|AssertionError|error TS"


def find_failure_word(text: str) -> int:
    """Where the first word such as "error", "refused" or "not found" is, or -1."""
    lowered = text.lower()
    return min((lowered.index(word) for word in _FAILURE_WORDS if word in lowered), default=-1)


def mentions_failure(text: str) -> bool:
    """The weakest evidence: a word such as "error" or "refused", even inside a test's name."""
    lowered = text.lower()
    return any(word in lowered for word in _FAILURE_WORDS)


def is_error_line(line: str) -> bool:
    """Whether the line is in a form in which tools report errors."""
    return bool(re.search(_ERROR_LINE, line))


def named_error(line: str) -> str:
    """The error that a line names, from the name on: `KeyError: 'sku'`. Empty if it names none."""
    found = re.search(rf"{_ERROR_NAME} +\S", line)
    return line[line.rfind(" ", 0, found.start()) + 1 :] if found else ""


def describes_problem(prose: str) -> bool:
    """Whether a person's words say that something went wrong."""
    return bool(re.search(_PROBLEM_IN_PROSE, prose))


def shows_failure(output: str) -> bool:
    """Whether a command failed, where its exit status is unknown or hidden by a pipe."""
    text = _both_ends(output)
    if re.search(_RUN_FAILED, text):
        return True
    if re.search(_RUN_PASSED, text[-500:]):  # tests that pass may log errors on their way
        return False
    return bool(re.search(_PLAIN_ERROR, text)) or any(map(_reports_error, _lines(text)))


def ends_well(output: str) -> bool:
    """Stricter than `not shows_failure`: the end reports a pass, or has no word of failure."""
    end = _both_ends(output)[-500:]
    return bool(re.search(_RUN_PASSED, end)) or not mentions_failure(re.sub(r"(?i)--\S+|\b(?:0|no) \w+", "", end))


def reports_passing_tests(output: str) -> bool:
    """Whether a test runner says that it ran tests, and that they passed."""
    end = _both_ends(output)[-2000:]
    return bool(re.search(_TESTS_PASSED, end)) and "no tests to run" not in end


def errors_in_output(output: str) -> list[str]:
    """The distinct lines of the strongest kind that the output has, in the order printed."""
    lines = _lines(_both_ends(output))
    suspects = [line for line in lines if is_error_line(line) or mentions_failure(line)]
    suspects = [line for line in suspects if not re.match(_NOT_A_MESSAGE, line)]
    named = [line for line in suspects if named_error(line) or "panicked at " in line]
    best = [one_line(line.removeprefix("E ")) for line in named or [*filter(is_error_line, suspects)] or suspects]
    # pytest repeats each error in its summary, after the test's name.
    return list(dict.fromkeys([line for line in best if not line.startswith(("FAILED ", "ERROR "))] or best))


def errors_in_prose(text: str) -> list[str]:
    """The error messages that a person quotes: in quotation marks or code spans, or as the rest of a line."""
    quotes = [quote for found in re.findall(_QUOTE, text) if " " in (quote := one_line("".join(found)))]
    found = [each for each in quotes if is_error_line(each) or re.search(rf"(?i)\berror \S|{_FAILURE_PHRASE}", each)]
    found += map(one_line, re.findall(r'(?i)\b(?:fail|crash|die)\w*\s+with:?\s+"([^"]{8,300})"', text))
    for line in (line[: 2 * _MAX_LINE] for line in text.split("\n")):
        if (error := named_error(line)) and not re.search('[`"]', line.removesuffix(error) + error.partition(":")[0]):
            found.append(shorten(re.split(r"(?<=\.) (?=[A-Z])", error)[0].strip().lstrip("(*'"), 300))
    return [each for each in dict.fromkeys(found) if not any(each != other and each in other for other in found)][:5]


def quote_failure(output: str) -> list[str]:
    """A few short lines that say what went wrong, redacted. Output that has no error line gives its last lines."""
    from hardwon.analysis.secrets import redact

    text = redact(_both_ends(output))[0]  # before anything is cut: half a secret would not be recognised
    last = [one_line(line) for line in _lines(text) if not line.startswith("Exit code ")][-_QUOTED_LINES:]
    return [shorten(printable(line), _QUOTED_LENGTH) for line in errors_in_output(text)[:_QUOTED_LINES] or last]


def cause_of(error: str, output: str) -> Cause:
    """`error` is what `quote_failure` gave. Tests print all kinds of errors, so their count of failures comes first."""
    if re.search(_CHECKS_FAILED, _both_ends(output)[-3000:]):
        return next((cause for cause in _OUTSIDE_CAUSES if _has_phrase(error, cause)), "failed checks")
    return next((cause for cause in _CAUSES if _has_phrase(error, cause)), "other")


def _has_phrase(error: str, cause: Cause) -> bool:
    """A phrase does not begin inside a word: `ModuleNotFoundError` has nothing to do with `ENOTFOUND`."""
    text = error.lower()
    return any(
        not (phrase[0].isalpha() and before[-1:].isalpha())
        for phrase in _CAUSES[cause].split("|")
        for before in text.split(phrase)[:-1]
    )


def _reports_error(line: str) -> bool:
    """A label such as `ERROR` counts only among the first three words: later on, it is part of a sentence."""
    found = re.finditer(_ERROR_LINE, line)
    is_report = any(not each["label"] or len(f"{line[: each.start()]}x".split()) <= 3 for each in found)
    return is_report and not re.match(_NOT_A_MESSAGE, line)


def _lines(text: str) -> list[str]:
    """The lines that have words, as a terminal would show them: a carriage return starts the line again."""
    lines = (line.rpartition("\r")[2][:_MAX_LINE] for line in text.split("\n"))
    if "\t20" in text:  # `gh run view --log` starts each line with its job, step and time
        lines = (re.sub(r"^[^\t]*\t[^\t]*\t\S?20\S+Z (?:##\[error\])?", "", line) for line in lines)
    return [line for line in lines if any(map(str.isalpha, line))]


def _both_ends(output: str) -> str:
    if len(output) > _HEAD + _TAIL:
        tail = output[-_TAIL:]
        output = output[:_HEAD].rpartition("\n")[0] + tail[max(tail.find("\n"), 0) :]
    output = output.replace("\r\n", "\n")
    if "Remainder of file ignored" in output:  # Python prints a traceback for a broken .pth file, and carries on
        output = re.sub(r"(?s)Error processing line \d+ of .{,3000}?Remainder of file ignored", "", output)
    return re.sub(ESCAPES, "", output) if "\x1b" in output else output
