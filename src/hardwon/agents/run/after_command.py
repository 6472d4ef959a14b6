"""What `hardwon run` does once the command has ended: learn from it, answer a failure, or offer a draft of a fix."""

import contextlib
import hashlib
import json
import os
import shlex
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hardwon import search, workarounds
from hardwon.analysis import CommandRun, Episode, Step, Tracker, failure_step
from hardwon.workspace import Workspace, os_reason, plural, write_atomic

if TYPE_CHECKING:
    from hardwon.agents.run.child import Ending
    from hardwon.search import Hit

_SHELLS = ("sh", "bash", "zsh")
_MAX_LESSONS = 2
_MAX_SYMPTOMS = 4
_MAX_FILES = 30
_MAX_AGE_SECONDS = 14 * 86_400


class Offer(NamedTuple):
    failures: int
    error: str
    files: list[str]
    draft: Path


def learn(workspace: Workspace, command: Sequence[str], ending: "Ending", started: float) -> list[str]:
    """Follow this day's commands as one conversation. Return what to say of a workaround for the failure."""
    followed = workarounds.Followed(workspace, time.strftime("run %Y-%m-%d"))
    if not ending.status and followed.is_blank:
        return []
    line = command[2] if len(command) == 3 and command[0] in _SHELLS and command[1] == "-c" else shlex.join(command)
    place = workarounds.Place(str(workspace.root), str(workspace.start))
    with followed.learner() as learner:
        if not followed.last_event and ending.status:  # `run` has no start event, at which the hook does this
            followed.remove_idle()
            learner.tidy()
        if learner.has_open_failure and _was_edited(workspace, followed.last_event, started):
            learner.edited()
        if not (workaround := learner.ran(CommandRun(line, ending.output, ending.status), place)):
            return []
        is_due = learner.claim_suggestion(workaround)
    return [workarounds.answer(workaround), *[workarounds.suggestion(workaround)] * is_due]


def _was_edited(workspace: Workspace, after: float, before: float) -> bool:
    """Between two commands. What a command itself changed, as a formatter does, is no edit. Without git, any may be."""
    if not workspace.git.available:
        return True
    stamps = (_stamp(workspace, path) for path in workspace.git.files())
    return any(after < stamp[0] / 1e9 < before for stamp in stamps if stamp)


def after_failure(workspace: Workspace, command: Sequence[str], output: str) -> list["Hit"]:
    """Remember the failure, and return the lessons that apply."""
    from hardwon.repo import Repo  # a command that passes should not wait for this import

    hits = Repo(workspace.root, reporter=workspace.reporter, via="run").recall_failure(output, limit=_MAX_LESSONS)
    history = _History(workspace, command)
    for lesson in [hit.key for hit in hits if hit.key not in history.lessons]:
        search.record_outcome(workspace, "given", search.Occasion.of("failure", output), lesson)
        history.lessons.append(lesson)
    try:
        history.add_failure(output)
    except OSError as error:
        workspace.reporter.note(f"this failure cannot be remembered in {workspace.state_dir}: {os_reason(error)}")
    return hits


def after_success(workspace: Workspace, command: Sequence[str]) -> Offer | None:
    """If the command had failed: a draft, outside the work tree, with what is known filled in."""
    history = _History(workspace, command)
    if not (episode := history.add_pass()):
        return None
    for lesson in history.lessons:
        search.record_outcome(workspace, "passed", search.Occasion("failure"), lesson)
    files = history.changed_files()
    symptoms = list(dict.fromkeys(step.error[0] for step in episode.failures if step.error))[:_MAX_SYMPTOMS]
    draft = workspace.state_dir / "drafts" / f"{history.name}.yaml"
    write_atomic(draft, _draft_text(episode, symptoms, files).encode())
    return Offer(len(episode.failures), "".join(symptoms[:1]), files, draft)


def _draft_text(episode: Episode, symptoms: list[str], files: list[str]) -> str:
    import yaml

    command = episode.failures[0].text
    quoted = "".join(f"\n    {line}" for line in next((step.error for step in episode.failures if step.error), ()))
    draft = {
        **dict.fromkeys(("title", "problem_type", "module", "severity", "root_cause", "resolution_type"), ""),
        "symptoms": symptoms,
        "problem": f"`{command}` failed:\n{quoted}" if quoted else f"`{command}` failed.",
        **dict.fromkeys(("tried", "cause", "solution"), ""),
        "files": files,
        "verified": f"`{command}` passes, after {plural(len(episode.failures), 'failure')}.",
    }
    return yaml.safe_dump(draft, allow_unicode=True, sort_keys=False, width=1000)


class _History:
    """One command's failures in one folder since it last passed, kept in the user's state folder.

    No edit events reach `run`, so the first failure also notes HEAD and the files that already differed from it.
    """

    def __init__(self, workspace: Workspace, command: Sequence[str]) -> None:
        self._workspace, self._line = workspace, shlex.join(command)
        self.name = hashlib.sha256(os.fsencode("\0".join([str(workspace.start), *command]))).hexdigest()[:10]
        self._file = workspace.state_dir / "runs" / f"{self.name}.json"
        self._tracker, self._commit = Tracker(), ""
        self._before: dict[str, list[int]] = {}
        self.lessons: list[str] = []  # those given for its failures
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            self._load()

    def add_failure(self, output: str) -> None:
        if not self._tracker.open_steps:
            self._remove_old_files()
            self._commit = self._workspace.git.resolve("HEAD") or ""
            self._before = self._differing()
        self._tracker.add(failure_step(CommandRun(self._line, output), [self.name]))
        steps = [step.to_record() for step in self._tracker.open_steps]
        self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
        saved = {"steps": steps, "commit": self._commit, "before": self._before, "lessons": self.lessons}
        write_atomic(self._file, json.dumps(saved).encode(), durable=False)

    def add_pass(self) -> Episode | None:
        if episode := self._tracker.add(Step("passed", words=[self.name])):
            self._file.unlink(missing_ok=True)
        return episode

    def changed_files(self) -> list[str]:
        """The files that have changed since the first failure, committed or not, and still exist."""
        now = self._differing()
        reverted = {path: _stamp(self._workspace, path) for path in self._before if path not in now}
        changed = [path for path, stamp in (now | reverted).items() if stamp and stamp != self._before.get(path)]
        return sorted(changed)[:_MAX_FILES]

    def _load(self) -> None:
        if _is_old(self._file):
            return
        saved = json.loads(self._file.read_bytes())
        self._commit, self._before = saved["commit"], saved["before"]
        self.lessons = saved.get("lessons", [])
        if "steps" in saved:
            self._tracker = Tracker(filter(None, map(Step.from_record, saved["steps"])))
        else:  # the first release kept a count and the distinct errors
            errors = saved["errors"] + [[]] * (saved["failures"] - len(saved["errors"]))
            self._tracker = Tracker(Step("failed", saved["command"], [self.name], error) for error in errors)

    def _remove_old_files(self) -> None:
        for file in self._file.parent.glob("*.json"):
            with contextlib.suppress(OSError):
                if _is_old(file):
                    file.unlink()

    def _differing(self) -> dict[str, list[int]]:
        """The time and size of each file that differs from the noted commit."""
        git, commit = self._workspace.git, self._commit
        if not git.available:
            return {}
        if commit and git.resolve(commit):
            paths = git.paths("diff", "--name-only", "--no-renames", "-z", commit, "--") + git.untracked()
        else:
            paths = git.files()
        return {path: _stamp(self._workspace, path) for path in paths if "__pycache__/" not in path}


def _stamp(workspace: Workspace, path: str) -> list[int]:
    try:
        status = (workspace.root / path).lstat()
    except OSError:
        return []
    return [status.st_mtime_ns, status.st_size]


def _is_old(file: Path) -> bool:
    return time.time() - file.stat().st_mtime > _MAX_AGE_SECONDS
