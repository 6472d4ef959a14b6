"""How a lesson uses a reference, and so whether a missing target is drift.

A lesson often names removed code on purpose: as the cause of the problem, or as what the fix deleted.
"""

import re
from typing import Literal

from hardwon.documents.fields import field_of, spec_of
from hardwon.documents.headings import role_of
from hardwon.documents.lesson import Lesson
from hardwon.documents.markdown import Fence
from hardwon.upkeep.drift.references import Mention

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
    r"|(?<=\()was|(?<=[,;] )was(?= @|\W*$)|(?:then|once) (?:at|in|called|named)|at (?:the|that) time(?: of writing)?,?"
    r"|used to (?:be|live|sit)(?: at| in| under| called)?"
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
_SENTENCE_END = re.compile(r"[.!?]\s|。")
_NEW_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |#|\||$)")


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

    def sentence(self, mention: Mention) -> str:
        """The words around a mention, without paths. In a code block, that is the block and its lead-in."""
        if mention.line in self._outline.code_lines:
            words = f"{self._lead_in(mention.line, 200)}\n{self.passage(mention)}"
        else:
            before, after = self._around(mention)
            words = f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"
        return " ".join(word for word in words.split() if "/" not in word)

    def passage(self, mention: Mention) -> str:
        """The code block that holds a mention, or else its line."""
        fence = self._fence_at(mention.line)
        return fence.code if fence else self._front.lines[mention.line]

    def _fence_at(self, line: int) -> Fence | None:
        return next((fence for fence in self._outline.fences if fence.start <= line < fence.end), None)

    def _section_usage(self, line: int) -> Usage:
        above = [each for each in self._outline.headings if each.line <= line < each.end and each != self._title]
        if any(_REMOVAL_HEADING.search(heading.text) for heading in above):
            return "removed"
        if above and _OLD_CODE_LABEL.match(above[-1].text):
            return "problem"
        roles = [role for heading in above if (role := role_of(heading.text))]
        return "solution" if "solution" in roles else _USAGE_BY_SECTION.get(roles[0] if roles else None, "other")

    def _lead_in(self, line: int, longest: int = 60) -> str:
        """The short line that introduces the list or code block containing `line`."""
        lines, fence = self._outline.lines, self._fence_at(line)
        for text in reversed(lines[max(line - 40, 0) : fence.start if fence else line]):
            if text.strip() and (fence or not re.match(r"\s*(?:[-*+]|\d+[.)]) |\s", text)):
                listed = fence or re.match(r"\s*(?:[-*+]|\d+[.)]) ", lines[line])
                return text if listed and len(text) < longest else ""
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
