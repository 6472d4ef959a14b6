"""The commands that failed and have not passed since. It is the user's own, and redacted."""

import contextlib
import hashlib
import json
import os
import shlex
import time
from collections.abc import Sequence
from typing import NamedTuple

from hardwon.analysis import quote_failure, redact
from hardwon.workspace import Workspace, one_line, printable, shorten, write_atomic

_KEPT_SECONDS = 14 * 86_400
_MOST_ERRORS = 4
_MOST_FILES = 30


class Trouble(NamedTuple):
    """A command's failures in a row."""

    command: str
    failures: int
    errors: list[list[str]]  # each distinct one, the first first
    commit: str  # HEAD at the first failure
    before: dict[str, list[int]]  # the files that already differed from it then, with their stamps


class History:
    def __init__(self, workspace: Workspace, command: Sequence[str]) -> None:
        self._workspace, self._command = workspace, command
        self.name = hashlib.sha256(os.fsencode("\0".join([str(workspace.start), *command]))).hexdigest()[:10]
        self._file = workspace.state_dir / "runs" / f"{self.name}.json"

    def failed(self, output: str) -> None:
        trouble = self._read() or self._begin()
        error = quote_failure(output)
        is_new = error and error not in trouble.errors and len(trouble.errors) < _MOST_ERRORS
        trouble = trouble._replace(failures=trouble.failures + 1, errors=trouble.errors + [error] * bool(is_new))
        self._file.parent.mkdir(0o700, parents=True, exist_ok=True)
        write_atomic(self._file, json.dumps(trouble._asdict()).encode(), durable=False)

    def passed(self) -> Trouble | None:
        """The trouble that this ends, if there was any."""
        trouble = self._read()
        if trouble:
            self._file.unlink(missing_ok=True)
        return trouble

    def changed_files(self, trouble: Trouble) -> list[str]:
        """What has changed since the first failure, committed or not, and is still there."""
        now = self._differing(trouble.commit)
        undone = {path: self._stamp(path) for path in trouble.before if path not in now}
        changed = [path for path, stamp in (now | undone).items() if stamp and stamp != trouble.before.get(path)]
        return sorted(changed)[:_MOST_FILES]

    def _begin(self) -> Trouble:
        for file in self._file.parent.glob("*.json"):
            with contextlib.suppress(OSError):
                if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    file.unlink()
        commit = self._workspace.git.resolve("HEAD") or ""
        line = shorten(printable(one_line(redact(shlex.join(self._command))[0])), 200)
        return Trouble(line, 0, [], commit, self._differing(commit))

    def _read(self) -> Trouble | None:
        try:
            if time.time() - self._file.stat().st_mtime > _KEPT_SECONDS:
                return None
            return Trouble(**json.loads(self._file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def _differing(self, commit: str) -> dict[str, list[int]]:
        git = self._workspace.git
        if not git.available:
            return {}
        if commit and git.resolve(commit):
            paths = git.paths("diff", "--name-only", "--no-renames", "-z", commit, "--") + git.untracked()
        else:
            paths = git.files()
        return {path: self._stamp(path) for path in paths if "__pycache__/" not in path}

    def _stamp(self, path: str) -> list[int]:
        try:
            status = (self._workspace.root / path).lstat()
        except OSError:
            return []
        return [status.st_mtime_ns, status.st_size]
