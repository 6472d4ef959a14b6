"""Lessons with guards, for tests."""

import json

from hardwon.guards.run import run_guards

TIMEOUT = {
    "pattern": "requests.get($URL)",
    "language": "python",
    "paths": ["src/**/*.py"],
    "message": "Pass a timeout.",
}
BAD = "import requests\n\n\ndef fetch(url):\n    return requests.get(url)\n"
GOOD = BAD.replace("(url)\n", "(url, timeout=5)\n")


def guarded(project, *guards, slug="worker-hangs", front=""):
    """Write a lesson with these guards, each given over a message and paths that cover everything."""
    items = "".join(f"  - {json.dumps({'paths': ['**'], 'message': 'No.'} | guard)}\n" for guard in guards)
    return project.lesson(slug, front=f"guards:\n{items}{front}")


def places(project, *paths, diff=None):
    return [f"{each.path}:{each.line}" for each in run_guards(project.workspace, paths, diff).findings]
