"""Converted pages, by content and fingerprint: both the checkpoint and the cache."""

import sqlite3
import time
from collections.abc import Iterator, Sequence

from pdfmill.converter.stored_page import decode_page, encode_page
from pdfmill.model import Page
from pdfmill.store.database import Database

_BATCH = 50


class Pages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def store(self, sha256: str, fingerprint: str, chunk: int, pages: Sequence[Page]) -> None:
        bodies = [encode_page(page) for page in pages]
        with self._database.transaction():
            reading = self._database.value(
                "INSERT INTO readings (sha256, fingerprint, bytes, used_at) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes RETURNING id",
                [sha256, fingerprint, sum(map(len, bodies)), time.time()],
            )
            for page, body in zip(pages, bodies, strict=True):
                sql = "REPLACE INTO pages (reading, number, chunk, body) VALUES (?, ?, ?, ?)"
                self._database.write(sql, [reading, page.number, chunk, body])

    def fingerprints(self, sha256: str) -> set[str]:
        """Return those under which this content has any pages."""
        rows = self._database.read("SELECT fingerprint FROM readings WHERE sha256 = ?", [sha256])
        return {row[0] for row in rows}

    def load(self, sha256: str, fingerprint: str) -> Iterator[tuple[Page, int]]:
        """Each stored page, with the number of the chunk that it came from."""
        for _, chunk, body in self._rows(sha256, fingerprint):
            if page := decode_page(body):
                yield page, chunk

    def bodies(self, sha256: str, fingerprint: str) -> dict[int, bytes]:
        """Each page as it is stored, by its number."""
        return {number: body for number, _, body in self._rows(sha256, fingerprint)}

    def touch(self, sha256: str) -> None:
        sql = "UPDATE readings SET used_at = ? WHERE sha256 = ?"
        self._database.write(sql, [time.time(), sha256])

    def discard(self, sha256: str) -> None:
        self._database.write("DELETE FROM readings WHERE sha256 = ?", [sha256])

    def evict(self, keep_bytes: int) -> int:
        """Drop the least recently used, never an unfinished document's. Returns the bytes freed."""
        excess = self._database.value("SELECT total(bytes) FROM readings") - keep_bytes
        freed = 0
        while freed < excess and (
            oldest := self._database.read(
                "SELECT id, bytes FROM readings WHERE NOT EXISTS ("
                "  SELECT 1 FROM documents WHERE sha256 = readings.sha256 AND unfinished"
                ") ORDER BY used_at LIMIT 1"
            )
        ):
            # One at a time, since on a full disk only a small transaction will fit.
            self._database.write("DELETE FROM readings WHERE id = ?", [oldest[0]["id"]])
            freed += oldest[0]["bytes"]
        if freed:
            self._database.shrink()
        return freed

    def _rows(self, sha256: str, fingerprint: str) -> Iterator[sqlite3.Row]:
        """In batches, so that other threads get their turn on the database."""
        after = 0
        while True:
            rows = self._database.read(
                "SELECT number, chunk, body FROM pages JOIN readings ON reading = id"
                " WHERE sha256 = ? AND fingerprint = ? AND number > ? ORDER BY number LIMIT ?",
                [sha256, fingerprint, after, _BATCH],
            )
            yield from rows
            if len(rows) < _BATCH:
                return
            after = rows[-1]["number"]
