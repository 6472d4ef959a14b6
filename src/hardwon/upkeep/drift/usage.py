"""How a lesson uses a reference, and so whether a missing target is drift.

A lesson often names removed code on purpose: as the cause of the problem, or as what the fix deleted.
"""

import posixpath
import re
from typing import Literal, NamedTuple

from hardwon.documents.fields import field_of, spec_of
from hardwon.documents.headings import role_of
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.commits import is_own_commit
from hardwon.upkeep.drift.findings import Drift
from hardwon.upkeep.drift.history import LOOK_BACK, History
from hardwon.upkeep.drift.references import Mention, MissingReference
from hardwon.workspace.git_log import DAY, Commit

Usage = Literal[
    "removed",  # the lesson says that it was removed or renamed
    "example",  # an example, quoted output or the code before the fix
    "problem",  # in the description of the problem
    "other",  # anywhere else
    "listed",  # in a list of files or further reading
    "solution",  # part of the solution
]

_REMOVED = (
    r"(?:removed|deleted|dropped|retired|renamed|replaced|superseded|eliminated|deprecated|discontinued|inlined"
    r"|folded|merged into|moved (?:to|into)|gone|obsolete|defunct|no longer (?:exists?|used|needed|present))"
)
# In the text around a mention, `@` stands for any other code span or link.
# "`a.py`: removed in 2.0" speaks of the file, and "`a.py`: removed a check" does not.
_REMOVED_AFTER_MENTION = re.compile(
    rf"(?i)^(?:[^.;@]|\.\w|@(?=[,/ ]*(?:and |or )?@|\W*(?:was|were|are|ha)\b)|(?<=[,/] )@|(?<=and )@){{0,90}}?"
    rf"(?:\b(?:was|were|is|are|been|be|got|now|since|later|then|both|all)\b(?: \w+){{0,2}} \**{_REMOVED}\b"
    rf"|[(\[|—–:-] ?\**{_REMOVED}\b(?! (?!(?:in|on|by|to|with|as|and|entirely|file|module)\b)[\w@]))"
    r"|^[^.;@]{0,60}\b(?:no longer (?:exists?|ships?)|(?:does not|doesn't|never) exist|became\b)"
    r"|^\W{0,4}(?:→|->|=>)\W{0,4}@"
    r"|^[^。@]{0,40}(?:削除|廃止|撤去|删除|移除|废弃|已?改名|삭제|제거|폐기|eliminad[oa])"
)
_REMOVED_BEFORE_MENTION = re.compile(
    r"(?i)(?:\b(?:remov(?:e|ed|es|ing|al of)|delet(?:e|ed|es|ing|ion of)|drop(?:ped|s|ping)?|retir(?:e|ed|ing)"
    r"|renam(?:e|ed|ing)|replac(?:e|ed|es|ing)|eliminat\w+|elimin[óa]\w*|supersed\w+"
    r"|(?:mov|migrat|switch|renam)\w+ (?:and \w+ )?from"
    r"|former(?:ly)?|previous(?:ly)?|old|legacy|obsolete|original(?:ly)?|then-\w+|instead of|rather than|was:"
    r"|no longer (?:has|have|uses?|ships?)|(?:does not|doesn't) have|git (?:mv|rm))"
    r"[\s:*(\[]+(?:(?!(?:with|by|to|in|from|into|for|of|on|at|and)\b)[\w'/-]+,? ){0,4}(?:@[,/ ]*(?:and |or )?){0,8}"
    r"|(?:删除|移除|旧的?|原来的)了?\s*)[\s*\[(]*$"
)
_REMOVAL_HINT = re.compile(
    rf"(?i)\b(?:{_REMOVED}|no longer|former(?:ly)?|historical|earlier)\b|削除|廃止|删除|移除|삭제|제거"
)
_EXAMPLE = re.compile(r"(?i)(?:\be\.g\.|\bfor example|\bsuch as|\bsay|\bimagine|\bsuppose)[,:]? (?:[\w@,]+ ){0,3}$")
_IN_PARENTHESES = re.compile(r"\w \([^()]*$")
_OLD_CODE_LABEL = re.compile(
    r"(?i)\b(?:before|old|previous|original|broken|wrong|bad|buggy|rejected|alternatives?)\b|❌"
)
_REMOVAL_HEADING = re.compile(
    r"(?i)^\W*(?:files? |code )?(?:removed|deleted|retired)\b"
    r"|\b(?:removed|deleted|(?:eliminad|borrad|removid)[oa]s?)\W*$"
    r"|^\W*已?(?:削除|廃止|删除|移除|삭제|제거)\w{0,3} ?(?:ファイル|文件|파일)?\W*$"
)
_CODE_OR_LINK = re.compile(r"`[^`\n]*`|\]\([^()\s]*\)")
_USAGE_BY_SECTION: dict[str | None, Usage] = {
    "problem": "problem", "symptoms": "problem", "tried": "problem", "files": "listed", "related": "listed",
    "solution": "solution", "prevention": "solution",
}  # fmt: skip
_NEW_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |#|\||$)")

_MAX_MENTIONS = 200
_MAX_COMMITS_TO_FIX = 10
_CURRENT_USAGES = {"listed", "solution"}


class UsageClassifier:
    """Tells how a lesson uses each mention, from the words around it and the section that it is in."""

    def __init__(self, lesson: Lesson) -> None:
        self._front = lesson.document.front
        self._outline = lesson.document.outline
        self._title = lesson.document.title_heading

    def usage(self, mention: Mention) -> Usage:
        line = mention.line
        field = next((field_of(entry.key) for entry in self._front.entries if entry.start <= line < entry.end), None)
        if field and spec_of(field).cites == "nothing":
            return "example"
        before, after = self._around(mention)
        called_removed = _REMOVED_BEFORE_MENTION.search(before) or _REMOVED_AFTER_MENTION.match(after)
        if called_removed or _REMOVAL_HEADING.search(self._lead_in(line)):
            return "removed"
        if field is not None:
            return "problem" if spec_of(field).cites == "past" or field == "problem_summary" else "listed"
        usage = self._section_usage(line)
        if line in self._outline.code_lines:
            return "example" if usage == "problem" or _OLD_CODE_LABEL.search(self._lead_in(line)) else usage
        if mention.kind == "symbol" and usage == "solution" and _IN_PARENTHESES.search(before):
            usage = "other"
        return "example" if _EXAMPLE.search(before) and mention.kind != "link" else usage

    def hints_at_removal(self, mention: Mention) -> bool:
        """A looser test than `usage`, for a line that was added after the removal."""
        nearby = " ".join(self._front.lines[max(mention.line - 1, 0) : mention.line + 2])
        return self.usage(mention) != "example" and bool(_REMOVAL_HINT.search(nearby))

    def _section_usage(self, line: int) -> Usage:
        above = [each for each in self._outline.headings if each.line <= line < each.end and each != self._title]
        if any(_REMOVAL_HEADING.search(heading.text) for heading in above):
            return "removed"
        if above and _OLD_CODE_LABEL.match(above[-1].text):
            return "problem"
        roles = [role for heading in above if (role := role_of(heading.text))]
        return "solution" if "solution" in roles else _USAGE_BY_SECTION.get(roles[0] if roles else None, "other")

    def _lead_in(self, line: int) -> str:
        """The short line that introduces the list or code block containing `line`."""
        lines = self._outline.lines
        fence = next((fence for fence in self._outline.fences if fence.start <= line < fence.end), None)
        for text in reversed(lines[max(line - 40, 0) : fence.start if fence else line]):
            if text.strip() and (fence or not re.match(r"\s*(?:[-*+]|\d+[.)]) |\s", text)):
                listed = fence or re.match(r"\s*(?:[-*+]|\d+[.)]) ", lines[line])
                return text if listed and len(text) < 60 else ""
        return ""

    def _around(self, mention: Mention) -> tuple[str, str]:
        """The paragraph before and after a mention, with each other piece of code reduced to `@`."""
        lines, number = self._front.lines, mention.line
        before, after = lines[number][: mention.start], lines[number][mention.end :]
        if before.count("`") % 2:
            before, after = before.rpartition("`")[0], after.partition("`")[2]
        elif mention.kind == "link":
            before, after = before.rpartition("[")[0], after.partition(")")[2]
        if self._outline.lines[number] and number not in self._outline.code_lines:
            if number and not _NEW_BLOCK.match(lines[number]):
                before = f"{lines[number - 1].lstrip('> ')} {before.lstrip('> ')}"
            if number + 1 < len(lines) and not _NEW_BLOCK.match(lines[number + 1]):
                after = f"{after} {lines[number + 1].lstrip('> ')}"
        return _CODE_OR_LINK.sub("@", before)[-160:], _CODE_OR_LINK.sub("@", after)[:200]


class DriftFinding(NamedTuple):
    """Drift, with how the lesson uses the reference at each mention."""

    drift: Drift
    usages: dict[Mention, Usage]

    @property
    def key(self) -> str:
        """Identifies the finding in the kept file. It holds no commit id, because a rebase would change that."""
        return f"{self.drift.reference} -> {self.drift.moved_to or 'gone'}"


class LessonHistory(NamedTuple):
    """A lesson's committed versions, oldest first. A text is None where git lacks the blob."""

    versions: list[tuple[Commit, str | None]]
    repository: History

    def first_with(self, words: str) -> Commit:
        """The first commit in which the lesson contained `words`."""
        commits = (commit for commit, text in self.versions if text is None or words in text)
        return next(commits, self.repository.work_tree)

    @property
    def first(self) -> Commit:
        return self.first_with("")


def drift_findings(lesson: Lesson, missing: list[MissingReference], history: LessonHistory) -> list[DriftFinding]:
    """The missing references that are drift, and not part of the story that the lesson tells."""
    classifier = UsageClassifier(lesson)
    findings: list[tuple[str, DriftFinding]] = []
    acknowledged: set[str] = set()  # if the lesson says once that a thing is gone, no way of citing it is drift
    for target in missing:
        usages = {mention: classifier.usage(mention) for mention in target.reference.mentions[:_MAX_MENTIONS]}
        if "removed" in usages.values() or _acknowledged_later(lesson, classifier, target, history):
            acknowledged.add(_identity(target))
        elif _is_drift(lesson, target, set(usages.values()) - {"example"}, history):
            line = min(mention.line for mention, usage in usages.items() if usage != "example")
            findings.append((_identity(target), DriftFinding(_drift(target, line), usages)))
    remaining = (finding for identity, finding in findings if identity not in acknowledged)
    return sorted(remaining, key=lambda finding: (finding.drift.line, finding.drift.reference))


def _identity(target: MissingReference) -> str:
    """The same value for two ways of citing one thing."""
    is_path = target.reference.kind in ("path", "link")
    return target.was if is_path and target.was else posixpath.normpath(target.reference.text)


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
    if removal is None:
        return "listed" in usages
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


def _drift(target: MissingReference, line: int) -> Drift:
    reference, removal = target.reference, target.removal
    evidence = (removal.id, removal.subject, removal.date.isoformat()) if removal and removal.id else ()
    return Drift(reference.doc, reference.text, reference.kind, line + 1, target.moved_to, target.was, *evidence)
