"""Unified diffs: parsing one into files, hunks and numbered lines, and applying one to a text.

The hook may import this, so it imports little.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hardwon.workspace.errors import HardwonError

_HUNK_HEADER = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@ ?(.*)")


class DiffLine(NamedTuple):
    """`number` counts from 1: in the old file for a removed line, and in the new file for any other."""

    sign: str  # "+", "-", or " " for context
    number: int
    text: str


class Hunk(NamedTuple):
    """On a side whose count is 0, the start is the line that the change comes after."""

    old_start: int
    old_count: int
    new_start: int
    new_count: int
    heading: str  # the enclosing definition, as git guesses it
    body: list[str]  # as in the diff, each line after its sign

    @property
    def added(self) -> list[str]:
        return [line[1:].removesuffix("\r") for line in self.body if line[:1] == "+"]

    @property
    def removed(self) -> list[str]:
        return [line[1:].removesuffix("\r") for line in self.body if line[:1] == "-"]

    def lines(self) -> Iterator[DiffLine]:
        old, new = self.old_start, self.new_start
        for line in self.body:
            if (sign := line[:1] or " ") != "\\":
                yield DiffLine(sign, old if sign == "-" else new, line[1:].removesuffix("\r"))
                old, new = old + (sign != "+"), new + (sign != "-")


class FileDiff(NamedTuple):
    """A new file has no `old_path`, and a deleted one no `new_path`. A binary or merely renamed file has no hunks."""

    old_path: str
    new_path: str
    hunks: list[Hunk]

    @property
    def path(self) -> str:
        return self.new_path or self.old_path


def parse_diff(diff: str) -> list[FileDiff]:
    """The files of a diff, as git or `diff -u` prints it. Other text is skipped, and a diff may be cut off."""
    files: list[FileDiff] = []
    old_left = new_left = 0
    for line in diff.removesuffix("\n").split("\n"):
        sign = line[:1] or " "
        # Only a hunk's counts tell a removed `-- comment` from the `--- path` of the next file.
        if (old_left > 0 or new_left > 0) and sign in " +-\\":
            files[-1].hunks[-1].body.append(line)
            old_left, new_left = old_left - (sign in " -"), new_left - (sign in " +")
        elif hunk := _new_hunk(line):
            files = files or [FileDiff("", "", [])]
            files[-1].hunks.append(hunk)
            old_left, new_left = hunk.old_count, hunk.new_count
        else:
            _read_file_header(line.removesuffix("\r"), files)
            old_left = new_left = 0
    return files


def _new_hunk(line: str) -> Hunk | None:
    if not (header := _HUNK_HEADER.match(line)):
        return None
    return Hunk(int(header[1]), int(header[2] or 1), int(header[3]), int(header[4] or 1), header[5].rstrip(), [])


def _read_file_header(line: str, files: list[FileDiff]) -> None:
    if line.startswith("diff --git "):
        # A path may hold spaces. The two are the same length unless the file moved, and then later lines name them.
        path = _path(line[11 : 11 + (len(line) - 12) // 2], "a/")
        files.append(FileDiff(path, path, []))
        return
    if line.startswith("--- ") and (not files or files[-1].hunks):
        files.append(FileDiff("", "", []))
    if not files or files[-1].hunks:
        return
    if line.startswith(("--- ", "new file mode ")):
        files[-1] = files[-1]._replace(old_path=_path(line[4:], "a/") if line[0] == "-" else "")
    elif line.startswith(("+++ ", "deleted file mode ")):
        files[-1] = files[-1]._replace(new_path=_path(line[4:], "b/") if line[0] == "+" else "")
    elif moved := re.match(r"(?:rename|copy) (from|to) (.*)", line):
        path = _path(moved[2])
        files[-1] = files[-1]._replace(old_path=path) if moved[1] == "from" else files[-1]._replace(new_path=path)


def _path(field: str, prefix: str = "") -> str:
    name = field.partition("\t")[0]
    if re.fullmatch(r'"(?:[^"\\]|\\[abtnvfr"\\]|\\[0-3][0-7]{2})*"', name):  # git quotes an unusual name as C does
        name = name[1:-1].encode(errors="replace").decode("unicode_escape").encode("latin-1").decode(errors="replace")
    return "" if name == "/dev/null" else name.removeprefix(prefix)


def patched(text: str, diff: str) -> str:
    """`text` with one file's diff applied, at exactly the lines that the diff names."""
    old = re.findall(r"[^\n]*\n|[^\n]+", text)
    new: list[str] = []
    position = 0
    for hunk in _edited_hunks(diff):
        start = max(hunk.old_start - 1, 0) if hunk.old_count else hunk.old_start
        if not position <= start <= len(old):
            raise _does_not_fit(start)
        new += old[position:start]
        position = start
        for line, following in zip(hunk.body, [*hunk.body[1:], ""], strict=False):
            if line.startswith("+"):
                new.append(line[1:] if following.startswith("\\") else f"{line[1:]}\n")
            elif not line.startswith("\\"):
                # Editors and commit hooks strip the spaces that end a line of the diff.
                if position == len(old) or old[position].rstrip() != line[1:].rstrip():
                    raise _does_not_fit(position)
                if not line.startswith("-"):
                    new.append(old[position])
                position += 1
    return "".join(new + old[position:])


def changed_lines(diff: str, signs: str = "+-") -> list[str]:
    """The lines that one file's diff adds or removes, each after its sign."""
    lines = (line for hunk in _edited_hunks(diff) for line in hunk.lines())
    return [line.sign + line.text.rstrip() for line in lines if line.sign in signs]


def _edited_hunks(diff: str) -> list[Hunk]:
    """The hunks of a diff that a reviewer may have edited: their counts are ignored, and a stray line raises."""
    hunks: list[Hunk] = []
    for line in diff.rstrip("\n").split("\n"):
        if hunk := _new_hunk(line):
            hunks.append(hunk)
        elif hunks and line[:1] in " +-\\":
            hunks[-1].body.append(line)
        elif hunks:
            raise HardwonError(f"the diff has a line that starts with neither +, - nor a space: {line[:40]!r}")
    if not hunks:
        raise HardwonError("the diff is empty, or has no @@ line")
    return hunks


def _does_not_fit(line: int) -> HardwonError:
    return HardwonError(f"the diff does not fit its target at line {line + 1}")
