"""Applying a unified diff of one file, at exactly the lines that it names."""

import re

from hardwon.workspace.errors import HardwonError
from hardwon.workspace.source import split_lines

_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d+))? \+\d+(?:,\d+)? @@")


def patched(text: str, diff: str) -> str:
    """`text` with the diff made. The hunks' lengths are not trusted, so that a reviewer can edit an addition."""
    old = split_lines(text)
    new: list[str] = []
    position = 0
    for start, lines in _hunks(diff):
        if not position <= start <= len(old):
            raise _misfit(start)
        new += old[position:start]
        position = start
        for sign, line in lines:
            if sign == "+":
                new.append(line)
                continue
            # Editors and commit hooks strip the spaces that end a line of the diff.
            if position == len(old) or old[position].rstrip() != line.rstrip():
                raise _misfit(position)
            if sign == " ":
                new.append(old[position])
            position += 1
    return "".join(new + old[position:])


def changed_lines(diff: str, signs: str = "+-") -> list[str]:
    """The lines that a diff adds or removes, each after its sign."""
    return [sign + line.rstrip() for _, lines in _hunks(diff) for sign, line in lines if sign in signs]


def _hunks(diff: str) -> list[tuple[int, list[tuple[str, str]]]]:
    hunks: list[tuple[int, list[tuple[str, str]]]] = []
    for line in diff.rstrip("\n").split("\n"):
        if header := _HUNK.match(line):
            hunks.append((int(header[1]) if header[2] == "0" else max(int(header[1]) - 1, 0), []))
        elif not hunks:
            continue
        elif line.startswith("\\") and (lines := hunks[-1][1]):
            lines[-1] = lines[-1][0], lines[-1][1].removesuffix("\n")
        elif line[:1] in ("", " ", "+", "-"):
            hunks[-1][1].append((line[:1] or " ", f"{line[1:]}\n"))
        else:
            raise HardwonError(f"the diff has a line that starts with neither +, - nor a space: {line[:40]!r}")
    if not hunks:
        raise HardwonError("the diff is empty, or has no @@ line")
    return hunks


def _misfit(line: int) -> HardwonError:
    return HardwonError(f"the diff does not fit its target at line {line + 1}")
