"""The hook as a process: bytes in, at most one JSON object out, and exit 0 whatever happens."""

import json
import os
import sys
import time
from typing import Any, NoReturn

from hardwon.hosts import Reply, sender_of
from hardwon.workspace import MB, QUERY_BYTES, HardwonError

LOG = "hook.log"
_ROTATE_AT = 200_000


def serve() -> NoReturn:
    """Exits without Python's clean-up, which takes as long as a search once the embedding model is loaded."""
    try:
        if sys.stdin.isatty():
            print("hardwon: the hook reads an agent's event on stdin. See hardwon hook --help.", file=sys.stderr)
        else:
            sys.stdout.write(answer(_read_stdin()))
            sys.stdout.flush()
    finally:
        os._exit(0)


def answer(data: bytes) -> str:
    """What to print for one payload."""
    host, event, reply = None, None, Reply()
    try:
        payload = _parse(data)
        host = sender_of(payload)
        event = host.read_event(payload)
        if event.kind != "ignored" and not is_switched_off():
            from hardwon.agents.hook.respond import respond

            reply = respond(host.name, event, log)
    except HardwonError as error:
        log(str(error))
    except BaseException as error:  # a panic in the index is not an Exception
        log(_describe(error))
    printed = host.reply(event, reply) if host and event else None
    return "" if printed is None else json.dumps(printed) + "\n"


def is_switched_off() -> bool:
    return os.environ.get("HARDWON_HOOK", "").lower() in ("off", "0", "false", "no")


def log(message: str) -> None:
    """Note why the hook was silent. Nothing of a prompt or of a command's output is passed here."""
    from hardwon.workspace import Reporter, append_record, state_home

    record = {"ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()), "message": message[:500]}
    # Gemini reads stderr only when stdout is empty, so a note about the log itself cannot reach a model.
    append_record(state_home() / LOG, record, Reporter(), rotate_at=_ROTATE_AT)


def _read_stdin() -> bytes:
    data = sys.stdin.buffer.read(QUERY_BYTES + 1)
    while sys.stdin.buffer.read(MB):  # a host that cannot finish writing reports an error
        pass
    return data


def _parse(data: bytes) -> dict[str, Any]:
    if len(data) > QUERY_BYTES:
        raise HardwonError(f"the event is over the limit of {QUERY_BYTES // MB} MB")
    try:
        payload = json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise HardwonError(f"the event is not JSON: {error}") from None
    if not isinstance(payload, dict):
        raise HardwonError("the event is not a JSON object")
    return payload


def _describe(error: BaseException) -> str:
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {os.path.basename(place.filename)}:{place.lineno}: {error}"
