"""Drafts for the tests of capture, and short ways to capture and read them."""

import datetime

import yaml

from hardwon.capture.flow import capture_draft
from hardwon.capture.outcome import Options

DIALECTS = ("autolearn", "compound", "harness", "c31")
TODAY = datetime.date.today()
DEADLOCK = {
    "title": "Worker pool deadlocks when a task submits to its own pool",
    "problem_type": "runtime_error",
    "module": "workers",
    "severity": "high",
    "root_cause": "thread_violation",
    "resolution_type": "code_fix",
    "tags": ["concurrency"],
    "symptoms": ["TimeoutError: pool exhausted after 30s"],
    "problem": "The nightly job hung with every worker thread waiting on a future.",
    "tried": "Raising max_workers only delayed the hang.",
    "cause": "Each parent task waits for a child task that is queued behind it in the same executor.",
    "solution": "Submit child tasks to a second executor, so that parents never starve their children.",
    "prevention": "Never block on a future from inside the pool that runs it.",
}
AGAIN = DEADLOCK | {
    "tags": ["export"],
    "symptoms": ["RuntimeError: no free worker in the pool"],
    "problem": "The nightly export job hung with every worker thread waiting on a future.",
    "solution": "Submit child tasks to a second executor, named EXPORT_POOL, so that parents never starve them.",
}
GUIDANCE = {
    "title": "Keep money in integer cents",
    "problem_type": "convention",
    "module": "billing",
    "severity": "medium",
    "applies_when": ["Storing or adding prices"],
    "problem": "Invoices were summed as floats.",
    "cause": "Binary fractions cannot hold a tenth.",
    "solution": "Store cents as integers, and format them at the edge.",
    "examples": "`total_cents = 1999`",
}


def capture(project, draft, **options):
    return capture_draft(project.workspace, draft, Options(**options))


def use_dialect(project, dialect):
    project.write("hardwon.toml", f'dialect = "{dialect}"\n')


def score(*factors):
    return dict(zip(("severity", "frequency", "uniqueness", "scope"), factors, strict=True))


def frontmatter(text):
    """As PyYAML reads it."""
    return yaml.safe_load(text.removeprefix("---\n").partition("\n---\n")[0])


def headings(text):
    return [line[3:] for line in text.split("\n") if line.startswith("## ")]


def lesson_files(project):
    return sorted(path for path in project.snapshot() if "solutions/" in path and path.endswith(".md"))
