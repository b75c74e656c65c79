"""Finding the documents that a user means by a name."""

import os
import unicodedata
from pathlib import PurePath

from pdfmill.model import shown
from pdfmill.store.database import Database
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents


def named(
    database: Database, name: str, *roots: os.PathLike[str] | None, exactly: bool
) -> list[Document]:
    """Oldest first. `name` is an id, or a path as dropped, completed, written or set aside.

    It may start with one of the `roots` that those lie under. Unless `exactly`, it may be just
    the file's own name, and then its case and the encoding of its accents do not count.
    """
    documents = Documents(database)
    spellings = {os.path.normpath(name)}
    for root in filter(None, roots):
        whole, folder = PurePath(os.path.abspath(name)), os.path.abspath(root)
        if whole.is_relative_to(folder):
            spellings.add(str(whole.relative_to(folder)))
    exact = {
        document.seq: document
        for spelling in spellings
        for document in documents.where(
            "CAST(id AS BLOB) = ?1 OR ?1 IN (path, completed, output, set_aside)",
            [os.fsencode(spelling)],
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


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", shown(name)).casefold()
