"""`capture --teach` at a terminal."""

import click

from hardwon.capture import MOST_QUESTIONS, teach
from hardwon.cli import output
from hardwon.documents import Draft
from hardwon.workspace import HardwonError, Workspace


def interview(workspace: Workspace, concept: str) -> Draft:
    if not output.on_terminal():
        fix = "Without one, capture a draft with `route: decision` or `route: skill`."
        raise HardwonError("--teach asks questions, and needs a terminal", fix=fix)
    output.say(
        output.dim(f"At most {MOST_QUESTIONS} questions. The result is a draft for the team to approve."), err=True
    )
    return teach(workspace, concept, _ask)


def _ask(question: str) -> str:
    output.say("\n", output.bold(question), err=True)
    return str(click.prompt("", default="", show_default=False, prompt_suffix="> ", err=True))
