"""What a lesson's own words say of a reference: that it is there today, that it once was, or that it is gone."""

import re
from typing import Literal

from hardwon.documents.fields import field_of
from hardwon.documents.headings import role_of
from hardwon.documents.lesson import Lesson
from hardwon.upkeep.drift.mentions import Mention

Stance = Literal[
    "gone",  # the lesson says that it was removed or renamed
    "aside",  # an example, quoted output or the code before the fix
    "past",  # part of the story of the problem
    "told",  # anywhere else
    "pointer",  # in a list of files or further reading
    "relied",  # part of the solution
]

_GONE = (
    r"(?:removed|deleted|dropped|retired|renamed|replaced|superseded|eliminated|deprecated|discontinued|inlined"
    r"|folded|merged into|moved (?:to|into)|gone|obsolete|defunct|no longer (?:exists?|used|needed|present))"
)
# "`a.py`: removed in 2.0" speaks of the file, and "`a.py`: removed a check" does not.
_SAID_AFTER = re.compile(
    rf"(?i)^(?:[^.;@]|\.\w|@(?=[,/ ]*(?:and |or )?@|\W*(?:was|were|are|ha)\b)|(?<=[,/] )@|(?<=and )@){{0,90}}?"
    rf"(?:\b(?:was|were|is|are|been|be|got|now|since|later|then|both|all)\b(?: \w+){{0,2}} \**{_GONE}\b"
    rf"|[(\[|—–:-] ?\**{_GONE}\b(?! (?!(?:in|on|by|to|with|as|and|entirely|file|module)\b)[\w@]))"
    r"|^[^.;@]{0,60}\b(?:no longer (?:exists?|ships?)|(?:does not|doesn't|never) exist|became\b)"
    r"|^\W{0,4}(?:→|->|=>)\W{0,4}@"
    r"|^[^。@]{0,40}(?:削除|廃止|撤去|删除|移除|废弃|已?改名|삭제|제거|폐기|eliminad[oa])"
)
_SAID_BEFORE = re.compile(
    r"(?i)(?:\b(?:remov(?:e|ed|es|ing|al of)|delet(?:e|ed|es|ing|ion of)|drop(?:ped|s|ping)?|retir(?:e|ed|ing)"
    r"|renam(?:e|ed|ing)|replac(?:e|ed|es|ing)|eliminat\w+|elimin[óa]\w*|supersed\w+"
    r"|(?:mov|migrat|switch|renam)\w+ (?:and \w+ )?from"
    r"|former(?:ly)?|previous(?:ly)?|old|legacy|obsolete|original(?:ly)?|then-\w+|instead of|rather than|was:"
    r"|no longer (?:has|have|uses?|ships?)|(?:does not|doesn't) have|git (?:mv|rm))"
    r"[\s:*(\[]+(?:(?!(?:with|by|to|in|from|into|for|of|on|at|and)\b)[\w'/-]+,? ){0,4}(?:@[,/ ]*(?:and |or )?){0,8}"
    r"|(?:删除|移除|旧的?|原来的)了?\s*)[\s*\[(]*$"
)
_LOSS = re.compile(rf"(?i)\b(?:{_GONE}|no longer|former(?:ly)?|historical|earlier)\b|削除|廃止|删除|移除|삭제|제거")
_EXAMPLE = re.compile(r"(?i)(?:\be\.g\.|\bfor example|\bsuch as|\bsay|\bimagine|\bsuppose)[,:]? (?:[\w@,]+ ){0,3}$")
_IN_PARENTHESES = re.compile(r"\w \([^()]*$")
_BEFORE = re.compile(r"(?i)\b(?:before|old|previous|original|broken|wrong|bad|buggy|rejected|alternatives?)\b|❌")
_REMOVALS = re.compile(
    r"(?i)^\W*(?:files? |code )?(?:removed|deleted|retired)\b"
    r"|\b(?:removed|deleted|(?:eliminad|borrad|removid)[oa]s?)\W*$"
    r"|^\W*已?(?:削除|廃止|删除|移除|삭제|제거)\w{0,3} ?(?:ファイル|文件|파일)?\W*$"
)
_ATOM = re.compile(r"`[^`\n]*`|\]\([^()\s]*\)")
_PAST_FIELDS = ("symptoms", "title", "root_cause", "problem", "problem_summary")
_OWN_FIELDS = ("supersedes", "stale_reason", "guards")
_BY_ROLE: dict[str | None, Stance] = {
    "problem": "past", "symptoms": "past", "tried": "past", "files": "pointer", "related": "pointer",
    "solution": "relied", "prevention": "relied",
}  # fmt: skip
_NEW_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |#|\||$)")


class Wording:
    def __init__(self, lesson: Lesson) -> None:
        self._front = lesson.document.front
        self._outline = lesson.document.outline
        self._title = lesson.document.title_heading

    def stance(self, mention: Mention) -> Stance:
        line = mention.line
        field = next((field_of(entry.key) for entry in self._front.entries if entry.start <= line < entry.end), None)
        if field in _OWN_FIELDS:
            return "aside"
        before, after = self._around(mention)
        if _SAID_BEFORE.search(before) or _SAID_AFTER.match(after) or _REMOVALS.search(self._lead_in(line)):
            return "gone"
        if field is not None:
            return "past" if field in _PAST_FIELDS else "pointer"
        stance = self._of_section(line)
        if line in self._outline.code_lines:
            return "aside" if stance == "past" or _BEFORE.search(self._lead_in(line)) else stance
        if mention.kind == "symbol" and stance == "relied" and _IN_PARENTHESES.search(before):
            stance = "told"
        return "aside" if _EXAMPLE.search(before) and mention.kind != "link" else stance

    def speaks_of_loss(self, mention: Mention) -> bool:
        """A looser test than `stance`, for a line that was added once the thing had gone."""
        lines = self._front.lines
        return self.stance(mention) != "aside" and bool(
            _LOSS.search(" ".join(lines[max(mention.line - 1, 0) : mention.line + 2]))
        )

    def _of_section(self, line: int) -> Stance:
        above = [each for each in self._outline.headings if each.line <= line < each.end and each != self._title]
        if any(_REMOVALS.search(heading.text) for heading in above):
            return "gone"
        if above and _BEFORE.match(above[-1].text):
            return "past"
        roles = [role for heading in above if (role := role_of(heading.text))]
        return "relied" if "solution" in roles else _BY_ROLE.get(roles[0] if roles else None, "told")

    def _lead_in(self, line: int) -> str:
        """The short line that announces the list or code block in which `line` stands."""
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
        return _ATOM.sub("@", before)[-160:], _ATOM.sub("@", after)[:200]
