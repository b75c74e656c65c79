"""What has been taken from S3, and what has been put there."""

import os
from typing import NamedTuple

from pdfmill.store.database import Database
from pdfmill.store.feed import Entry


class Origin(NamedTuple):
    """The object that a file was downloaded from."""

    location: str
    name: str
    sha256: str


class Taken:
    """The versions of objects that have been downloaded, each known by a digest."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __contains__(self, digest: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM s3_taken WHERE digest = ?", [digest]))

    def add(self, digest: str, path: str, origin: Origin) -> None:
        with self._database.transaction(durable=True):
            self._database.write(
                "INSERT INTO s3_taken VALUES (?, ?, ?, ?, ?)", [digest, os.fsencode(path), *origin]
            )

    def origins(self, sha256: str) -> list[Origin]:
        sql = "SELECT DISTINCT location, name, sha256 FROM s3_taken WHERE sha256 = ? ORDER BY 1, 2"
        return [Origin(*row) for row in self._database.read(sql, [sha256])]

    def has_unknown_origins(self) -> bool:
        """Whether a release that kept only digests has taken any."""
        return bool(self._database.value("SELECT 1 FROM s3_taken WHERE location IS NULL LIMIT 1"))

    def forget(self, origin: Origin) -> None:
        """Keep only the digest, so that the object is not taken again."""
        self._database.write(
            "UPDATE s3_taken SET path = NULL, name = NULL, sha256 = NULL"
            " WHERE (location, name, sha256) = (?, ?, ?)",
            origin,
        )

    def unnamed(self) -> dict[str, str]:
        """By digest, the paths that downloads have yet to be given in the input folder."""
        rows = self._database.read("SELECT digest, path FROM s3_taken WHERE path IS NOT NULL")
        return {digest: os.fsdecode(path) for digest, path in rows}

    def mark_named(self, digest: str) -> None:
        self._database.write("UPDATE s3_taken SET path = NULL WHERE digest = ?", [digest])


class Copy(NamedTuple):
    """An object that belongs to a result."""

    name: str
    sha256: str
    """Of the document that it belongs to."""
    uploaded: bool

    @property
    def is_original(self) -> bool:
        return self.name.startswith("completed/")


def copies_anywhere(database: Database, key: str) -> list[str]:
    """Return the address of each object of this result, under any prefix that was ever used."""
    sql = "SELECT location || name FROM s3_copies WHERE result = ? ORDER BY 1"
    return [address for (address,) in database.read(sql, [key])]


class Copies:
    """The objects under one prefix. Each is entered before its upload, so that none is unknown."""

    def __init__(self, database: Database, location: str) -> None:
        self._database = database
        self._location = location

    def of(self, key: str) -> list[Copy]:
        sql = "SELECT name, sha256, uploaded FROM s3_copies WHERE +location = ? AND result = ?"
        return [Copy(*row) for row in self._database.read(sql, [self._location, key])]

    def begin(self, entry: Entry, names: list[str]) -> None:
        with self._database.transaction(durable=True):
            for name in names:
                self._database.write(
                    "REPLACE INTO s3_copies VALUES (?, ?, ?, ?, FALSE)",
                    [self._location, name, entry.key, entry.sha256],
                )

    def mark_uploaded(self, entry: Entry, name: str) -> None:
        sql = "REPLACE INTO s3_copies VALUES (?, ?, ?, ?, TRUE)"
        self._database.write(sql, [self._location, name, entry.key, entry.sha256])

    def remove(self, name: str) -> None:
        sql = "DELETE FROM s3_copies WHERE location = ? AND name = ?"
        self._database.write(sql, [self._location, name])

    def start_anew(self) -> list[str]:
        """Count on no upload any more. Returns the keys of the results that no longer stand."""
        sql = "UPDATE s3_copies SET uploaded = FALSE WHERE location = ? AND uploaded"
        self._database.write(sql, [self._location])
        rows = self._database.read(
            "SELECT DISTINCT result FROM s3_copies WHERE location = ? AND NOT EXISTS ("
            "  SELECT 1 FROM feed WHERE key = result AND output IS NOT NULL)",
            [self._location],
        )
        return [key for (key,) in rows]
