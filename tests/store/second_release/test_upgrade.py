"""A box that the second release left at a `kill -9` opens whole, and finishes. See `make.py`."""

import contextlib
import json
import sqlite3
import tarfile
from pathlib import Path

import pytest

from pdfmill import __version__, load
from pdfmill.service.s3 import bucket
from pdfmill.store import Queue
from tests.support.command import pdfmill
from tests.support.fake_bucket import Store
from tests.support.feed import Index, changes, results
from tests.support.pdfs import make_pdf, page_text

TABLES = ("documents", "chunks", "outbox", "feed", "s3_taken", "s3_copies", "erased")


@pytest.fixture
def state(mill):
    with tarfile.open(Path(__file__).with_name("box.tar.gz")) as archive:
        archive.extractall(mill.root, filter="data")
    return mill.root / ".pdfmill"


def rows(file, table):
    with contextlib.closing(sqlite3.connect(file)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(f"SELECT * FROM {table}")]


def lines(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def finish(mill, **settings):
    return mill.once(failed=mill.root / "failed", max_failures=1, accept="pdf,office", **settings)


def test_every_row_comes_through(state):
    with contextlib.closing(Queue(state, owner=True)) as queue:
        assert queue.database.read("PRAGMA foreign_key_check") == []
    for table in TABLES:
        before, after = rows(state / "queue.db.v2.backup", table), rows(state / "queue.db", table)
        assert before
        assert [{column: row[column] for column in before[0]} for row in after] == before


def test_it_finishes_its_documents_and_its_redo_and_delivers_its_event(mill, state):
    kept = {name: (mill.outputs / name).read_bytes() for name in mill.files("outputs")}
    del kept["oldest.json"]
    assert finish(mill, on_done="tee -a delivered").failed == 0

    assert {name: (mill.outputs / name).read_bytes() for name in kept} == kept
    assert all(load(mill.outputs / name).passages() for name in kept)
    assert all(page_text(n, "half") in mill.result("half")["markdown"] for n in (1, 2, 4))
    assert mill.files("input") == mill.files(".pdfmill/copies") == []
    assert mill.files("failed") == ["sub/aside.pdf", "sub/aside.pdf.txt"]
    delivered = sorted(event["doc"] for event in lines("delivered"))
    assert delivered == ["half.pdf", "oldest.pdf", "scan.pdf", "sub/waiting.pdf"]


def test_a_document_whose_pages_it_cached_is_converted_again(mill, state):
    assert pdfmill("redo", "--engine=stub", "--accept=pdf,office").returncode == 0
    assert page_text(1, "inner") in mill.result("parent")["markdown"]
    assert "£1,234,567.89" in mill.result("ledger.xlsx")["markdown"]


def test_a_reader_of_its_feed_goes_on_from_its_cursor(mill, state):
    index = Index()
    index.catch_up(lambda cursor: lines("changes.jsonl"))
    assert [each["op"] for each in changes(index.cursor)] == ["delete", "put"]
    finish(mill)
    assert index.catch_up() == results(mill)


def test_what_it_took_from_a_bucket_and_put_there_is_not_sent_again(mill, state, monkeypatch):
    store = Store()
    store.put("in/taken.pdf", make_pdf(1, "taken"))
    monkeypatch.setattr(bucket, "Bucket", store.bucket)
    finish(mill, s3_input="s3://b/in", s3_output="s3://b/out")
    assert store.keys_of("download") == []
    assert {"scan.pdf", "taken.pdf"} & store.under("out/completed/").keys() == {"scan.pdf"}


def test_this_release_has_another_version_and_says_what_it_brings():
    assert __version__ != "0.1.0"
    assert f"\n## {__version__}\n" in (Path(__file__).parents[3] / "CHANGELOG.md").read_text()
