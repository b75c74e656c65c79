"""A queue that is lost, damaged, older or newer."""

import contextlib
import re
import shutil
import sqlite3
from pathlib import Path

import pytest

from pdfmill.errors import ConfigError, StorageError
from pdfmill.model import Stamp
from pdfmill.store import Queue, database
from tests.support.pdfs import make_pdf


def sql(state, statement):
    with contextlib.closing(sqlite3.connect(state / "queue.db")) as connection:
        return connection.execute(statement).fetchall()


def add_migration(monkeypatch, script):
    monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)
    monkeypatch.setattr(database, "_script", lambda name: script)


def overwrite(state, offset):
    with (state / "queue.db").open("rb+") as file:
        file.seek(offset)
        file.write(b"\xff" * 20000)


@pytest.mark.parametrize("harm", ["lost", "header", "middle"])
def test_a_lost_or_damaged_queue_is_rebuilt_from_the_folders(mill, harm):
    state, failed = mill.root / ".pdfmill", mill.root / "failed"
    mill.drop("sub/a.pdf", make_pdf(2))
    mill.drop("bad.pdf", b"bad")
    mill.once(failed=failed)
    if harm == "lost":
        shutil.rmtree(state)
    else:
        overwrite(state, 0 if harm == "header" else 16384)
    mill.drop("b.pdf", make_pdf(1, "b"))

    assert mill.once(failed=failed).ok == 1
    assert len(list(state.glob("queue.db.damaged-*[0-9]"))) == (harm != "lost")
    documents = Queue(state).documents
    assert [(d.path, d.pages) for d in documents.in_state("done")] == [
        ("sub/a.pdf", 2),
        ("b.pdf", 1),
    ]
    assert [(d.set_aside, d.code) for d in documents.in_state("failed")] == [("bad.pdf", "not_pdf")]


def test_a_queue_of_the_first_format_ends_up_just_like_a_new_one(tmp_path):
    """So a change to `schema.sql` that comes without its migration fails here."""
    old, new = tmp_path / "old", tmp_path / "new"
    for state in (old, new):
        state.mkdir()
    with contextlib.closing(sqlite3.connect(old / "queue.db")) as connection:
        first = Path(__file__).with_name("format_1.sql").read_text()
        connection.executescript(f"{first}; PRAGMA user_version = 1")

    def shape(state):
        Queue(state, owner=True).close()
        parts = sql(state, "SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL")
        return {name: re.sub(r"--.*|\s", "", text) for name, text in parts}

    assert shape(old) == shape(new)


def test_a_newer_queue_is_refused_untouched(tmp_path):
    Queue(tmp_path, owner=True).close()
    sql(tmp_path, "PRAGMA user_version = 99")
    before = (tmp_path / "queue.db").read_bytes()
    with pytest.raises(ConfigError, match="newer pdfmill"):
        Queue(tmp_path, owner=True)
    assert (tmp_path / "queue.db").read_bytes() == before


def test_an_older_queue_is_backed_up_and_then_migrated_whole(tmp_path, monkeypatch):
    with contextlib.closing(Queue(tmp_path, owner=True)) as queue:
        queue.documents.add("a.pdf", Stamp(1, 2, 3))
    latest = database.FORMAT
    add_migration(monkeypatch, "CREATE TABLE later (x)")
    Queue(tmp_path, owner=True).close()
    assert sql(tmp_path, "PRAGMA user_version") == [(latest + 1,)]
    assert sql(tmp_path, "SELECT path FROM documents LEFT JOIN later") == [(b"a.pdf",)]

    (tmp_path / f"queue.db.v{latest}.backup").replace(tmp_path / "queue.db")
    assert sql(tmp_path, "PRAGMA user_version") == [(latest,)]
    assert sql(tmp_path, "SELECT path FROM documents") == [(b"a.pdf",)]


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    Queue(tmp_path, owner=True).close()
    before = sql(tmp_path, "SELECT * FROM sqlite_schema, pragma_user_version")
    add_migration(monkeypatch, "DROP TABLE facts; DROP TABLE x")
    with pytest.raises(sqlite3.OperationalError):
        Queue(tmp_path, owner=True)
    assert sql(tmp_path, "SELECT * FROM sqlite_schema, pragma_user_version") == before


def test_a_file_cannot_be_queued_twice(tmp_path):
    documents = Queue(tmp_path, owner=True).documents
    assert documents.add("a.pdf", Stamp(1, 2, 3))
    assert documents.add("a.pdf", Stamp(4, 5, 6)) is None


def test_a_full_database_is_a_pause_and_loses_only_the_open_transaction(tmp_path):
    queue = Queue(tmp_path, owner=True)
    queue.facts.set("kept", 1)
    queue.database.read("PRAGMA max_page_count = 1")
    with pytest.raises(StorageError, match="full"):
        queue.facts.set("large", "x" * 100_000)
    assert (queue.facts.get("kept"), queue.facts.get("large")) == (1, None)


def test_state_on_a_network_filesystem_gets_a_warning(mill, monkeypatch):
    monkeypatch.setattr("pdfmill.commands.run.filesystem_of", lambda path: "nfs4")
    mill.once()
    assert "nfs4" in mill.events.named("STATE_ON_NETWORK")[0]["reason"]


def test_no_folder_is_created_on_a_mount_point_whose_share_is_away(mill, monkeypatch):
    share = mill.root / "share"
    with monkeypatch.context() as mounted:
        mounted.setattr("os.path.ismount", lambda path: str(path) in ("/", str(share)))
        mill.once(output=share / "outputs")
    (share / "outputs").rmdir()
    with pytest.raises(ConfigError, match="share is not mounted"):
        mill.once(output=share / "outputs")
    assert list(share.iterdir()) == []
