"""Finding the documents that a user means by a name."""

import os
import unicodedata
from pathlib import PurePath

from pdfmill.model import shown
from pdfmill.settings import Settings
from pdfmill.store.database import Database
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents
from pdfmill.store.feed import Entry, Feed


def named(
    documents: Documents, database: Database, name: str, settings: Settings, *, exactly: bool
) -> list[Document]:
    """Oldest first. `name` is an id, or a path as dropped, completed, written or set aside.

    It may start with the folder that those lie under. Unless `exactly`, it may be just the file's
    own name, and then its case and the encoding of its accents do not count.
    """
    exact = {
        document.seq: document
        for spelling in _spellings(name, settings)
        for document in documents.where(
            "CAST(id AS BLOB) = ?1 OR ?1 IN (path, completed, output, set_aside)",
            [spelling],
        )
    }
    if exact or exactly:
        return [exact[seq] for seq in sorted(exact)]
    wanted = _loosely(name)
    # LIKE ignores the case of ASCII, which leaves only the other names to be compared here.
    rows = database.read(
        "SELECT seq, path FROM documents WHERE CAST(path AS TEXT) LIKE ?"
        " OR CAST(path AS TEXT) GLOB '*[^ -~]*' ORDER BY seq",
        ["%" + wanted.rpartition("/")[2]],
    )
    return [
        document
        for seq, path in rows
        if f"/{_loosely(os.fsdecode(path))}".endswith(f"/{wanted}")
        for document in documents.where("seq = ?", [seq])
    ]


def results_named(feed: Feed, name: str, settings: Settings) -> list[Entry]:
    """The same for the feed, which outlasts the history. `name` is a key, or an exact path."""
    clause = "?1 IN (CAST(key AS BLOB), path, completed, output)"
    return sorted({e for each in _spellings(name, settings) for e in feed.where(clause, [each])})


def results_like(feed: Feed, part: str, offset: int, limit: int) -> list[Entry]:
    """Newest first, those whose path as dropped holds `part`, whatever its ASCII letters' case."""
    clause = "instr(lower(CAST(path AS TEXT)), lower(?)) ORDER BY seq DESC LIMIT ? OFFSET ?"
    return feed.where(clause, [part, limit, offset])


def _spellings(name: str, settings: Settings) -> set[bytes]:
    spellings = {os.path.normpath(name)}
    for root in settings.document_roots:
        whole, folder = PurePath(os.path.abspath(name)), os.path.abspath(root)
        if whole.is_relative_to(folder):
            spellings.add(str(whole.relative_to(folder)))
    return set(map(os.fsencode, spellings))


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", shown(name)).casefold()
