"""A limit on the whole of a server's answer. A socket's timeout limits only each silence in it.

The limit is checked at each read of the socket. So it also holds while the HTTP libraries loop by
themselves, over headers, `100 Continue`, trailers, or compressed blocks with nothing in them.
"""

import http.client
import io
import socket
import time
from typing import Any

from requests.adapters import HTTPAdapter

_SLOWEST = 1024
"""Bytes a second, after decompression."""


class TooSlowError(Exception):
    """It is no OSError, so that the HTTP libraries let it through as it is."""


class Pace:
    """An answer may take `timeout`, and a second more for each KiB of the document in it."""

    def __init__(self, timeout: float) -> None:
        self.size = 0
        self._timeout = timeout
        self.start()

    def start(self) -> None:
        self._started = time.monotonic()

    def check(self) -> None:
        if time.monotonic() - self._started > self._timeout + self.size / _SLOWEST:
            raise TooSlowError


class PacedAdapter(HTTPAdapter):
    """Holds the answers of one download to its `pace`."""

    def __init__(self, pace: Pace) -> None:
        super().__init__()
        self._pace = pace

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **kwargs)
        usual = type(pool).ConnectionCls
        pool.ConnectionCls = type(usual.__name__, (usual,), {"response_class": self._respond})
        return pool

    def _respond(self, line: socket.socket, *args: Any, **kwargs: Any) -> http.client.HTTPResponse:
        self._pace.start()
        reader: Any = _PacedReader(line, self._pace)
        return http.client.HTTPResponse(reader, *args, **kwargs)


class _PacedReader(io.RawIOBase):
    """Stands in for the socket, of which a response asks only for a file to read."""

    def __init__(self, line: socket.socket, pace: Pace) -> None:
        self._file = line.makefile("rb", buffering=0)
        self._pace = pace

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        self._pace.check()
        return self._file.readinto(buffer)

    def fileno(self) -> int:
        return self._file.fileno()

    def close(self) -> None:
        self._file.close()
        super().close()
