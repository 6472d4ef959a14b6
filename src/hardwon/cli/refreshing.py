"""What a refresh needs from the user: answers at the terminal, and successors from a file or their model."""

import sys
from pathlib import Path

from hardwon.cli import output, stdin
from hardwon.cli.asking import answer
from hardwon.cli.draft_form import without_hints
from hardwon.cli.views.refresh import wrapped
from hardwon.documents import Draft, as_draft, parse_draft
from hardwon.mining import load_model, require_model
from hardwon.upkeep import Answer, Assessment, Drafter, Question
from hardwon.workspace import DRAFT_BYTES, Workspace, read_file


def read_draft(source: str) -> Draft:
    """A file, or `-` for stdin."""
    if source == "-":
        return as_draft(parse_draft(without_hints(stdin.read_start(4 * DRAFT_BYTES)), "stdin"))
    return as_draft(parse_draft(without_hints(read_file(Path(source).expanduser(), 4 * DRAFT_BYTES).text), source))


def drafter(workspace: Workspace) -> Drafter:
    from hardwon.mining import draft_successor

    model = require_model(workspace, "--draft")
    return lambda path, evidence: draft_successor(model, path, evidence)


class AtTerminal:
    """The person who runs `refresh --apply`. Enter alone decides nothing, so that no slip deletes a lesson."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.has_model = load_model(workspace) is not None

    def choose(self, question: Question) -> Answer:
        output.say("\n", output.path(question.about), err=True)
        for fact in question.facts:
            output.say(wrapped(fact, 2), err=True)
        for line in question.diff.splitlines():
            output.say("  ", line, err=True)
        output.say(output.bold(question.text), err=True)
        numbered = {str(number): each for number, each in enumerate(question.choices, 1)}
        for number, each in numbered.items():
            mark = output.dim(" (recommended)" if number == "1" else "")
            output.say(f"  {number}. {question.choices[each]}", mark, err=True)
        try:
            while (typed := answer(f"Choose 1 to {len(numbered)}: ").strip(" .")) not in numbered:
                pass
        except EOFError:
            print(file=sys.stderr)
            return "stop"
        return numbered[typed]

    def successor(self, review: Assessment, *, by_model: bool) -> Draft | None:
        if by_model:
            return drafter(self._workspace)(review.path, review.case())
        try:
            name = answer("The draft's file (or nothing, to go back): ").strip(" '\"")
        except EOFError:
            return None
        return read_draft(name) if name else None
