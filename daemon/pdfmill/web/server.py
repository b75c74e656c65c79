"""The socket and the server: an event loop on a thread of its own.

Slow and waiting clients cost the loop nothing, and whatever touches a disk goes through
`in_thread`. So the health routes answer whatever else is going on.
"""

import asyncio
import concurrent.futures
import contextlib
import ipaddress
import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from pdfmill.errors import ConfigError
from pdfmill.settings.values import host_and_port
from pdfmill.system.loops import Loops

T = TypeVar("T")

MOST_CONNECTIONS = 300
"""With a file each, well within the 1,024 descriptors that the whole daemon may have."""
_BACKLOG = 4096
"""Connections that wait in the kernel, where they cost no descriptor."""
_TIME_TO_ASK = 0.25
"""The seconds that a new connection is given, before it may be dropped to make room."""
_LOOK_FOR_ROOM_EVERY = 0.02
_UNREAD_MILLISECONDS = 60_000
"""A client that reads none of its answer for this long is dropped."""
_GRACE = 1
"""The seconds that a request has to finish in, once pdfmill is stopping."""


def bind(address: str, *, loopback_only: bool) -> socket.socket:
    host, port = host_and_port(address)
    try:
        # IPv4 first, where a name such as localhost has both.
        family, *_, place = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if loopback_only and not ipaddress.ip_address(place[0]).is_loopback:
            raise ConfigError(
                f"--listen {address} is open to other machines, so it needs a key. Set "
                "PDFMILL_HTTP_KEY (`openssl rand -hex 24` makes one), or listen on 127.0.0.1."
            )
        listener = socket.create_server(
            place, family=family, backlog=_BACKLOG, dualstack_ipv6=host == "::"
        )
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MILLISECONDS)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise ConfigError(
            f"Cannot listen on {address}: {reason}. "
            "Give --listen an address of this machine, with a port that is free."
        ) from error


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextlib.contextmanager
def running(app: ASGIApp, listener: socket.socket, loops: Loops) -> Iterator[None]:
    # A client's bad request is answered, not logged: the parser would quote the upload's bytes.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
    config = uvicorn.Config(
        app,
        http=_Connection,
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=2 * _GRACE,
    )
    server = _Server(config, listener)

    def serve() -> None:
        try:
            asyncio.run(server.serve(sockets=[]))
        except Exception:
            loops.fail("web")

    thread = threading.Thread(target=serve, name="web", daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.stop.set_result(None)
        thread.join(2.5 * _GRACE)


async def in_thread(work: Callable[..., T], *arguments: object) -> T:
    """Not a pool, whose threads would keep the process from ending while a mount is dead."""
    outcome: concurrent.futures.Future[T] = concurrent.futures.Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work(*arguments))
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, name="request", daemon=True).start()
    return await asyncio.wrap_future(outcome)


class _Server(uvicorn.Server):
    """Accepts connections itself, one at a time and only while it has room.

    asyncio would accept a whole burst at once, and leave the daemon without a descriptor.
    """

    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self.stop: concurrent.futures.Future[None] = concurrent.futures.Future()
        self._listener = listener

    async def main_loop(self) -> None:
        """Sleep until told to stop, where uvicorn would wake ten times a second to ask."""
        async with asyncio.TaskGroup() as tasks:
            accepting = tasks.create_task(self._accept())
            await asyncio.wrap_future(self.stop)
            accepting.cancel()
        self._listener.close()
        asyncio.get_running_loop().call_later(_GRACE, self._hang_up)

    async def _accept(self) -> None:
        loop = asyncio.get_running_loop()
        self._listener.setblocking(False)
        while True:
            try:
                client, _ = await loop.sock_accept(self._listener)
                await loop.connect_accepted_socket(
                    lambda: _Connection(self.config, self.server_state, {}), client
                )
            except OSError:  # The client has left already, or no descriptor is free just now.
                await asyncio.sleep(_LOOK_FOR_ROOM_EVERY)
            while len(self.server_state.connections) > MOST_CONNECTIONS:
                await asyncio.sleep(0 if self._drop_an_idle_one() else _LOOK_FOR_ROOM_EVERY)

    def _drop_an_idle_one(self) -> bool:
        connections = self.server_state.connections
        idle = [each for each in connections if isinstance(each, _Connection) and each.is_idle()]
        if idle:
            min(idle, key=lambda connection: connection.opened).transport.abort()
        return bool(idle)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class _Connection(H11Protocol):
    """uvicorn would keep any number of connections that never send a request."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.opened = time.monotonic()
        super().connection_made(transport)

    def is_idle(self) -> bool:
        """It has asked nothing, or has its answer, even if it is still to send its body."""
        if self.transport.is_closing() or self.transport.get_write_buffer_size():
            return False
        if self.cycle and self.cycle.response_complete:
            return True
        is_refused = self.cycle and self.cycle.response_started and self.cycle.more_body
        is_new = time.monotonic() - self.opened < _TIME_TO_ASK
        return not is_new and bool(not self.cycle or is_refused)
