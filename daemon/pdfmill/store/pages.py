"""Converted pages, by content and fingerprint: both the checkpoint and the cache."""

import time
from collections.abc import Iterator, Sequence

from pydantic import ConfigDict, TypeAdapter, ValidationError

from pdfmill.errors import AttemptError
from pdfmill.model import Page
from pdfmill.store.database import Database

_CODEC = TypeAdapter(
    tuple[Page],  # A bare dataclass cannot be given a configuration.
    config=ConfigDict(
        ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants"
    ),
)
_BATCH = 50


def _encode(page: Page) -> bytes:
    """Read back at once, since a page that will not load would be converted again for ever."""
    try:
        body = _CODEC.dump_json((page,), exclude_defaults=True, warnings=False)
        _CODEC.validate_json(body)
    except ValueError:
        raise AttemptError("engine_error", "it returned a malformed page") from None
    return body


class Pages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def store(self, sha256: str, fingerprint: str, chunk: int, pages: Sequence[Page]) -> None:
        bodies = [_encode(page) for page in pages]
        with self._database.transaction():
            reading = self._database.value(
                "INSERT INTO readings (sha256, fingerprint, bytes, used_at) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes RETURNING id",
                [sha256, fingerprint, sum(map(len, bodies)), time.time()],
            )
            for page, body in zip(pages, bodies, strict=True):
                sql = "REPLACE INTO pages (reading, number, chunk, body) VALUES (?, ?, ?, ?)"
                self._database.write(sql, [reading, page.number, chunk, body])

    def load(self, sha256: str, fingerprint: str) -> Iterator[tuple[Page, int]]:
        """Each stored page, with the number of the chunk that it came from."""
        after = 0
        while rows := self._database.read(
            "SELECT number, chunk, body FROM pages JOIN readings ON reading = id"
            " WHERE sha256 = ? AND fingerprint = ? AND number > ? ORDER BY number LIMIT ?",
            [sha256, fingerprint, after, _BATCH],
        ):
            after = rows[-1]["number"]
            for _, chunk, body in rows:
                try:
                    yield _CODEC.validate_json(body)[0], chunk
                except ValidationError:  # A damaged page is simply converted again.
                    continue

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
