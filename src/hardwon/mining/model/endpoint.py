"""A model behind any server that speaks OpenAI's chat API."""

import os
import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hardwon.analysis.secrets import redact
from hardwon.mining.model.interface import REPLY_TOKENS, MalformedReplyError, ModelError, Schema
from hardwon.workspace.text import one_line, shorten

if TYPE_CHECKING:
    import openai

_RETRIES = 1
_TOO_LONG = re.compile(r"(?i)context.(length|size|window)|too many tokens|too long")


class Endpoint:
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
        """Servers differ in the options that they take, so one that is refused is done without from then on."""
        import openai

        while True:
            options: dict[str, Any] = {
                "response_format": {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}},
                "temperature": 0,
                "max_tokens": REPLY_TOKENS,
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
            return openai.OpenAI(
                base_url=self._url or None, api_key=self._key or "none", timeout=self._timeout, max_retries=_RETRIES
            )
        except Exception:  # the HTTP library's own kinds
            raise self._bad_url() from None

    def _refusal(self, error: "openai.APIStatusError") -> ModelError:
        said = self._clean(str(error.body.get("message") or "" if isinstance(error.body, dict) else error.body or ""))
        status = f"{error.status_code}: {said}" if said else str(error.status_code)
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
        fix = "Lower HARDWON_MODEL_INPUT_TOKENS." if _TOO_LONG.search(said) else fixes.get(error.status_code, "")
        return self._error(f"refused ({status})", fix)

    def _bad_url(self) -> ModelError:
        return ModelError(f"{self._clean(self._url)!r} is not a usable url", fix="Write it as http://HOST:PORT/v1.")

    def _not_a_chat(self) -> ModelError:
        return self._error("sent something that is not a chat completion", "Check that its url ends in /v1.")

    def _error(self, what: str, fix: str) -> ModelError:
        place = f" at {self._clean(self._url)}" if self._url else ""
        return ModelError(f"the model {self._name}{place} {what}", fix=fix)

    def _clean(self, text: str) -> str:
        """Servers quote the key that they refuse."""
        hidden = text.replace(self._key, "[REDACTED]") if len(self._key) > 5 else text
        return shorten(one_line(redact(hidden[:2000])[0]), 200).rstrip(".")
