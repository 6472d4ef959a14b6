"""What the handoffs learned three times becomes a proposal."""

from stage import Stage

LEARNINGS = {
    8: (
        "**Mocking the gateway client hid a bug**: the payment tests passed, and the real call failed.",
        "The carrier's sandbox is reset every Sunday.",
    ),
    9: (
        "**Payment tests that mock the gateway client prove nothing**: they passed while real calls failed.",
        "An empty except block hid the failing webhook for a week.",
    ),
    10: ("**Do not mock the gateway client in payment tests**: call its fake server, or real bugs stay hidden.",),
}
SKILL = """
    ---
    name: test-audit
    description: Check whether the shop's tests prove anything.
    ---

    # Test audit

    ## Pitfalls

    - A test with no assertion.
"""


def play(stage: Stage) -> None:
    stage.heading("Handoffs hold lessons that nobody wrote down")
    for number, learnings in LEARNINGS.items():
        bullets = "".join(f"- {each}\n" for each in learnings)
        stage.write(f"sessions/session_{number}_notes.md", f"# Session {number}\n\n## Learnings\n\n{bullets}")
    stage.write(".claude/skills/test-audit/SKILL.md", SKILL)
    stage.commit("Add handoffs and a skill")
    stage.run("hardwon collect")
    stage.say("What was learned three times is the one to act on. A skill is only ever offered an edit.")
    stage.run("hardwon collect --target test-audit --propose --dry-run")
