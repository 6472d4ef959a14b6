"""Finding secrets and personal details in text, and taking them out. The patterns are in `secrets_rules`."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from hardwon.analysis.secrets_rules import PERSONAL_KINDS, RULES, Rule

# How logs, JSON, URLs and HTML spell what stands around a secret: a colour code, `\n`, `\u003d`, `%3D`, `&quot;`.
_ESCAPE_STARTS = ("\x1b", "\\", "%", "&quot;", "^[")
_ESCAPE = (
    r"(?P<colour>(?:\x1b|\\(?:x1[bB]|u001[bB]|033|e)|\^\[)\[[\d;]{0,20}[mK])|(?P<space>\\{1,2}[nrt])"
    r"|(?:%(?:25)?|\\u00|\\x)(?P<code>[23][\dA-Fa-f]|0[9AaDd]|40)|&quot;"
)


class Secret(NamedTuple):
    """What to hide, at `start:end`."""

    kind: str
    start: int
    end: int
    replacement: str

    @property
    def is_credential(self) -> bool:
        return self.kind not in PERSONAL_KINDS


def find_secrets(text: str, allow: Sequence[str] = ()) -> list[Secret]:
    """In order, and not overlapping. `allow` holds values that may stay, with `*` for any run of characters."""
    candidates = [*_candidates(text, allow), *_escaped_candidates(text, allow)]
    found: list[Secret] = []
    for secret in sorted(candidates, key=lambda each: (each.start, not each.is_credential, -each.end)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
        elif secret.is_credential and secret.end > found[-1].end:
            found[-1] = secret._replace(start=found[-1].start)
    return found


def redact(text: str, allow: Sequence[str] = (), *, credentials_only: bool = False) -> tuple[str, list[str]]:
    """The text without its secrets, and the kind of each one that was taken out."""
    secrets = [each for each in find_secrets(text, allow) if each.is_credential or not credentials_only]
    pieces, position = [], 0
    for secret in secrets:
        pieces += [text[position : secret.start], secret.replacement]
        position = secret.end
    return "".join([*pieces, text[position:]]), [secret.kind for secret in secrets]


def _candidates(text: str, allow: Sequence[str]) -> Iterator[Secret]:
    lowered = text.lower()
    for rule in RULES:
        for match in _matches(rule, text, lowered):
            if not rule.harmless(match) and not any(_allows(each, match, rule) for each in allow):
                yield Secret(rule.kind, *match.span("it"), rule.replacement)


def _allows(pattern: str, match: re.Match[str], rule: Rule) -> bool:
    """The setting comes with a clone, so a pattern counts only if it could not have been written without the value.

    For a credential it must spell out half of it, or the word `test`. For the rest, a domain or a name is enough.
    """
    value, literals = match["it"], re.split(r"\[.*\]|[*?]", pattern)
    spelled = "".join(literals)
    if pattern in (value, match[0]):
        return True
    if rule.kind in PERSONAL_KINDS:
        return len(spelled) >= 3 and fnmatchcase(value, pattern)
    is_for_tests = any("test" in each.lower() for each in literals)
    return (2 * len(spelled) >= len(value) or is_for_tests) and fnmatchcase(value, pattern)


def _escaped_candidates(text: str, allow: Sequence[str]) -> Iterator[Secret]:
    """The credentials that show once escapes are decoded, at their places in `text`."""
    if not any(start in text for start in _ESCAPE_STARTS):
        return
    ends, shifts = [0], [0]  # from each of `ends` on, the decoded text is `shifts` characters shorter

    def decode(escape: re.Match[str]) -> str:
        plain = "" if escape["colour"] else "\n" if escape["space"] else chr(int(escape["code"] or "22", 16))
        shifts.append(shifts[-1] + len(escape[0]) - len(plain))
        ends.append(escape.end() - shifts[-1])
        return plain

    def original(position: int) -> int:
        return position + shifts[bisect_right(ends, position) - 1]

    decoded = re.sub(_ESCAPE, decode, text)
    for secret in _candidates(decoded, allow) if decoded != text else ():
        if secret.is_credential:
            end = _end_of_character(text, original(secret.end - 1))
            yield secret._replace(start=original(secret.start), end=end)


def _end_of_character(text: str, position: int) -> int:
    escape = re.compile(_ESCAPE).match(text, position)
    return escape.end() if escape else position + 1


def _matches(rule: Rule, text: str, lowered: str) -> Iterator[re.Match[str]]:
    """Patterns are slow to compile and to run, so they are tried only on the lines that have a keyword."""
    if not rule.keywords:
        spans = {(0, len(text))}
    elif rule.spans_lines or len(lowered) != len(text):  # lower-casing shifted the offsets
        spans = {(0, len(text))} if any(keyword in lowered for keyword in rule.keywords) else set()
    else:
        spans = {line for keyword in rule.keywords if keyword in lowered for line in _lines_with(keyword, lowered)}
    for start, end in spans:
        yield from re.compile(rule.pattern).finditer(text, start, end)


def _lines_with(keyword: str, text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (found := text.find(keyword, end)) >= 0:
        end = text.find("\n", found) + 1 or len(text)
        yield text.rfind("\n", 0, found) + 1, end
