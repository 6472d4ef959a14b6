"""A lesson edited by hand loses text to YAML, and check repairs it."""

from stage import Stage

LESSON = "docs/solutions/security-issues/debug-false-turns-debug-pages-on.md"


def play(stage: Stage) -> None:
    stage.heading("A hand edit would lose text, and check repairs it")
    stage.say("To YAML, ` #` starts a comment: other tools would read this new field as just `PR`.")
    stage.replace(LESSON, "\ntags:", "\nrelated_pr: PR #685\nlast_updated: Apr 24, 2026\ntags:")
    stage.run("hardwon check", exits=1)
    stage.run("hardwon check --fix")
    stage.run(f"grep -E '^(related_pr|last_updated):' {LESSON}")
    stage.commit("Note the pull request")
