"""What every command says in a repository where no lessons were found."""

from hardwon.cli.output import say
from hardwon.workspace import Workspace


def show_no_lessons(workspace: Workspace) -> None:
    from hardwon.documents import where_to_look

    say("No lessons yet. `hardwon capture` writes one, and `hardwon candidates` finds fixes that deserve one.")
    say(where_to_look(workspace))
