"""hardwon in one screen: a failure is recalled, a mistake is caught, and an agent is spared a stumble."""

from stage import Stage
from steps.hooks import Agent

GIFT_CARDS = """
    from datetime import UTC, datetime


    def can_be_spent(valid_until):
        return datetime.utcnow() < valid_until


    print(can_be_spent(datetime(2030, 1, 1, tzinfo=UTC)))
"""


def play(stage: Stage) -> None:
    stage.heading("A failure that was solved before brings its lesson")
    stage.write("gift_cards.py", GIFT_CARDS)
    stage.run("python gift_cards.py 2>&1 | tail -1")
    stage.run("python gift_cards.py 2>&1 | hardwon recall -")

    stage.heading("A known mistake is caught when it is written")
    stage.run("hardwon review")
    (stage.root / "gift_cards.py").unlink()

    stage.heading("What one agent stumbles over, the next is told beforehand")
    stage.say("Each agent's host sends its events to `hardwon hook`. What the hook answers is marked ┃.")
    for name in ("monday", "tuesday"):
        agent = Agent(stage, name)
        agent.runs("python tests/test_pricing.py")
        agent.runs("PYTHONPATH=. python tests/test_pricing.py")
    Agent(stage, "wednesday").starts()
