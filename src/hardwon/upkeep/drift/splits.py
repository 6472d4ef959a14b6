"""Whether a file's new path is where a lesson should point: the code that it cites may have gone elsewhere."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache

from hardwon.analysis.definitions import main_symbols
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.code_search import is_searched
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.references import MissingReference
from hardwon.workspace.source import Source

_MAX_PARTS = 60  # files that a removed one may have been split into
_MIN_SHARE_ELSEWHERE = 0.25  # of a file's definitions, from which it counts as split


class Splits:
    """Reads the last version of each of these removed files, with one git process."""

    def __init__(self, moves: Moves, missing: Sequence[MissingReference]) -> None:
        self._moves, self._tree, history = moves, moves.tree, moves.history
        files = {each.was for each in missing if each.reference.is_path and each.was in history.edits}
        self._last_blob = {path: history.edits[path][0].blob for path in files}
        self._blobs = history.git.blobs(blob for path, blob in self._last_blob.items() if is_searched(path))
        self._defined_in = cache(self._definitions_today)

    def followed(self, missing: MissingReference, lesson: Lesson) -> MissingReference:
        """`missing` with the path to which the code cited beside it went, or with a doubt about its new path."""
        data = self._blobs.get(self._last_blob.get(missing.was, ""))
        if not missing.reference.is_path or missing.removal is None or data is None:
            return missing
        defined = set(main_symbols(missing.was, Source(data).text))
        beside = _named_beside(lesson, missing) & defined
        cited = beside or _named_anywhere(lesson) & defined
        target = missing.moved_to or ""
        left_behind = (cited or defined) - self._defined_in(target)
        if not left_behind or not (cited or target):
            return missing
        homes = {path: names for path in self._parts(missing) if (names := left_behind & self._defined_in(path))}
        whole = [path for path, names in homes.items() if cited and names == cited]
        if len(whole) == 1:  # a name far from the path says little about which part the path stands for
            doubt = "" if beside else "it was split, and the lesson may mean another part"
            return missing._replace(moved_to=whole[0], is_split=True, doubt=doubt)
        elsewhere = set().union(*homes.values())
        if not target or (not cited and len(elsewhere) < _MIN_SHARE_ELSEWHERE * len(defined)):
            return missing
        package = missing.was.rpartition(".")[0]
        if elsewhere == left_behind or not cited:
            if all(path.startswith(f"{package}/") for path in (f"{target}/", *homes)):
                return missing._replace(moved_to=package, is_split=True)
            return missing._replace(doubt=f"it was split, and part of it is in {min(homes)}")
        return missing._replace(doubt=f"{min(left_behind - elsewhere)} is not defined there")

    def _parts(self, missing: MissingReference) -> list[str]:
        """The files of the same type that came with the removal, and those in the folder that took the file's place."""
        assert missing.removal is not None
        history, (package, extension) = self._moves.history, posixpath.splitext(missing.was)
        added = [change.path for change in missing.removal.changes if change.status == "A"]
        added += [] if missing.removal.id else history.git.untracked()
        added = [path for path in added if path.endswith(extension)][: 10 * _MAX_PARTS]
        today = self._moves.follow(added)
        inside = sorted(
            path for path in self._tree.files if path.startswith(f"{package}/") and path.endswith(extension)
        )
        nearest = sorted(
            (today.get(path, path) for path in added),
            key=lambda path: -len(posixpath.commonprefix([path, missing.moved_to or missing.was])),
        )
        return [path for path in dict.fromkeys([*inside, *nearest]) if path != missing.moved_to][:_MAX_PARTS]

    def _definitions_today(self, path: str) -> set[str]:
        texts = self._tree.texts_of([path] if path in self._tree.files else [])
        return {name for _, data in texts for name in main_symbols(path, data.decode())}


def _named_beside(lesson: Lesson, missing: MissingReference) -> set[str]:
    """The names in the code on the lines that mention a file, and in the code blocks that it heads."""
    lines, fences = lesson.document.front.lines, lesson.document.outline.fences
    beside = []
    for mention in missing.reference.mentions:
        beside += re.findall(r"`[^`]+`", lines[mention.line].replace(mention.text, ""))
        # A path often heads a code block, as its first comment or on the line above it.
        beside += [
            each.code.replace(mention.text, "") for each in fences if each.start - 2 <= mention.line <= each.start + 1
        ]
    return _names(beside)


def _named_anywhere(lesson: Lesson) -> set[str]:
    return _names(span for _, line in lesson.document.outline.prose() for span in re.findall(r"`[^`/]+`", line))


def _names(code: Iterable[str]) -> set[str]:
    return set(re.findall(r"[\w$]+", " ".join(code)))
