"""What an engine is: page numbers in, pages out."""

import hashlib
import json
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from pdfmill.model import EngineInfo, Ocr, Page


@dataclass(frozen=True, slots=True)
class Request:
    """Which pages of which PDF to read, and how. It can be sent to a child process."""

    path: Path
    """A private copy, which does not change."""
    pages: tuple[int, ...]
    """From 1, ascending, and not always consecutive."""
    page_count: int
    ocr: Ocr = "auto"
    languages: tuple[str, ...] = ()
    images: bool = False
    password: str | None = field(default=None, repr=False)
    cuttable: bool = True
    options: Mapping[str, Any] = field(default_factory=dict)
    """Whatever the engine's own `options()` returned."""
    keep_hidden: bool = False
    """Whether text that a reader cannot see is wanted too."""
    has_attachments: bool = False

    @property
    def is_whole_file(self) -> bool:
        """Whether the file can be sent as it is: it is unlocked, and holds only these pages."""
        has_more = self.has_attachments or len(self.pages) < self.page_count
        return not has_more and not self.password


@dataclass(frozen=True, slots=True)
class Job:
    """One attempt at a request."""

    request: Request
    timeout: float
    cancel: threading.Event = field(default_factory=threading.Event)
    """Once set, the engine raises CancelledError within a second or so."""
    token: str | None = None
    """What an interrupted attempt passed to `submitted`, to carry on from."""
    submitted: Callable[[str], None] = lambda token: None
    """A remote engine calls this with its task's id, when it submits or picks one up."""
    read_by: Callable[[str], None] = lambda worker: None
    """An engine with workers calls this with the name of the one that has read the pages."""


@dataclass(frozen=True, slots=True)
class Machine:
    """A `pdfmill worker`, as the daemon sees it."""

    name: str
    version: str
    slots: int
    """How many chunks it may read at once, just now."""
    busy: int
    refused: str | None
    """Why it gets no chunk, if it gets none."""


class Engine(Protocol):
    """Built from the settings, by an entry point in the group `pdfmill.engines`.

    `convert` is called from several threads at once. Both methods report failure with the
    kinds in `pdfmill.errors`, which decide whether the work is retried, failed or paused.

    An engine may also have `expect(request)`, to get ready for the chunk that is next in line. It
    is called often, with None if there is no such chunk, and must return at once.
    """

    name: str
    remote: bool
    can_ocr: bool
    reads_formulas: bool
    chunk_pages: int
    """The chunk size that suits it, used unless the settings give one."""

    @property
    def slots(self) -> int:
        """How many chunks it can take at once, just now."""

    def identify(self) -> EngineInfo:
        """Say what it is, if it is ready. Otherwise raise UnavailableError or ConfigError."""

    def convert(self, job: Job) -> Sequence[Page]:
        """One page for each that was asked for, blank ones too, numbered as in the PDF."""

    def close(self) -> None: ...


def fingerprint(*parts: object) -> str:
    """A short digest of everything that shapes an engine's output."""
    text = json.dumps(parts, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]
