"""Libraries: another repository's lessons join recall."""

from stage import Stage

LESSON = """
    ---
    title: Docker pulls hit the rate limit on shared runners
    date: 2026-05-20
    category: build-errors
    module: ci
    component: ci
    problem_type: build_error
    severity: medium
    symptoms:
      - "`toomanyrequests: You have reached your pull rate limit`"
    root_cause: config_error
    resolution_type: config_change
    ---

    # Docker pulls hit the rate limit on shared runners

    ## Problem

    Builds fail at random with `toomanyrequests: You have reached your pull rate limit`. Anonymous pulls are
    counted by address, and all runners share one.

    ## Solution

    Pull base images through the company's registry mirror, which signs in and caches them.
"""
ERROR = "Error response from daemon: toomanyrequests: You have reached your pull rate limit."


def play(stage: Stage) -> None:
    stage.heading("Another team has solved it already")
    stage.write("../platform/docs/solutions/build-errors/docker-pulls-hit-the-rate-limit.md", LESSON)
    stage.run(f'echo "{ERROR}" | hardwon recall -')
    stage.say("A library is another repository, by its URL or its folder. Its lessons are read-only here.")
    stage.run("hardwon library add platform ../platform")
    stage.run(f'echo "{ERROR}" | hardwon recall -')
    stage.run("hardwon library list")
