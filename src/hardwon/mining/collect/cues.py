"""Telling a learning from mere status, and one category from another, by how notes are usually worded."""

import re
from collections.abc import Sequence

from hardwon.documents.markdown import plain

_PLACEHOLDER = re.compile(
    r"(?i)(?:none|n/a|nothing|tbd|no (?:new |open |known |major )?(?:blockers?|issues?|learnings?|decisions?))"
    r"(?: (?:currently|yet|new|identified|encountered|blocking|remaining|to report|this session|at this time|so far))*"
    r"(?:$|[.,;:!](?:\s|$)| *[(—–]| -)"
)
_INSIGHT = re.compile(
    r"(?i)\b(?:root cause|because|turn(?:s|ed) out|caused by|causing|so that|workaround|(?:prevents|avoids) \w"
    r"|to (?:prevent|avoid)|instead of|rather than|always|never|must (?:be|not|have|use|run)"
    r"|(?:discovered|found|learned|learnt|realised|realized|confirmed|noticed) that|discovered \w"
    r"|(?:confirmed|found|discovered)\b.{0,80}\b(?:not|don't|doesn't|cannot|can't|broken|only)"
    r"|(?:established|adopted|introduced|settled on)\b.{0,60}\b(?:pattern|convention|rule|approach|practice)"
    r"|pattern (?:of|where|that)|(?:pattern|discovery|finding|insight|lesson|learning|gotcha):)"
)
_TO_DO = re.compile(r"\[ \]")
_NO_GAPS = re.compile(r"(?i)\b(?:0|no|zero|without)(?: \w+)? (?:fail\w*|errors?|gaps?|regressions?|partial|flak\w+)")
_GAP = re.compile(
    r"(?i)❌|⚠|\b(?:fail(?:s|ed|ing|ures?)?\b(?![- ](?:path|case|mode|scenario))|partial(?:ly)?|soft pass|gaps?|flak\w+"
    r"|broken|blocked|missing|untested|uncovered|unverified|timed out"
    r"|not (?:\w+ )?(?:covered|tested|verified|exercised|caught|checked)"
    r"|(?:does|do|did)(?: not|n't) (?:cover|catch|test)"
    r"|no (?:\w+ )?(?:tests?|coverage) (?:for|of|exists?|yet)|could not|couldn't|unable|but|except)\b"
)
_NOT_RUN = re.compile(r"(?i)\b(?:skipped|not run|disabled)\b")
_OBSTACLE = re.compile(r"(?i)\b(?:no|not|cannot|unavailable|down|needs?|requires?|too)\b|n't\b")
_NOTHING_TO_CHECK = re.compile(
    r"(?i)\bno\b.{0,30}\b(?:code|changes?|files|implementation|typescript|to (?:test|check|lint))\b"
    r"|\bno production\b|\bonly\b|\bn/a\b|\bnot (?:needed|applicable)"
    r"|\b(?:docs?|documentation|markdown|md|yaml|planning|research|brainstorm\w*|session|phase|manual|unchanged)\b"
)
_TOOLING = (
    r"\b(?:hooks?|cli|flags?|plugins?|sdk|api|env(?:ironment)? var\w*|frontmatter|git|npm|shell|bash|wsl|compiler"
    r"|framework|library|runtime|tool)\b"
)
_BEHAVIOUR = (
    r"\b(?:ignor\w+|silently|only|requires?|fires?|returns?|supports?|resolves?|expects?|defaults?|limit\w*|cannot"
    r"|can't|does ?n[o']t|do ?n[o']t|always)\b"
)
_DEFECT = r"\b(?:bugs?|defects?|root cause|broke\w*|crash\w*|regress\w+|leak\w*|race|corrupt\w*|vulnerab\w+|critical)\b"
# Every pattern of a row must match.
_CATEGORIES = {
    "defect-pattern": (_DEFECT,),
    "tool-behavior": (_TOOLING, _BEHAVIOUR),
    "framework-observation": (r"\b(?:framework|platform|upstream|fw-obs|sdk|third.party|limitation)\b",),
    "workflow-improvement": (
        r"\b(?:workflow|process|before|first|plan\w*|review\w*|brainstorm\w*|parallel|batch\w*|checklist|sessions?)\b",
    ),
}
_HEADINGS = (
    ("defect-pattern", r"bugs?\b|defect|issue|finding|root cause|debt|gap|friction|gotcha|pitfall|lesson|fix"),
    ("architecture-decision", r"architecture|decision|design|structure|layer|pipeline|flow\b"),
    ("framework-observation", r"framework|hook|config|behaviou?r"),
)


def is_placeholder(text: str) -> bool:
    """Whether it is what an empty section holds, such as "None" or "N/A". "None of the hooks fire" is not."""
    words = plain(text).strip("_*`() \n")
    return not re.search(r"\w", words) or bool(_PLACEHOLDER.match(words))


def has_insight(bullet: str) -> bool:
    """Whether something that was accomplished says why or how, and not only that it was done."""
    return not _TO_DO.match(bullet) and bool(_INSIGHT.search(_prose(bullet)))


def reports_gap(cells: Sequence[str]) -> bool:
    """Whether a verification failed or was left out. A row's first cell names the check; a bullet is one cell."""
    result = _NO_GAPS.sub("", _prose(" | ".join(cells[1:] or cells)))
    if _NOT_RUN.search(result) and not re.search(r"(?i)\b(?:pass|fail)", result):
        reason = _NOT_RUN.sub("", result)
        return bool(_OBSTACLE.search(reason) or _GAP.search(reason)) and not _NOTHING_TO_CHECK.search(reason)
    return bool(_GAP.search(result))


def category_of(text: str, choices: Sequence[str]) -> str:
    """The first of `choices` whose cues the text has, or else the first choice."""
    words = plain(text[:2000])
    fitting = (
        each for each in choices if all(re.search(cue, words, re.IGNORECASE) for cue in _CATEGORIES.get(each, ()))
    )
    return next(fitting, choices[0])


def category_under(*headings: str) -> str:
    """The category that a memory file's headings suggest. Give the innermost heading first."""
    named = (name for heading in headings for name, cue in _HEADINGS if re.search(cue, heading, re.IGNORECASE))
    return next(named, "workflow-improvement")


def _prose(text: str) -> str:
    return re.sub(r"`[^`\n]*`", "code", plain(text[:4000]))
