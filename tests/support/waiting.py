"""Waiting on a condition, not for a time."""

import atexit
import socket
import time


def wait_for(condition, what="the condition", timeout=60):
    """The first true value that `condition` returns."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def free_port():
    """A loopback port that refuses connections until the caller's server listens on it.

    It stays bound, or the kernel could give it to another socket before the server starts, or
    starts again. Linux lets a server that sets SO_REUSEADDR bind it too.
    """
    holder = socket.socket()
    atexit.register(holder.close)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()[1]
