"""The one snapshot that feeds `pdfmill status`, systemd, the page and the metrics.

`dataclasses.asdict` of a `Status` is the JSON of `pdfmill status --json`. Sizes are in bytes.
Names are valid Unicode, and untrusted: each view escapes them in its own way.
"""

from dataclasses import dataclass
from typing import Literal

from pdfmill.engines.protocol import Machine
from pdfmill.model import Memory

LISTED = 50
"""No list holds more than this. Its total stands beside it."""


@dataclass(frozen=True, slots=True)
class Daemon:
    state: Literal["running", "stalled", "unresponsive", "stopped"]
    """`stalled`: it answers, but one of its loops is stuck."""
    version: str | None = None
    pid: int | None = None
    uptime_secs: float | None = None
    stuck: tuple[str, ...] = ()
    """The names of those loops."""


@dataclass(frozen=True, slots=True)
class Engine:
    name: str
    version: str | None
    ready: bool
    slots: int
    """How many chunks it may run at once, just now."""
    throttled: bool
    remote: bool
    memory: Memory | None
    """Of its server's container if it is remote, else of this machine."""


@dataclass(frozen=True, slots=True)
class Workers:
    total: int
    refused: int
    slots: int
    busy: int
    machines: tuple[Machine, ...]
    """Those that are refused first."""


@dataclass(frozen=True, slots=True)
class Paused:
    cause: str
    reason: str
    secs: float
    blocks: bool
    """False if other documents go on, as with a low disk, or one subfolder that refuses."""


@dataclass(frozen=True, slots=True)
class RunningChunk:
    chunk: int
    first_page: int
    last_page: int
    engine: str
    attempt: int
    secs: float


@dataclass(frozen=True, slots=True)
class Converting:
    id: str
    doc: str
    pages: int
    pages_done: int
    chunks: tuple[RunningChunk, ...]


@dataclass(frozen=True, slots=True)
class Queued:
    id: str
    doc: str
    size: int
    pages: int | None
    pages_done: int
    urgent: bool
    waited_secs: float
    estimate_secs: float | None
    """Until it is done."""


@dataclass(frozen=True, slots=True)
class Backlog:
    """Every unfinished document with no chunk running, in the order of its turn."""

    total: int
    documents: tuple[Queued, ...]
    oldest_secs: float | None
    """The age of the oldest unfinished file, running or not. A redo does not count."""
    estimate_secs: float | None
    """Until all is done. None while work is held up, or before there is a pace to go by."""


@dataclass(frozen=True, slots=True)
class WaitingFile:
    file: str
    reason: str


@dataclass(frozen=True, slots=True)
class NotTaken:
    total: int
    files: tuple[WaitingFile, ...]


@dataclass(frozen=True, slots=True)
class Failed:
    id: str
    doc: str
    code: str
    reason: str
    cure: str
    failed_at: str
    file: str
    """Where it was left."""
    redo: bool = False
    """Whether it was a redo that failed, so that the document still has its earlier result."""


@dataclass(frozen=True, slots=True)
class Failures:
    total: int
    documents: tuple[Failed, ...]
    """Newest first."""


@dataclass(frozen=True, slots=True)
class Doubtful:
    id: str
    doc: str
    doubts: tuple[str, ...]
    """The codes of its warnings, and `missing_pages` for a partial result."""


@dataclass(frozen=True, slots=True)
class Doubts:
    """The results with a warning that nobody has dismissed."""

    total: int
    documents: tuple[Doubtful, ...]
    """Newest first."""


@dataclass(frozen=True, slots=True)
class Amount:
    documents: int
    pages: int


@dataclass(frozen=True, slots=True)
class Throughput:
    last_hour: Amount
    last_day: Amount
    pages_per_minute: float | None
    """While it was working, over the latest documents that did not come from the cache."""


@dataclass(frozen=True, slots=True)
class Disk:
    folder: str
    """The setting that names it: `input`, `output`, `completed` or `state`."""
    path: str
    free: int | None
    """None if it does not answer."""


@dataclass(frozen=True, slots=True)
class Status:
    timestamp: str
    daemon: Daemon
    ready: bool
    """Whether a file dropped now would be converted."""
    engines: tuple[Engine, ...]
    """The main one first."""
    pauses: tuple[Paused, ...]
    converting: tuple[Converting, ...]
    queued: Backlog
    not_taken: NotTaken
    failed: Failures
    doubtful: Doubts
    done: int
    """Completed documents that the history still holds."""
    throughput: Throughput
    disks: tuple[Disk, ...]
    last_finished_at: str | None = None
    """When a document last finished. It moves after a redo too, which changes no count."""
    workers: Workers | None = None
    """None unless the daemon runs with `PDFMILL_WORKERS`."""
