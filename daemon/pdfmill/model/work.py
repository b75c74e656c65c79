"""What the daemon keeps track of while it works."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from pdfmill.model.page import Ocr


@dataclass(frozen=True, slots=True)
class Memory:
    """Bytes in use against the bytes allowed, for a container or the host."""

    used: int
    limit: int


class Stamp(NamedTuple):
    """What tells one version of a file from the next, without reading it."""

    size: int
    mtime_ns: int
    ctime_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        # Wrapped to fit the queue's integers: files do claim to be from 1601, or from 2300.
        return cls(status.st_size, status.st_mtime_ns % 2**63, status.st_ctime_ns % 2**63)

    def same_content(self, other: "Stamp") -> bool:
        """Equal but for ctime, which a rename or a change of permissions moves too."""
        return (self.size, self.mtime_ns) == (other.size, other.mtime_ns)


@dataclass(frozen=True, slots=True)
class Step:
    """A way of reading pages: an engine, and how it is to use OCR."""

    engine: str
    ocr: Ocr


@dataclass(frozen=True, slots=True)
class Chunk:
    """Pages to be read in one go, and how that has gone so far."""

    step: Step
    pages: tuple[int, ...]
    number: int
    attempts: int = 0
    """Attempts that failed."""
    crashes: int = 0
    """Times in a row that pdfmill or the server went down while it ran."""
    token: str | None = None
    """The server's task, to pick up again. It holds only under this `fingerprint`."""
    fingerprint: str | None = None
    code: str | None = None
    """Set once it is given up: why, as a key of `errors.FAILURES`."""
    detail: str = ""
    not_before: float = 0.0
