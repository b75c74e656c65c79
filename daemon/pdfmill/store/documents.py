"""Finding documents, and each change of state that one can go through."""

import functools
import os
import secrets
import sqlite3
import time
from typing import Any, Literal, NamedTuple

from msgspec.structs import fields, replace

from pdfmill.converter.output.result import Result
from pdfmill.errors import DocumentError
from pdfmill.model import Stamp
from pdfmill.store.database import Database, Values, marks
from pdfmill.store.document import BACKGROUND, FAILED, UNFINISHED, URGENT, Document, Rank, State

_PATHS = ("path", "output", "completed", "set_aside")
_FRESH_START: dict[str, Any] = {"started_at": None, "pages_done": 0, "code": None, "reason": None}

FAILED_REDO = "state = 'done' AND code IS NOT NULL"
AMONG_FAILED_REDOS = (
    f"seq IN (SELECT seq FROM main.documents INDEXED BY failed_redos WHERE {FAILED_REDO})"
)
DOUBTFUL = "doubts IS NOT NULL AND NOT accepted AND (state = 'done' OR redo)"


class InputFile(NamedTuple):
    """The little that a scan needs to know of a document whose file is in the input folder."""

    seq: int
    state: State
    stamp: Stamp


_COLUMNS = [field.name for field in fields(Document) if field.name != "password"]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM documents"
_PATH_COLUMNS = [_COLUMNS.index(name) for name in _PATHS]
_FLAG_COLUMNS = [at for at, field in enumerate(fields(Document)) if field.type is bool]


def new_id() -> str:
    return secrets.token_hex(8)


def _document(row: sqlite3.Row, password: str | None) -> Document:
    values: list[Any] = [*row, password]
    for at in _PATH_COLUMNS:
        values[at] = values[at] and os.fsdecode(values[at])
    for at in _FLAG_COLUMNS:
        values[at] = bool(values[at])
    return Document(*values)


def _stored(columns: dict[str, Any]) -> list[Any]:
    return [os.fsencode(v) if name in _PATHS and v else v for name, v in columns.items()]


@functools.cache
def one_of(states: tuple[State, ...]) -> str:
    return f"state IN ({', '.join(map(repr, states))})"


class Documents:
    """A change applies only from the states that it names. It returns the document that it was
    given with the change made, or None if another thread or process moved it on first."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._passwords: dict[str, str] = {}

    def where(self, clause: str, values: Values = ()) -> list[Document]:
        """For use within this package."""
        rows = self._database.read(f"{_SELECT} WHERE {clause}", values)
        return [_document(row, self._passwords.get(row["id"])) for row in rows]

    def get(self, document_id: str) -> Document | None:
        return next(iter(self.where("id = ?", [document_id])), None)

    def exists(self, document: Document) -> bool:
        return bool(self._database.value("SELECT 1 FROM documents WHERE seq = ?", [document.seq]))

    def was_erased(self, document_id: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM erased WHERE id = ?", [document_id]))

    def in_state(self, *states: State, limit: int = -1) -> list[Document]:
        return self.where(f"{one_of(states)} ORDER BY priority DESC, seq LIMIT ?", [limit])

    def count(self, *states: State) -> int:
        return int(self._database.value(f"SELECT count(*) FROM documents WHERE {one_of(states)}"))

    def any_unfinished(self) -> bool:
        return bool(
            self._database.value(f"SELECT 1 FROM documents WHERE {one_of(UNFINISHED)} LIMIT 1")
        )

    def next_rank(self) -> Rank | None:
        """That of the first document that is queued."""
        rows = self._database.read(
            "SELECT -priority, seq FROM documents WHERE state = 'queued'"
            " ORDER BY priority DESC, seq LIMIT 1"
        )
        return Rank(*rows[0]) if rows else None

    def converting(self) -> dict[int, int]:
        """The priority of each document that is being converted, by `seq`."""
        rows = self._database.read("SELECT seq, priority FROM documents WHERE state = 'converting'")
        return {row["seq"]: row["priority"] for row in rows}

    def in_input(self) -> dict[str, InputFile]:
        rows = self._database.read(
            "SELECT path, seq, state, size, mtime_ns, ctime_ns FROM documents"
            " INDEXED BY a_file_is_queued_once WHERE in_input"
        )
        return {os.fsdecode(r[0]): InputFile(r[1], r[2], Stamp(r[3], r[4], r[5])) for r in rows}

    def waiting_in_input(self) -> tuple[int, int]:
        """The files there that have yet to be converted, and their bytes."""
        [(files, size)] = self._database.read(
            "SELECT count(*), total(size) FROM documents INDEXED BY a_file_is_queued_once"
            " WHERE in_input AND state IN ('queued', 'converting')"
        )
        return files, int(size)

    def at(self, path: str) -> Document | None:
        """The document whose file is at this path in the input folder."""
        return next(iter(self.where("in_input AND path = ?", [os.fsencode(path)])), None)

    def failed_redos(self, limit: int = -1) -> list[Document]:
        """Newest first."""
        return self.where(
            f"{AMONG_FAILED_REDOS} ORDER BY redone_at DESC LIMIT ?",
            [limit],
        )

    def given_up(self) -> list[Document]:
        """Failed, and still in the input folder."""
        return self.where("state = 'failed' AND in_input ORDER BY seq")

    def published_as(self, path: str, sha256: str) -> list[Document]:
        """Earlier arrivals of the same bytes under the same name, newest first."""
        return self.where(
            "sha256 = ? AND path = ? AND +state = 'done' ORDER BY seq DESC LIMIT 8",
            [sha256, os.fsencode(path)],
        )

    def holding(self, output: str) -> Document | None:
        """The document that is being published under this name."""
        clause = "output = ? AND state IN ('publishing', 'written', 'moving')"
        return next(iter(self.where(clause, [os.fsencode(output)])), None)

    def add(self, path: str, stamp: Stamp, **columns: Any) -> Document | None:
        """Queue a file, unless it is queued already."""
        row = {"id": new_id(), "path": path, "received_at": time.time(), **stamp._asdict()}
        row |= columns
        if password := row.pop("password", None):
            self._passwords[row["id"]] = password
        added = self._database.write(
            f"INSERT INTO documents ({', '.join(row)}) VALUES ({marks(row)})"
            " ON CONFLICT DO NOTHING",
            _stored(row),
        )
        return self.get(row["id"]) if added else None

    def hurry(self, document: Document) -> Document | None:
        return self._change(document, ("queued", "converting"), priority=URGENT)

    def take(self, seq: int) -> Document | None:
        is_taken = self._update(seq, ("queued",), state="converting")
        return next(iter(self.where("seq = ?", [seq])), None) if is_taken else None

    def note_settings(self, document: Document, settings: str | None) -> Document:
        if settings == document.settings:
            return document
        return self._change(document, ("converting",), settings=settings) or document

    def describe(self, document: Document, sha256: str, pages: int) -> Document | None:
        return self._change(document, ("converting",), sha256=sha256, pages=pages)

    def advance(self, document: Document, pages_done: int) -> Document:
        if pages_done == document.pages_done:
            return document
        return self._change(document, ("converting",), pages_done=pages_done) or document

    def reserve(
        self, document: Document, output: str, completed: str, fresh: bool
    ) -> Document | None:
        with self._database.transaction(durable=True):
            return self._change(
                document,
                ("converting",),
                state="publishing",
                output=output,
                completed=completed,
                fresh=fresh,
            )

    def written(
        self, document: Document, result: Result, digest: str, searchable: bool = False
    ) -> Document | None:
        """`digest` is that of the result's Markdown."""
        text = {"digest": digest, "accepted": document.accepted and digest == document.digest}
        return self._change(
            document,
            ("publishing",),
            state="written",
            searchable=searchable,
            **text,
            **summary_of(result),
        )

    def mark(
        self, document: Document, state: Literal["converting", "written", "moving"]
    ) -> Document | None:
        """Go on to `moving`, or back a step."""
        with self._database.transaction(durable=True):
            return self._change(document, (document.state,), state=state)

    def finish(self, document: Document) -> Document | None:
        now = time.time()
        redone_at = now if document.redo else None
        with self._database.transaction():
            # An earlier arrival under this name has lost its JSON, and hands on its acceptance.
            accepted = document.accepted
            for earlier in self.where(
                "output = ? AND doubts IS NOT NULL AND seq != ?",
                [os.fsencode(str(document.output)), document.seq],
            ):
                accepted |= earlier.accepted and earlier.digest == document.digest
                self._change(earlier, (earlier.state,), doubts=None, accepted=False)
            end = {"finished_at": now, "redone_at": redone_at, "accepted": accepted}
            return self._close(document, UNFINISHED, state="done", redo=False, **end)

    def begin_failing(
        self, document: Document, error: DocumentError, set_aside: str | None = None
    ) -> Document | None:
        """Record why. `finish_failing` completes it, once the file is where it will stay."""
        with self._database.transaction(durable=bool(set_aside)):
            return self._change(
                document,
                ("converting",),
                state="failing",
                code=error.code,
                reason=error.reason,
                failures=document.failures + 1,
                set_aside=set_aside,
            )

    def finish_failing(
        self, document: Document, stamp: Stamp, set_aside: str | None
    ) -> Document | None:
        self._passwords.pop(document.id, None)
        return self._close(
            document,
            ("failing",),
            state="failed",
            set_aside=set_aside,
            finished_at=time.time(),
            **stamp._asdict(),
        )

    def dismiss(self, document: Document) -> Document | None:
        """Take its failure off the list or, if it has none, accept its result."""
        with self._database.transaction(durable=True):
            if document.redo_failed:
                return self._change(document, ("done",), code=None, reason=None, redone_at=None)
            if document.doubts and document.has_result:
                return self._change(document, ("done",), accepted=True)
            return self._change(document, ("failed",), state="dismissed")

    def withdraw(self, seq: int, *states: State) -> bool:
        with self._database.transaction():
            if changed := self._update(seq, states, state="withdrawn", finished_at=time.time()):
                self._drop_chunks(seq)
            return changed

    def requeue(self, document: Document, *, crashed: bool = False) -> Document | None:
        """Back to its place in the queue, with its chunks and pages."""
        crashes = document.crashes + crashed
        return self._change(document, (document.state,), state="queued", crashes=crashes)

    def retry(
        self, document: Document, path: str, stamp: Stamp, password: str | None = None
    ) -> Document | None:
        """Queue a failed document again at a user's wish, with its file now at `path`."""
        with self._database.transaction():
            other = self.at(path)
            if password:
                self._passwords[(other or document).id] = password
            if other and other.seq != document.seq:
                return other  # A scan found the file first.
            return self._change(
                document,
                FAILED,
                state="queued",
                path=path,
                crashes=0,
                failures=0,
                set_aside=None,
                finished_at=None,
                **stamp._asdict(),
                **_FRESH_START,
            )

    def redo(
        self, document: Document, flags: str | None = None, password: str | None = None
    ) -> Document | None:
        """Queue a completed document again. If it is waiting already, it gets the new `flags`."""
        if password:
            self._passwords[document.id] = password
        return self._change(
            document,
            ("done", "queued"),
            state="queued",
            redo=True,
            redo_flags=flags,
            priority=BACKGROUND,
            **_FRESH_START,
        )

    def fail_redo(
        self, document: Document, error: DocumentError, pages: int | None
    ) -> Document | None:
        """It is done again, with the result that it had, which has so many `pages`."""
        return self._close(
            document,
            UNFINISHED,
            state="done",
            redo=False,
            started_at=None,
            redone_at=time.time(),
            code=error.code,
            reason=error.reason,
            pages=pages,
            pages_done=pages or 0,
        )

    def remove(self, document: Document) -> None:
        self._database.write("DELETE FROM documents WHERE seq = ?", [document.seq])

    def resume(self, max_failures: int) -> None:
        """At start-up: what was interrupted, or has failed in too few runs, goes back in line."""
        with self._database.transaction():
            self._database.write("UPDATE documents SET state = 'queued' WHERE state = 'converting'")
            for document in self.where(
                "in_input AND state = 'failed' AND failures < ?", [max_failures]
            ):
                self._change(
                    document, ("failed",), state="queued", finished_at=None, **_FRESH_START
                )

    def trim(self, keep: int) -> None:
        """Forget the oldest history, but for acceptances, failed redos and failures in input.

        A batch stays while one of its parts is in the input folder.
        """
        self._database.write(
            "DELETE FROM documents WHERE NOT unfinished AND NOT in_input AND finished_at <= ("
            "  SELECT finished_at FROM documents ORDER BY finished_at DESC LIMIT 1 OFFSET ?"
            ") AND NOT EXISTS (SELECT 1 FROM outbox WHERE document = documents.id)"
            f" AND NOT ({FAILED_REDO}) AND NOT accepted"
            " AND NOT EXISTS (SELECT 1 FROM parts JOIN documents AS part USING (path)"
            "  WHERE batch = documents.seq AND part.in_input)",
            [keep],
        )

    def _close(
        self, document: Document, states: tuple[State, ...], **columns: Any
    ) -> Document | None:
        with self._database.transaction():
            if after := self._change(document, states, **columns):
                self._drop_chunks(document.seq)
            return after

    def _drop_chunks(self, seq: int) -> None:
        self._database.write("DELETE FROM chunks WHERE document = ?", [seq])

    def _change(
        self, document: Document, states: tuple[State, ...], **columns: Any
    ) -> Document | None:
        # The row is not read again: sqlite3 hands the GIL to another thread at each column.
        is_changed = self._update(document.seq, states, **columns)
        return replace(document, **columns) if is_changed else None

    def _update(self, seq: int, states: tuple[State, ...], **columns: Any) -> bool:
        assignments = f"({', '.join(columns)}) = ({marks(columns)})"
        sql = f"UPDATE documents SET {assignments} WHERE seq = ? AND {one_of(states)}"
        return bool(self._database.write(sql, [*_stored(columns), seq]))


def summary_of(result: Result) -> dict[str, Any]:
    """The columns that a result fills."""
    codes = {each.code for each in result.warnings} | {"missing_pages" for _ in result.errors}
    return {
        "fingerprint": result.engine.fingerprint,
        "pages": result.pages,
        "pages_done": result.pages - len(result.errors),
        "chunks": result.chunks,
        "secs": result.processing_time,
        "cached": result.cached,
        "partial": result.status == "partial",
        "warnings": len(result.warnings),
        "doubts": " ".join(sorted(codes)) or None,
    }
