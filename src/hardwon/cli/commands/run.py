import click

from hardwon.agents.run import aftermath, child
from hardwon.cli import options, output
from hardwon.cli.views import run as view


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.argument("words", metavar="-- COMMAND...", nargs=-1, required=True, type=click.UNPROCESSED)
def command(words: tuple[str, ...]) -> None:
    """Run a command, and show the matching lesson if it fails.

    Its output, exit status and signals are its own. What hardwon adds goes to stderr. When a command that had
    failed passes, a draft with its error and the changed files is ready for `hardwon capture`.

    \b
    Examples:
      hardwon run -- pytest -x
      hardwon run -- sh -c 'make && make test'
    """
    try:
        ending = child.run(words)
    except child.StartError as error:
        output.error(str(error))
        child.end_like(error.status)
    try:
        if not ending.stopped:
            _add_to(ending, words)
    except Exception as error:  # whatever goes wrong here, the status is the command's
        output.note(str(error))
    finally:
        child.end_like(ending.status)


def _add_to(ending: child.Ending, words: tuple[str, ...]) -> None:
    workspace = options.open_workspace()
    if ending.status:
        view.show_lessons(aftermath.after_failure(workspace, words, ending.output), ending)
    elif offer := aftermath.after_success(workspace, words):
        view.show_offer(offer, ending)
