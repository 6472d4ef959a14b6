"""What a person's or an agent's words say outright: labelled parts, quoted errors and stated causes."""

import re
from collections import defaultdict

from hardwon.documents.headings import Role, role_of
from hardwon.documents.markdown import without_fences
from hardwon.workspace.text import ESCAPES, one_line, shorten

_LABEL = re.compile(
    r"(?:#{1,6} +(?P<heading>.{1,60})$|(?:[-*] +)?\**(?P<label>[^\W\d][\w '’]{1,28})\**[:：]\**(?:\s+|$))"
)
_LABELS: dict[str, Role] = {
    "error": "symptoms", "errors": "symptoms", "symptom": "symptoms", "symptoms": "symptoms",
    "problem": "problem", "bug": "problem", "issue": "problem", "context": "problem",
    "root cause": "cause", "cause": "cause", "reason": "cause", "原因": "cause",
    "fix": "solution", "the fix": "solution", "solution": "solution", "resolution": "solution",
    "workaround": "solution", "changes": "solution", "tried": "tried", "what didn't work": "tried",
    "prevention": "prevention", "learnings": "prevention", "regression test": "prevention",
    "verified": "verification", "verification": "verification", "tested": "verification", "test plan": "verification",
}  # fmt: skip
_NAMED_ERROR = r"\b(?:[\w.]{0,80}(?:Error|Exception)|error(?:\[[\w-]+\]| TS\d+)|panic|fatal): \S"
_ERRORS = (
    re.compile(rf"{_NAMED_ERROR}|panicked at "),
    re.compile(r"(?i:\berror):? \S|\b(?:ERROR|FATAL|FAILED|FAIL)\b|^E  +\S|\bERR!|\(fail\)"),
    re.compile(r"(?i)not found|no such|denied|refused|cannot|can't|could not|unable to|timed out|invalid|segmentation"),
)
_QUOTE = re.compile(r"""`([^`]{1,300})`|"([^"]{1,300})"|(?<!\w)'([^'\n]{8,300})'(?!\w)""")
_NOT_A_MESSAGE = re.compile(
    r"\s*(?:raise|except|throw|catch|class|//|#|>|\d+ *[|│]|at |File \"|E +[-+?] )|.*\b0 (?:errors|failed)"
)
_CAUSE = re.compile(
    r"(?i)\b(?:root cause|(?:the|real|actual) (?:cause|culprit|reason|problem|issue|bug) (?:is|was)\b(?! (?:now )?"
    r"(?:fixed|resolved|gone|solved|still))|caused by|turn(?:s|ed) out|which caused)|, causing |原因[はが是]"
)
TROUBLE = re.compile(
    r"(?i)\b(?:fail\w*|broke\w*|breaks?|crash\w*|hung|hang(?:s|ing)?|thr[eo]w\w*|raise[sd]|caus\w+|never|silently|lost"
    r"|wrong\w*|errors?|blocked|stuck|leak\w*|timed? ?out|times out|missing|ignored|rejected|twice|slow|happen\w+"
    r"|occur\w+|cannot|(?:could|did|does|was|is|can|wo)(?:n't| not)|can't)\b|\w(?:Error|Exception)\b"
)
_BECAUSE = re.compile(r"(?i)\b(?:because|due to)\b")
_DENIAL = re.compile(
    r"(?i)\b(?:cause|culprit|reason|problem|issue|bug) (?:is|was)(?: not|n't)|(?:not|n't) (?:\w+ ){0,2}cause"
)
_GUESS = re.compile(
    r"(?i)\b(?:might|may|maybe|perhaps|probably|likely|possibly|could be|suspect|guess|think|seems?|appears?|looks like"
    r"|unknown|unclear|not (?:sure|known|yet|found)|let me|let's|I'll|need to|investigat\w+|tbd|no idea)\b|\?$"
)


def labelled(text: str) -> dict[Role | None, str]:
    """The text by role, from headings and from labels such as `Root cause:`. The rest is under None."""
    parts: dict[Role | None, list[str]] = defaultdict(list)
    under: Role | None = None  # the role of the latest heading
    role: Role | None = None
    fenced = is_open = False
    for line in text.split("\n"):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        mark = None if fenced else _LABEL.match(line)
        if mark and mark["heading"]:
            role = under = role_of(mark["heading"])
            continue
        if mark and mark["label"].lower() in _LABELS:
            role, line = _LABELS[mark["label"].lower()], line[mark.end() :]
            is_open = not line  # a label alone on its line reaches over the blank one after it
        elif not line.strip() and not fenced and not is_open:
            parts[role].append("")
            role = under
        else:
            is_open = is_open and not line.strip()
        parts[role].append(line)
    joined = {role: re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() for role, lines in parts.items()}
    return {role: text for role, text in joined.items() if text}


def sentences(text: str) -> list[str]:
    """Those outside code blocks, each on one line."""
    prose = without_fences(text[:20_000])
    prose = re.sub(r"(?<=[a-z]-)\n(?=[a-z])", "", prose)  # a line that was wrapped at a hyphen
    found = re.split(r"(?<=[.!?。])(?<!e\.g\.)(?<!i\.e\.)\s+(?![a-z])|\n\s*\n|\n\s*(?:[-*]|\d+\.) +", f"\n{prose}")
    return [one_line(sentence) for sentence in found if sentence.strip()]


def stated_cause(text: str) -> str:
    """The source's own words for the cause. A guess, a question or a plan is not one."""
    if named := labelled(text).get("cause"):
        return "" if _GUESS.match(named) else named
    found = [each for each in sentences(text) if _gives_cause(each) and not _GUESS.search(each)][:2]
    if found and found[0].endswith(":"):  # the reasons follow, as a list
        listed = re.search(rf"{re.escape(found[0][-10:])}\n+((?:[ \t]*(?:[-*]|\d+\.) .*\n?)+)", text)
        return f"{found[0]}\n\n{listed[1].rstrip()}" if listed else ""
    return " ".join(found)


def without_chatter(text: str) -> str:
    """An agent's message, less its cheers and what it means to do next."""
    text = re.sub(r"\A(?:\w+!|Done\.)\s*", "", text)
    return re.sub(r"(?m)(?:^|(?<=[.!] ))(?:Now,? )?(?i:let me|let's|I'll|would you like)\b.*", "", text).strip()


def _gives_cause(sentence: str) -> bool:
    """People give reasons for their choices too, so `because` counts only where what it explains went wrong."""
    effect, *reason = _BECAUSE.split(sentence, maxsplit=1)
    explains_trouble = bool(reason and TROUBLE.search(effect[-120:] or sentence))
    return (explains_trouble or bool(_CAUSE.search(sentence))) and not _DENIAL.search(sentence)


def quoted_errors(text: str) -> list[str]:
    """The error messages in prose: in quotes or code spans, or as the rest of a line."""
    quotes = (one_line("".join(found)) for found in _QUOTE.findall(text))
    found = [quote for quote in quotes if " " in quote and any(kind.search(quote) for kind in _ERRORS)]
    found += map(one_line, re.findall(r'(?i)\b(?:fail|crash|die)\w*\s+with:?\s+"([^"]{8,300})"', text))
    for line in text.split("\n"):
        if (named := re.search(_NAMED_ERROR, line[:2000])) and not re.search('[`"]', line[: named.start()]):
            found.append(shorten(re.split(r"(?<=\.) (?=[A-Z])", line[named.start() :])[0].strip(), 300))
    return [each for each in dict.fromkeys(found) if not any(each != other and each in other for other in found)][:5]


def errors_in_output(output: str) -> list[str]:
    """The clearest kind of error line that a program printed, exactly as printed. The last is first."""
    lines = [line[:1000] for line in re.sub(ESCAPES, "", output).split("\n") if not _NOT_A_MESSAGE.match(line[:1000])]
    for kind in _ERRORS:
        if found := [re.sub(r"^E\s+", "", one_line(line)) for line in reversed(lines) if kind.search(line)]:
            # pytest repeats each error in its summary, after the test's name.
            own = [line for line in found if not line.startswith(("FAILED ", "ERROR "))] or found
            return [shorten(line, 300) for line in dict.fromkeys(own)][:3]
    return []
