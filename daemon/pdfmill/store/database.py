"""The connection: opening, checking and migrating the file, and the one way to write to it."""

import contextlib
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping, Sequence, Sized
from importlib import resources
from pathlib import Path
from typing import Any

from pdfmill.errors import ConfigError, StorageError
from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.system.disk.files import sync_folder
from pdfmill.system.disk.locks import is_in_use, sole_user

FILE_NAME = "queue.db"
"""Backups and files set aside are named after it: `queue.db.*`."""

FORMAT = 3
"""That of `schema.sql`. `migrations/N.sql` leads to format N from the one before."""

_STORAGE_FAULTS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_BUSY,
)
Values = Sequence[Any] | Mapping[str, Any]
"""Statements that run for every document take a sequence: sqlite3 drops the GIL for each name."""


def marks(values: Sized) -> str:
    """Return a placeholder for each value, as in `?, ?, ?`."""
    return ", ".join("?" * len(values))


class NoQueueError(ConfigError):
    """No daemon has run with this state folder."""


class _DamagedError(Exception):
    pass


class _Turn:
    """One thread's use of the connection, in which a fault of the disk becomes a StorageError.

    It is a class, since a generator would cost as much as the short statements that it guards.
    """

    def __init__(self, path: Path) -> None:
        self.lock = threading.RLock()
        self.is_closed = False
        self._path = path

    def __enter__(self) -> None:
        self.lock.acquire()
        if self.is_closed:  # A thread that is still winding down has nothing more to record.
            self.lock.release()
            raise StorageError("pdfmill is stopping.")

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.lock.release()
        if (
            isinstance(error, sqlite3.OperationalError)
            and error.sqlite_errorcode & 0xFF in _STORAGE_FAULTS
        ):
            raise StorageError(
                f"Cannot use the queue {shown(self._path)}: {error}. "
                "Check that its disk has space, and that this user may write there."
            ) from error


class Database:
    """One connection, which threads take turns on."""

    def __init__(self, state: Path, *, owner: bool) -> None:
        if sqlite3.sqlite_version_info < (3, 35):
            raise ConfigError(
                f"This Python has SQLite {sqlite3.sqlite_version}; pdfmill needs 3.35 or later. "
                "Use a newer Python, or the Dockerfile."
            )
        self.path = state / FILE_NAME
        self._turn = _Turn(self.path)
        self._durable: bool | None = None
        try:
            self._open(owner)
        except _DamagedError as damage:
            if not owner:
                raise ConfigError(
                    f"The queue {shown(self.path)} is damaged: {damage}. "
                    "Start `pdfmill run`, which rebuilds it."
                ) from None
            self._set_aside(str(damage))
            self._open(owner)

    def read(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        with self._turn:
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, values: Values = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.read(sql, values)
        return rows[0][0] if rows else None

    def write(self, sql: str, values: Values = ()) -> int:
        """One statement, in the open transaction or one of its own. Returns the rows changed."""
        with self._turn:
            if not self._connection.in_transaction:
                self._set_durable(False)
            return self._connection.execute(sql, values).rowcount

    @contextlib.contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[None]:
        """All or nothing; an inner one joins the outer. Only a `durable` one outlasts a power cut.

        The others outlast any crash of the process, and at worst are lost whole, newest first.
        """
        with self._turn:
            if self._connection.in_transaction:
                yield
                return
            self._set_durable(durable)
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """For reads that must agree with each other. It holds up no other process."""
        with self._turn:
            self._connection.execute("SAVEPOINT snapshot")
            try:
                yield
            finally:
                self._connection.execute("RELEASE snapshot")

    def shrink(self) -> None:
        """Hand free pages back to the filesystem."""
        with self._turn:
            self._connection.executescript(
                "PRAGMA wal_checkpoint; PRAGMA incremental_vacuum; PRAGMA wal_checkpoint;"
            )

    def empty_log(self) -> bool:
        """So that deleted rows leave the write-ahead log too. False if a reader prevents it."""
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._turn.lock:
            self._turn.is_closed = True
            self._connection.close()

    def _set_durable(self, durable: bool) -> None:
        if durable != self._durable:
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._durable = durable

    def _open(self, owner: bool) -> None:
        if not owner and not _exists(self.path):
            raise self._missing()
        with self._turn:
            self._connection = sqlite3.connect(
                self.path, timeout=30, isolation_level=None, check_same_thread=False
            )
        self._connection.row_factory = sqlite3.Row
        try:
            self._check_format(owner)
            self._connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
                "PRAGMA journal_size_limit = 8388608;"
            )
        except BaseException as error:
            self._connection.close()
            if type(error) is sqlite3.DatabaseError:  # Corrupt, or no database at all.
                raise _DamagedError(error) from error
            raise

    def _check_format(self, owner: bool) -> None:
        version = self.value("PRAGMA user_version")
        if version > FORMAT:
            raise ConfigError(
                f"The queue {shown(self.path)} is from a newer pdfmill (format {version}; this one "
                f"reads up to {FORMAT}), and was left untouched. Upgrade pdfmill."
            )
        if owner:
            self._bring_up_to_date()
        elif version == 0:
            raise self._missing()
        elif version < FORMAT:
            if is_in_use(self.path.parent):
                raise ConfigError("The queue is from an older pdfmill. Restart `pdfmill run`.")
            with sole_user(self.path.parent, "state"):
                self._bring_up_to_date()

    def _bring_up_to_date(self) -> None:
        version = self.value("PRAGMA user_version")
        if (verdict := self.value("PRAGMA quick_check(1)")) != "ok":
            raise _DamagedError(verdict)
        if version == 0:
            if self.value("SELECT count(*) FROM sqlite_schema"):
                raise _DamagedError("it is not a pdfmill queue")
            self.read("PRAGMA auto_vacuum = INCREMENTAL")
            self._apply(_script("schema.sql"))
        elif version < FORMAT:
            backup = self._back_up(version)
            later = range(version + 1, FORMAT + 1)
            self._apply(";".join(_script(f"migrations/{number}.sql") for number in later))
            log.info("QUEUE_MIGRATED", format=FORMAT, backup=backup)
        self.read("PRAGMA journal_mode = WAL")

    def _apply(self, script: str) -> None:
        with self._turn:
            self._connection.executescript(
                f"BEGIN; {script}; PRAGMA user_version = {FORMAT}; COMMIT;"
            )

    def _back_up(self, version: int) -> Path:
        backup = self.path.with_name(f"{FILE_NAME}.v{version}.backup")
        backup.unlink(missing_ok=True)
        with self._turn, contextlib.closing(sqlite3.connect(backup)) as copy:
            self._connection.backup(copy)
        return backup

    def _set_aside(self, reason: str) -> None:
        name = f"{FILE_NAME}.damaged-{time.time_ns()}"
        for part in ("-wal", "-shm", ""):  # The main file last: no new one may meet the old log.
            with contextlib.suppress(FileNotFoundError):
                self.path.with_name(FILE_NAME + part).rename(self.path.with_name(name + part))
        sync_folder(self.path.parent)
        log.warning("QUEUE_DAMAGED", reason=reason, kept_as=self.path.with_name(name))

    def _missing(self) -> NoQueueError:
        return NoQueueError(
            f"pdfmill has not run with the state folder {shown(self.path.parent)}. "
            "Run this where the daemon runs, or give its --config or --state. "
            "If there is no daemon yet, `pdfmill run` starts one."
        )


def _script(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text()


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except PermissionError:
        raise ConfigError(
            f"No permission to read {shown(path)}. Run this as the daemon's user, or with sudo."
        ) from None
