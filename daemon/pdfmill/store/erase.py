"""Taking documents out of the queue so that no byte of them stays behind."""

import os
from collections.abc import Iterable
from pathlib import Path

from pdfmill.errors import StorageError
from pdfmill.model import shown
from pdfmill.store.database import FILE_NAME, Database
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents


def with_content(database: Database, sha256: str) -> list[Document]:
    return Documents(database).where("sha256 = ? ORDER BY seq", [sha256])


def never_read(database: Database, paths: Iterable[str]) -> list[Document]:
    """Return the arrivals under these names that changed or left before they were hashed."""
    clause = "state = 'withdrawn' AND +sha256 IS NULL AND path = ?"
    documents = Documents(database)
    return [each for path in paths for each in documents.where(clause, [os.fsencode(path)])]


def erase(database: Database, documents: Iterable[Document]) -> None:
    """Their chunks and undelivered events go with them. Only their ids are kept."""
    with database.transaction(durable=True):
        for document in documents:
            database.write("DELETE FROM documents WHERE seq = ?", [document.seq])
            database.write("INSERT OR IGNORE INTO erased (id) VALUES (?)", [document.id])


def scrub(database: Database) -> None:
    """Write the file anew and empty its log. `secure_delete` reaches neither the log, nor the
    copies that moving a row between pages leaves behind."""
    try:
        database.read("VACUUM")
    finally:
        is_empty = database.empty_log()
    if not is_empty:
        raise StorageError(f"Another program is reading {shown(database.path)}. Close it.")


def old_copies(database: Database) -> list[Path]:
    """Backups and damaged queues. Nothing can be erased within them for sure, so they go whole."""
    return sorted(database.path.parent.glob(f"{FILE_NAME}.*"))
