"""Fixes that have gone or changed: code that the repository had when its lesson was written, and has no longer.

The code is what the lesson quotes as its remedy and, where the fix was a small commit, the lines that it added.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from typing import NamedTuple

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.file_kinds import is_reviewable, is_test_file, substance
from hardwon.fixes import FixClues, FixCommits, FixFinder
from hardwon.upkeep.drift.code_search import CodeSearch, SearchedCode, is_searched
from hardwon.upkeep.drift.findings import Drift, DriftFinding, ScanResult
from hardwon.upkeep.drift.history import FileVersion
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.remedies import Piece, code_lines
from hardwon.upkeep.drift.tree import as_utf8
from hardwon.workspace.git_log import DAY, Commit, FileChange

_MAX_ORIGINS = 20  # files in which a lesson's code is looked for
_MAX_FIX_FILES, _MAX_FIX_LINES = 3, 30  # a larger commit holds more than the fix
_MIN_SNIPPET_SHARE = 0.5  # of a code block's lines must be gone for it to count as changed
_MIN_COMMIT_SHARE = 0.75  # and of a commit's, which the lesson may say less about
_CENTRAL_SHARE = 0.6  # of all the fix's lines, from which the whole fix counts as gone
_LONG_LINE = 6  # tokens, from which a line is still known with one of them replaced
_BATCH = 100  # lessons whose files are in memory at once
_VERSION = re.compile(r"(?<![\w.])v?\d+\.\d+\.\d+(?![\w.])")
_NEGATIONS = {"!", "not", "!=", "unless"}


class QuotedFix(NamedTuple):
    """What is read from a lesson to find its fix."""

    key: str
    clues: FixClues
    pieces: list[Piece]
    opening: str  # an entry's first line, by which it is known in earlier versions of its file


@dataclass
class _Fix:
    lesson: QuotedFix
    scan: ScanResult
    times: list[Commit]  # when the lesson was written, and when its fix landed if that was later
    origins: list[str]
    pieces: list[Piece]
    mistake: list[str] = field(default_factory=list)  # the lines that the fix's commit took out
    had: dict[Piece, str] = field(default_factory=dict)  # the pieces that the code had then, each with its file
    lost: list[Piece] = field(default_factory=list)
    arrived: int = 0  # pieces that the code has only now
    is_undone: bool = False


class ReworkFinder:
    def __init__(self, moves: Moves, code: CodeSearch) -> None:
        self._moves, self._history, self._code = moves, moves.history, code
        self._by_id = {commit.id: commit for commit in self._history.commits[1:]}

    def add_findings(self, lessons: Sequence[QuotedFix], scans: Mapping[str, ScanResult]) -> None:
        """Give each lesson's scan a finding if its fix has changed, or the number of its lines that are intact."""
        finder = FixFinder(self._history.workspace, self._history.commits[1:])
        commits = finder.find([each.clues for each in lessons], with_added=False)
        fixes = list(self._fixes(lessons, commits, scans))
        today = self._moves.follow(path for fix in fixes for path in fix.origins)
        for start in range(0, len(fixes), _BATCH):
            self._compare(fixes[start : start + _BATCH], today)
        elsewhere = self._code.find({piece.code for fix in fixes for piece in fix.lost})
        changed = []
        for fix in fixes:
            fix.scan.watched_files |= {*fix.origins, *(today[path] for path in fix.origins if path in today)}
            fix.scan.watched_words |= {piece.code for piece in fix.lost}
            fix.lost = [piece for piece in fix.lost if piece.code not in elsewhere]
            if piece := _telling_loss(fix):
                changed.append((fix, piece))
            elif not fix.lost:
                fix.scan.intact_lines = len(_lines(fix.had))
        for (fix, piece), removal in zip(changed, self._removals(changed, today), strict=True):
            # A lesson may be committed just ahead of the fix, and quote unlabelled what that replaces.
            if (
                fix.arrived < len(_lines(fix.lost))
                or not fix.arrived
                or removal.commit.commit_time > fix.times[0].commit_time + DAY
            ):
                fix.scan.findings.append(_finding(fix, piece, removal, today.get(removal.path, removal.path)))

    def _fixes(
        self, lessons: Sequence[QuotedFix], commits: Sequence[FixCommits], scans: Mapping[str, ScanResult]
    ) -> Iterator[_Fix]:
        small: dict[Commit, list[_Fix]] = {}
        of_entries = self._history.of_lessons({each.clues.path for each in lessons if each.opening})
        for lesson, found in zip(lessons, commits, strict=True):
            if lesson.opening:
                written = of_entries[lesson.clues.path].first_with(lesson.opening)
            else:
                written = self._history.first_commit(lesson.clues.path)
            if not written.id:
                continue
            scan = scans[lesson.key]
            known = [self._by_id[name] for name in (*found.cited, *found.merged) if name in self._by_id]
            near = [each for each in (written, *known) if each.commit_time < written.commit_time + 7 * DAY]
            cited = [*scan.paths.values(), *(finding.drift.was for finding in scan.findings)]
            changed = [path for each in near if len(each.changes) <= 3 * _MAX_ORIGINS for path in each.files]
            files = filter(self._is_source_file, dict.fromkeys([*cited, *changed, *scan.symbols.values()]))
            times = list(dict.fromkeys([written, min(near, key=self._history.age)]))
            fix = _Fix(lesson, scan, times, list(islice(files, _MAX_ORIGINS)), list(lesson.pieces))
            if commit := self._small_fix(near, cited):
                small.setdefault(commit, []).append(fix)
            elif fix.pieces:
                yield fix
        for commit, added, removed in self._edited_lines(list(small)):
            for fix in small[commit]:
                if len(added) <= _MAX_FIX_LINES:
                    quoted = {piece.code for piece in fix.pieces}
                    fix.pieces += [
                        Piece("line", code, 0, 0) for code in added if code not in removed and code not in quoted
                    ]
                    fix.mistake = [code for code in removed if code not in added]
                yield fix

    def _edited_lines(self, commits: list[Commit]) -> Iterator[tuple[Commit, list[str], list[str]]]:
        """The lines of code that each commit's files gained and lost. Comparing blobs is far quicker than diffs."""
        for start in range(0, len(commits), _BATCH):
            edits = {commit: _code_edits(commit) for commit in commits[start : start + _BATCH]}
            names = (blob for each in edits.values() for edit in each for blob in (edit.old_blob, edit.new_blob))
            lines = {name: as_utf8(data).decode().split("\n") for name, data in self._history.git.blobs(names).items()}
            for commit, changes in edits.items():
                pairs = [(lines.get(each.old_blob, []), lines.get(each.new_blob, [])) for each in changes]
                pairs = [pair for pair in pairs if all(pair)]  # a partial clone lacks some
                yield commit, _gained(pairs), _gained(pair[::-1] for pair in pairs)

    def _is_source_file(self, path: str) -> bool:
        return is_searched(path) and (path in self._moves.tree.files or path in self._history.edits)

    def _small_fix(self, commits: list[Commit], cited: list[str]) -> Commit | None:
        """The latest of a lesson's commits that edits a little code, if it says it is a fix or edits a cited file."""
        for commit in sorted(commits, key=self._history.age):
            files = [change.path for change in _code_edits(commit)]
            is_related = set(files) & set(cited) or CommitMessage(commit.subject, commit.body).is_fix
            if 0 < len(files) <= _MAX_FIX_FILES and is_related:
                return commit
        return None

    def _compare(self, fixes: list[_Fix], today: Mapping[str, str]) -> None:
        """Find what each lesson's files had then, and which of it they lack now."""
        names = {(f"{time.id}:{path}"): path for fix in fixes for time in fix.times for path in fix.origins}
        blobs = self._history.git.blobs(names)
        texts = dict(
            self._moves.tree.texts_of({today.get(path, path) for path in names.values()} & self._moves.tree.files)
        )
        code_of = cache(lambda data: SearchedCode(as_utf8(data)))  # lessons of one week share most versions
        now = {path: code_of(data) for path, data in texts.items()}
        for fix in fixes:
            versions = ((path, blobs.get(f"{time.id}:{path}")) for path in fix.origins for time in fix.times)
            then = [(path, code_of(data)) for path, data in versions if data]
            current = [now[path] for each in fix.origins if (path := today.get(each, each)) in now]
            for piece in fix.pieces:
                origin = next((path for path, code in then if code.has(piece.code)), "")
                remains = any(code.has(piece.code) for code in current)
                if not origin:
                    fix.arrived += remains and piece.kind in ("line", "setting")
                    continue
                fix.had[piece] = origin
                if not remains and not _was_extended(piece, texts.get(today.get(origin, origin), b"")):
                    fix.lost.append(piece)
            mistake = [line for line in fix.mistake if not any(code.has(line) for _, code in then)] if fix.lost else []
            fix.is_undone = bool(mistake) and all(any(code.has(line) for code in current) for line in mistake)

    def _removals(self, changed: list[tuple[_Fix, Piece]], today: Mapping[str, str]) -> list[FileVersion]:
        """The edit that took each piece out. All are bisected together, so that each round costs one git process."""
        age, edits, ranges = self._history.age, self._history.edits, []
        for fix, piece in changed:
            path = fix.had[piece]
            later = [each for each in edits.get(path, []) if age(each.commit) < age(fix.times[-1])]
            if path in today and later:  # its deletion is only a move
                moved = (each for each in edits.get(today[path], []) if age(each.commit) <= age(later[0].commit))
                later = [*moved, *later[1:]] or later
            ranges.append(later[::-1] or [FileVersion(self._history.work_tree, "M", path, "")])
        while middles := {n: each[(len(each) - 1) // 2] for n, each in enumerate(ranges) if len(each) > 1}:
            blobs = self._history.git.blobs(each.blob for each in middles.values())
            for n, middle in middles.items():
                half = (len(ranges[n]) + 1) // 2
                data = b"" if middle.status == "D" else as_utf8(blobs.get(middle.blob, b""))
                ranges[n] = ranges[n][half:] if SearchedCode(data).has(changed[n][1].code) else ranges[n][:half]
        return [each[0] for each in ranges]


def _code_edits(commit: Commit) -> list[FileChange]:
    edited = {change.path: change for change in commit.changes if change.status == "M" and is_searched(change.path)}
    return [edited[path] for path in substance(list(edited)) if is_reviewable(path) and not is_test_file(path)]


def _gained(versions: Iterable[Sequence[list[str]]]) -> list[str]:
    """The distinctive lines that the second of each pair of versions has, and the first lacks."""
    lines: list[str] = []
    for old, new in versions:
        known = set(old)
        lines += [line for line in new if line not in known]
    return list(dict.fromkeys(code for _, code in code_lines(lines)))


def _lines(pieces: Sequence[Piece] | Mapping[Piece, str]) -> list[Piece]:
    return [piece for piece in pieces if piece.kind in ("line", "setting")]


def _tokens(code: str) -> list[str]:
    return re.findall(r"\w+|[<>=!]=+|&&|\|\||[<>!]", code)


def _was_extended(piece: Piece, data: bytes) -> bool:
    """Whether the line is still there with another argument or item, a later version, or a variable for a value."""
    code = _VERSION.sub(" ", piece.code)
    is_list = piece.kind == "setting" and "," in code.rstrip(",")
    if not (piece.kind == "line" or is_list or code != piece.code) or not (tokens := _tokens(code)):
        return False
    longest = re.escape(max(tokens, key=len).encode(errors="replace"))
    for found in islice(re.finditer(longest, data), 50):
        start = data.rfind(b"\n", 0, found.start()) + 1
        lines = data[start : start + 1000].decode(errors="replace").split("\n")
        # A formatter wraps a line that has grown, after an opening bracket.
        there = _tokens(" ".join(lines[: 8 if lines[0].rstrip().endswith(("(", "{", "[", "=")) else 1]))
        missing = [each for each in tokens if each not in there]
        is_variable = len(missing) == 1 and len(tokens) >= _LONG_LINE and lines[0].count("$") > code.count("$")
        in_order, wanted = iter(there), [each for each in tokens if not (is_variable and each in missing)]
        is_live = any(code_lines(lines[:1]))
        if is_live and all(each in in_order for each in wanted) and _NEGATIONS & set(there) <= set(tokens):
            return True
    return False


def _telling_loss(fix: _Fix) -> Piece | None:
    """The lost piece that best shows that the fix has changed. A few edited lines among many show nothing."""
    had, lost = (Counter(piece.snippet for piece in _lines(each)) for each in (fix.had, fix.lost))
    for piece in sorted(fix.lost, key=lambda piece: (not piece.line, piece.kind == "line")):
        if not piece.line:
            if fix.is_undone or lost[0] >= max(2, _MIN_COMMIT_SHARE * had[0]):
                return piece
        elif piece.kind != "line" or lost[piece.snippet] >= _MIN_SNIPPET_SHARE * had[piece.snippet] or fix.is_undone:
            return piece
    return None


def _finding(fix: _Fix, piece: Piece, removal: FileVersion, path_today: str) -> DriftFinding:
    commit, had, lost = removal.commit, _lines(fix.had), _lines(fix.lost)
    when = (commit.id, commit.subject, commit.date.isoformat()) if commit.id else ("", "", "")
    drift = Drift(
        fix.lesson.clues.path,
        piece.code,
        "reworked",
        piece.line or fix.lesson.clues.line or 1,
        None,
        removal.path,
        *when,
    )
    checksum = zlib.crc32("".join(sorted(each.code for each in fix.lost)).encode(errors="replace"))
    extent = f"{len(lost)} of the fix's {len(had)} lines {'is' if len(lost) == 1 else 'are'} gone"
    extent = extent if lost and len(had) > 1 else ""
    undone = "the code from before the fix is back" if fix.is_undone else ""
    return DriftFinding(
        drift,
        key=f"code in {fix.had[piece]} -> changed {checksum:08x}",
        is_central=fix.is_undone or len(lost) >= max(2, _CENTRAL_SHARE * len(had)),
        is_undone=fix.is_undone,
        is_quoted=bool(piece.line),
        path_today=path_today,
        extent=", and ".join(filter(None, [extent, undone])),
    )
