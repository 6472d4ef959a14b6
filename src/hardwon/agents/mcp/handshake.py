"""The first messages of a client that grew tired of waiting for the server to start.

Such a client, as Copilot CLI, gives up on `server/discover` and sends the older `initialize` down the same pipe. The
SDK takes its protocol revision from the first request, and would refuse the second.
"""

from collections.abc import AsyncIterable

import anyio
from anyio.abc import ObjectSendStream
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception
_ALREADY_SENT = 0.2  # seconds in which to read what waits in the pipe


async def relay(source: AsyncIterable[Incoming], sink: ObjectSendStream[Incoming]) -> None:
    """Pass every message on, except a `server/discover` at the start that an `initialize` has overtaken."""
    async with sink:
        messages = aiter(source)
        first = await anext(messages, None)
        opening = [] if first is None else [first]
        if _method(first) == "server/discover":
            with anyio.move_on_after(_ALREADY_SENT):
                async for message in messages:
                    if _method(message) == "initialize":
                        opening = [message]
                        break
                    opening.append(message)
        for message in opening:
            await sink.send(message)
        async for message in messages:
            await sink.send(message)


def _method(incoming: Incoming | None) -> str:
    return getattr(incoming.message, "method", "") if isinstance(incoming, SessionMessage) else ""
