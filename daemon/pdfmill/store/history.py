"""Looking back over the documents: searching them, and counting the pages converted."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import filterfalse
from typing import NamedTuple

from pdfmill.model import shown
from pdfmill.store.database import Database
from pdfmill.store.document import IN_TRANSIT, Document
from pdfmill.store.documents import DOUBTFUL, FAILED_REDO, Documents, one_of

STAGES = {
    "queued": "state = 'queued' OR state = 'converting' AND started_at IS NULL",
    "converting": "state = 'converting' AND started_at IS NOT NULL OR "
    + one_of(("publishing", *IN_TRANSIT)),
    "done": "state = 'done'",
    "failed": "state = 'failed'",
    "dismissed": "state = 'dismissed'",
    "withdrawn": "state = 'withdrawn'",
}
"""The states as a user sees them: converting runs from the first chunk to the last move."""

_JOINED = "path || ifnull(' ' || output || ' ' || completed, '')"
_FOLDER = "rtrim(CAST(path AS TEXT), replace(CAST(path AS TEXT), '/', ''))"
"""The path up to its last slash, and with it."""
_IS_ASCII = "length(CAST(path AS TEXT)) = length(path)"
_STROKED = str.maketrans("øłđħı", "oldhi")
"""Letters whose accents Unicode does not take apart."""
_NEWEST_FIRST = "seq DESC", "seq < :before"
_IN_TURN = (
    "priority DESC, seq",
    "(-priority, seq)"
    " > (-ifnull((SELECT priority FROM documents WHERE seq = :before), 0), :before)",
)


def stage_of(document: Document) -> str:
    if document.state == "converting" and document.started_at is None:
        return "queued"
    return document.state if document.state in STAGES else "converting"


class Found(NamedTuple):
    """One screenful of a search."""

    documents: list[Document]
    total: int
    """All that match, before and after these too."""
    has_more: bool


class History:
    """Questions that may read all of the history, and so are kept from the daemon's loops."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def search(
        self,
        text: str,
        stages: Collection[str],
        before: int | None,
        limit: int,
        *,
        warned: bool = False,
        failing: bool = False,
        in_turn: bool = False,
        doubt: str | None = None,
        folder: str | None = None,
    ) -> Found:
        """Newest first or, `in_turn`, in the queue's order. It goes on after the `seq` `before`.

        Each word of `text` is in the document's name or its result's, whatever the letter case and
        accents, or `text` is the id. No `stages` means all. `warned` means done, but with a doubt,
        and `failing` means on the list of failures, where a failed redo is too. `doubt` is the code
        of a warning that nobody has accepted, or "" for any. `folder` leaves out its subfolders.
        """
        words = {f"word{n}": _folded(word) for n, word in enumerate(shown(text).split())}
        tests = ["1"]
        if words:
            # Most names are ASCII, which SQLite folds by itself.
            has_all = " AND ".join(f"instr(lower({_JOINED}), :{name})" for name in words)
            others = ", ".join(self._accented_with(words.values()))
            tests.append(f"(id = :id OR {_IS_ASCII} AND {has_all} OR seq IN ({others}))")
        if stages:
            tests.append(f"({' OR '.join(STAGES[stage] for stage in stages)})")
        if warned:
            tests.append("state = 'done' AND (warnings OR partial)")
        if failing:
            tests.append(f"(state = 'failed' OR {FAILED_REDO})")
        if doubt is not None:
            tests.append(DOUBTFUL)
        if doubt:
            tests.append("instr(' ' || doubts || ' ', ' ' || :doubt || ' ')")
        if folder is not None:
            tests.append(f"rtrim({_FOLDER}, '/') = :folder")
        clause = " AND ".join(tests)
        order, later = _IN_TURN if in_turn else _NEWEST_FIRST
        values = {"id": shown(text).strip(), "before": before, "limit": limit + 1, **words}
        values |= {"doubt": doubt, "folder": folder and folder.strip("/")}
        # The inner query picks the numbers, so that no more than a screenful of rows is sorted.
        documents = Documents(self._database).where(
            f"seq IN (SELECT seq FROM documents WHERE {clause} AND {later if before else 1}"
            f" ORDER BY {order} LIMIT :limit) ORDER BY {order}",
            values,
        )
        total = self._database.value(f"SELECT count(*) FROM documents WHERE {clause}", values)
        return Found(documents[:limit], total, len(documents) > limit)

    def doubts_by_folder(self) -> dict[str, Counter[str]]:
        """How many results of each folder have each kind of warning that nobody has accepted."""
        folders: dict[str, Counter[str]] = defaultdict(Counter)
        for folder, doubts, results in self._database.read(
            f"SELECT CAST({_FOLDER} AS BLOB), doubts, count(*) FROM documents WHERE {DOUBTFUL}"
            " GROUP BY 1, 2"
        ):
            folders[os.fsdecode(folder).rstrip("/")].update(dict.fromkeys(doubts.split(), results))
        return folders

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

    def _accented_with(self, words: Collection[str]) -> list[str]:
        """The `seq` of each document whose name is not ASCII, and holds all these words.

        They come as one value: a row at a time, each would wait for the other threads' turn.
        """
        names = self._database.value(
            f"SELECT CAST(group_concat(seq || ' ' || {_JOINED}, char(0)) AS BLOB) FROM documents"
            f" WHERE NOT {_IS_ASCII}"
        )
        rows = (_folded(row).partition(" ") for row in shown(os.fsdecode(names or b"")).split("\0"))
        return [seq for seq, _, name in rows if all(word in name for word in words)]


def _folded(text: str) -> str:
    signs = unicodedata.normalize("NFKD", text).casefold().translate(_STROKED)
    return "".join(filterfalse(unicodedata.combining, signs))
