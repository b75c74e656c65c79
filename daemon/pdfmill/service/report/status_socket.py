"""How a command gets the daemon's own snapshot: from a socket in the state folder.

Unlike a status file, it is never stale, and costs nothing while nobody asks.
"""

import contextlib
import errno
import json
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.service.intake.scan import scan
from pdfmill.service.report.recorded import recorded
from pdfmill.service.report.status import Daemon, Status
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.system.disk.files import descriptor, pinned
from pdfmill.system.disk.locks import is_in_use

_SOCKET = "status.sock"
_PATIENCE = 5.0


def read_status(queue: Queue, settings: Settings) -> Status:
    """The daemon's answer or, failing that, what the queue and the input folder tell."""
    if not is_in_use(settings.state):
        waiting = _unqueued(queue, settings)
        return recorded(queue, settings, Daemon("stopped"), time.time(), waiting=waiting)
    return _ask(settings.state) or recorded(queue, settings, Daemon("unresponsive"), time.time())


@contextlib.contextmanager
def answering(state: Path, snapshot: Callable[[], Status]) -> Iterator[None]:
    """For the holder of the state folder's lock. The folder's permissions say who may ask."""
    with _address(state) as address, socket.socket(socket.AF_UNIX) as listener:
        try:
            address.unlink(missing_ok=True)
            listener.bind(str(address))
            listener.listen()
        except OSError as error:
            reason = f"No socket can be made in the state folder: {error.strerror}."
            log.warning("STATUS_LIMITED", reason=f"{reason} `pdfmill status` shows only the queue.")
        else:
            arguments = (listener, snapshot)
            threading.Thread(target=_answer, args=arguments, name="status", daemon=True).start()
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                listener.shutdown(socket.SHUT_RDWR)  # Closing alone would not end `accept`.
                address.unlink()


@contextlib.contextmanager
def _address(state: Path) -> Iterator[Path]:
    """By way of the open folder, since a socket's path may have only 107 bytes."""
    with descriptor(state, os.O_PATH | os.O_DIRECTORY) as fd:
        yield pinned(fd) / _SOCKET


def _answer(listener: socket.socket, snapshot: Callable[[], Status]) -> None:
    while True:
        try:
            caller, _ = listener.accept()
            with caller, contextlib.suppress(OSError, StorageError):
                caller.settimeout(_PATIENCE)
                caller.sendall(json.dumps(asdict(snapshot())).encode())
        except OSError as error:
            if error.errno in (errno.EINVAL, errno.EBADF):  # The listener has been shut.
                return
            time.sleep(1)  # Out of descriptors, for now.
        except Exception:
            log.exception("INTERNAL_ERROR", part="status")


def _ask(state: Path) -> Status | None:
    try:
        with _address(state) as address, socket.socket(socket.AF_UNIX) as line:
            line.settimeout(_PATIENCE)
            line.connect(str(address))
            with line.makefile("rb") as answer:
                return TypeAdapter(Status).validate_json(answer.read())
    except (OSError, ValidationError):
        return None


def _unqueued(queue: Queue, settings: Settings) -> dict[str, str]:
    try:
        listing = scan(
            settings.input,
            settings.ignore,
            accept=lambda folder: settings.of(folder).kinds,
            other_documents=bool(settings.failed),
        )
    except OSError:
        return {}
    new = listing.files.keys() - queue.documents.in_input().keys()
    return dict.fromkeys(new, "the daemon is not running") | listing.skipped
