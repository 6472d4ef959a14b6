"""Hypothesis strategies for what people type into frontmatter.

CI draws a few hundred seeded examples. `FUZZ=20000 pytest -m hypothesis` draws that many fresh ones.
"""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

_FUZZ = int(os.environ.get("FUZZ", "0"))
examples = settings(
    max_examples=_FUZZ or 150,
    derandomize=not _FUZZ,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

_PIECES = [
    *"`@*&!%|>,[]{}?-#:'\"\\=~ ",
    *(": ", " #", " # ", "- ", "<<", "---", "\t", "\x1b", "\x85", "\u2028", "é", "连接", "🐘"),
    *("word", "Two words", "3.10", "true", "null", "2025-10-24", "PR #685", "a.py:12", "https://example.com/a#b"),
]
values = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=6).map("".join).map(str.strip).filter(bool)
_keys = st.sampled_from(["title", "tags", "symptoms", "severity", "date", "module", "note", "related_pr"])
_lines = st.one_of(
    st.builds("{}: {}".format, _keys, values),
    st.builds("{}: [{}, {}]".format, _keys, values, values),
    st.builds("{}:\n  - {}\n  - {}".format, _keys, values, values),
    st.builds("{}:\n  inner: {}".format, _keys, values),
    st.builds("{}: {}\n  {}".format, _keys, values, values),
    st.builds("{}: |\n  {}".format, _keys, values),
    st.sampled_from(["", "# a comment", "severity: High  # agreed", "date: Oct 24, 2025", "tags: Redis, CI", "\t- x"]),
)
frontmatters = st.lists(_lines, max_size=5).map(lambda lines: "".join(f"{line}\n" for line in lines))
