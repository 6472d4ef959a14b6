"""`hardwon feedback`."""

from collections.abc import Sequence

import click

from hardwon.cli import options, output
from hardwon.search import VERDICTS, Feedback


@click.command("feedback")
@click.argument("lesson", default="")
@click.argument("verdict", type=click.Choice(VERDICTS), required=False)
@click.argument("words", nargs=-1, metavar="[REASON]...")
@click.option("--reason", default="", metavar="TEXT", help="Why. The words after the verdict do as well.")
@click.option("--list", "listing", is_flag=True, help="List what has been said. It is the default without a verdict.")
@click.option("--undo", is_flag=True, help="Take back this verdict on LESSON, or all of them.")
@options.as_json
def command(
    lesson: str, verdict: str | None, words: Sequence[str], reason: str, listing: bool, undo: bool, as_json: bool
) -> int:
    """Say that a lesson was useful, noise or wrong.

    `noise` keeps it from being offered again on evidence like that which last brought it. `wrong` raises it in the
    next refresh. Feedback is your own: it is kept in the state folder, and nothing in the repository changes.

    \b
    Examples:
      hardwon feedback charged-twice wrong "the gateway no longer retries"
      hardwon feedback charged-twice --undo
    """
    reason = " ".join([*words, reason]).strip()
    if undo and not lesson:
        raise click.UsageError("--undo needs a LESSON.")
    if listing and (undo or verdict):
        raise click.UsageError("--list takes only a LESSON.")
    if reason and (undo or not verdict):
        raise click.UsageError("A reason goes with a new verdict.")
    repo = options.open_repo()
    if undo:
        feedback = repo.undo_feedback(lesson, verdict or "")
    else:
        feedback = [repo.feedback(lesson, verdict, reason)] if verdict else repo.list_feedback(lesson)
    if as_json:
        output.say_json({"taken_back" if undo else "feedback": feedback})
    elif not feedback:
        output.note("there is nothing to take back" if undo else "no feedback has been given")
    else:
        for each in feedback:
            _show(each, taken_back=undo)
    return int(undo and not feedback)


def _show(feedback: Feedback, *, taken_back: bool) -> None:
    start = "Took back" if taken_back else feedback.ts[:10]
    output.say(output.dim(start), " ", output.bold(feedback.verdict), " ", output.path(feedback.lesson))
    if feedback.reason:
        output.say(f"  {feedback.reason}")
    if not taken_back:
        output.say("  ", output.dim(feedback.effect))
