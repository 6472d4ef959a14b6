"""Whether the code still uses a concept's name and, if not, what became of the files that did."""

import os
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from hardwon.analysis.file_kinds import is_test_file
from hardwon.documents import discovery
from hardwon.documents.glossary import Concept
from hardwon.documents.locations import GLOSSARY, glossary_path
from hardwon.upkeep.drift.history import History
from hardwon.upkeep.drift.moves import ALLOW_GLOBS, EXCLUDE_VENDORED, Moves
from hardwon.upkeep.drift.tree import WorkTree
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.git_log import Commit
from hardwon.workspace.source import Source
from hardwon.workspace.workspace import Workspace

_NOT_CODE = (f"**/{GLOSSARY}", "docs/**", "doc/**", ".hardwon/**", ".specture/**", "**/CHANGELOG*", "**/*.lock")
_SAMPLED_COMMITS = 3
_PROSE = (".md", ".mdc", ".mdx", ".txt", ".rst")
_COMMENT = re.compile(r"""\s*(?:#(?!\[|define)|//|/?\*|--\s|;|<!--|\"{3}|'{3})""")
_MAX_FILES = 200


class PastUsage(NamedTuple):
    """The `files` that used to name a concept, those of them that `live` on, and the commit that `deleted` the last."""

    files: list[str]
    live: list[str]
    deleted: Commit | None
    was_replaced: bool  # other files came into their folders as they went


class CodeUsage:
    """Searches with `git grep`, which follows no links. Every file counts as code except docs, lessons and locks."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.tree = WorkTree(workspace)
        lessons = (f"{folder}/**" for folder in discovery.lesson_folders(workspace))
        self._code = [".", *(f":(glob,exclude){glob}" for glob in (*_NOT_CODE, *lessons)), *EXCLUDE_VENDORED]

    @cached_property
    def history(self) -> History:
        return History(self.workspace, [glossary_path(self.workspace)])

    @cached_property
    def moves(self) -> Moves:
        return Moves(self.history, self.tree)

    def in_code(self, names: Sequence[str]) -> bool:
        spellings = _spellings(names)
        return any(map(self._is_code, self._grep(spellings, "--untracked"))) or any(
            each in self._paths for each in spellings
        )

    def _is_code(self, path: str) -> bool:
        try:
            return bool(self.tree.text_of(path))
        except HardwonError:
            return True

    def past_of(self, concept: Concept) -> PastUsage | None:
        """None if no code has used the name since it was defined: many concepts never appear in code."""
        spellings = _spellings(concept.names)
        files = next(filter(None, (self._users(spellings, commit) for commit in self._sample_commits(concept))), [])
        if not files:
            return None
        moved = self.moves.follow(files)
        live = [moved.get(path, path) for path in files if path in moved or path in self.tree.files]
        commits = {self.moves.removed[path] for path in files if path in self.moves.removed}
        folders = {posixpath.dirname(path) for path in files}
        kinds = {posixpath.splitext(path)[1] for path in files}
        added = [change.path for commit in commits for change in commit.changes if change.status == "A"]
        added += self.workspace.git.untracked() if self.history.work_tree in commits else []
        was_replaced = any(posixpath.splitext(path)[1] in kinds or posixpath.dirname(path) in folders for path in added)
        return PastUsage(files, live, min(commits, key=self.history.age, default=None), was_replaced)

    @cached_property
    def _paths(self) -> str:
        return "\n".join(path.lower() for path in self.tree.files if not path.lower().endswith(".md"))

    @cached_property
    def _versions(self) -> list[tuple[Commit, str]]:
        versions = self.history.versions(glossary_path(self.workspace))
        blobs = self.workspace.git.blobs(edit.blob for edit in versions)
        return [(edit.commit, Source(blobs[edit.blob]).text) for edit in versions if edit.blob in blobs]

    def _sample_commits(self, concept: Concept) -> list[str]:
        """The last commit, the one that defined the concept, and a few between."""
        heading = re.compile(rf"(?m)^(?:#+ |[-*+ ]*\*\*){re.escape(concept.term)}")
        defined_at = next((self.history.age(commit) for commit, text in self._versions if heading.search(text)), 1)
        ages = dict.fromkeys(1 + (defined_at - 1) * step // _SAMPLED_COMMITS for step in range(_SAMPLED_COMMITS + 1))
        return [self.history.commits[age].id for age in ages if age < len(self.history.commits)]

    def _users(self, spellings: list[str], commit: str) -> list[str]:
        """The files that had the name at `commit`, provided that one was named after it or had it in its code.

        A phrase in a page, a comment or a test's title comes and goes with every rewording, so it is no evidence.
        """
        files = [path.partition(":")[2] for path in self._grep(spellings, commit)]
        built = [path for path in files if not is_test_file(path)]
        if any(spelling in path.lower() for path in built for spelling in spellings):
            return files
        sources = [f":(literal){path}" for path in built if not path.lower().endswith(_PROSE)][:_MAX_FILES]
        lines = Source(self._search(spellings, "-h", commit, "--", *sources)).text.splitlines() if sources else []
        return files if any(not _COMMENT.match(line) for line in lines) else []

    def _grep(self, spellings: list[str], where: str) -> list[str]:
        """The files with any of the spellings, in a commit or in the work tree."""
        found = self._search(spellings, "-l", "-z", where, "--", *self._code)
        return [os.fsdecode(path) for path in found.split(b"\0") if path]

    def _search(self, spellings: list[str], *arguments: str) -> bytes:
        patterns = [part for spelling in spellings for part in ("-e", spelling)]
        command = ("grep", "-I", "-i", "-F", "--no-color", "--no-line-number", "--no-column", *patterns, *arguments)
        return self.workspace.git.run_bytes(*command, ok=(0, 1, 128), env=ALLOW_GLOBS)


def _spellings(names: Sequence[str]) -> list[str]:
    """As prose, snake_case, kebab-case and camelCase would have them, less the ending that a plural changes."""
    found = []
    for name in names:
        words = re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", name).lower()) or [name.replace("\0", "")]
        words[-1] = re.sub(r"(?<=\w{4})(?:ies|y|(?<!s)s)$", "", words[-1])
        found += [joint.join(words) for joint in (" ", "_", "-", "")]
    return list(dict.fromkeys(found))
