"""A commit message, divided into the parts of a lesson: problem, cause and solution."""

import re
from collections.abc import Iterator

from hardwon.analysis.commit_message import CommitMessage
from hardwon.analysis.failures import describes_problem, errors_in_prose
from hardwon.documents.headings import Role
from hardwon.mining.prefill import parts, prose
from hardwon.workspace.text import one_line

_BOOKKEEPING = re.compile(
    r"(?im)^(?:this reverts commit .*|(?:fix(?:es)?|closes?|refs?|resolves?):? \S+(?:,? #\d+)*\.?|revert \".*\")$"
)
_PAST = re.compile(r"(?i)\b(?:was|were|had|did|would|could|previously|used to|when)\b")
_SOLUTION = re.compile(
    r"(?i)\bnow\b|^(?:so |instead,? |this (?:commit|change|patch|pr|fix)\b|fix(?:ed)? (?:it |this )?by\b)"
    r"|^(?:add|use|pass|set|make|move|switch|replace|remove|drop|keep|wrap|guard|check|call|change|update|pin|skip"
    r"|detect|return|treat|allow|reject|ensure|require|give|take|read|write|retry|raise|extract|restore|stop"
    r"|widen|include|increase|reduce|rename|convert|disable|enable|avoid|prevent|handle|wait|revert|rewrite)\b"
)
_PREVIOUSLY = re.compile(r"(?i)(?:previously|before this|until now|without (?:this|it)|the (?:previous|old) \w+)\b")


class MessageParts:
    """A body without labels is taken to open with the problem.

    `steps` are the subjects of the commits that were squashed into this one.
    """

    def __init__(self, message: CommitMessage) -> None:
        pieces = list(_squashed_messages(message))
        self.steps = [piece.title for piece in pieces if piece.title != message.title]
        self._parts = [_by_role(piece.body) for piece in pieces]
        quoted = errors_in_prose("\n".join([message.subject, *(piece.body for piece in pieces)]))
        self.errors = quoted or prose.sentences(self.text("symptoms"))[:3]

    def text(self, role: Role) -> str:
        return parts.paragraphs(*(each.get(role, "") for each in self._parts))


def _squashed_messages(message: CommitMessage) -> Iterator[CommitMessage]:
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
    by_role = prose.labelled(body)
    problem, solution = _split_problem_and_solution(by_role.get(None, ""))
    by_role["problem"] = parts.paragraphs(by_role.get("problem", ""), problem) or by_role.get("symptoms", "")
    by_role["solution"] = parts.paragraphs(by_role.get("solution", ""), solution)
    by_role["cause"] = prose.stated_cause(body if "cause" in by_role else by_role["problem"])
    if by_role["cause"] and by_role["cause"] in one_line(by_role["problem"]):
        by_role["problem"], by_role["cause"] = _effect_and_reason(by_role["problem"], by_role["cause"])
    return by_role


def _effect_and_reason(problem: str, cause: str) -> tuple[str, str]:
    """Split "A because B" and "B, causing A", so that the problem and the cause are not the same sentence."""
    halves = re.fullmatch(r"(.+?),? because (?!of )(.+)", cause) or re.fullmatch(r"(.+?), causing (.+)", cause)
    if not halves or len(prose.sentences(cause)) > 1 or halves[1].count("`") % 2 or halves[1].count('"') % 2:
        return problem, cause
    if " because " not in cause:  # what follows "causing" is no sentence, so the problem stays whole
        return problem, f"{halves[1]}."
    as_wrapped = r"\s+".join(map(re.escape, cause.split()))
    reason = halves[2][0].upper() + halves[2][1:] if re.match(r"[a-z]+ ", halves[2]) else halves[2]
    return re.sub(as_wrapped, lambda _: f"{halves[1]}.", problem, count=1), reason


def _split_problem_and_solution(text: str) -> tuple[str, str]:
    """Split at the first sentence that describes the solution, or at the first list."""
    blocks = [part for block in re.split(r"\n\s*\n", text) for part in re.split(r"(?m)^(?=[-*] )", block, maxsplit=1)]
    blocks = [block.strip("\n") for block in blocks if block.strip()]
    first, rest = blocks, []
    for number, block in enumerate(blocks):
        sentences = [] if block.startswith(("- ", "* ")) else prose.sentences(block)
        at = next((at for at, each in enumerate(sentences) if _SOLUTION.search(each)), None)
        if at is not None or block.startswith(("- ", "* ")):
            halves = (" ".join(sentences[:at]), " ".join(sentences[at:])) if at else ("", block)
            first, rest = [*blocks[:number], halves[0]], [halves[1], *blocks[number + 1 :]]
            break
    if any(_PAST.search(block) or describes_problem(block) or prose.stated_cause(block) for block in first):
        return parts.paragraphs(*first), parts.paragraphs(*rest)
    return _split_solution_first(blocks)


def _split_solution_first(blocks: list[str]) -> tuple[str, str]:
    """Some authors say what they did first, and then what had been wrong."""
    problem, solution = [], []
    for block in blocks:
        sentences = [] if block.startswith(("- ", "* ", " ")) or "```" in block else prose.sentences(block)
        wrong = [each for each in sentences if _describes_past_problem(each)]
        problem.append(" ".join(wrong))
        solution.append(" ".join(each for each in sentences if each not in wrong) if wrong else block)
    return parts.paragraphs(*problem), parts.paragraphs(*solution)


def _describes_past_problem(sentence: str) -> bool:
    is_past = _PREVIOUSLY.match(sentence) or re.search(r"\b(?:was|were|caused|failed)\b", sentence)
    return bool(is_past and describes_problem(sentence) and not _SOLUTION.search(sentence))
