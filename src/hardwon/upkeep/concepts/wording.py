"""Problems in an entry's wording: an everyday term, a long definition, details that will change, undefined terms."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from hardwon.documents.citations import paths_in
from hardwon.documents.glossary_names import key_of
from hardwon.upkeep.concepts.everyday import everyday_kind
from hardwon.workspace.text import one_line, shorten

_PHRASE = re.compile(r"(?<![\w'’./-])[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*(?![\w/]|\.\w|-\w| [A-Z\d])")
_REFERENCE = re.compile(r"\*\*([A-Z][^*\n:]{1,40})\*\*(?!:)|\[([^\[\]\n]{1,40})\]\(#")
_DETERMINERS = ("a", "an", "the", "each", "every", "one", "its", "their", "any", "another", "same", "per", "no", "that")
# What can follow a noun. Any other word makes it an adjective, as in "a Docker image".
_AFTER_A_NOUN = re.compile(
    r"(?:['’]s\b|\s*(?:$|[^\w\s])| (?:\w+(?:ed|ing)|\w{2,}[^\Wsui]s|and|or|of|to|in|on|at|by|as|is|has|was|for|from"
    r"|with|into|that|which|whose|when|while|until|once|after|before|can|may|must|will|it|a|an|the|within|without"
    r"|through|per|but|so|if|only|never|made|held|paid|sent|built|kept)\b)"
)
_PROPER = frozenset(
    """
    Android Apple Azure Bash Chrome Claude Codex Copilot Cursor Discord Django Docker English Figma Firefox Gemini Git
    Google Internet Java Jenkins Jira Kafka Kubernetes Linux Mac Markdown Microsoft Node Postgres Python Rails React
    Redis Ruby Rust Safari Shopify Slack Stripe Swift Terraform Unicode Unix Web Windows Monday Tuesday Wednesday
    Thursday Friday Saturday Sunday
    """.split()  # noqa: SIM905
)


class EntryProblem(NamedTuple):
    code: str
    message: str
    fix: str


class _Detail(NamedTuple):
    code: str
    name: str
    pattern: re.Pattern[str]
    fix: str


_MAX_CHARACTERS = 10_000
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_YEAR = r"(?:19|20)\d\d"
_UNIT = (
    r"(?:%|percent|ms|(?:milli)?seconds?|secs?|minutes?|mins?|hours?|days?|weeks?|months?|[kKMGT]i?B|bytes?"
    r"|retries|attempts|times|tokens|requests|items|characters)"
)
_SPELLED = r"(?:two|three|four|five|six|seven|eight|nine|ten|twelve|fifteen|(?:twen|thir|for|fif|six|nine)ty|hundred)"
_ROLE = r"(?:Service|Manager|Controller|Handler|Factory|Repository|Worker|Job|Error|Exception|Model|Client|Impl|Helper)"
_STANDARD = r"(?:UTF|SHA|ISO|RFC|AES|RSA|MD|CRC|IEEE|PEP|COVID|GPT|W|X|[A-Z]{2}\d)-"

# In order: what one has matched is hidden from the next, so that a date is not also a number.
_DETAILS = (
    _Detail("issue-link", "a link", re.compile(
        rf"https?://[^\s)>]+[^\s)>.,]|(?<![\w&])#\d+\b|\b(?!{_STANDARD})[A-Z][A-Z\d]{{1,9}}-\d+\b|\b[\w-]+/[\w-]+#\d+"
        r"|\b(?i:issue|ticket|PR|pull request|MR) [#!]?\d+\b|(?<![\w(#])#[a-z][a-z-]{2,}"
    ), "Say what was settled, not where."),
    _Detail("owner", "an owner", re.compile(
        r"(?<![\w`:])@[A-Za-z][\w-]+(?![\w/-])|\b[\w.+-]{1,64}@[\w-]+\.\w+|\[EMAIL\]"
        r"|\b(?i:owner|maintainer|contact|DRI): *\S+"
        r"|\b(?i:owned|maintained|managed|run) by (?:the )?(?:[\w-]+ ){1,3}(?i:team|squad|guild)\b"
        r"|\b(?:(?i:owned|maintained) by|[Aa]sk|[Cc]ontact) (?P<name>[A-Z][a-z]+(?: [A-Z][a-z]+)*)\b"
    ), "Leave it out: owners change, and CODEOWNERS knows them."),
    _Detail("date", "a date", re.compile(
        rf"\b{_YEAR}[-/.年]\d\d?(?:[-/.月]\d\d?)?(?!\d)|\b\d\d?[/.]\d\d?[/.]{_YEAR}\b|\b(?:Q[1-4]|H[12]) {_YEAR}\b"
        rf"|\b(?:\d\d? )?{_MONTH},? (?:\d\d?(?:st|nd|rd|th)?,? )?{_YEAR}\b"
        rf"|\b(?i:since|in|until|before|after) {_YEAR}\b(?![-/.]\d)"
    ), "Leave it out: git knows when."),
    _Detail("version-claim", "a claim about a version", re.compile(
        r"(?<![\w/.-])v\d+(?:\.\d+)*\b(?![/-])|\b(?i:version|release) \d[\d.]*\b|\b\d+\.\d+\.(?:\d+|x)\b"
        r"|(?<=\w )[A-Z]\w+ \d+\.(?:\d+|x)\b|\b(?i:currently (?:use|run|implement|back|stor|buil|support|base)\w*"
        r"|for now|as of (?:today|now|this)|(?:is|are) (?:being )?migrat(?:ing|ed) to|will be (?:replaced|migrated))\b"
    ), "Describe what holds in every version."),
    _Detail("code-identifier", "code", re.compile(
        r"`(?P<name>[^`\n]+)`|\b[A-Za-z][A-Za-z\d]*_\w+|\b[a-z]{2,}[A-Z][a-z]\w*|\b[A-Za-z][\w.]{0,80}\((?!e?s\))\w*\)"
        rf"|\b\w+(?:::|#|->)[A-Za-z]\w+|\b[A-Z][a-z]+(?:[A-Z][a-z]+)*\.(?!js\b|io\b|com\b)[a-z]{{3,}}\b"
        r"|(?<![\w-])--[a-z][\w-]+"
        rf"|\b(?P<word>(?:[A-Z][a-z]+)+{_ROLE}|(?:[A-Z][a-z]+){{3,}}"
        rf"|(?:[A-Z][a-z]+){{2}}(?= (?:class|model|table|struct)))\b"
    ), "Use the concept's name, which outlasts the code's."),
    _Detail("config-number", "a configured number", re.compile(
        rf"\b(?:\d[\d,.]*|{_SPELLED})[ -]?{_UNIT}(?!\w)|\b\d+[smhdk]\b|[$€£]\d[\d,.]*\b"
        r"|\b(?i:up to|at most|at least|after|over|above|under|below|than|default(?:s to)?|limit(?:ed to| of)?|port"
        r"|max(?:imum)?(?: of)?) \d[\d,.]*\b|(?<![A-Z\d] )(?<![\w./-])(?:\d{2,}|\d[\d,]*[.,]\d+)(?![\w/])"
    ), "State the behaviour, not the number."),
)  # fmt: skip
_PATH = re.compile(
    r"(?<![\w/.])(?:(?:~|\.{1,2})?/[\w.-]+/[\w./-]*|(?:src|lib|app|docs?|tests?|config|pkg|\.\w+)/[\w./-]*)"
)
_SENTENCE_END = re.compile(r"[.!?][\"'”’)*_]*\s+(?=\S)|[。！？](?![」』）])(?=\s*\S)")
_ABBREVIATED = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|approx|incl|[Nn]o|Mr|Mrs|Ms|Dr|St|p\. ?ej|(?:\w\.)+\w)|\.\.)$")


def problems_in(term: str, definition: str, rules: str, known: Collection[str]) -> list[EntryProblem]:
    """The problems of an entry. Empty parts are skipped.

    `known` has the keys of the glossary's own names, which are never reported as code or as a person.
    """
    found = []
    if kind := everyday_kind(term):
        fix = "Define the term that this project gives a meaning of its own."
        found.append(EntryProblem("everyday-word", f"{term} is an everyday {kind} word", fix))
    if (count := sentences_in(definition)) > 1:
        fix = "Keep one, and put behavioural rules in a paragraph of their own (--rules)."
        found.append(EntryProblem("long-definition", f"the definition has {count} sentences", fix))
    if (count := len(re.split(r"\n\s*\n", rules))) > 1:
        found.append(
            EntryProblem("long-rules", f"the rules run to {count} paragraphs", "Keep one, and move the rest to a doc.")
        )
    return found + list(details_in(f"{definition}\n{rules}", known))


def sentences_in(text: str) -> int:
    text = re.sub(r"`[^`]*`", "code", text)
    ends = 0
    for end in _SENTENCE_END.finditer(text):
        before, after = text[max(end.start() - 12, 0) : end.start()], text[end.end()]
        runs_on = after.islower() and (end[0].strip() != "." or re.search(r"\b(?:etc|Inc|Ltd|Co|[a-z])$", before))
        ends += not (runs_on or _ABBREVIATED.search(before))
    return ends + 1


def details_in(text: str, known: Collection[str]) -> Iterator[EntryProblem]:
    """The details that go out of date: links, owners, dates, versions, paths, identifiers and numbers."""
    text = re.sub(r"\]\(#[^)]*\)", "]", text[:_MAX_CHARACTERS])  # a link to another entry
    for detail in _DETAILS:
        if detail.code == "code-identifier" and (paths := _paths_in(text)):
            yield EntryProblem(
                "file-path", f"it has a file path: {_examples(paths)}", "Say what it is, not where it is kept."
            )
            for path in sorted(paths, key=len, reverse=True):
                text = _without(text, path)
        matches = [match for match in detail.pattern.finditer(text) if not _is_a_concept(match, known)]
        if matches:
            yield EntryProblem(
                detail.code, f"it has {detail.name}: {_examples([each[0] for each in matches])}", detail.fix
            )
        text = detail.pattern.sub("…", text)


def _paths_in(text: str) -> list[str]:
    found = [path for path in paths_in(text) if not re.fullmatch(r"[A-Z]\w*\.js", path)]
    found += [path.rstrip(".") for path in _PATH.findall(text)]
    return [path for path in dict.fromkeys(found) if not any(path in other and path != other for other in found)]


def _without(text: str, path: str) -> str:
    """A code span goes with the path in it, so that its rest is not reported as code."""
    return re.sub(r"`[^`\n]*`", lambda span: "…" if path in span[0] else span[0], text).replace(path, "…")


def _is_a_concept(match: re.Match[str], known: Collection[str]) -> bool:
    return any(name and key_of(name) in known for name in match.groupdict().values())


def _examples(found: list[str]) -> str:
    distinct = list(dict.fromkeys(found))
    more = f" and {len(distinct) - 3} more" if len(distinct) > 3 else ""
    return ", ".join(shorten(one_line(each), 50) for each in distinct[:3]) + more


def undefined_terms(text: str, known: Collection[str]) -> list[str]:
    """Capitalised common nouns, and bold or linked references, whose keys are not `known`."""
    text = re.sub(r"`[^`]*`|\"[^\"]*\"|“[^”]*”", "…", text)
    named = [*(bold or linked for bold, linked in _REFERENCE.findall(text)), *_common_nouns(text, known)]
    distinct = {key_of(name): name for name in reversed(named) if not everyday_kind(name)}
    return [name for key, name in distinct.items() if key not in known][::-1]


def _common_nouns(text: str, known: Collection[str]) -> Iterator[str]:
    for match in _PHRASE.finditer(text):
        words, before = match[0].split(), text[max(match.start() - 30, 0) : match.start()]
        previous = (before.split() or [""])[-1].lower()
        if re.search(r"(?:^|[.!?:。\n])[\s*_(-]*$", before):  # a sentence's first word has a capital anyway
            previous, words = words[0].lower(), words[1:]
        if not words or _PROPER.intersection(words) or _is_part_of_a_term(words, text[match.end() :][:60], known):
            continue
        is_plural = re.search(r"[^sui]s$", words[-1])
        if (previous in _DETERMINERS or is_plural) and _AFTER_A_NOUN.match(text, match.end()):
            yield " ".join(words)


def _is_part_of_a_term(words: list[str], following: str, known: Collection[str]) -> bool:
    """`Catalog` of "Catalog refresh", or known terms side by side, as in "a Skill Target"."""
    more = following.split()[:3]
    is_start = any(key_of(" ".join([*words, *more[:size]])) in known for size in range(1, len(more) + 1))
    return is_start or all(key_of(word) in known for word in words)
