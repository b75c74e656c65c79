"""Blanking the names and hashes of forgotten documents in pdfmill's own log.

Each line is overwritten in place, and padded to its old length. So it stays valid JSON, and a
daemon may append to the log and rotate it meanwhile.
"""

import contextlib
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

_REVEALING = (
    "doc",
    "sha256",
    "output",
    "moved",
    "file",
    "left_in",
    "reason",
    "exception",
    "message",
)
_ROTATED = re.compile(r"\.(\d+)")


class _Line(NamedTuple):
    file: BinaryIO
    offset: int
    text: bytes
    event: dict[str, Any]
    """Empty if the line is not whole."""


@dataclass
class Mentions:
    """What the log knows the forgotten documents by. Other documents may have had their names."""

    ids: set[str]
    names: set[str]
    """The paths of their files and emptied folders, each under its own top folder."""
    hashes: set[str]
    """Of those that go with all their copies."""
    copy_hashes: set[str]
    """Of those that go only under these names."""
    is_in_queue: Callable[[str], object]
    _others: set[str] = field(default_factory=set)

    def blank_in(self, log: Path) -> dict[Path, str]:
        """Return the files of the log that could not be changed, each with the reason."""
        with contextlib.ExitStack() as stack:
            files, refusals = _open_all(log, stack)
            self._learn_from(_lines_with({*self.names, *self.hashes}, files))
            for line, blanked in self._blanked(_lines_with({*self.names, *self.hashes}, files)):
                try:
                    os.pwrite(line.file.fileno(), blanked.ljust(len(line.text)), line.offset)
                except OSError as error:
                    refusals[log] = f"it cannot be changed ({error.strerror})"
            for file in files:
                with contextlib.suppress(OSError):
                    os.fsync(file.fileno())
        return refusals

    def _learn_from(self, lines: Iterator[_Line]) -> None:
        """The log outlasts the history, and its hashes tell whose an old id was."""
        for *_, event in lines:
            if {"id", "doc", "sha256"} <= event.keys():
                is_copy = event["sha256"] in self.copy_hashes and event["doc"] in self.names
                if is_copy or event["sha256"] in self.hashes:
                    self.ids.add(event["id"])
                    self.names.add(event["doc"])
                else:
                    self._others.add(event["id"])

    def _blanked(self, lines: Iterator[_Line]) -> Iterator[tuple[_Line, bytes]]:
        """An event that has a name and no id is about the last document to have had that name."""
        last_ids: dict[str, str] = {}

        def is_forgotten(event: dict[str, Any]) -> bool:
            if "id" in event:
                last_ids[event["doc"]] = event["id"]
            owner = last_ids.get(event["doc"], "")
            if owner in self.ids or event["doc"] not in self.names:
                return owner in self.ids
            return owner not in self._others and not self.is_in_queue(owner)

        def blank(value: Any, key: str = "") -> Any:
            match value:
                case {"doc": str()} if is_forgotten(value):
                    return {key: "" if key in _REVEALING else each for key, each in value.items()}
                case {"doc": str()}:
                    return value
                case dict():
                    return {key: blank(each, key) for key, each in value.items()}
                case list():
                    return [blank(each) for each in value]
            is_text = key in _REVEALING and isinstance(value, str)
            return "" if is_text and _mentions_any(value, self.names | self.hashes) else value

        for line in lines:
            if not line.event:
                yield line, b"{}"[: len(line.text)]
            elif (event := blank(line.event)) != line.event:
                blanked = json.dumps(event).encode()
                yield line, blanked if len(blanked) <= len(line.text) else b"{}"


def _mentions_any(text: str, names: Collection[str]) -> bool:
    """Tell whether one of the names stands in the text, and is no part of a longer name."""
    patterns = (rf"(?<![^\s/'\"(]){re.escape(name)}(?![\w.-]*\w)" for name in names if name in text)
    return any(re.search(pattern, text) for pattern in patterns)


def _open_all(log: Path, stack: contextlib.ExitStack) -> tuple[list[BinaryIO], dict[Path, str]]:
    """Return the log's files, oldest first. Opening the newest first outruns a rotation."""
    files: list[BinaryIO] = []
    refusals: dict[Path, str] = {}
    numbers = {log: 0}
    with contextlib.suppress(OSError):
        for path in log.parent.iterdir():
            if path.name.startswith((f"{log.name}.", f"{log.name}-")):
                if found := _ROTATED.fullmatch(path.name.removeprefix(log.name)):
                    numbers[path] = int(found[1])
                else:
                    refusals[path] = "it may be a copy of the log that another program has made"
    for path in sorted(numbers, key=numbers.__getitem__):
        try:
            if path.is_file():
                files.insert(0, stack.enter_context(path.open("rb+")))
        except OSError as error:
            refusals[path] = f"it cannot be changed ({error.strerror})"
    return files, refusals


def _lines_with(words: Collection[str], files: list[BinaryIO]) -> Iterator[_Line]:
    spellings = [json.dumps(word)[1:-1].encode() for word in words]
    for file in files:
        offset = file.seek(0)
        for text in file:
            if any(each in text for each in spellings):
                event = None
                with contextlib.suppress(ValueError):
                    event = json.loads(text)
                fields = event if isinstance(event, dict) else {}
                yield _Line(file, offset, text.rstrip(b"\n"), fields)
            offset += len(text)
