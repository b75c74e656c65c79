"""A box that the first release left at a `kill -9` opens whole, and finishes. See `make.py`."""

import contextlib
import json
import sqlite3
import tarfile
from pathlib import Path

import pytest

from pdfmill.store import Queue
from pdfmill.system.disk.locks import sole_user
from tests.support.command import pdfmill
from tests.support.pdfs import page_text


@pytest.fixture
def state(mill):
    with tarfile.open(Path(__file__).with_name("box.tar.gz")) as archive:
        archive.extractall(mill.root, filter="data")
    return mill.root / ".pdfmill"


def rows(file, table):
    with contextlib.closing(sqlite3.connect(file)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(f"SELECT * FROM {table}")]


def test_every_row_comes_through(state):
    with contextlib.closing(Queue(state, owner=True)) as queue:
        for table in ("documents", "chunks", "readings", "pages", "outbox"):
            before = rows(state / "queue.db.v1.backup", table)
            after = rows(state / "queue.db", table)
            assert before
            assert [{column: row[column] for column in before[0]} for row in after] == before
        assert queue.database.read("PRAGMA foreign_key_check") == []


def test_it_finishes_its_documents_and_delivers_its_event(mill, state):
    results = {name: (mill.outputs / name).read_bytes() for name in mill.files("outputs")}
    mill.once(failed=mill.root / "failed", max_failures=1, on_done="tee -a delivered")

    assert {name: (mill.outputs / name).read_bytes() for name in results} == results
    assert all(page_text(n, "half") in mill.result("half")["markdown"] for n in (1, 2, 4))
    assert mill.result("sub/waiting")["pages"] == 2
    assert mill.files("input") == mill.files(".pdfmill/copies") == []
    assert {"left.pdf", "sub/aside.pdf"} < set(mill.files("failed"))
    delivered = [json.loads(line) for line in Path("delivered").read_text().splitlines()]
    assert delivered[0]["output"] == "outputs/scan-2.json"
    assert sorted(event["doc"] for event in delivered[1:]) == ["half.pdf", "sub/waiting.pdf"]


def test_its_results_are_in_the_feed_before_any_daemon_has_run(mill, state):
    changes = [json.loads(line) for line in pdfmill("changes").stdout.splitlines()]
    assert {each["output"]: (each["source_file"], each["sha256"]) for each in changes} == {
        f"{stem}.json": (source, mill.result(stem)["sha256"])
        for stem, source in {
            "oldest": "oldest.pdf",
            "scan": "scan.pdf",
            "scan-2": "scan.pdf",
        }.items()
    }


def test_it_is_not_migrated_under_a_daemon_of_the_first_release(state):
    with sole_user(state, "state"):
        assert "Restart `pdfmill run`" in pdfmill("changes").stderr
    assert rows(state / "queue.db", "pragma_user_version") == [{"user_version": 1}]
