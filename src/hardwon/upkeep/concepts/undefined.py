"""The terms that a definition leans on, told from names of products and people by how the sentence uses them."""

import re
from collections.abc import Collection, Iterator

from hardwon.documents.glossary_names import key_of
from hardwon.upkeep.concepts.everyday import everyday_kind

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
