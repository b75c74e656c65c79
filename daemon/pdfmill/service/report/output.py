"""Where events go: one JSON object a line, to the log file and to listeners."""

import contextlib
import functools
import json
import logging
import os
import time
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from pdfmill.errors import ConfigError
from pdfmill.model import shown

Event = Mapping[str, Any]

_ROTATED_FILES = 4
_LONGEST_LINE = 48 * 1024
"""journald splits a longer line, which would break its JSON."""
_LONGEST_TEXT = 4000
"""Of one field, which keeps a line under that."""


@functools.lru_cache(maxsize=8)  # Every handler asks for the same record.
def event_of(record: logging.LogRecord) -> Event:
    """Ours as they were logged, and any library's as an event named LIBRARY."""
    if isinstance(record.msg, dict):
        fields = record.msg
    else:
        message = logging.Formatter().format(record)
        fields = {"event": "LIBRARY", "logger": record.name, "message": message}
    return stamped(record.levelname.lower(), fields, record.created)


def stamped(level: str, fields: dict[str, Any], at: float | None = None) -> Event:
    when = datetime.fromtimestamp(at or time.time(), UTC).isoformat(timespec="milliseconds")
    head = {"timestamp": when.replace("+00:00", "Z"), "level": level}
    return {**head, "event": fields["event"], **_plain(fields)}


def _plain(value: Any) -> Any:
    match value:
        case None | int() | float():
            return value
        case str() if value.isascii():
            text = value
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list() | tuple():
            return [_plain(each) for each in value]
        case _:
            text = shown(value)
    return text if len(text) <= _LONGEST_TEXT else f"…{text[-_LONGEST_TEXT:]}"


def to_line(event: Event) -> str:
    """ASCII only, so that no name can steer a terminal or pass for a line break."""
    return json.dumps(event)


class _Listener(logging.Handler):
    def __init__(self, listen: Callable[[Event], None]) -> None:
        super().__init__()
        self._listen = listen

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):  # A closed stderr must not stop the work.
            self._listen(event_of(record))


class _LogFile(RotatingFileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return to_line(event_of(record))

    def emit(self, record: logging.LogRecord) -> None:
        if self.stream and self._has_moved():
            self._drop_stream()
        super().emit(record)

    def shouldRollover(self, record: logging.LogRecord) -> bool:
        """The full check looks at the disk twice, so it is made only near the limit."""
        is_near = not self.stream or self.stream.tell() + _LONGEST_LINE >= self.maxBytes
        return is_near and bool(super().shouldRollover(record))

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the event still reaches stderr, and the file is opened anew next time."""
        self._drop_stream()

    def _has_moved(self) -> bool:
        """Whether it was renamed or deleted, as by logrotate."""
        try:
            return not os.path.samestat(os.stat(self.baseFilename), self._opened)
        except OSError:
            return True

    def _drop_stream(self) -> None:
        if self.stream:
            with contextlib.suppress(OSError):
                self.stream.close()
        self.stream = None

    def _open(self) -> Any:
        os.makedirs(os.path.dirname(self.baseFilename), exist_ok=True)
        stream = super()._open()
        self._opened = os.fstat(stream.fileno())
        with contextlib.suppress(OSError), open(self.baseFilename, "rb") as file:
            file.seek(-1, os.SEEK_END)
            if file.read() != b"\n":  # A full disk or a power cut left half a line.
                stream.write("\n")
        return stream


@contextlib.contextmanager
def _attached(handler: logging.Handler) -> Iterator[None]:
    logging.getLogger("pdfmill").setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()


def listening(listen: Callable[[Event], None]) -> contextlib.AbstractContextManager[None]:
    """Give every event to `listen`, on the thread that logs it."""
    return _attached(_Listener(listen))


def logging_to(path: Path, size: int) -> contextlib.AbstractContextManager[None]:
    """The file and its rotated copies together stay within `size`."""
    try:
        each = size // (_ROTATED_FILES + 1)
        return _attached(_LogFile(path, maxBytes=each, backupCount=_ROTATED_FILES))
    except OSError as error:
        raise ConfigError(
            f"Cannot write the log {shown(path)}: {error.strerror}. Give another --log."
        ) from error
