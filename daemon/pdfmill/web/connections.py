"""Limiting the open connections, through asyncio and ASGI alone.

asyncio would accept a whole burst at once, and leave the daemon without a descriptor. uvicorn would
keep any number of connections that never send a request.
"""

import asyncio
import contextlib
import socket
import time
from collections.abc import Callable
from functools import partial
from typing import Any, cast

from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_CONNECTIONS = 300
"""With a file each, well within the 1,024 descriptors that the whole daemon may have."""
_TIME_TO_ASK = 0.25
"""The seconds that a client is given for its request, before it may be dropped to make room."""
_LOOK_EVERY = 0.02

ProtocolFactory = Callable[[], asyncio.Protocol]


class Connections:
    """The open connections, and which of them have a request under way. The event loop uses it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open: dict[object, _Connection] = {}
        self._requests = 0
        self._accepting: asyncio.Task[None] | None = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The application, watched for the start and the end of each request."""
        ends = (scope.get(name) or () for name in ("client", "server"))
        if not (connection := self._open.get(_key(*ends))):  # The client has left already.
            return await self._app(scope, receive, send)

        async def send_and_note(message: Message) -> None:
            if message.get("status", 0) >= 400:  # Only the rest of its body may be left to read.
                connection.is_refused = True
            await send(message)

        self._requests += 1
        connection.requests += 1
        connection.is_refused = False
        try:
            await self._app(scope, receive, send_and_note)
        finally:
            self._requests -= 1
            connection.requests -= 1
            connection.asking_since = None

    def new_loop(self) -> asyncio.AbstractEventLoop:
        """An event loop whose server leaves the accepting to this object."""

        def accept(listener: socket.socket, factory: ProtocolFactory) -> None:
            self._accepting = asyncio.create_task(self._accept(listener, factory))

        class Loop(asyncio.SelectorEventLoop):
            async def create_server(self, factory: Any, *address: Any, **options: Any) -> Any:  # type: ignore[override]
                options["start_serving"] = False
                server = await super().create_server(factory, *address, **options)
                accept(options["sock"], factory)
                return server

        return Loop()

    async def close(self, grace: float) -> None:
        """Accept no more, give the requests under way so many seconds, and then hang up."""
        if self._accepting:
            self._accepting.cancel()
        await _until(
            lambda: not self._requests and all(map(_is_flushed, self._open.values())), grace
        )
        for connection in list(self._open.values()):
            connection.transport.abort()
        await _until(lambda: not self._requests and not self._open, grace)

    async def _accept(self, listener: socket.socket, factory: ProtocolFactory) -> None:
        """One at a time, and only while there is room."""
        loop = asyncio.get_running_loop()
        while True:
            try:
                client, _ = await loop.sock_accept(listener)
                await loop.connect_accepted_socket(
                    partial(_Connection, factory, self._open), client
                )
            except OSError:  # The client has left already, or no descriptor is free just now.
                await asyncio.sleep(_LOOK_EVERY)
            while len(self._open) > MOST_CONNECTIONS:
                # They are in the order of their opening.
                if idle := next((each for each in self._open.values() if each.is_idle()), None):
                    idle.transport.abort()
                await asyncio.sleep(0 if idle else _LOOK_EVERY)


class _Connection(asyncio.Protocol):
    """Passes everything on to the HTTP server's own protocol."""

    def __init__(self, factory: ProtocolFactory, register: dict[object, "_Connection"]) -> None:
        self._http = factory()
        self._register = register
        self.requests = 0
        self.is_refused = False
        self.asking_since: float | None = time.monotonic()
        """None once it has its answer, until it sends more."""

    def is_idle(self) -> bool:
        """It has asked nothing, or has its answer, even if it is still to send its body."""
        if self.transport.is_closing() or not _is_flushed(self):
            return False
        is_new = self.asking_since and time.monotonic() - self.asking_since < _TIME_TO_ASK
        return not is_new and (not self.requests or self.is_refused)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        client, server = map(transport.get_extra_info, ("peername", "sockname"))
        self._key = _key(client, server) if client and server else self
        self._register[self._key] = self
        self._http.connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        if self._register.get(self._key) is self:
            del self._register[self._key]
        self._http.connection_lost(error)

    def data_received(self, data: bytes) -> None:
        self.asking_since = self.asking_since or time.monotonic()
        self._http.data_received(data)

    def eof_received(self) -> bool | None:
        return self._http.eof_received()

    def pause_writing(self) -> None:
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self._http.resume_writing()


def _key(*ends: Any) -> object:
    return tuple(tuple(end[:2]) for end in ends)


def _is_flushed(connection: _Connection) -> bool:
    return not connection.transport.get_write_buffer_size()


async def _until(is_done: Callable[[], bool], secs: float) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(secs):
            while not is_done():
                await asyncio.sleep(_LOOK_EVERY / 4)
