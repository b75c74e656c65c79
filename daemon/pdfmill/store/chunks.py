"""Chunks that have started and not yet succeeded: their attempts, crashes and server tasks."""

import json
import time

from pdfmill.model import Chunk, Step
from pdfmill.store.database import Database, marks

_KEPT = ("number", "attempts", "crashes", "token", "fingerprint", "code", "detail")


class Chunks:
    """Documents are named by `seq`. Writes for one that is no longer converting do nothing."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document: int) -> list[Chunk]:
        return [
            Chunk(
                Step(row["engine"], row["ocr"]),
                tuple(json.loads(row["pages"])),
                **{name: row[name] for name in _KEPT},
            )
            for row in self._database.read("SELECT * FROM chunks WHERE document = ?", [document])
        ]

    def save(self, document: int, *chunks: Chunk, running: bool = False) -> None:
        with self._database.transaction():
            for chunk in chunks:
                values = [chunk.step.engine, chunk.step.ocr, json.dumps(chunk.pages), running]
                values += [getattr(chunk, name) for name in _KEPT]
                self._database.write(
                    "REPLACE INTO chunks"
                    f" (document, engine, ocr, pages, running, {', '.join(_KEPT)})"
                    f" SELECT seq, {marks(values)}"
                    " FROM documents WHERE seq = ? AND state = 'converting'",
                    [*values, document],
                )
            if running:
                self._database.write(
                    "UPDATE documents SET started_at = ? WHERE seq = ? AND started_at IS NULL",
                    [time.time(), document],
                )

    def remove(self, document: int, chunk: Chunk) -> None:
        sql = "DELETE FROM chunks WHERE document = ? AND number = ?"
        self._database.write(sql, [document, chunk.number])

    def interrupt(self, *, crashed: bool) -> None:
        """Nothing is running any more. Only a crash counts against what was."""
        sql = "UPDATE chunks SET running = 0, crashes = crashes + ? WHERE running"
        self._database.write(sql, [crashed])
