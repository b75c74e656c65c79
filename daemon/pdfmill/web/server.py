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
from collections.abc import Callable, Iterator
from typing import TypeVar

import uvicorn
from starlette.types import ASGIApp

from pdfmill.errors import ConfigError
from pdfmill.settings.values import host_and_port
from pdfmill.system.background_calls import in_background
from pdfmill.system.loops import Loops
from pdfmill.web.connections import Connections

T = TypeVar("T")

_BACKLOG = 4096
"""Connections that wait in the kernel, where they cost no descriptor."""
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
    connections = Connections(app)
    config = uvicorn.Config(
        connections,
        interface="asgi3",
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        date_header=False,
    )
    stop: concurrent.futures.Future[None] = concurrent.futures.Future()

    async def serve_until_stopped() -> None:
        async with asyncio.TaskGroup() as tasks:
            serving = tasks.create_task(uvicorn.Server(config).serve([listener]))
            await asyncio.wrap_future(stop)
            await connections.close(_GRACE)
            serving.cancel()

    def serve() -> None:
        try:
            with asyncio.Runner(loop_factory=connections.new_loop) as runner:
                runner.run(serve_until_stopped())
        except Exception:
            loops.fail("web")

    thread = threading.Thread(target=serve, name="web", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set_result(None)
        thread.join(2.5 * _GRACE)


async def in_thread(work: Callable[..., T], *arguments: object) -> T:
    """Not a pool, whose threads would keep the process from ending while a mount is dead."""
    return await asyncio.wrap_future(in_background("request", lambda: work(*arguments)))
