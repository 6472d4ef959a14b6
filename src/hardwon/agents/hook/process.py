"""The hook as a process: bytes in, at most one JSON object out, and exit 0 whatever happens."""

import gc
import json
import os
import sys
import time
from typing import NoReturn

from hardwon.agents.hook import hosts
from hardwon.workspace import MB, QUERY_BYTES, HardwonError

LOG = "hook.log"
_ROTATE_AT = 200_000


def serve() -> NoReturn:
    """Leaves without unloading anything, which with the embedding model takes as long as a search."""
    try:
        gc.disable()
        if sys.stdin.isatty():
            print("hardwon: the hook reads an agent's event on stdin. See hardwon hook --help.", file=sys.stderr)
        else:
            sys.stdout.write(answer(_read_stdin()))
            sys.stdout.flush()
    finally:
        os._exit(0)


def answer(data: bytes) -> str:
    """What to print for one payload."""
    event, context = None, ""
    try:
        event = hosts.read(_parse(data))
        if event.kind != "ignored":
            from hardwon.agents.hook.respond import respond

            context = respond(event, log)
    except HardwonError as error:
        log(str(error))
    except BaseException as error:  # a panic in the index is not an Exception
        log(_describe(error))
    return hosts.write(event, context) if event else ""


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


def _parse(data: bytes) -> object:
    if len(data) > QUERY_BYTES:
        raise HardwonError(f"the event is over the limit of {QUERY_BYTES // MB} MB")
    try:
        return json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise HardwonError(f"the event is not JSON: {error}") from None


def _describe(error: BaseException) -> str:
    import traceback

    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {os.path.basename(place.filename)}:{place.lineno}: {error}"
