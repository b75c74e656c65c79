"""The queue in figures. Each question is answered from an index, however long the history."""

from typing import NamedTuple

from pdfmill.store.database import Database
from pdfmill.store.document import UNFINISHED, Document
from pdfmill.store.documents import AMONG_FAILED_REDOS, DOUBTFUL, Documents, one_of


class Unfinished(NamedTuple):
    documents: int
    uncounted: int
    """Those whose pages have yet to be counted."""
    pages_left: int
    """Of the others."""
    oldest_arrival: float | None


class Conversion(NamedTuple):
    started_at: float
    finished_at: float
    pages: int


class Overview:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._documents = Documents(database)

    def unfinished(self) -> Unfinished:
        [row] = self._database.read(
            "SELECT count(*), count(*) - count(pages), coalesce(sum(pages - pages_done), 0),"
            " min(received_at) FILTER (WHERE NOT redo)"
            f" FROM documents WHERE {one_of(UNFINISHED)}"
        )
        return Unfinished(*row)

    def next_in_line(self, limit: int) -> list[Document]:
        # State by state, since the index is in order only within each.
        found = [d for state in UNFINISHED for d in self._documents.in_state(state, limit=limit)]
        return sorted({d.seq: d for d in found}.values(), key=lambda d: d.rank)[:limit]

    def latest_failures(self, limit: int) -> list[Document]:
        """Failed redos are among them."""
        found = self._documents.where("state = 'failed' ORDER BY finished_at DESC LIMIT ?", [limit])
        found += self._documents.failed_redos(limit)
        return sorted(found, key=lambda d: d.redone_at or d.finished_at or 0, reverse=True)[:limit]

    def failures(self) -> int:
        sql = f"SELECT count(*) FROM documents WHERE {AMONG_FAILED_REDOS}"
        return self._documents.count("failed") + int(self._database.value(sql))

    def latest_doubtful(self, limit: int) -> list[Document]:
        numbers = f"SELECT seq FROM documents WHERE {DOUBTFUL} ORDER BY +seq DESC LIMIT ?"
        return self._documents.where(f"seq IN ({numbers}) ORDER BY seq DESC", [limit])

    def doubtful(self) -> int:
        return int(self._database.value(f"SELECT count(*) FROM documents WHERE {DOUBTFUL}"))

    def last_finish(self) -> float | None:
        last: float | None = self._database.value("SELECT max(finished_at) FROM documents")
        return last

    def done_between(self, start: float, end: float) -> tuple[int, int]:
        """Count the documents and their pages. A batch's pages are counted with its parts."""
        [(documents, pages)] = self._database.read(
            "SELECT count(*),"
            " ifnull(sum(pages) FILTER (WHERE seq NOT IN (SELECT batch FROM parts)), 0)"
            " FROM documents WHERE finished_at >= ? AND finished_at < ? AND +state = 'done'",
            [start, end],
        )
        return documents, pages

    def latest_conversions(self, among: int) -> list[Conversion]:
        """Those that an engine worked on, among the documents that finished last."""
        rows = self._database.read(
            "SELECT started_at, finished_at, pages FROM ("
            "  SELECT * FROM documents ORDER BY finished_at DESC LIMIT ?"
            ") WHERE state = 'done' AND started_at < finished_at AND pages AND NOT cached",
            [among],
        )
        return [Conversion(*row) for row in rows]
