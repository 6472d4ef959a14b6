"""The labels inside an entry, such as `**Learning:**`, `- Cause:` or `### Suggested Fix`."""

import functools
import re
from typing import Literal, NamedTuple

from hardwon.documents.headings import Role, role_of

# A `learning` is the remedy unless the entry also says what to do. `metadata` is bookkeeping, such as a date.
LabelRole = Role | Literal["learning", "metadata"]

_MAX_WORDS = 5
_ROLES: tuple[tuple[LabelRole, str], ...] = (
    ("solution", r"(suggested |recommended |proposed |current |quick |possible |correct |temporary )?"
                 r"(actions?|fix(es|ed)?|solutions?|workarounds?|resolution|remedy|mitigation|answer|correction"
                 r"|approach)"
                 r"( applied| taken)?|how to (apply|fix|avoid|resolve|solve)( it)?|to fix( it)?|correct|right|do"
                 r"|instead|next time|rules?( going forward)?|(option|step|method)s?|try( this)?|a"
                 r"|(root )?causes? (and )?(fix(es)?|solutions?)"),
    ("learning", r"(key |generic )?(learnings?|lessons?( learned)?|insights?|takeaways?|patterns?|principle|discovery)"
                 r"|what (i|we) learn(ed|t)|教训|教訓|교훈"),
    ("cause", r"(likely |possible |common |probable )?(causes?|reasons?)|diagnosis|explanation|analysis|details?"),
    ("symptoms", r"errors?( messages?| output| code)?|you see|what you see"),
    ("problem", r"(the )?(issue|bug|mistake|vulnerability|challenge|description|summary|situation|trigger|gotcha|trap"
                r"|impact|wrong|question|q)|what (broke|went wrong)|(steps )?to reproduce"
                r"|(expected|actual) behaviou?r"),
    ("metadata", r"date|logged|status|priority|severity|area|tags?|category|confidence|evidence|metadata|source|commit"
                 r"|last updated|updated|resolved|author|owner|timeline|environment|reproducible|recurrence count"),
)  # fmt: skip
_STARTS_A_LABEL = (
    r"root causes?|why (it|this)|what |when to|how to prevent|prevention |related|see also|key files|files |fixes "
    r"|failed attempts|the (problem|fix|solution|cause)$|(problem|solution|fix) (summary|description|statement|details)"
    r"|(solution|fix) (pattern|implemented)$|[^a-z]"
)
_INLINE = re.compile(
    # `**Cause:**` anywhere, or `**Cause**` on a line of its own
    r"(?:^[ \t]*(?:[-*+] +)?)?(\*\*|__)(?P<bold>[^*\n]{1,60}?)(?:[:：]\1|\1 ?[:：]|\1[ \t]*$)"
    # `**Cause.**`, `**Cause** —` or `**Cause** (on Windows):` at the start of a paragraph
    r"|^\*\*(?P<opening>[^*\n]{1,60}?)(?:\.\*\*|\*\*(?:\.| [—–-]| \([^()]*\):))(?!\S)"
    # `Cause:` at the start of a line or a list's item
    r"|^(?:[-*+] +)?(?P<plain>[^\W\d_a-z][\w ]{0,30})[:：](?!\S)"
)


class Label(NamedTuple):
    """A label in the columns `start:end` of its line."""

    role: LabelRole
    name: str
    start: int
    end: int


@functools.lru_cache(maxsize=4096)
def role_of_label(text: str) -> LabelRole | None:
    """The role of a few words that name a part of an entry. Words that name a problem of their own have none."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\([^()]*\)", "", text[:200].casefold()))
    if not words or len(words) > _MAX_WORDS or "`" in text:
        return None
    name = " ".join(words)
    if known := next((role for role, pattern in _ROLES if re.fullmatch(pattern, name)), None):
        return known
    # `role_of` finds its word anywhere in a heading, which would make a label of "Module resolution fails".
    role = role_of(name)
    return role if len(words) == 1 or re.match(_STARTS_A_LABEL, name) else None


def role_of_heading(text: str) -> LabelRole | None:
    """As `role_of_label`. `Fix: restart it` is a label too, but `Problem: it hangs` is a title."""
    name, *rest = re.split(r"[:：]| [—–-] ", text, maxsplit=1)
    role = role_of_label(name)
    is_titled = any(part.strip(" *") for part in rest)
    return None if is_titled and (role not in ("solution", "cause") or "rule" in name.lower()) else role


def labels_in(line: str) -> list[Label]:
    found = []
    for match in _INLINE.finditer(line):
        name = match["bold"] or match["opening"] or match["plain"]
        stands_alone = match.start() == 0 or ":" in match[0] or "：" in match[0]
        if stands_alone and (role := role_of_heading(name)):
            found.append(Label(role, name, match.start(), match.end()))
    return found
