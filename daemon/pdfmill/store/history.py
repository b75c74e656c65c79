"""Looking back over the documents: searching them, and counting the pages converted."""

import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from pdfmill.store.database import Database
from pdfmill.store.document import IN_TRANSIT, Document
from pdfmill.store.documents import Documents, one_of

STAGES = {
    "queued": "state = 'queued' OR state = 'converting' AND started_at IS NULL",
    "converting": "state = 'converting' AND started_at IS NOT NULL OR "
    + one_of(("publishing", *IN_TRANSIT)),
    "done": "state = 'done'",
    "failed": "state = 'failed'",
    "withdrawn": "state = 'withdrawn'",
}
"""The states as a user sees them: converting runs from the first chunk to the last move."""


def stage_of(document: Document) -> str:
    if document.state == "converting" and document.started_at is None:
        return "queued"
    return document.state if document.state in STAGES else "converting"


class Found(NamedTuple):
    documents: list[Document]
    total: int
    """All that match, before and after these too."""
    has_more: bool


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def search(self, text: str, stages: Collection[str], before: int | None, limit: int) -> Found:
        """Newest first, from below the `seq` given. Each word of `text` is in the name, in any
        letter case, or `text` is the id. No `stages` means all."""
        tests = ["1"]
        values: list[str] = []
        for word in text.split():
            spellings = {_anywhere(unicodedata.normalize(form, word)) for form in ("NFC", "NFD")}
            tests.append(f"({' OR '.join(['CAST(path AS TEXT) GLOB ?'] * len(spellings))})")
            values += spellings
        clause = " AND ".join(tests)
        if values:
            clause = f"({clause} OR id = ?)"
            values.append(text.strip())
        if stages:
            clause += f" AND ({' OR '.join(STAGES[stage] for stage in stages)})"
        # The inner query picks the numbers, so that no more than a screenful of rows is sorted.
        documents = Documents(self._database).where(
            f"seq IN (SELECT seq FROM documents WHERE {clause} AND seq < ?"
            " ORDER BY seq DESC LIMIT ?) ORDER BY seq DESC",
            [*values, before or 2**62, limit + 1],
        )
        total = self._database.value(f"SELECT count(*) FROM documents WHERE {clause}", values)
        return Found(documents[:limit], total, len(documents) > limit)

    def is_cached(self, sha256: str) -> bool:
        """Whether this content was converted to its end, and its pages are still kept."""
        return bool(
            self._database.value(
                "SELECT 1 FROM documents JOIN readings USING (sha256)"
                " WHERE sha256 = ? AND +state = 'done' LIMIT 1",
                [sha256],
            )
        )

    def pages_converted(self, start: float, width: float, now: float) -> list[float]:
        """The pages in each `width` seconds from `start` to `now`.

        A document's pages are spread over the time that it took. Cached ones took none.
        """
        rows = self._database.read(
            "WITH work (began, ended, pages) AS ("
            "  SELECT started_at, finished_at, pages_done FROM documents"
            "  WHERE finished_at >= :start AND +state = 'done'"
            "  UNION ALL SELECT started_at, :now, pages_done FROM documents"
            "  WHERE state = 'converting' AND NOT redo"
            # The million makes CAST round down, for what began before the start too.
            ") SELECT CAST((began - :start) / :width + 1e6 AS INT) - 1000000,"
            "  CAST((ended - :start) / :width AS INT), sum(pages)"
            " FROM work WHERE began <= ended GROUP BY 1, 2",
            {"start": start, "width": width, "now": now},
        )
        counts = [0.0] * (int((now - start) / width) + 1)
        for first, last, pages in rows:
            for index in range(max(0, first), min(last + 1, len(counts))):
                counts[index] += pages / (last - first + 1)
        return counts


def _anywhere(word: str) -> str:
    """A GLOB pattern. LIKE would be simpler, but knows the letter case of ASCII alone."""

    def either_case(sign: str) -> str:
        cases = {case for case in (sign, sign.lower(), sign.upper()) if len(case) == 1}
        return f"[{''.join(sorted(cases))}]" if len(cases) > 1 or sign in "*?[" else sign

    return f"*{''.join(map(either_case, word))}*"
