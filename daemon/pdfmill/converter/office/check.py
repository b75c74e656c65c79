"""Holding what was read against the file's own text, which `sources` walks by another way."""

import re
import struct
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple
from zipfile import BadZipFile

from lxml import etree

from pdfmill.converter.members import Read
from pdfmill.errors import DocumentError
from pdfmill.model import Notice
from pdfmill.model.changes import Change, recording

_MALFORMED = (
    BadZipFile, etree.LxmlError, zlib.error, struct.error, ArithmeticError, EOFError, LookupError,
    NotImplementedError, OSError, StopIteration, ValueError,
)  # fmt: skip
_NO_INK = {"Cc", "Cf", "Cn", "Cs", "Zl", "Zp", "Zs"}
_UNKNOWN = re.compile("[\ufffd\uf020-\uf0ff]")
"""The second kind is a code in a font of signs that was not named."""
_BATCH = 10_000
_MOST_SEARCHES = 2000
_MOST_WARNINGS = 20
_QUOTED = 60


class Piece(NamedTuple):
    """Some of a file's own text."""

    page: int | None
    place: str
    text: str


Source = Callable[[], Iterable[Piece]]


@contextmanager
def checked(read: Read) -> Iterator[list[Source]]:
    """Check what is read within the block against the sources that are added to the list."""
    sources: list[Source] = []
    try:
        with recording() as changes:
            yield sources
        _check(read, lambda: (piece for source in sources for piece in source()), changes)
    except RecursionError:
        raise DocumentError("over_limit", "its parts are nested too deeply") from None
    except _MALFORMED as error:
        raise DocumentError("damaged", str(error)[:200]) from error
    for number, page in enumerate(read.pages, 1):
        if any(_UNKNOWN.search(block.all_text) for block in page):
            message = "Some of its characters or signs are not known."
            read.warnings.append(Notice(number, "garbled", message))
    if read.revisions or read.comments:
        read.warnings.append(Notice(None, "tracked_changes", _open_changes(read)))


def _open_changes(read: Read) -> str:
    changes = "It has changes that are not yet accepted: <ins>inserted</ins> or ~~deleted~~."
    comments = f"It has {read.comments:,} comment{'s' * (read.comments > 1)}, which stayed out."
    return " ".join([changes] * bool(read.revisions) + [comments] * bool(read.comments))


def _check(read: Read, source: Source, changes: Sequence[Change]) -> None:
    """Warn of each character that is neither in the result nor in a recorded change."""
    owed = _count(piece.text for piece in source()) + _count(change.after for change in changes)
    lost = owed - _count(_accounted(read, changes))
    if not (missing := {each for each in lost if unicodedata.category(each) not in _NO_INK}):
        return
    places = {
        (piece.page, piece.place): piece.text
        for piece in reversed(list(_absent(source(), missing, " ".join(_accounted(read, changes)))))
    } or {(None, "the file"): "".join(sorted(missing))}
    for (page, place), text in islice(reversed(places.items()), _MOST_WARNINGS):
        message = f"Some text of {place} was not read: “{' '.join(text.split())[:_QUOTED]}”."
        read.warnings.append(Notice(page, "missing_text", message))


def _accounted(read: Read, changes: Sequence[Change]) -> Iterator[str]:
    yield from (text.text for page in read.pages for block in page for text in block.texts)
    yield from (change.before for change in changes)


def _count(texts: Iterator[str]) -> Counter[str]:
    counts = Counter[str]()
    while batch := list(islice(texts, _BATCH)):
        counts.update("".join(batch))
    return counts


def _absent(pieces: Iterable[Piece], missing: set[str], found: str) -> Iterator[Piece]:
    words, letters = set(found.split()), "".join(found.split())
    suspects = (
        piece
        for piece in pieces
        if not missing.isdisjoint(piece.text) and not words.issuperset(piece.text.split())
    )
    for piece in islice(suspects, _MOST_SEARCHES):
        if "".join(piece.text.split()) not in letters:
            yield piece
