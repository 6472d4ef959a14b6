"""What a commit's message tells of the problem, its cause and its remedy."""

import re
from collections.abc import Iterator

from hardwon.documents.headings import Role
from hardwon.mining.history.commits import CommitMessage
from hardwon.mining.prefill import parts, prose
from hardwon.workspace.text import one_line

_BOOKKEEPING = re.compile(r"(?im)^(?:this reverts commit .*|(?:fix(?:es)?|closes?|refs?):? \S+|revert \".*\")$")
_PAST = re.compile(r"(?i)\b(?:was|were|had|did|would|could|previously|used to|when)\b")
_REMEDY = re.compile(
    r"(?i)\bnow\b|^(?:so |instead,? |this (?:commit|change|patch|pr|fix)\b|fix(?:ed)? (?:it |this )?by\b)"
    r"|^(?:add|use|pass|set|make|move|switch|replace|remove|drop|keep|wrap|guard|check|call|change|update|pin|skip"
    r"|detect|return|treat|allow|reject|ensure|require|give|take|read|write|retry|raise|extract|restore|stop"
    r"|widen|include|increase|reduce|rename|convert|disable|enable|avoid|prevent|handle|wait|revert|rewrite)\b"
)
_AS_IT_WAS = re.compile(r"(?i)(?:previously|before this|until now|without (?:this|it)|the (?:previous|old) \w+)\b")


class MessageParts:
    """`steps` are the subjects of the commits that were squashed into it. Unlabelled, a body opens with the problem."""

    def __init__(self, message: CommitMessage) -> None:
        pieces = list(_pieces(message))
        self.steps = [piece.title for piece in pieces if piece.title != message.title]
        self._parts = [_by_role(piece.body) for piece in pieces]
        quoted = prose.quoted_errors("\n".join([message.subject, *(piece.body for piece in pieces)]))
        self.errors = quoted or prose.sentences(self.on("symptoms"))[:3]

    def on(self, role: Role) -> str:
        return parts.paragraphs(*(each.get(role, "") for each in self._parts))


def _pieces(message: CommitMessage) -> Iterator[CommitMessage]:
    """A squashed pull request lists its commits as `* subject`, each with its body. The chores are left out."""
    body = message.body
    if re.match(r"\* .+(?:\n\n|\Z)", body):
        entries = [
            CommitMessage(*entry.partition("\n")[::2]) for entry in re.split(r"(?:\A|\n\n)\* (?=.+(?:\n\n|\Z))", body)
        ]
        yield from (each for each in entries[1:] if not (each.is_trivial or each.kind in ("chore", "test")))
        return
    first, _, rest = body.partition("\n\n")
    repeats_subject = "\n" not in first and len(CommitMessage(first).words & message.words) * 2 > len(message.words)
    yield CommitMessage(message.subject, rest if repeats_subject and CommitMessage(first).kind else body)


def _by_role(body: str) -> dict[Role | None, str]:
    body = _BOOKKEEPING.sub("", body)
    said = prose.labelled(body)
    trouble, remedy = _split(said.get(None, ""))
    said["problem"] = parts.paragraphs(said.get("problem", ""), trouble) or said.get("symptoms", "")
    said["solution"] = parts.paragraphs(said.get("solution", ""), remedy)
    said["cause"] = prose.stated_cause(body if "cause" in said else said["problem"])
    if said["cause"] and said["cause"] in one_line(said["problem"]):
        said["problem"], said["cause"] = _effect_and_reason(said["problem"], said["cause"])
    return said


def _effect_and_reason(problem: str, cause: str) -> tuple[str, str]:
    """Parts "A because B" and "B, causing A", so that the problem and the cause are not one sentence twice."""
    halves = re.fullmatch(r"(.+?),? because (?!of )(.+)", cause) or re.fullmatch(r"(.+?), causing (.+)", cause)
    if not halves or len(prose.sentences(cause)) > 1 or halves[1].count("`") % 2 or halves[1].count('"') % 2:
        return problem, cause
    if " because " not in cause:  # what follows "causing" is no sentence, so the problem stays whole
        return problem, f"{halves[1]}."
    as_wrapped = r"\s+".join(map(re.escape, cause.split()))
    reason = halves[2][0].upper() + halves[2][1:] if re.match(r"[a-z]+ ", halves[2]) else halves[2]
    return re.sub(as_wrapped, lambda _: f"{halves[1]}.", problem, count=1), reason


def _split(text: str) -> tuple[str, str]:
    """At the first sentence of remedy, or the first list."""
    blocks = [part for block in re.split(r"\n\s*\n", text) for part in re.split(r"(?m)^(?=[-*] )", block, maxsplit=1)]
    blocks = [block.strip("\n") for block in blocks if block.strip()]
    first, rest = blocks, []
    for number, block in enumerate(blocks):
        sentences = [] if block.startswith(("- ", "* ")) else prose.sentences(block)
        at = next((at for at, each in enumerate(sentences) if _REMEDY.search(each)), None)
        if at is not None or block.startswith(("- ", "* ")):
            halves = (" ".join(sentences[:at]), " ".join(sentences[at:])) if at else ("", block)
            first, rest = [*blocks[:number], halves[0]], [halves[1], *blocks[number + 1 :]]
            break
    if any(_PAST.search(block) or prose.TROUBLE.search(block) or prose.stated_cause(block) for block in first):
        return parts.paragraphs(*first), parts.paragraphs(*rest)
    return _trouble_after_remedy(blocks)


def _trouble_after_remedy(blocks: list[str]) -> tuple[str, str]:
    """Some authors say what they did first, and then what had been wrong."""
    trouble, remedy = [], []
    for block in blocks:
        sentences = [] if block.startswith(("- ", "* ", " ")) or "```" in block else prose.sentences(block)
        wrong = [each for each in sentences if _tells_of_old_trouble(each)]
        trouble.append(" ".join(wrong))
        remedy.append(" ".join(each for each in sentences if each not in wrong) if wrong else block)
    return parts.paragraphs(*trouble), parts.paragraphs(*remedy)


def _tells_of_old_trouble(sentence: str) -> bool:
    is_past = _AS_IT_WAS.match(sentence) or re.search(r"\b(?:was|were|caused|failed)\b", sentence)
    return bool(is_past and prose.TROUBLE.search(sentence) and not _REMEDY.search(sentence))
