"""Regular expressions in linear time, through RE2. `^` and `$` are a line's ends."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import re2

from hardwon.workspace.errors import HardwonError
from hardwon.workspace.limits import MB

_MAX_MATCHES = 1_000  # in one file: each search is linear, but their number has to be bounded too


def _options(memory: int) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    return options


@functools.lru_cache(maxsize=4096)
def compiled(regex: str) -> Any:
    try:
        found = re2.compile(f"(?m){regex}".encode(), _options(2 * MB))
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        fix = "The syntax is RE2's, which has no look-around and no back-references."
        raise HardwonError(f"the regex cannot be used: {reason.replace('(?m)', '', 1)}", fix=fix) from None
    if found.search(b"") and found.search(b"\x01"):
        raise HardwonError(f"the regex {regex} matches everything")
    return found


def find(data: bytes, regex: str) -> Iterator[tuple[int, int]]:
    """The first and last line (from 1) of each match, without the white space at its ends."""
    line, position = 1, 0
    for _, match in zip(range(_MAX_MATCHES), compiled(regex).finditer(data), strict=False):
        text = match.group()
        start = match.end() - len(text.lstrip() or text)
        line, position = line + data.count(b"\n", position, start), start
        yield line, line + text.strip().count(b"\n")


class RegexSet:
    """Tells in one pass which of many regexes a file may match."""

    def __init__(self, regexes: Sequence[str]) -> None:
        self._regexes = list(regexes)
        self._set = re2.Set.SearchSet(_options(64 * MB))
        try:
            for regex in [*self._regexes, r"\z"]:
                self._set.Add(f"(?m){regex}".encode())
            self._set.Compile()
        except re2.error:
            self._set = None

    def passing(self, data: bytes) -> set[str]:
        """Out of memory, RE2 reports no match at all. The last regex always matches, so that case is noticed."""
        found = self._set.Match(data) if self._set else None
        if not found:
            return set(self._regexes)
        return {self._regexes[index] for index in found if index < len(self._regexes)}
