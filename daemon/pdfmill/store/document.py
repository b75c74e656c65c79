"""A document as the queue knows it."""

import json
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from pdfmill.model import Stamp, shown
from pdfmill.settings import Settings

State = Literal[
    "queued", "converting", "publishing", "written", "moving", "done", "failing", "failed",
    "dismissed", "withdrawn",
]  # fmt: skip
UNFINISHED: tuple[State, ...] = (
    "queued", "converting", "publishing", "written", "moving", "failing"
)  # fmt: skip
IN_TRANSIT: tuple[State, ...] = ("written", "moving", "failing")
"""The states in which the publisher may have the file under its claim name."""
FAILED: tuple[State, ...] = ("failed", "dismissed")

URGENT, NORMAL, BACKGROUND = 1, 0, -1


class Rank(NamedTuple):
    """A document's place in the queue. Lower goes first."""

    negated_priority: int
    seq: int

    @property
    def priority(self) -> int:
        return -self.negated_priority


class Document(Struct, frozen=True):
    """A row of `documents`, as it was when read. `schema.sql` explains the columns.

    Each step makes a changed copy, and `msgspec.structs.replace` is far quicker than a dataclass's.
    """

    seq: int
    id: str
    path: str
    size: int
    mtime_ns: int
    ctime_ns: int
    state: State
    priority: int
    redo: bool
    received_at: float
    started_at: float | None
    finished_at: float | None
    sha256: str | None
    pages: int | None
    pages_done: int
    output: str | None
    completed: str | None
    fresh: bool
    fingerprint: str | None
    chunks: int | None
    secs: float | None
    cached: bool
    partial: bool
    warnings: int
    crashes: int
    failures: int
    code: str | None
    reason: str | None
    set_aside: str | None
    redo_flags: str | None
    redone_at: float | None
    settings: str | None
    doubts: str | None
    digest: str | None
    accepted: bool
    searchable: bool
    password: str | None = None
    """One that was given for a retry. It is no column: only the daemon's memory holds it."""

    def __repr__(self) -> str:
        """Leave the password out."""
        return f"<Document {self.id} {self.name!r}, {self.state}>"

    @property
    def name(self) -> str:
        return shown(self.path)

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.size, self.mtime_ns, self.ctime_ns)

    @property
    def rank(self) -> Rank:
        return Rank(-self.priority, self.seq)

    @property
    def has_result(self) -> bool:
        """One that is being redone has its earlier result meanwhile."""
        return self.state == "done" or self.redo

    @property
    def is_batch(self) -> bool:
        """Whether it was split, so that no engine read it and its result has no text."""
        return self.has_result and self.chunks == 0

    @property
    def open_doubts(self) -> tuple[str, ...]:
        """The codes of its result's warnings, unless someone has accepted that result."""
        is_open = self.has_result and not self.accepted
        return tuple(self.doubts.split()) if self.doubts and is_open else ()

    @property
    def redo_failed(self) -> bool:
        """Whether its last redo failed, and nobody has dismissed that. It keeps its result."""
        return self.state == "done" and self.code is not None

    @property
    def has_failed(self) -> bool:
        """Whether it has a failure that can be retried or dismissed."""
        return self.state in FAILED or self.redo_failed

    def file(self, settings: Settings) -> Path:
        """Return where its original was last put."""
        if self.has_result:
            return settings.completed / str(self.completed)
        if self.set_aside and settings.failed:
            return settings.failed / self.set_aside
        return settings.input / self.path

    def own_settings(self, common: Settings) -> Settings:
        """Return the settings to convert it with: its folder's, and a redo's own flags."""
        common = common.of(self.path)
        if not self.redo or not self.redo_flags:
            return common
        flags = json.loads(self.redo_flags).items()
        return common.model_copy(
            update={name: tuple(v) if isinstance(v, list) else v for name, v in flags}
        )
