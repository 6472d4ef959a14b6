"""The two ways to reach a model: a local command, or a server that speaks OpenAI's chat API."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TYPE_CHECKING, Any

from hardwon.analysis.secrets import redact
from hardwon.mining.model.interface import REPLY_TOKENS, MalformedReplyError, ModelError, Schema
from hardwon.workspace.errors import os_reason
from hardwon.workspace.limits import MB
from hardwon.workspace.processes import NO_CONSOLE, find_program
from hardwon.workspace.source import Source
from hardwon.workspace.text import one_line, shorten

_MAX_OUTPUT_BYTES = 4 * MB

if TYPE_CHECKING:
    import openai

_RETRIES = 1
_TOO_LONG = re.compile(r"(?i)context.(length|size|window)|too many tokens|too long")


@dataclass(frozen=True)
class CommandBackend:
    """A program that reads the prompt on stdin and prints the reply.

    It runs in an empty folder, because an agent started in a cloned repository would load its hooks and instructions.
    """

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
                excerpt = shorten(one_line(" ".join(redact(_read(err).strip() or reply)[0].splitlines()[-3:])), 300)
                raise self._error(f"exited with status {status}{f': {excerpt}' if excerpt else ''}")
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
                creationflags=NO_CONSOLE,
            )
        except OSError as error:
            raise self._error(f"cannot be started: {os_reason(error)}") from None
        try:
            return self._wait(process, (out, err))
        finally:
            _kill(process)

    def _wait(self, process: "subprocess.Popen[bytes]", outputs: Sequence[IO[bytes]]) -> int:
        deadline = time.monotonic() + self.timeout
        while time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(0.1)
            if any(os.fstat(file.fileno()).st_size > _MAX_OUTPUT_BYTES for file in outputs):
                raise self._error(f"printed over {_MAX_OUTPUT_BYTES // MB} MB")
        raise self._error(f"gave no answer in {self.timeout:g} s", "Raise HARDWON_MODEL_TIMEOUT if it is only slow.")

    def _program(self) -> str:
        """The program's path. It is never looked up from the working folder, where a clone could supply it."""
        name = os.path.expanduser(self.words[0])
        if os.path.isabs(name):
            return name
        found = None if os.path.dirname(name) else find_program(name)
        if found is None:
            raise self._error("is not on PATH", "Install it, or give its absolute path.")
        return found

    def _error(self, what: str, fix: str = "") -> ModelError:
        return ModelError(f"the model's command {self.words[0]} {what}", fix=fix)


def _read(file: IO[bytes]) -> str:
    file.seek(0)
    return Source(file.read(_MAX_OUTPUT_BYTES)).text


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """Kill the process and its children, if it is still running."""
    if process.poll() is None:
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class ServerBackend:
    def __init__(self, name: str, url: str, key: str, timeout: float) -> None:
        self._name, self._url, self._timeout = name, url, timeout
        self._key = key or ("" if url else os.environ.get("OPENAI_API_KEY", ""))  # OpenAI's key is for no other server
        self._refused: set[str] = set()

    def __call__(self, prompt: str, schema: Schema) -> str:
        client = self._client
        import openai

        try:
            return self._text_of(self._complete(client, prompt, schema))
        except openai.APITimeoutError:
            fix = "Raise HARDWON_MODEL_TIMEOUT if it is only slow."
            raise self._error(f"gave no answer in {self._timeout:g} s", fix) from None
        except openai.APIConnectionError as error:
            cause = self._clean(str(error.__cause__ or error))
            raise self._error(f"cannot be reached: {cause}", "Check that its server is running.") from None
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        except (openai.OpenAIError, ValueError, RecursionError):
            raise self._not_a_chat() from None

    def _complete(self, client: "openai.OpenAI", prompt: str, schema: Schema) -> object:
        """Servers differ in the options that they accept, so a refused option is dropped from then on.

        OpenAI's reasoning models refuse `max_tokens`, and take the same limit under another name.
        """
        import openai

        while True:
            options: dict[str, Any] = {
                "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
                "temperature": 0,
                "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens": REPLY_TOKENS,
            }
            options = {key: value for key, value in options.items() if key not in self._refused}
            try:
                return client.chat.completions.create(
                    model=self._name, messages=[{"role": "user", "content": prompt}], **options
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if not options or _TOO_LONG.search(error.message):
                    raise
                self._refused.add(next((key for key in options if key in error.message), next(iter(options))))

    def _text_of(self, completion: Any) -> str:
        """The client does not validate what it is sent, so any part may be missing."""
        try:
            choice = completion.choices[0]
            text, reason = choice.message.content or "", choice.finish_reason
        except (AttributeError, LookupError, TypeError):
            raise self._not_a_chat() from None
        if not isinstance(text, str):
            raise self._not_a_chat()
        if reason == "length":
            raise MalformedReplyError(f"the model {self._name} ran out of tokens before it finished its reply")
        return text

    @cached_property
    def _client(self) -> "openai.OpenAI":
        try:
            import openai
        except ImportError:
            fix = "Install hardwon with its llm extra, or set HARDWON_MODEL_COMMAND instead."
            raise ModelError("a model on a server needs the openai package", fix=fix) from None
        if not self._url and not self._key:
            fix = "Set HARDWON_MODEL_URL for a server of your own, or OPENAI_API_KEY for OpenAI's."
            raise ModelError(f"the model {self._name} has neither a url nor a key", fix=fix)
        if self._url and not re.fullmatch(r"https?://[^\s/]+\S*", self._url):
            raise self._bad_url()
        try:
            client = openai.OpenAI(
                base_url=self._url or None, api_key=self._key or "none", timeout=self._timeout, max_retries=_RETRIES
            )
        except Exception:  # the HTTP library raises its own exception types
            raise self._bad_url() from None
        # The client reads these from the environment, and would send them to any server.
        if not f".{client.base_url.host}".endswith(".api.openai.com"):
            client.organization = client.project = None
        return client

    def _refusal(self, error: "openai.APIStatusError") -> ModelError:
        excerpt = self._clean(
            str(error.body.get("message") or "" if isinstance(error.body, dict) else error.body or "")
        )
        status = f"{error.status_code}: {excerpt}" if excerpt else str(error.status_code)
        if error.status_code == 429:
            wait = error.response.headers.get("retry-after", "")
            return self._error(
                f"is rate-limited ({status})", f"Try again {f'in {wait} s' if wait.isdigit() else 'later'}."
            )
        fixes = {
            401: "Check HARDWON_MODEL_KEY.",
            403: "Check HARDWON_MODEL_KEY.",
            404: "Check the model's name, and that its url ends in /v1.",
        }
        fix = "Lower HARDWON_MODEL_INPUT_TOKENS." if _TOO_LONG.search(excerpt) else fixes.get(error.status_code, "")
        return self._error(f"refused ({status})", fix)

    def _bad_url(self) -> ModelError:
        return ModelError(f"{self._clean(self._url)!r} is not a usable url", fix="Write it as http://HOST:PORT/v1.")

    def _not_a_chat(self) -> ModelError:
        return self._error("sent something that is not a chat completion", "Check that its url ends in /v1.")

    def _error(self, what: str, fix: str) -> ModelError:
        place = f" at {self._clean(self._url)}" if self._url else ""
        return ModelError(f"the model {self._name}{place} {what}", fix=fix)

    def _clean(self, text: str) -> str:
        """Text that is safe to show. Servers quote the API key that they refuse."""
        hidden = text.replace(self._key, "[REDACTED]") if len(self._key) > 5 else text
        return shorten(one_line(redact(hidden[:2000])[0]), 200).rstrip(".")
