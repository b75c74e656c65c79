"""The feed: the results that stand and those that have gone, in the order of their last change.

Each key keeps only its last change, so the feed grows with the results and not with the work.
"""

import os
import re
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.store.database import Database, Values
from pdfmill.store.facts import Facts

DELETES_KEPT_DAYS = 90

_BATCH = 500
_CURSOR = re.compile(r"(?P<epoch>[0-9a-f]{8})-(?P<seq>[0-9]{12})(-(?P<expired>[0-9]{1,12}))?")
_EPOCH_OF = "SELECT id FROM feed_epochs WHERE first_seq <= {} ORDER BY first_seq DESC LIMIT 1"
_ADVICE = "Start anew: empty your index, and read the feed with no cursor."


class Put(TypedDict):
    """A result has appeared. It replaces whatever its key had."""

    cursor: str
    op: Literal["put"]
    key: str
    sha256: str
    source_file: str
    output: str


class Delete(TypedDict):
    """The result with this key has been erased."""

    cursor: str
    op: Literal["delete"]
    key: str


Change = Put | Delete


class CursorError(ConfigError):
    """What was given is no cursor."""


class StaleCursorError(CursorError):
    """The changes since this cursor can no longer all be told."""


class Entry(NamedTuple):
    """A result that stands. Its paths are as in `Document`."""

    seq: int
    key: str
    sha256: str
    path: str
    output: str
    completed: str


class Feed:
    """Call `put` and `delete` in the durable transaction of the change that they tell of."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._facts = Facts(database)
        self._epoch = secrets.token_hex(4)

    def put(
        self, sha256: str, path: str, output: str, completed: str, *, overwrites: bool = False
    ) -> None:
        """The same bytes under the same name keep their key, and so does one that `overwrites`.

        Any other gets a new key: a name that is free again says nothing against its last result.
        """
        with self._database.transaction():
            self._start_epoch()
            keys = (
                earlier.key
                for earlier in self.at(output)
                if earlier.sha256 == sha256 or (overwrites and earlier.completed == completed)
            )
            self._database.write(
                "REPLACE INTO feed (key, changed_at, sha256, path, output, completed)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                [
                    next(keys, None) or secrets.token_hex(12),
                    time.time(),
                    sha256,
                    *map(os.fsencode, (path, output, completed)),
                ],
            )

    def delete(self, entries: Iterable[Entry]) -> None:
        """One that has been put again since it was read is a new result, and stays."""
        now = time.time()
        with self._database.transaction():
            for entry in entries:
                self._start_epoch()
                self._database.write(
                    "REPLACE INTO feed (key, changed_at, folder) SELECT key, ?, ("
                    "  SELECT max(prefix) FROM key_folders"
                    "  WHERE prefix = substr(path, 1, length(prefix))"
                    ") FROM feed WHERE seq = ?",
                    [now, entry.seq],
                )
            self._expire_deletes(now - DELETES_KEPT_DAYS * 86400)

    def note_key_folders(self, folders: Iterable[str]) -> None:
        """Call it before any key reads these, so that their deletes reach that key too."""
        with self._database.transaction():
            for folder in folders:
                sql = "INSERT OR IGNORE INTO key_folders VALUES (?)"
                self._database.write(sql, [os.fsencode(f"{folder}/")])

    def at(self, output: str) -> list[Entry]:
        """Newest first. There are several if the user took a result away and its name was free."""
        return self.where("output = ? ORDER BY seq DESC", [os.fsencode(output)])

    def last_put(self, output: str) -> float | None:
        """When a result last appeared under this name, if one stands."""
        sql = "SELECT max(changed_at) FROM feed WHERE output = ?"
        when: float | None = self._database.value(sql, [os.fsencode(output)])
        return when

    def with_content(self, sha256: str, path: str | None = None) -> list[Entry]:
        """Newest first. With a `path`, only those that were dropped under that name."""
        clause = "sha256 = ? AND path = ifnull(?, path) ORDER BY seq DESC"
        return self.where(clause, [sha256, path and os.fsencode(path)])

    def get(self, key: str) -> Entry | None:
        return next(iter(self.where("key = ?", [key])), None)

    def where(self, clause: str, values: Values) -> list[Entry]:
        """For use within this package."""
        sql = f"SELECT {', '.join(Entry._fields)} FROM feed WHERE +output IS NOT NULL AND {clause}"
        return [
            Entry(seq, key, sha256, *map(os.fsdecode, paths))
            for seq, key, sha256, *paths in self._database.read(sql, values)
        ]

    def after(self, cursor: str | None) -> Iterator[Change]:
        """Up to the newest change. Raises CursorError at the call, not at the first change.

        A cursor holds a `seq` and its epoch. Where that lies before deletes that have expired,
        it also says that they had expired already when it was given out, and so were not missed.
        """
        if not cursor:
            return self._from_the_start()
        if not (parts := _CURSOR.fullmatch(cursor.strip())):
            raise CursorError(f"That is not a cursor of the feed. {_ADVICE}")
        seq = int(parts["seq"])
        if parts["epoch"] != self._epoch_of(seq) or seq > self._newest():
            raise StaleCursorError(
                "The cursor is from another queue, or from before this one was rebuilt or "
                f"restored. {_ADVICE}"
            )
        expired = self._require_none_missed(max(seq, int(parts["expired"] or 0)))
        return (change for _, change in self._read(seq, expired))

    def _from_the_start(self) -> Iterator[Change]:
        """Deletes from before are of no use to a new reader, so its last put leads past them."""
        with self._database.snapshot():
            newest, expired = self._newest(), self._expired()
            last_put = self._database.value(
                "SELECT seq FROM feed WHERE +output IS NOT NULL ORDER BY seq DESC LIMIT 1"
            )
        for seq, change in self._read(0, expired):
            if seq == last_put:
                change["cursor"] = _cursor(self._epoch_of(newest), newest, expired)
            if change["op"] == "put" or seq > newest:
                yield change

    def _read(self, seq: int, expired: int) -> Iterator[tuple[int, Change]]:
        while rows := self._database.read(
            f"SELECT seq, ({_EPOCH_OF.format('seq')}), key, sha256, path, output FROM feed"
            " WHERE seq > ? ORDER BY seq LIMIT ?",
            [seq, _BATCH],
        ):
            self._require_none_missed(max(seq, expired))
            for seq, epoch, key, sha256, path, output in rows:
                cursor = _cursor(epoch, seq, expired)
                if output is None:
                    yield seq, Delete(cursor=cursor, op="delete", key=key)
                else:
                    source, output = shown(os.fsdecode(path)), shown(os.fsdecode(output))
                    yield (
                        seq,
                        Put(
                            cursor=cursor,
                            op="put",
                            key=key,
                            sha256=sha256,
                            source_file=source,
                            output=output,
                        ),
                    )

    def _start_epoch(self) -> None:
        """Have this process's epoch begin with the next change, unless it has begun already."""
        sql = "INSERT OR IGNORE INTO feed_epochs VALUES (?, ?)"
        self._database.write(sql, [self._newest() + 1, self._epoch])

    def _epoch_of(self, seq: int) -> str:
        return str(self._database.value(_EPOCH_OF.format("?"), [seq]))

    def _require_none_missed(self, known: int) -> int:
        if (expired := self._expired()) > known:
            raise StaleCursorError(
                f"The cursor is too old: deletes are kept for {DELETES_KEPT_DAYS} days. {_ADVICE}"
            )
        return expired

    def _expire_deletes(self, before: float) -> None:
        sql = "SELECT max(seq) FROM feed WHERE output IS NULL AND changed_at < ?"
        if last := self._database.value(sql, [before]):
            self._database.write("DELETE FROM feed WHERE output IS NULL AND seq <= ?", [last])
            self._facts.set("feed expired", last)

    def _expired(self) -> int:
        """The `seq` of the last delete that is no longer kept."""
        return int(self._facts.get("feed expired") or 0)

    def _newest(self) -> int:
        return int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'feed'") or 0)


def _cursor(epoch: str, seq: int, expired: int) -> str:
    return f"{epoch}-{seq:012}" + (f"-{expired}" if seq < expired else "")
