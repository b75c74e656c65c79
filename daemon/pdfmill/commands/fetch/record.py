"""What earlier runs fetched, and what they failed to: a file of JSON lines that only grows.

A URL is kept as its hash, since it may hold a secret, or the name of a forgotten document.
"""

import contextlib
import fcntl
import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.system.disk.files import make_folder

FILE_NAME = "fetched.jsonl"
VERSION = 1


class Record:
    """The open file and what it held at the start. Every download thread appends to it."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._fetched: set[str] = set()
        self._failures: dict[str, list[str]] = defaultdict(list)
        file.seek(0)
        line = b""
        for line in file:
            with contextlib.suppress(ValueError):  # A power cut or a full disk left half a line.
                self._recall(json.loads(line))
        if not line:
            self._append({"version": VERSION})
        elif not line.endswith(b"\n"):
            file.write(b"\n")

    def has_fetched(self, url: str) -> bool:
        return _key(url) in self._fetched

    def failures(self, url: str) -> list[str]:
        """The reason in each run that it failed in."""
        return self._failures.get(_key(url), [])

    def note(self, url: str, failure: str | None) -> None:
        self._append({"url": _key(url), "failure": failure})

    def _recall(self, entry: object) -> None:
        match entry:
            case {"version": int(version)} if version > VERSION:
                raise ConfigError(
                    f"{shown(self._file.name)} is from a newer pdfmill (format {version}; this one "
                    f"reads up to {VERSION}), and was left untouched. Upgrade pdfmill."
                )
            case {"url": str(key), "failure": None}:
                self._fetched.add(key)
            case {"url": str(key), "failure": str(reason)}:
                self._failures[key].append(reason)

    def _append(self, entry: dict[str, object]) -> None:
        with self._lock:
            self._file.write(f"{json.dumps(entry)}\n".encode())
            self._file.flush()


@contextlib.contextmanager
def open_record(state: Path) -> Iterator[Record]:
    make_folder(state.parent)
    state.mkdir(mode=0o700, exist_ok=True)
    with (state / FILE_NAME).open("ab+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(
                f"Another `pdfmill fetch` is running on {shown(state)}. Wait for it to end."
            ) from None
        yield Record(file)


def _key(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()
