"""A first guess at a fix's `problem_type`."""

import re
from collections.abc import Sequence

from hardwon.analysis.file_kinds import kind_of, substance

# The first row that matches wins, so a leaked token is a matter of security before "leak" makes it one of speed.
_WORDS = (
    ("security_issue", r"security|vulnerab\w+|cve-\d+|xss|csrf|ssrf|injection|path traversal|redact\w*|secrets?"
                       r"|privilege\w*|auth\w* bypass|(token|credential|password)s? leak\w*"),
    ("test_failure", r"flak\w+|(failing|broken) (tests?|specs?)|(tests?|specs?) (fail\w*|isolation)"),
    ("database_issue", r"database|db|sql\w*|postgres\w*|mysql|db migrations?|foreign key|transactions?|integrityerror"),
    ("performance_issue", r"perf|performance|slow\w*|latency|n\+1|memory|oom|leaks?(?! into| to)|quadratic"),
    ("build_error", r"build\w*|compil\w+|ci|linker|bundl\w+|packaging|docker\w*|webpack|modulenotfounderror"),
    ("runtime_error", r"crash\w*|panic\w*|segfault|\w*exception|\w+error|traceback|deadlock\w*|races?|hang(s|ing)?"
                      r"|null|nil|nonetype|undefined|overflow"),
    ("ui_bug", r"ui|css|layout|button|modal|scroll\w*|tooltip|dark mode|z-index|flicker\w*"),
    ("integration_issue", r"api|webhooks?|oauth|sdk|upstream|https?|grpc|time-?outs?|rate.limit\w*|reconnect\w*"),
)  # fmt: skip
_PATTERNS = [(name, re.compile(rf"(?i)\b(?:{words})\b")) for name, words in _WORDS]


def suggest_type(text: str, files: Sequence[str]) -> str:
    """Guess from the words of a subject or an error, or else from the files that were changed."""
    changed = substance(files)
    kinds = set(map(kind_of, changed))
    if kinds == {"test"}:
        return "test_failure"
    if named := next((name for name, pattern in _PATTERNS if pattern.search(text)), ""):
        return named
    if "migration" in kinds:
        return "database_issue"
    if changed and all(file.startswith(".github/") or kind_of(file) == "dependencies" for file in changed):
        return "build_error"
    return "ui_bug" if changed and all(file.endswith((".css", ".scss", ".html")) for file in changed) else "logic_error"
