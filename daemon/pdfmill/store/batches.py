"""Which documents were cut from which batch. They are entered once its JSON is written."""

import os
from collections.abc import Iterable

from pdfmill.model import BatchPart, SplitFrom
from pdfmill.store.database import Database
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents


class Batches:
    """A part is known by its content, since a scan may queue its file before we do."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, batch: Document, parts: Iterable[BatchPart]) -> None:
        with self._database.transaction():
            self._database.write("DELETE FROM parts WHERE batch = ?", [batch.seq])
            for part in parts:
                row = batch.seq, os.fsencode(part.name), part.sha256
                self._database.write(
                    "INSERT INTO parts VALUES (?, ?, ?, ?, ?)",
                    [*row, part.first_page, part.last_page],
                )

    def parts_of(self, batch: Document) -> list[BatchPart]:
        """Return them in order. Their names are paths, which need not be text."""
        rows = self._database.read(
            "SELECT path, sha256, first_page, last_page FROM parts WHERE batch = ?"
            " ORDER BY first_page",
            [batch.seq],
        )
        return [BatchPart(os.fsdecode(row[0]), row[1], row[2], row[3]) for row in rows]

    def holding(self, sha256: str) -> list[Document]:
        """Return the batches that have a part with this content, newest first."""
        clause = "seq IN (SELECT batch FROM parts WHERE sha256 = ?) ORDER BY seq DESC"
        return Documents(self._database).where(clause, [sha256])

    def origin_of(self, path: str, sha256: str) -> SplitFrom | None:
        """Only a batch of the same folder counts, so that no name is told to another's readers."""
        found = [
            (part.name, SplitFrom(str(batch.sha256), batch.name, part.first_page, part.last_page))
            for batch in self.holding(sha256)
            if os.path.dirname(batch.path) == os.path.dirname(path)
            for part in self.parts_of(batch)
            if part.sha256 == sha256
        ]
        return min(found, key=lambda each: each[0] != path)[1] if found else None

    def documents_of(self, batch: Document) -> list[Document]:
        """Return the newest arrival of each of its parts that the history has."""
        documents, folder = Documents(self._database), os.path.dirname(batch.path)
        found = []
        for part in self.parts_of(batch):
            # One that is still to be read has no hash.
            arrivals = documents.where(
                "(sha256 = ?1 OR in_input AND path = ?2 AND +sha256 IS NULL)"
                " AND state != 'withdrawn' ORDER BY path != ?2, seq DESC",
                [part.sha256, os.fsencode(part.name)],
            )
            found += [each for each in arrivals if os.path.dirname(each.path) == folder][:1]
        return found
