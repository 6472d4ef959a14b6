"""Raw output, cut down to what identifies the failure."""

import re
from typing import NamedTuple

from hardwon.workspace.text import ESCAPES

_SMALL = 12_000  # characters that are read line by line; of more, only what surrounds signs of trouble
_LINE = 600
_MOST_ERRORS = 30
_MOST_LINES = 80
_MOST_SUSPECTS = 4_000

_TROUBLE = (
    r"error|fail|exception|panic|fatal|denied|refused|cannot|can't|could not|couldn't|unable to|not found|no such"
    r"|timed out|invalid|undefined|unexpected|unknown|missing|abort|segmentation|not permitted|assert|err!"
)
_IS_TROUBLE = re.compile(_TROUBLE)
_FAILURE = re.compile(
    r"(?:Error|Exception|[eE]rror(?:\[\w+\]| \w+\d)?|fatal|panic):|\b(?:ERROR|FATAL|FAIL|FAILED|ERR)\b|\[error\]"
    r'|^E  |panicked at|\(fail\)|"level": ?"error"|level=error|\s error \s'
)
_TERMINAL = re.compile(r'(?m)^\$ \S|^Traceback|^Exit code \d|^\s+at \S.*:\d|\.\w+[:(]\d+[:,]|^\W?\d\d:\d\d:\d\d|^\{"')
_NOISE = re.compile(
    r"\W*(?:\(pass\)|\(skip\)|PASS(?:ED)?\b|ok\s|RUN\s+\S|Compiling |Downloading |Requirement already|Exit code \d+$"
    r"|Traceback \(most|\d+ (?:pass|fail|test|error|skip)\w*(?:$|[ ,]+(?:\d|\(|in ))|Test(?:s| Files| Suites):? +\d"
    r"|Ran \d+ test|running \d+ test|test result:|error\]Process completed|collected \d|platform \w+ --|rootdir:)"
    r"|\s*[✓✔√]|.*(?:\.\.\. ?ok|\sPASSED(?:\s+\[.*\])?|\s[.s]+\s+\[ *\d+%\])$"
)
_FRAME = re.compile(r'\s*(?:at \S.*:\d+\)?$|File ".*", line \d|❯ \S+ ?\S*:\d+|\S+\.go:\d+ \+0x)')
_FOREIGN = re.compile(r"node_modules|site-packages|node:|/usr/lib|\(native|/rustc/|/lib/python|<frozen")
_VOLATILE = re.compile(
    r"\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d[:\d.,]*Z?)?|\b\d\d:\d\d:\d\d[\d.,]*"  # times
    r"|\b0x[0-9a-fA-F]{9,}|\b[0-9a-f]{8}-[0-9a-f-]{27}|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}\b"  # addresses and ids
    r"|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|\b\d+(?:\.\d+)? ?(?:ms|s)\b|\b\d{7,}\b"
    r"|(?<=[a-z])(?::\d+)+\b|(?<=[a-z])\(\d+,\d+\)|\bline \d+|^\W*\d+ *[|│]|^\s*\d+:\d+"  # line numbers
    r"|(?:/Users|/home|[A-Z]:\\+Users)[/\\]+[^/\\\s]+"
)


class Line(NamedTuple):
    text: str
    is_error: bool


def is_output(text: str) -> bool:
    """Whether `text` was printed by a program, and not written by a person."""
    sample = text if len(text) < _SMALL else text[:_SMALL] + "\n" + text[-_SMALL:]
    lines = [line for line in sample.split("\n") if line.strip()]
    if sum(line.startswith(("# ", "## ", "### ", "- ", "* ")) for line in lines) > max(1, len(lines) // 5):
        return False
    if len(text) > 4 * _SMALL or "\x1b[" in sample:
        return True
    sentences = sum(len(line) > 80 and line.rstrip().endswith((".", "?", "。")) for line in lines)
    if sentences * 3 > len(lines) > 2:
        return False
    trouble = len(lines) > 1 and _IS_TROUBLE.search(sample.lower())
    return bool(trouble or _TERMINAL.search(sample) or any(map(_FAILURE.search, lines)))


def message_in(line: str) -> str:
    """The error that a line states, from its name on. A failed assertion states none: its test is the news."""
    lowered = line.lower()
    signs = [at for sign in ("Error: ", "Exception: ", "error: ", "fatal: ", "panic: ") if (at := line.find(sign)) >= 0]
    if not signs or "assert" in lowered or "expect" in lowered.replace("unexpected", ""):
        return ""
    return line[line.rfind(" ", 0, min(signs)) + 1 :]


def reduce_lines(output: str) -> list[Line]:
    """The lines that say what went wrong and those around them, less whatever differs from run to run."""
    raw = output.replace("\r\n", "\n").split("\n") if len(output) <= _SMALL else _around_trouble(output)
    kept: dict[str, int] = {}
    for line in raw:
        line = _without_escapes(line.rpartition("\r")[2] or line)
        if _NOISE.match(line) or (_FRAME.match(line) and _FOREIGN.search(line)):
            continue
        alarm = 0 if _FRAME.match(line) else 2 if _FAILURE.search(line) else bool(_IS_TROUBLE.search(line.lower()))
        line = steady(line)
        if any(map(str.isalpha, line)):
            kept.setdefault(line, alarm)
    return _most_telling(list(kept.items()))


def steady(line: str) -> str:
    """Without what differs from run to run."""
    return " ".join(_VOLATILE.sub(" ", line).split())


def _without_escapes(line: str) -> str:
    line = re.sub(ESCAPES, "", line[: 50 * _LINE]) if "\x1b" in line else line
    trouble = _IS_TROUBLE.search(line.lower()) if len(line) > _LINE else None
    start = max(trouble.start() - _LINE // 3, 0) if trouble else 0
    return line[start : start + _LINE].rstrip()


def _around_trouble(output: str) -> list[str]:
    """From a long log: its first lines, its last, and the neighbourhood of each distinct sign of trouble."""
    lines = output.replace("\r\n", "\n").split("\n")
    suspects = {}  # by the line without its digits, so that one message repeated counts once
    no_digits = str.maketrans("", "", "0123456789")
    for number, line in enumerate(lines):
        if _IS_TROUBLE.search(line.lower()):
            suspects[line[:_LINE].translate(no_digits)] = number
    latest = sorted(suspects.values())[-_MOST_SUSPECTS:]
    cleaned = {number: _without_escapes(lines[number]) for number in latest}
    real = [number for number, line in cleaned.items() if not _NOISE.match(line)]
    failures = [number for number in real if _FAILURE.search(cleaned[number])]
    centres = failures[:5] + failures[-_MOST_ERRORS:] or real[-_MOST_ERRORS:]
    near = {number + step for number in centres for step in range(-2, 6)}
    near |= set(range(len(lines) - (5 if centres else _MOST_LINES), len(lines)))
    return [lines[number] for number in sorted(near) if 0 <= number < len(lines)]


def _most_telling(lines: list[tuple[str, int]]) -> list[Line]:
    """Where there are too many lines: the clearest errors, the latest first, and what is nearest to them."""
    errors = sorted((n for n, (_, alarm) in enumerate(lines) if alarm), key=lambda n: (-lines[n][1], -n))
    errors = errors[:_MOST_ERRORS]
    anchors = errors or [len(lines)]
    by_distance = sorted(range(len(lines)), key=lambda n: min(abs(n - anchor) for anchor in anchors))
    return [Line(lines[n][0], n in errors) for n in sorted(by_distance[:_MOST_LINES])]
