"""What passes between the daemon and a child.

The child trusts the daemon, so a request is pickled. A reply is plain data.
"""

import io
import pickle
import socket
import struct
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any, NamedTuple

from pdfmill.errors import AttemptError, PdfmillError

HEADER = struct.Struct("!?Q")
"""Whether the message is a `Raised`, and its length."""
_MOST_FILES = 4
_passed: ContextVar[tuple[list[int], Callable[[Any], Any]]] = ContextVar("passed")
"""The descriptors of the request that is being unpickled, and what will close their files."""


class Raised(NamedTuple):
    """An error as plain data."""

    classes: list[str]
    """The names of its class and that one's bases, since the daemon may not know a plug-in's."""
    arguments: list[str]

    @classmethod
    def of(cls, error: PdfmillError) -> "Raised":
        return cls([_name_of(kind) for kind in type(error).__mro__], [*map(str, error.args)])

    def error(self) -> PdfmillError:
        ours = {_name_of(kind): kind for kind in _with_subclasses(PdfmillError)}
        known = (ours[n] for n in self.classes if n in ours and n.startswith("pdfmill."))
        try:
            error = next(known)(*self.arguments)
        except (StopIteration, TypeError):
            return AttemptError("engine_error", "its reply is malformed")
        return error


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.descriptors: list[int] = []

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, io.IOBase):
            return NotImplemented
        self.descriptors.append(value.fileno())
        return _passed_file, (len(self.descriptors) - 1, "r+b" if value.writable() else "rb")


def send_request(line: socket.socket, request: object) -> None:
    """An open file in it goes as a descriptor, so the child needs no right to its path."""
    (pickler := _Pickler(body := io.BytesIO())).dump(request)
    message = memoryview(HEADER.pack(False, body.tell()) + body.getbuffer())
    if rest := message[socket.send_fds(line, [message], pickler.descriptors) :]:
        line.sendall(rest)


def receive_request(line: socket.socket, close_later: Callable[[Any], Any]) -> Any:
    """Raises EOFError once the daemon has hung up."""
    header, descriptors, *_ = socket.recv_fds(line, HEADER.size, _MOST_FILES)
    if not header:
        raise EOFError
    _passed.set((descriptors, close_later))
    return pickle.loads(receive(line, HEADER.unpack(header)[1]))


def _passed_file(index: int, mode: str) -> Any:
    descriptors, close_later = _passed.get()
    file = close_later(open(descriptors[index], mode))  # noqa: SIM115
    file.seek(0)  # A child that was killed may have moved the offset.
    return file


def send_reply(line: socket.socket, body: bytes, *, raised: bool) -> None:
    line.sendall(HEADER.pack(raised, len(body)) + body)


def receive(line: socket.socket, size: int, wait: Callable[[], None] = lambda: None) -> bytearray:
    """Exactly so many bytes. `wait` is called before each read, and may raise to give up."""
    data = bytearray()
    while len(data) < size:
        wait()
        if not (block := line.recv(min(size - len(data), 2**18))):
            raise EOFError
        data += block
    return data


def _name_of(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _with_subclasses(kind: type[PdfmillError]) -> Iterator[type[PdfmillError]]:
    yield kind
    for subclass in kind.__subclasses__():
        yield from _with_subclasses(subclass)
