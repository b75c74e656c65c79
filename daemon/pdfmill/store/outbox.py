"""Events that a hook has yet to accept."""

import json
import threading
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from pdfmill.store.database import Database

Hook = Literal["done", "failed"]


class PendingEvent(NamedTuple):
    id: int
    event: str
    """JSON."""
    attempts: int
    not_before: float


class Outbox:
    """`posted` wakes a hook's loop when there is a new event for it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.posted: Mapping[Hook, threading.Event] = {
            "done": threading.Event(),
            "failed": threading.Event(),
        }

    def post(self, hook: Hook, event: Mapping[str, object], document_id: str | None = None) -> None:
        """Call it in the transaction that makes the event true, so that neither comes alone."""
        self._database.write(
            "INSERT INTO outbox (hook, document, event) VALUES (?, ?, ?)",
            [hook, document_id, json.dumps(event)],
        )
        self.posted[hook].set()

    def next(self, hook: Hook, but: Collection[PendingEvent] = ()) -> PendingEvent | None:
        """The first new event, or else the retry that is due first.

        Those about one document, or about pauses, keep their order.
        """
        rows = self._database.read(
            "SELECT id, event, attempts, not_before FROM outbox WHERE hook = ?1 AND NOT EXISTS ("
            "  SELECT 1 FROM outbox AS earlier INDEXED BY outbox_by_document"
            "  WHERE document IS outbox.document AND hook = ?1 AND id < outbox.id"
            ") ORDER BY not_before, id LIMIT ?2",
            [hook, len(but) + 1],
        )
        sent = {event.id for event in but}
        return next((PendingEvent(*row) for row in rows if row["id"] not in sent), None)

    def count(self, hook: Hook) -> int:
        return int(self._database.value("SELECT count(*) FROM outbox WHERE hook = ?", [hook]))

    def remove(self, event: PendingEvent) -> None:
        self._database.write("DELETE FROM outbox WHERE id = ?", [event.id])

    def put_off(self, event: PendingEvent, until: float) -> None:
        sql = "UPDATE outbox SET attempts = attempts + 1, not_before = ? WHERE id = ?"
        self._database.write(sql, [until, event.id])

    def make_due(self, hook: Hook) -> None:
        """The monotonic clock is past this at any start, yet new events, at 0, still go first."""
        sql = "UPDATE outbox SET not_before = 0.001 WHERE hook = ? AND attempts"
        self._database.write(sql, [hook])
