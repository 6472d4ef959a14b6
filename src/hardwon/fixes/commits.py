"""The commits that may be a lesson's fix: those that it cites, its pull requests, and the one that it came with."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from hardwon.workspace.git import GitError
from hardwon.workspace.git_log import Commit, read_log
from hardwon.workspace.workspace import Workspace

if TYPE_CHECKING:
    from hardwon.documents.lesson import Lesson

_COMMIT = r"(?<![\w-])[0-9a-f]{7,64}(?![\w-])"
_PULL_REQUEST = r"(?i)(?:(?:\b|_)(?:PRs?|pull request)\W{1,5}|/pull/)(\d{1,7})\b"
_MERGED = r".*\(#(\d+)\)$|Merge pull request #(\d+) "  # the subjects that GitHub gives a squash and a merge
_MAX_CITED = 10  # commits, and pull requests


class FixClues(NamedTuple):
    """What a lesson says about its fix. It is plain data, so it can be stored and looked up again as history grows."""

    path: str
    line: int  # where an entry starts in its file; 0 for a lesson that has its file to itself
    named: Sequence[str]  # ids that it calls commits
    ids: Sequence[str]  # anything else that looks like an id
    pull_requests: Sequence[str]


class FixCommits(NamedTuple):
    """Full ids. A lesson also cites the commit that brought the bug, and failed tries, so not each one is the fix."""

    cited: list[str]
    merged: list[str]  # of the pull requests that it names
    added: str  # the commit that added the lesson; empty if it is not committed

    @property
    def all(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.cited, *self.merged, self.added])))


def clues_of(lesson: "Lesson") -> FixClues:
    text = lesson.text
    named = [*lesson.document.front.texts("commits"), *re.findall(rf"(?i)\bcommits?\W{{1,4}}({_COMMIT})", text)]
    return FixClues(
        lesson.path,
        lesson.line if lesson.anchor else 0,
        _first(named, 5 * _MAX_CITED),
        _first(re.findall(_COMMIT, text), 5 * _MAX_CITED),
        _first(re.findall(_PULL_REQUEST, text), _MAX_CITED),
    )


class FixFinder:
    """Finds the fixes of many lessons with a few runs of git. It reads the history of HEAD once, so do not keep it."""

    def __init__(self, workspace: Workspace, log: list[Commit] | None = None) -> None:
        """`log` is the history to look in, newest first, for a caller that has read it already."""
        self._git = workspace.git
        if log is not None:
            self.log = log

    @cached_property
    def log(self) -> list[Commit]:
        """Every commit's message, newest first."""
        return read_log(self._git, "HEAD", changes=False) if self._has_commits else []

    def commits_of(self, lesson: "Lesson") -> FixCommits:
        return self.find([clues_of(lesson)])[0]

    def find(self, lessons: Sequence[FixClues], *, with_added: bool = True) -> list[FixCommits]:
        """The commit that added a lesson is the costly one to find, and stays empty unless `with_added`."""
        if not self._has_commits:
            return [FixCommits([], [], "") for _ in lessons]
        ids = self._resolve(name for each in lessons for name in (*each.named, *each.ids))
        added = self._adding_commits([each.path for each in lessons if with_added and not each.line])
        blamed = {path: self._blame(path) for path in {each.path for each in lessons if with_added and each.line}}
        return [
            FixCommits(
                _first((ids[name] for name in (*each.named, *each.ids) if name in ids), _MAX_CITED),
                [commit for number in each.pull_requests for commit in self._merges.get(number, ())],
                blamed.get(each.path, {}).get(each.line, "") if each.line else added.get(each.path, ""),
            )
            for each in lessons
        ]

    @cached_property
    def _has_commits(self) -> bool:
        return self._git.resolve("HEAD") is not None

    @cached_property
    def _merges(self) -> dict[str, list[str]]:
        """The commits that merged or squashed each pull request, by its number."""
        found = defaultdict(list)
        for commit in self.log:
            if merged := re.match(_MERGED, commit.subject):
                found[merged[1] or merged[2]].append(commit.id)
        return found

    def _resolve(self, names: Iterable[str]) -> dict[str, str]:
        """The full id of each name that is a commit here."""
        wanted = [name for name in dict.fromkeys(names) if re.fullmatch(r"[\w./~^-]+", name)]
        request = "".join(f"{name}^{{commit}}\n" for name in wanted)
        answers = self._git.run("cat-file", "--batch-check", stdin=request, ok=(0, 128)).splitlines() if wanted else []
        return {name: line.split()[0] for name, line in zip(wanted, answers, strict=False) if " commit " in line}

    def _adding_commits(self, paths: Sequence[str]) -> dict[str, str]:
        """The commit that added each file. One that was moved unchanged is followed, within its top folder."""
        if len(paths) == 1:
            log = read_log(self._git, "--follow", "--diff-filter=A", "-1", paths=paths, renames=True)
            return {paths[0]: log[0].id} if log else {}
        tops = sorted({path.partition("/")[0] for path in paths})
        added: dict[str, str] = {}
        for commit in reversed(read_log(self._git, "--diff-filter=AR", paths=tops, renames=True) if tops else []):
            for change in commit.changes:
                added[change.path] = added.get(change.old_path, commit.id) if change.status == "R" else commit.id
        return added

    def _blame(self, path: str) -> dict[int, str]:
        """The commit that wrote each line of a file of entries."""
        try:
            output = self._git.run("blame", "--porcelain", "--no-textconv", "--", path)
        except GitError:  # it is not committed
            return {}
        lines = re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+)", output)
        return {int(number): commit for commit, number in lines if commit.strip("0")}


def _first(values: Iterable[str], count: int) -> list[str]:
    return list(dict.fromkeys(values))[:count]
