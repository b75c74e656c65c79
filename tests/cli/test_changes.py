"""What `pdfmill changes` tells of new results, redos, overwrites and `forget`."""

import hashlib
import json
import shutil
import time
from unittest import mock

import pytest

from pdfmill.service.publish import complete
from tests.support.command import pdfmill
from tests.support.feed import Index, changes, results
from tests.support.pdfs import make_pdf

A, B = (make_pdf(1, label) for label in "ab")


def convert(mill, name, content, **settings):
    mill.drop(name, content)
    mill.once(**settings)


def test_a_result_is_put_once_and_a_failure_not_at_all(mill):
    mill.drop("bad.pdf", b"bad")
    convert(mill, "a/report.pdf", A)
    [put] = changes()
    assert list(put.items())[3:] == [
        ("sha256", hashlib.sha256(A).hexdigest()),
        ("source_file", "a/report.pdf"),
        ("output", "a/report.json"),
    ]
    assert mill.events.named("DOC_DONE")[0]["sha256"] == put["sha256"]
    assert changes(put["cursor"]) == []


def test_a_redo_a_duplicate_and_an_overwrite_keep_the_key(mill):
    convert(mill, "a.pdf", A)
    [first] = changes()
    cursor = first["cursor"]
    for act in (
        lambda: pdfmill("redo", "--engine=stub"),
        lambda: convert(mill, "a.pdf", A),
        lambda: convert(mill, "a.pdf", B, on_collision="overwrite"),
    ):
        act()
        [put] = changes(cursor)
        assert (put["key"], put["sha256"]) == (first["key"], mill.result("a")["sha256"])
        cursor = put["cursor"]
    assert len(changes()) == 1


def test_a_result_that_the_user_took_away_stands_when_its_name_is_used_again(mill):
    for content in (A, B):
        convert(mill, "scan.pdf", content, history=1)
        (mill.outputs / "scan.json").unlink()
        (mill.completed / "scan.pdf").unlink()
    first, second = changes()
    assert first["output"] == second["output"] == "scan.json"

    assert pdfmill("forget", first["key"], "--yes").returncode == 0
    assert changes() == [second | {"cursor": changes()[0]["cursor"]}]
    [delete] = changes(second["cursor"])
    assert delete == {"cursor": delete["cursor"], "op": "delete", "key": first["key"]}


def test_a_result_that_was_overwritten_for_a_pdf_that_then_left_is_deleted(mill, monkeypatch):
    index, claim = Index(), complete.Completion.claim
    convert(mill, "a.pdf", A)
    index.catch_up()
    file = mill.drop("a.pdf", B)
    monkeypatch.setattr(complete.Completion, "claim", lambda *a: file.unlink() or claim(*a))
    mill.once(on_collision="overwrite")
    assert index.catch_up() == results(mill) == []


@pytest.mark.parametrize(("name", "history"), [("twin.pdf", 10), ("outputs/twin.json", 1)])
def test_forgetting_one_copy_leaves_the_others_and_their_cached_pages(mill, name, history):
    index = Index()
    for copy in ("twin.pdf", "a.pdf"):
        convert(mill, copy, A, formats="md", history=history)
    index.catch_up()
    mill.drop("waiting.pdf", A)

    assert pdfmill("forget", name, "--this-copy", "--yes").returncode == 0
    assert (mill.files("outputs"), mill.files("completed")) == (["a.json", "a.md"], ["a.pdf"])
    assert index.catch_up() == results(mill)
    assert b"twin" not in (mill.root / ".pdfmill/queue.db").read_bytes()
    assert mill.once().ok == len(mill.engine.requests) == 1


def test_forgetting_the_last_copy_leaves_no_text_or_hash(mill):
    convert(mill, "a.pdf", make_pdf(1, "zanzibar"))
    sha256 = mill.result("a")["sha256"]
    assert pdfmill("forget", "a.pdf", "--this-copy", "--yes").returncode == 0
    stored = (mill.root / ".pdfmill/queue.db").read_bytes()
    assert (b"zanzibar" in stored, sha256.encode() in stored) == (False, False)


def test_after_the_queue_is_lost_old_cursors_are_refused_and_the_results_are_put_again(mill):
    convert(mill, "a.pdf", A)
    [put] = changes()
    shutil.rmtree(mill.root / ".pdfmill")
    (mill.outputs / "stranger.json").write_text(json.dumps({"sha256": "0", "source_file": 1}))
    convert(mill, "b.pdf", B)
    refused = pdfmill("changes", "--after", put["cursor"])
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "Start anew" in refused.stderr
    assert [each["output"] for each in changes()] == ["a.json", "b.json"]


def back_up(mill):
    shutil.copytree(mill.root / ".pdfmill", mill.root / "backup")


def restore(mill):
    shutil.rmtree(mill.root / ".pdfmill")
    shutil.copytree(mill.root / "backup", mill.root / ".pdfmill")


@pytest.mark.parametrize("first", ["changes", "daemon"])
def test_a_restored_queue_gets_the_results_that_came_after_its_backup(mill, first):
    convert(mill, "a.pdf", A)
    back_up(mill)
    convert(mill, "sub/b.pdf", B)
    restore(mill)
    if first == "daemon":
        mill.start()
    assert Index().catch_up() == results(mill)
    assert json.loads(pdfmill("status", "--json").stdout)["done"] == 2


def test_a_restored_queue_tells_of_redos_and_overwrites_to_a_reader_from_before_its_backup(mill):
    with mock.patch.object(time, "time", return_value=time.time() - 60):
        for name in ("a.pdf", "b.pdf", "same.pdf"):
            convert(mill, name, A)
    before = changes()
    back_up(mill)
    pdfmill("redo", "a.pdf", "--engine=stub")
    convert(mill, "b.pdf", B, on_collision="overwrite")
    restore(mill)
    mill.once(on_collision="overwrite")
    since = changes(before[-1]["cursor"])
    assert [each["key"] for each in since] == [each["key"] for each in before[:2]]


def test_a_cursor_from_after_the_backup_is_refused_even_once_the_feed_has_passed_it(mill):
    convert(mill, "a.pdf", A)
    back_up(mill)
    convert(mill, "b.pdf", B)
    cursor = changes()[-1]["cursor"]
    restore(mill)
    convert(mill, "c.pdf", A)
    refused = pdfmill("changes", "--after", cursor)
    assert (refused.returncode, "restored" in refused.stderr) == (2, True)


def test_a_result_that_the_user_touches_or_files_away_is_not_put_again(mill):
    for name in ("a.pdf", "b.pdf"):
        convert(mill, name, A)
    cursor = changes()[-1]["cursor"]
    (mill.outputs / "a.json").touch()
    (mill.outputs / "read").mkdir()
    (mill.outputs / "b.json").rename(mill.outputs / "read/b.json")
    mill.once()
    assert changes(cursor) == []
