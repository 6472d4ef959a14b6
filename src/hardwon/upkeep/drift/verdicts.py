"""Which missing references are drift, and which of those can be rewritten without making the lesson false."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from hardwon.documents.fields import field_of
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.code_search import SearchedCode
from hardwon.upkeep.drift.commits import is_fix_commit, is_own_commit, landed_with
from hardwon.upkeep.drift.findings import Drift, DriftFinding
from hardwon.upkeep.drift.history import LOOK_BACK, LessonHistory
from hardwon.upkeep.drift.moves import Moves
from hardwon.upkeep.drift.references import Mention, MissingReference
from hardwon.upkeep.drift.tree import is_sample
from hardwon.upkeep.drift.usage import Usage, UsageClassifier
from hardwon.workspace.git_log import DAY

_MAX_MENTIONS = 200
_MAX_COMMITS_TO_FIX = 10
_CURRENT_USAGES = {"listed", "solution"}
_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts")
_ABOUT_A_MOVE = re.compile(
    r"(?i)\b(?:mov(?:e|ed|es|ing)|renam\w+|relocat\w+|restructur\w+|legacy|old|outdated|stale|wrong|used to|at the time"
    r"|back then|(?:absolute|relative) paths?|worktrees?)\b|旧|移動|移动|迁移|이동"
)
_BARE_FILE_NAME = re.compile(r"(?<![\w/.-])[\w.-]+\.\w+(?![\w/-])")
_RECORD_OF_A_CHANGE = re.compile(r"(?i)\d\w* ?(?:→|->) ?~?\d|\bnew files?:")  # such as "(200 → 80 lines)"


class Judge:
    """Decides about `missing` references. `histories` are their lessons', by path."""

    def __init__(
        self, moves: Moves, missing: Sequence[MissingReference], histories: Mapping[str, LessonHistory]
    ) -> None:
        self._moves, self._histories = moves, histories
        self._blobs = moves.history.git.blobs(name for each in missing for name in self._definers_then(each))

    def findings(self, lesson: Lesson, missing: list[MissingReference]) -> list[DriftFinding]:
        """The missing references that are drift, and not part of the story that the lesson tells."""
        classifier, history = UsageClassifier(lesson), self._histories[lesson.path]
        if lesson.is_entry:
            history = history.since(lesson.document.front.lines[lesson.line - 1])
        findings: list[tuple[str, DriftFinding]] = []
        acknowledged: set[str] = set()  # if the lesson says once that a thing is gone, no way of citing it is drift
        for target in missing:
            usages = {mention: classifier.usage(mention) for mention in target.reference.mentions[:_MAX_MENTIONS]}
            used: dict[Mention, Usage] = {mention: usage for mention, usage in usages.items() if usage != "example"}
            if (
                "removed" in usages.values()
                or _acknowledged_later(lesson, classifier, target, history)
                or any(_cites_new_name(classifier.passage(mention), target) for mention in used)
            ):
                acknowledged.add(_identity(target))
            elif _is_drift(lesson, target, set(used.values()), history) and self._was_ours(lesson, target):
                if target.reference.kind == "commit":
                    target = _followed_commit(lesson, target, history)
                doubt = target.doubt or (self._doubt(lesson, classifier, target, used) if target.moved_to else "")
                findings.append((_identity(target), self._finding(target, used, doubt)))
        remaining = [finding for identity, finding in findings if identity not in acknowledged]
        return sorted(
            _without_repeated_commits(remaining, lesson.text),
            key=lambda finding: (finding.drift.line, finding.drift.reference),
        )

    def _definers_then(self, target: MissingReference) -> list[str]:
        """The files that have defined a symbol, as they were when it was cited and a day later, as `COMMIT:path`."""
        history = self._moves.history
        if not target.definers:
            return []
        written = self._histories[target.reference.doc].first_with(target.reference.text)
        age = history.age(written)
        if not written.id or (target.removal and history.age(target.removal) >= age):
            return []
        later = history.commits[max(age - _MAX_COMMITS_TO_FIX, 1) : age]
        soon = [each for each in later if each.commit_time <= written.commit_time + DAY]
        is_soon = target.removal in soon
        return [] if is_soon else [f"{each.id}:{path}" for each in (written, *soon[:1]) for path in target.definers]

    def _was_ours(self, lesson: Lesson, target: MissingReference) -> bool:
        """False for a name that only an example defined, or that this repository took up only after the lesson."""
        if not target.definers:
            return True
        if all(is_sample(path) and posixpath.basename(path) not in lesson.text for path in target.definers):
            return False
        then = self._definers_then(target)
        return not then or any(SearchedCode(self._blobs.get(name, b"")).has(target.name) for name in then)

    def _doubt(
        self, lesson: Lesson, classifier: UsageClassifier, target: MissingReference, used: Mapping[Mention, Usage]
    ) -> str:
        """Why a person should look before the reference is rewritten, or nothing."""
        reference, new = target.reference, target.moved_to or ""
        if reference.kind in ("commit", "link"):
            return ""
        if any(_ABOUT_A_MOVE.search(classifier.sentence(mention)) for mention in used):
            return "the lesson may mean the old name"
        if target.removal and any(_RECORD_OF_A_CHANGE.search(classifier.sentence(mention)) for mention in used):
            return "the lesson records how it was at the time"
        if target.removal and _cites_new_name(lesson.text, target):
            return "the lesson has both names"
        if reference.kind == "symbol" or not target.removal or target.is_split:
            return ""
        if name := self._left_behind(lesson, target):
            return f"{name}, which is listed after it, did not move with it"
        extensions = {posixpath.splitext(each)[1] for each in (target.was, new)}
        is_file = new in self._moves.tree.files
        if is_file and len(extensions) > 1 and not extensions.issubset(_SCRIPTS):
            return "it is now another kind of file"
        same_name = posixpath.basename(target.was) == posixpath.basename(new)
        if not (target.exact or same_name or self._moves.kept_content(target.was)):
            return "the lesson gives only part of its path, and its name has changed"
        return ""

    def _left_behind(self, lesson: Lesson, target: MissingReference) -> str:
        """A file that did not move along, and takes its folder from the path before it: "ui/fonts.ts, types.ts"."""
        old, new = posixpath.dirname(target.was), posixpath.dirname(target.moved_to or "")
        rests = (lesson.document.front.lines[each.line][each.end :] for each in target.reference.mentions)
        names = (name for rest in rests for name in _BARE_FILE_NAME.findall(rest))
        files, removed = self._moves.tree.files, self._moves.removed
        beside = (name for name in names if f"{old}/{name}" in files or f"{old}/{name}" in removed)
        return next((name for name in beside if old != new and posixpath.join(new, name) not in files), "")

    def _finding(self, target: MissingReference, used: Mapping[Mention, Usage], doubt: str) -> DriftFinding:
        reference, removal, moves = target.reference, target.removal, self._moves
        line = min(mention.line for mention in used) + 1
        evidence = (removal.id, removal.subject, removal.date.isoformat()) if removal and removal.id else ("", "", "")
        is_folder = target.was in moves.folder_files
        folder = target.was if is_folder else posixpath.dirname(target.was)
        return DriftFinding(
            Drift(reference.doc, reference.text, reference.kind, line, target.moved_to, target.was, *evidence),
            key=f"{reference.text} -> {target.moved_to or 'gone'}",
            usages=sorted(set(used.values())),
            doubt=doubt,
            is_central=target.is_central if reference.kind == "symbol" else True,
            is_exact=target.exact,
            folder_is_gone=not target.moved_to
            and folder in moves.folder_files
            and not moves.follow(moves.folder_files[folder]),
            path_today="" if is_folder or not removal else moves.follow([target.was]).get(target.was, target.was),
        )


def with_doubts_about_files(findings: list[DriftFinding]) -> list[DriftFinding]:
    """A moved file that has lost code which the lesson cites is not repointed: the lesson would say it is there."""
    lost = (each for each in findings if each.drift.kind in ("symbol", "reworked") and not each.drift.moved_to)
    changed = {each.path_today for each in lost if not each.drift.is_deprecated}
    return [
        replace(each, doubt=each.doubt or "code that the lesson cites has gone from it")
        if each.drift.kind == "path" and each.drift.moved_to in changed
        else each
        for each in findings
    ]


def _without_repeated_commits(findings: list[DriftFinding], text: str) -> Iterator[DriftFinding]:
    """Commits that landed as one do not all get its id: prose tells them apart, and a list needs it once."""
    landed = [(each.drift.moved_to or "")[:7] if each.drift.kind == "commit" else "" for each in findings]
    for number, (each, new) in enumerate(zip(findings, landed, strict=True)):
        is_first_listed = each.usages == ["listed"] and landed.index(new) == number
        is_repeated = new and (new in text or (landed.count(new) > 1 and not is_first_listed))
        yield replace(each, doubt="so was another commit that the lesson cites") if is_repeated else each


def _cites_new_name(text: str, target: MissingReference) -> bool:
    """Whether `text` has the new name as well as the old one, and so knows of the change."""
    if not target.moved_to or not target.removal or target.is_split or target.reference.kind == "link":
        return False
    rest = re.sub(rf"(?<![\w/-]){re.escape(target.reference.text)}(?![\w-])", " ", text)
    return bool(re.search(rf"(?<![\w/-]){re.escape(target.moved_to)}(?![\w-]|/[\w.]|\.\w)", rest))


def _followed_commit(lesson: Lesson, target: MissingReference, history: LessonHistory) -> MissingReference:
    """A squash holds the failed tries as well as the fix, so only the fix's id is replaced by the squash's."""
    front, reference = lesson.document.front, target.reference
    fields = [entry for entry in front.entries if "commit" in field_of(entry.key)]
    is_the_fix = all(
        is_fix_commit(front.lines[each.line], each.start) or any(f.start <= each.line < f.end for f in fields)
        for each in reference.mentions
    )
    if not is_the_fix:
        return target
    if target.moved_to:
        return target._replace(doubt="")
    landed = landed_with(history.repository, reference.text, history.first_with(reference.text))
    return target._replace(moved_to=landed[: len(reference.text)] or None)


def _identity(target: MissingReference) -> str:
    """The same value for two ways of citing one thing."""
    return target.was if target.reference.is_path and target.was else posixpath.normpath(target.reference.text)


def _acknowledged_later(
    lesson: Lesson, classifier: UsageClassifier, target: MissingReference, history: LessonHistory
) -> bool:
    """Whether the lesson was edited after the removal to mention it."""
    lines, age = lesson.document.front.lines, history.repository.age
    return target.removal is not None and any(
        (added := history.first_with(lines[mention.line])) != history.first
        and age(added) <= age(target.removal)
        and bool(added.id or target.removal.id)
        and classifier.hints_at_removal(mention)
        for mention in target.reference.mentions[:_MAX_MENTIONS]
    )


def _is_drift(lesson: Lesson, target: MissingReference, usages: set[Usage], history: LessonHistory) -> bool:
    reference, removal = target.reference, target.removal
    if not usages:
        return False
    if reference.kind == "link":
        return True
    if reference.kind == "commit":
        lines = lesson.document.front.lines
        return target.exact or any(is_own_commit(lines[each.line], each.start) for each in reference.mentions)
    if removal is None:  # a path that never existed, or one on its writer's machine
        return bool(usages - {"problem"}) if reference.mentions[0].is_absolute else "listed" in usages
    written = history.first_with(reference.text)
    commits_later = history.repository.age(written) - history.repository.age(removal)
    seconds_later = removal.commit_time - written.commit_time
    if commits_later > 0:
        # A lesson may be committed just ahead of the fix that removes what its problem describes.
        by_the_fix = seconds_later <= DAY and commits_later <= _MAX_COMMITS_TO_FIX
        return usages != {"problem"} or not by_the_fix or bool(target.moved_to)
    # It was already gone when the reference was committed. Most often the fix itself removed it.
    if written != history.first or not target.exact or seconds_later < -LOOK_BACK:
        return False
    if lesson.date and (removal.date - lesson.date).days > 1:
        return bool(usages - {"problem"})
    if reference.kind == "symbol" or removal == written:
        return False
    return bool(usages & _CURRENT_USAGES) and "problem" not in usages
