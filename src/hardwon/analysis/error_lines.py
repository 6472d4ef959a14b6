"""Cutting a log down to the lines that identify its failure, so that it can be searched for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hardwon.analysis.failures import find_failure_word, is_error_line, mentions_failure, named_error
from hardwon.analysis.stopwords import STOPWORDS
from hardwon.workspace.text import ESCAPES

_SHORT_LOG = 12_000  # characters; of a longer log, only the lines around its errors are read
_MAX_LINE = 600
_MAX_ERRORS = 30
_MAX_LINES = 80
_MAX_SUSPECTS = 4_000
_SENTENCE_WORDS = 4
_OWN_WORDS = 15  # in sentences, for a text to be a person's message, whatever they pasted into it
_FIRST_PERSON = frozenset(("i", "i'm", "i've", "i'd", "my", "we", "our"))
_SOURCE_ENDINGS = tuple(".py .js .jsx .mjs .cjs .ts .tsx .go .rs .rb .java .kt .cs .php .c .cpp .h .swift".split())  # noqa: SIM905
_PLACE = -1  # the strength of a line that says where, below that of any other

_TERMINAL = r'(?m)^\$ \S|^Traceback|^Exit code \d|^\s+at \S.*:\d|\.\w+[:(]\d+[:,]|^\W?\d\d:\d\d:\d\d|^\{"'
_PASSED = r"(?m)^(?:\S+:)? *(?:\(pass\)|[✓✔]) .*\d ?m?s\b"  # a step or a test, with its time
_MARKDOWN = r"```|###? |\*\*\w"
# Lines that report progress or sum a run up. Fixed openings stand apart, because a long pattern is slow to compile.
_NOISE_OPENINGS = (
    "Compiling ", "Downloading ", "Requirement already", "Traceback (most", "test result:", "error]Process completed",
    "rootdir:", "plugins: ", "configfile: ", "cachedir: ", "test session starts", "short test summary", "FAILURES =",
    "Captured std", "Captured log", "pass)", "skip)",
)  # fmt: skip
_NOISE = re.compile(
    r"\W*(?:PASS(?:ED)?\b|ok\s|RUN\s+\S|Exit code \d+$|\d+ (?:pass|fail|test|error|skip)\w*(?:$|[ ,]+(?:\d|\(|in ))"
    r"|Test(?:s| Files| Suites):? +\d|(?:Ran|running) \d+ test|collected \d|platform \w+ --)"
    r"|.*(?:\.\.\. ?ok|\sPASSED(?:\s+\[.*\])?|\s[.s]+\s+\[ *\d+%\])$"
)
_FRAME = re.compile(r'\s*(?:at \S.*:\d+\)?$|File ".*", line \d|❯ \S+ ?\S*:\d+|\S+\.go:\d+ \+0x|--> |(?:> *)?\d+ *[|│])')
# A tool's standing advice, and a compiler's labels under the source: the same for every failure of a kind.
_ADVICE = re.compile(r"[\s=]*(?:hint|help|note|tip): | +\| +(?:\| +)*[-^~]")
# What the runner of a command adds after any failure.
_EPILOGUE = (
    "ELIFECYCLE", "exited with code", "Exited with code", "due to 1 previous error", "For more information about",
    "RUST_BACKTRACE", "A complete log of this run", " successful, ", " cached, ",
)  # fmt: skip
_THIRD_PARTY = ("node_modules", "site-packages", "node:", "/usr/lib", "(native", "/rustc/", "/lib/python", "<frozen")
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
    is_place: bool = False  # a stack frame, listed source code, the command or a hint: not how it failed


def is_output(text: str) -> bool:
    """Whether `text` was printed by a program, and not written by a person."""
    sample = text if len(text) < _SHORT_LOG else text[:_SHORT_LOG] + "\n" + text[-_SHORT_LOG:]
    lines = [line for line in sample.split("\n") if line.strip()]
    if sample.startswith("$ "):
        return True
    if sum(line.startswith(("# ", "## ", "### ", "- ", "* ")) for line in lines) > max(1, len(lines) // 5):
        return False
    if len(text) > 4 * _SHORT_LOG or "\x1b[" in sample:
        return True
    has_error = any(is_error_line(line[: 4 * _MAX_LINE]) for line in lines)
    sentences = sum(len(line) > 80 and line.rstrip().endswith((".", "?", "。")) for line in lines)
    if sentences * 3 > len(lines) > 2 and not has_error:
        return False
    words = _words_in_sentences(lines)
    # Tools print sentences too, but they neither speak of themselves nor put Markdown around their output.
    has_markdown = any(re.match(_MARKDOWN, line) for line in lines)
    if len(words) >= _OWN_WORDS and (has_markdown or not _FIRST_PERSON.isdisjoint(words)):
        return False
    if words and has_markdown and _is_title(lines[0]):
        return False
    if re.search(_PASSED, sample):
        return True
    if has_error or re.search(_TERMINAL, sample):
        return len(words) < 3 * _OWN_WORDS or bool(re.search(_TERMINAL, lines[0]))
    return len(lines) > 1 and len(words) < _OWN_WORDS and mentions_failure(sample)


def _is_title(line: str) -> bool:
    return line[0].isalpha() and not re.search(_TERMINAL, line) and not is_error_line(line[:_MAX_LINE])


def _words_in_sentences(lines: list[str]) -> list[str]:
    """The words of the lines that read like sentences, apart from errors and from fenced or indented text."""
    words: list[str] = []
    is_fenced = False
    for line in lines:
        is_fenced ^= line.startswith("```")
        own = [] if is_fenced or line[0].isspace() or is_error_line(line[:_MAX_LINE]) else line.lower().split()
        if len(own) >= _SENTENCE_WORDS and 7 * sum(word in STOPWORDS for word in own) >= len(own):
            words += own
    return words


def without_source_paths(line: str) -> str:
    """`tests/test_cart.py::test_total` becomes `test_total`."""
    return " ".join(
        piece for piece in line.replace("::", " ").split() if not piece.rstrip("\"':,()").endswith(_SOURCE_ENDINGS)
    )


def message_in(line: str) -> str:
    """The error that a line names. A failed assertion gives none: what identifies it is its test, not its wording."""
    lowered = line.lower()
    return "" if "assert" in lowered or "expect" in lowered.replace("unexpected", "") else named_error(line)


def reduce_lines(output: str) -> list[Line]:
    """The lines that say what went wrong and those around them, less whatever differs from run to run."""
    raw = output.replace("\r\n", "\n").split("\n") if len(output) <= _SHORT_LOG else _around_errors(output)
    lines = [_trimmed(line.rpartition("\r")[2] or line) for line in raw]
    kept: dict[str, int] = {}
    for line, is_place in zip(lines, _places(lines), strict=True):
        if _is_noise(line) or any(part in line for part in (_THIRD_PARTY if is_place else _EPILOGUE)):
            continue
        strength = _PLACE if is_place else 2 if is_error_line(line) else int(mentions_failure(line))
        line = steady(line)
        if any(map(str.isalpha, line)):
            kept.setdefault(line, strength)
    return _most_relevant(list(kept.items()))


def _is_noise(line: str) -> bool:
    if line.lstrip().startswith(("✓", "✔", "√")) or re.sub(r"^\W+", "", line).startswith(_NOISE_OPENINGS):
        return True
    return bool(_NOISE.match(line))


def _places(lines: list[str]) -> Iterator[bool]:
    """For each line, whether it is a frame, source code, a command or advice. Unlike failures share these lines."""
    in_pytest_report, previous = False, ""
    for line in lines:
        is_heading = line.startswith("_") and line.endswith("_")
        if is_heading or line.startswith(("===", "---")):
            in_pytest_report = is_heading
            yield False
        elif in_pytest_report:
            yield not line.startswith(("E ", ">"))
        else:
            is_source = previous.lstrip().startswith('File "') and line.startswith("    ")
            yield is_source or line.startswith("$ ") or bool(_FRAME.match(line) or _ADVICE.match(line.lower()))
        previous = line


def steady(line: str) -> str:
    """Without times, addresses, ids and line numbers, which differ from run to run."""
    return " ".join(_VOLATILE.sub(" ", line).split())


def _trimmed(line: str) -> str:
    """Without colours, and if it is very long, only the part around its first error."""
    line = re.sub(ESCAPES, "", line[: 50 * _MAX_LINE]) if "\x1b" in line else line
    start = max(find_failure_word(line) - _MAX_LINE // 3, 0) if len(line) > _MAX_LINE else 0
    return line[start : start + _MAX_LINE].rstrip()


def _around_errors(output: str) -> list[str]:
    """From a long log: its first lines, its last, and those around each distinct error."""
    lines = output.replace("\r\n", "\n").split("\n")
    suspects = {}  # by the line without its digits, so that one message repeated counts once
    no_digits = str.maketrans("", "", "0123456789")
    for number, line in enumerate(lines):
        if mentions_failure(line):
            suspects[line[:_MAX_LINE].translate(no_digits)] = number
    latest = sorted(suspects.values())[-_MAX_SUSPECTS:]
    cleaned = {number: _trimmed(lines[number]) for number in latest}
    real = [number for number, line in cleaned.items() if not _is_noise(line)]
    failures = [number for number in real if is_error_line(cleaned[number])]
    centres = failures[:5] + failures[-_MAX_ERRORS:] or real[-_MAX_ERRORS:]
    near = {number + step for number in centres for step in range(-2, 6)}
    near |= set(range(len(lines) - (5 if centres else _MAX_LINES), len(lines)))
    return [lines[number] for number in sorted(near) if 0 <= number < len(lines)]


def _most_relevant(lines: list[tuple[str, int]]) -> list[Line]:
    """Where there are too many lines: the clearest errors, the latest first, and what is nearest to them."""
    errors = sorted((n for n, (_, strength) in enumerate(lines) if strength > 0), key=lambda n: (-lines[n][1], -n))
    errors = errors[:_MAX_ERRORS]
    anchors = errors or [len(lines)]
    by_distance = sorted(range(len(lines)), key=lambda n: min(abs(n - anchor) for anchor in anchors))
    return [Line(lines[n][0], n in errors, lines[n][1] == _PLACE) for n in sorted(by_distance[:_MAX_LINES])]
