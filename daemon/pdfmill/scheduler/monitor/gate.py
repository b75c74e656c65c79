"""What the dispatcher asks of a monitor."""

from typing import Protocol

from pdfmill.model import Memory


class Gate(Protocol):
    """All but `step` answer at once, from the last sample. Times are `time.monotonic()`."""

    def step(self, now: float) -> float:
        """Take a sample, and return the seconds until the next. Runs on a thread of its own."""

    def slots(self, most: int) -> int:
        """How many chunks may run at once: from 1 to `most`."""

    def chunk_pages(self, most: int) -> int:
        """How large a new chunk may be: from 1 to `most`."""

    def memory(self) -> Memory | None: ...

    def peak_since(self, start: float) -> int | None:
        """The most memory that was in use from `start` on."""

    def close(self) -> None: ...
