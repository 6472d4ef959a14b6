"""Commits, read in one pass and without the contents of any file."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from hardwon.analysis.file_kinds import substance
from hardwon.mining.history.messages import Message
from hardwon.workspace.git import DIFF_FLAGS, Git

DAY = 24 * 60 * 60

_FIELDS = ("%H", "%at", "%ct", "%an <%ae>", "%s", "%b")
_BOT = re.compile(r"(?i)\[bot\]|\b(?:dependabot|renovate|greenkeeper|github-actions|pre-commit-ci)\b|[ _-]bot <|^bot <")


@dataclass(eq=False)
class Commit:
    """`written` is the author's time, which a rebase keeps; `landed` is the committer's."""

    id: str
    written: int
    landed: int
    author: str
    message: Message
    files: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)

    @cached_property
    def substance(self) -> frozenset[str]:
        """Pages at the root, such as an agent's instructions, are edited along with anything."""
        files = substance(self.files)
        return frozenset([file for file in files if "/" in file or not file.endswith(".md")] or files)

    @cached_property
    def is_trivial(self) -> bool:
        only_paperwork = bool(self.files) and not self.substance
        return only_paperwork or bool(_BOT.search(self.author)) or self.message.is_trivial


def read_commits(git: Git, *selection: str) -> list[Commit]:
    """What `git log SELECTION` lists, oldest first and without merges. A moved file goes by its latest name."""
    layout = "--format=%x00" + "%x00".join(_FIELDS)
    flags = ("-z", "--no-merges", "--root", "--name-status", "-M100%", "--no-notes", *DIFF_FLAGS, layout)
    parts = iter(git.run("log", *flags, *selection, "--").split("\0"))
    commits: list[Commit] = []
    moved: dict[str, str] = {}
    for part in parts:
        if len(mark := part.strip()) >= 40:
            written, landed, author, subject, body = (next(parts) for _ in _FIELDS[1:])
            commits.append(Commit(mark, int(written or 0), int(landed or 0), author, Message(subject, body)))
        elif mark.startswith("R"):
            old, new = next(parts), next(parts)
            moved[old] = moved.get(new, new)
            commits[-1].files.append(moved[old])
        elif mark:
            path = next(parts)
            commits[-1].files.append(moved.get(path, path))
            if mark == "A":
                commits[-1].added.append(moved.get(path, path))
    return commits[::-1]
