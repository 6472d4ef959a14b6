"""What hardwon has to add once a command has ended."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hardwon.agents.run.history import History, Trouble
from hardwon.workspace import Workspace, plural, why, write_atomic

if TYPE_CHECKING:
    from hardwon.search import Hit

_MOST_LESSONS = 2


class Offer(NamedTuple):
    failures: int
    error: str
    files: list[str]
    draft: Path


def after_failure(workspace: Workspace, command: Sequence[str], output: str) -> list["Hit"]:
    """Remember the failure, and return the lessons that apply. By words alone, so that CI needs no model."""
    from hardwon.search import Search, hit_of, record_recall
    from hardwon.upkeep import warned

    try:
        History(workspace, command).failed(output)
    except OSError as error:
        workspace.reporter.note(f"this failure cannot be remembered in {workspace.state_dir}: {why(error)}")
    answers = Search(workspace, download=False).applying(output, _MOST_LESSONS, output=True) if output.strip() else []
    hits = [hit_of(each) for each in answers]
    record_recall(workspace, [hit.path for hit in hits], "run")
    return warned(workspace, hits)


def after_success(workspace: Workspace, command: Sequence[str]) -> Offer | None:
    """If the command had failed: a draft, outside the work tree, with what is known filled in."""
    history = History(workspace, command)
    if not (trouble := history.passed()):
        return None
    files = history.changed_files(trouble)
    draft = workspace.state_dir / "drafts" / f"{history.name}.yaml"
    write_atomic(draft, _draft_text(trouble, files).encode())
    return Offer(trouble.failures, trouble.errors[0][0] if trouble.errors else "", files, draft)


def _draft_text(trouble: Trouble, files: Sequence[str]) -> str:
    import yaml

    first = "\n".join(trouble.errors[0]) if trouble.errors else ""
    quoted = "".join(f"\n    {line}" for line in first.splitlines())
    draft = {
        **dict.fromkeys(("title", "problem_type", "module", "severity", "root_cause", "resolution_type"), ""),
        "symptoms": [error[0] for error in trouble.errors],
        "problem": f"`{trouble.command}` failed:\n{quoted}" if first else f"`{trouble.command}` failed.",
        **dict.fromkeys(("tried", "cause", "solution"), ""),
        "files": list(files),
        "verified": f"`{trouble.command}` passes, after {plural(trouble.failures, 'failure')}.",
    }
    return yaml.safe_dump(draft, allow_unicode=True, sort_keys=False, width=1000)
