"""A model behind a program that reads the prompt on stdin and prints the reply."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO

from hardwon.analysis.secrets import redact
from hardwon.mining.model.interface import ModelError, Schema
from hardwon.workspace.errors import why
from hardwon.workspace.limits import MB
from hardwon.workspace.source import Source
from hardwon.workspace.text import one_line, shorten

_OUTPUT_BYTES = 4 * MB


@dataclass(frozen=True)
class Command:
    """It runs in an empty folder: an agent started in a cloned repository would load its hooks and instructions."""

    words: Sequence[str]
    timeout: float

    def __call__(self, prompt: str, schema: Schema) -> str:
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="hardwon-", ignore_cleanup_errors=True))
            given, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
            given.write(prompt.encode())
            given.seek(0)
            status = self._run(folder, given, out, err)
            reply = _read(out)
            if status:
                said = shorten(one_line(" ".join(redact(_read(err).strip() or reply)[0].splitlines()[-3:])), 300)
                raise self._error(f"exited with status {status}{f': {said}' if said else ''}")
            return reply

    def _run(self, folder: str, given: IO[bytes], out: IO[bytes], err: IO[bytes]) -> int:
        try:
            process = subprocess.Popen(
                [self._program(), *self.words[1:]],
                cwd=folder,
                env=os.environ | {"HARDWON_MODEL": "off", "PWD": folder},  # an agent may call hardwon in its turn
                stdin=given,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )
        except OSError as error:
            raise self._error(f"cannot be started: {why(error)}") from None
        try:
            return self._wait(process, (out, err))
        finally:
            _end(process)

    def _wait(self, process: "subprocess.Popen[bytes]", outputs: Sequence[IO[bytes]]) -> int:
        deadline = time.monotonic() + self.timeout
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(0.1)
            if any(os.fstat(file.fileno()).st_size > _OUTPUT_BYTES for file in outputs):
                raise self._error(f"printed over {_OUTPUT_BYTES // MB} MB")
        raise self._error(f"gave no answer in {self.timeout:g} s", "Raise HARDWON_MODEL_TIMEOUT if it is only slow.")

    def _program(self) -> str:
        """Never one found from the working folder, which a cloned repository could supply."""
        name = os.path.expanduser(self.words[0])
        if os.path.isabs(name):
            return name
        folders = filter(os.path.isabs, os.get_exec_path()) if not os.path.dirname(name) else ()
        found = next(filter(None, (shutil.which(os.path.join(folder, name)) for folder in folders)), None)
        if found is None:
            raise self._error("is not on PATH", "Install it, or give its absolute path.")
        return found

    def _error(self, what: str, fix: str = "") -> ModelError:
        return ModelError(f"the model's command {self.words[0]} {what}", fix=fix)


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return Source(file.read(_OUTPUT_BYTES)).text


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it started, if it is still running."""
    if process.poll() is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
