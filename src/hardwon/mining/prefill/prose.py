"""What a person or an agent states outright: labelled parts, sentences and causes."""

import re
from collections import defaultdict

from hardwon.analysis.failures import describes_problem
from hardwon.documents.headings import Role, role_of
from hardwon.documents.markdown import without_fences
from hardwon.workspace.text import one_line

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
_FILLER = r"(?i)^(?:(?:ok(?:ay)?|yes|yeah|hm+|so|and|but|also|now|please)\b[,.!]* +)+"
_FEW_WORDS = 20  # characters
_OPENING = 400  # characters
_PROBLEM_LABEL = r"(?im)^[ \t*-]*(?:problem[ _]statement|(?:issue )?title|issue|bug|problem)\**:\**[ \t]*(?=\S)"
_CAUSE = re.compile(
    r"(?i)\b(?:root cause|(?:the|real|actual) (?:cause|culprit|reason|problem|issue|bug) (?:is|was)\b(?! (?:now )?"
    r"(?:fixed|resolved|gone|solved|still))|caused by|turn(?:s|ed) out|which caused)|, causing |原因[はが是]"
)
_CLAIM = (
    r"(?im)(?:^|(?<=[.!] ))[^.!\n`]{,60}\b(?:tests?|checks?|suite)\b[^.!\n`]{,40}"
    r"\b(?:pass(?:es|ed|ing)?|green)\b[^.!\n]{,80}(?:[.!] |[.!]?$\n?)"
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
        label_match = None if fenced else _LABEL.match(line)
        if label_match and label_match["heading"]:
            role = under = role_of(label_match["heading"])
            continue
        if label_match and label_match["label"].lower() in _LABELS:
            role, line = _LABELS[label_match["label"].lower()], line[label_match.end() :]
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
    """The sentences outside code blocks, each on one line."""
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


def stated_problem(request: str) -> tuple[str, str]:
    """The title of a pasted plan or issue, if there is one, and the part of the request that says what is wrong."""
    if found := re.search(_PROBLEM_LABEL, request[:_OPENING]):
        text = request[found.end() :].strip()
        return one_line(text.partition("\n")[0]), text
    if found := re.search(r"(?m)^# +(?:(?:[\w ]*[Pp]lan|Fix|Bug): *)*(.+)", without_fences(request[:_OPENING])):
        return one_line(found[1]), labelled(request).get("problem") or request[found.end() :].strip() or request
    return "", request


def headline(*texts: str) -> str:
    """The first sentence that says what is wrong, or else the first that says much at all."""
    found = [re.sub(_FILLER, "", sentence) for text in texts for sentence in sentences(text)]
    whole = [each for each in found if len(each) > _FEW_WORDS and not each.startswith("#")]
    return next(iter([*filter(describes_problem, whole), *whole, *found]), "")


def without_chatter(text: str) -> str:
    """An agent's message without its exclamations ("Perfect!") and its announcements ("Let me...")."""
    text = re.sub(r"\A(?:\w+!|Done\.)\s*", "", text)
    return re.sub(r"(?m)(?:^|(?<=[.!] ))(?:Now,? )?(?i:let me|let's|I'll|would you like)\b.*", "", text).strip()


def without_status(summary: str) -> str:
    """An agent's summary without its claims that tests pass, and without a lead-in such as "Here's what changed:"."""
    summary = re.sub(r"\A.{,160}?\bHere(?:'s| is) (?:a|the|what)\b.{,60}:\s*", "", summary)
    return re.sub(r"\n{3,}", "\n\n", re.sub(_CLAIM, "", summary)).strip()


def _gives_cause(sentence: str) -> bool:
    """People give reasons for their choices too, so `because` counts only where what it explains went wrong."""
    effect, *reason = _BECAUSE.split(sentence, maxsplit=1)
    explains_problem = bool(reason and describes_problem(effect[-120:] or sentence))
    return (explains_problem or bool(_CAUSE.search(sentence))) and not _DENIAL.search(sentence)
