"""The full-text index of the passages. It is a file of its own, and can always be built again."""

import contextlib
import json
import sqlite3
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from pdfmill.converter.text.terms import phrases, terms
from pdfmill.errors import ConfigError, StorageError
from pdfmill.model import Passage, shown
from pdfmill.store import Queue
from pdfmill.store.feed import Entry, Feed
from pdfmill.system.loops import still_working

FILE_NAME = "search.db"

_FORMAT = 1_000 + int(unicodedata.unidata_version.partition(".")[0])
"""Raise the thousands when the schema or `terms` changes. The index is then built anew."""
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    BEGIN;
    CREATE TABLE place (cursor TEXT);
    INSERT INTO place VALUES (NULL);
    CREATE TABLE passages (
        number INTEGER PRIMARY KEY, key TEXT NOT NULL, sha256 TEXT NOT NULL, passage BLOB NOT NULL
    );
    CREATE INDEX passages_by_key ON passages (key);
    CREATE VIRTUAL TABLE words USING fts5(context, text, content='', tokenize='porter ascii');
    PRAGMA user_version = {_FORMAT};
    COMMIT;
"""
_MOST_RANKED = 10_000
"""Passages. Ranking takes time for each that matches, so rare words choose which are ranked."""
_PATIENCE = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit(Passage):
    """A passage that was found, and the result that it is from."""

    source_file: str
    sha256: str
    output: str
    """The result's path under the output folder."""
    document: str | None
    """The document's id, unless it has left the history."""


class DamagedIndexError(StorageError):
    """The file is corrupt, or of another format."""


class Index:
    """One connection. Only the feed says which results stand, and who may see them."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    @property
    def cursor(self) -> str | None:
        cursor: str | None = self._sql("SELECT cursor FROM place").fetchone()[0]
        return cursor

    def apply(self, results: dict[str, tuple[str, list[Passage]]], cursor: str, feed: Feed) -> None:
        """Give each key these passages of this hash, unless it has been forgotten meanwhile."""
        self._sql("BEGIN IMMEDIATE")
        has_erased = False
        for key, (sha256, passages) in results.items():
            stands = feed.get(key) is not None
            has_erased |= self._remove(key) and not stands
            for passage in passages if stands else ():
                row = key, sha256, msgspec.json.encode(passage)
                number = self._sql("INSERT INTO passages VALUES (NULL, ?, ?, ?)", row).lastrowid
                sql = "INSERT INTO words (rowid, context, text) VALUES (?, ?, ?)"
                self._sql(sql, (number, terms(passage.context), terms(passage.text)))
        self._sql("UPDATE place SET cursor = ?", [cursor])
        self._sql("COMMIT")
        if has_erased:  # `forget` may have been killed before it came to the index.
            self._scrub()

    def erase_all_but(self, feed: Feed) -> None:
        """Leave no byte of any result that the feed no longer has."""
        self._sql("BEGIN IMMEDIATE")
        for (key,) in self._sql("SELECT DISTINCT key FROM passages").fetchall():
            if not feed.get(key):
                self._remove(key)
        self._sql("COMMIT")
        self._scrub()

    def find(self, question: str) -> Iterator[tuple[str, str, bytes]]:
        """Yield the key, hash and JSON of each passage that matches, best first."""
        seen = set()
        self._sql("BEGIN")
        for query in self._queries(phrases(question)):
            sql = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words), rowid DESC"
            for (number,) in self._sql(sql, [query]):
                if number not in seen:
                    seen.add(number)
                    sql = "SELECT key, sha256, passage FROM passages WHERE number = ?"
                    yield self._sql(sql, [number]).fetchone()

    def _queries(self, wanted: Iterable[str]) -> Iterator[str]:
        """The last one finds any of the phrases. In a large index a quicker one goes before it."""
        sql = "SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)"
        counts = {each: self._sql(sql, [each, _MOST_RANKED + 1]).fetchone()[0] for each in wanted}
        present = sorted(filter(counts.__getitem__, counts), key=counts.__getitem__)
        rare, matches = [], 0
        for phrase in present:
            if (matches := matches + counts[phrase]) <= _MOST_RANKED:
                rare.append(phrase)
        any_of = " OR ".join(present)
        if rare != present:
            yield f"({' OR '.join(rare)}) AND ({any_of})" if rare else " AND ".join(present)
        if present:
            yield any_of

    def _remove(self, key: str) -> bool:
        """FTS5 keeps no text here, so it has to be told the terms that it is to remove."""
        sql = "DELETE FROM passages WHERE key = ? RETURNING number, passage"
        rows = self._sql(sql, [key]).fetchall()
        for number, stored in rows:
            passage = json.loads(stored)
            sql = "INSERT INTO words (words, rowid, context, text) VALUES ('delete', ?, ?, ?)"
            self._sql(sql, (number, terms(passage["context"]), terms(passage["text"])))
        return bool(rows)

    def _scrub(self) -> None:
        """Deleted terms stay until their segments are merged, and old pages until a vacuum."""
        self._sql("INSERT INTO words (words) VALUES ('optimize')")
        self._sql("VACUUM")
        if self._sql("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading it")


@contextlib.contextmanager
def open_index(state: Path, *, create: bool = False) -> Iterator[Index]:
    path = state / FILE_NAME
    try:
        if create and not (path.exists() and path.stat().st_size):
            delete_index(state)
            path.touch(0o600)
        address = f"{path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)
        with contextlib.closing(connection):
            connection.set_progress_handler(still_working, 100_000)
            connection.execute("PRAGMA synchronous = NORMAL")
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if create and not version:
                connection.executescript(_SCHEMA)
            elif version != _FORMAT:
                raise sqlite3.DatabaseError("it is unfinished, or from another release")
            yield Index(connection)
    except (sqlite3.OperationalError, OSError) as error:
        raise StorageError(f"Cannot use the search index {shown(path)}: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise DamagedIndexError(
            f"Cannot use the search index {shown(path)}: {error}. "
            "`pdfmill run --search` builds it anew."
        ) from error


def delete_index(state: Path) -> None:
    for part in ("-wal", "-shm", "-journal", ""):  # No new file may meet the old log.
        (state / f"{FILE_NAME}{part}").unlink(missing_ok=True)


def scrub_index(state: Path, feed: Feed) -> None:
    """For `forget`, whether or not search is still on."""
    if (state / FILE_NAME).exists():
        with contextlib.suppress(DamagedIndexError), open_index(state) as index:
            index.erase_all_but(feed)
            return
    delete_index(state)


def search(
    queue: Queue, question: str, limit: int, may_read: Callable[[Entry], bool] = bool
) -> list[Hit]:
    """Return the best passages of the results that `queue` shows, which may be a narrowed one."""
    state = queue.database.path.parent
    if not (state / FILE_NAME).exists():
        raise ConfigError("There is no search index. Start the daemon with --search.")
    hits: list[Hit] = []
    with open_index(state) as index:
        for key, sha256, stored in index.find(question):
            entry = queue.feed.get(key)
            if not (entry and entry.sha256 == sha256 and may_read(entry)):
                continue
            documents = queue.documents.published_as(entry.path, sha256)
            source = {
                "source_file": shown(entry.path),
                "sha256": sha256,
                "output": shown(entry.output),
                "document": next((d.id for d in documents if d.output == entry.output), None),
            }
            hits.append(msgspec.convert(json.loads(stored) | source, Hit))
            if len(hits) == limit:
                break
    return hits
