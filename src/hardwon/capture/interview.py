"""A short interview in which a person teaches a rule that no fix has shown yet."""

import re
from collections.abc import Callable

from hardwon.documents import instructions
from hardwon.documents.draft import Draft, as_draft
from hardwon.workspace.errors import HardwonError
from hardwon.workspace.text import one_line
from hardwon.workspace.workspace import Workspace

MAX_QUESTIONS = 6

_HEDGE = re.compile(
    r"(?i)\b(?:it depends|depends$|maybe|perhaps|probably|not sure|i think|i guess|more or less|don'?t know"
    r"|depende$|tal vez|quiz[aá]s?|creo que|m[aá]s o menos|no est(?:oy|amos) segur[oa]s?)\b"
)
_NOTHING = re.compile(r"(?i)(?:no|none|nothing|n/a|-|nada|ningun[oa]?)\.?")
_KIND = "Is it a team decision, a code convention, or how an agent should work? (decision, convention or agent)"
_OPTIONAL = {
    "why": "Why? What goes wrong when it is ignored?",
    "where": "Where does it apply? (Enter for everywhere)",
    "exceptions": "What are the exceptions? (Enter for none)",
    "replaces": "What does it replace, or what was ruled out? (Enter for nothing)",
}


class _Interview:
    """A repeated question counts towards the limit, and so displaces the last optional one."""

    def __init__(self, workspace: Workspace, ask: Callable[[str], str]) -> None:
        self._workspace, self._ask = workspace, ask
        self.left = MAX_QUESTIONS

    def ask(self, question: str) -> str:
        self.left -= 1
        return one_line(self._ask(question))

    def definite_answer(self, question: str, *, required: bool = False) -> str:
        """An answer that does not hedge. Doubt is asked about once, and never written down as a rule."""
        answer = self.ask(question)
        hedge = _HEDGE.search(answer)
        if self.left and (hedge or (required and not answer)):
            answer = self.ask(f'"{hedge[0]}" leaves it open. What holds for certain?' if hedge else question)
        if _HEDGE.search(answer):
            self._workspace.reporter.note(f"left out, as it is not settled: {answer}")
            return ""
        return "" if _NOTHING.fullmatch(answer) else answer

    def destination(self) -> dict[str, str]:
        known = sorted(instructions.skills(self._workspace))
        question = _KIND.replace(" or agent)", f", agent, or a skill such as {known[0]})") if known else _KIND
        try:
            return self._destination_of(self.ask(question))
        except HardwonError as error:
            self._workspace.reporter.note(str(error))
            return self._destination_of(self.ask(question))

    def _destination_of(self, answer: str) -> dict[str, str]:
        word = re.sub(r"^(?:an? |team |code )+", "", answer.lower().rstrip("."))
        if not word:
            raise HardwonError("the answer must be decision, convention, agent or a skill's name")
        if "decision".startswith(word) or word == "adr":
            return {"route": "decision"}
        if "conventions".startswith(word):
            target = instructions.conventions_path(self._workspace)
            return {"route": "skill", "problem_type": "convention", "target": target}
        if "agents".startswith(word) or word == "skill":
            return {"route": "skill", "target": instructions.instructions_path(self._workspace)}
        return {"route": "skill", "target": instructions.find_target(self._workspace, answer)}


def teach(workspace: Workspace, concept: str, ask: Callable[[str], str]) -> Draft:
    """One draft, with the route `decision` or `skill`, from at most `MAX_QUESTIONS` calls of `ask`."""
    concept = one_line(concept)
    if not concept:
        raise HardwonError("--teach needs the name of what is taught", fix='For example: --teach "money in cents".')
    interview = _Interview(workspace, ask)
    rule = interview.definite_answer(f'What is the rule about "{concept}", in one sentence?', required=True)
    if not rule:
        raise HardwonError("there is no settled rule, so nothing was drafted", fix="Try again once it is agreed.")
    destination = interview.destination()
    answers = {
        name: interview.definite_answer(question) if interview.left else "" for name, question in _OPTIONAL.items()
    }
    replaced = f"This replaces or rules out: {answers['replaces']}" if answers["replaces"] else ""
    return as_draft(
        {
            "title": concept[:1].upper() + concept[1:],
            "solution": rule,
            "problem": answers["why"],
            "applies_when": [answers["where"]],
            "prevention": f"Exceptions: {answers['exceptions']}" if answers["exceptions"] else "",
            "tried": replaced,
            **destination,
        }
    )
