"""The cache, and the limits that let a box run for years."""

import pytest

from pdfmill.scheduler.document_run import DocumentRun
from pdfmill.scheduler.prepare import Preparer
from pdfmill.service import upkeep
from pdfmill.store import Queue
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

PDF = make_pdf(12)


def is_cached(mill, name, content=PDF, **settings):
    mill.drop(f"{name}.pdf", content)
    before = len(mill.engine.requests)
    mill.once(**settings)
    assert mill.result(name)["cached"] == (len(mill.engine.requests) == before)
    return mill.result(name)["cached"]


def test_content_seen_before_is_published_without_converting(mill):
    assert [is_cached(mill, name) for name in "ab"] == [False, True]
    same = ("markdown", "page_map", "chunks", "engine")
    assert [mill.result("a")[key] for key in same] == [mill.result("b")[key] for key in same]


@pytest.mark.parametrize("quick", ["a.pdf", "b.pdf"])
def test_two_copies_dropped_together_are_converted_once(mill, monkeypatch, quick):
    prepare, plan, planned = Preparer.prepare, DocumentRun.plan, set()

    def prepare_in_turn(self, document, *rest):
        wait_for(lambda: document.name == quick or quick in planned)
        return prepare(self, document, *rest)

    def plan_and_tell(self, attempts):
        planned.add(self.document.name)
        return plan(self, attempts)

    monkeypatch.setattr(Preparer, "prepare", prepare_in_turn)
    monkeypatch.setattr(DocumentRun, "plan", plan_and_tell)
    mill.drop("a.pdf", PDF)
    mill.drop("b.pdf", PDF)
    assert (mill.once(max_inflight=4).ok, len(mill.engine.requests)) == (2, 2)
    assert [mill.result(name)["cached"] for name in "ab"] == [False, True]


def test_an_urgent_copy_uses_the_pages_that_an_earlier_one_is_busy_with(mill):
    go = mill.hold()
    mill.drop("a.pdf", PDF)
    dispatcher = mill.start(max_inflight=4, priority="b.pdf").dispatcher
    mill.wait_for("SUBMIT", 2)
    mill.drop("b.pdf", PDF)
    wait_for(lambda: sum(bool(run.prepared) for run in dispatcher.runs) == 2)
    go.set()
    mill.wait_for("DOC_DONE", 2)
    assert len(mill.engine.requests) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"ocr": "off"},
        {"ocr_lang": "fr"},
        {"images": True},
    ],
    ids=str,
)
def test_a_setting_that_shapes_the_output_misses_the_cache(mill, change):
    assert [is_cached(mill, "a"), is_cached(mill, "b", **change)] == [False, False]
    assert mill.result("a")["engine"]["fingerprint"] != mill.result("b")["engine"]["fingerprint"]


@pytest.mark.parametrize("change", [{"page_markers": True}, {"join_pages": False}], ids=str)
def test_a_setting_of_the_assembly_alone_hits_the_cache_yet_changes_the_fingerprint(mill, change):
    assert [is_cached(mill, "a"), is_cached(mill, "b", **change)] == [False, True]
    assert mill.result("a")["engine"]["fingerprint"] != mill.result("b")["engine"]["fingerprint"]
    assert ("<!-- page:2 -->" in mill.result("b")["markdown"]) == ("page_markers" in change)


def test_another_version_of_the_engine_misses_the_cache(mill):
    is_cached(mill, "a")
    mill.engine.version = "2"
    assert not is_cached(mill, "b")


def test_the_cache_keeps_what_was_used_last(mill):
    old, new = make_pdf(12, "old"), make_pdf(12, "new")
    for name, content in (("a", old), ("b", new), ("c", old)):
        is_cached(mill, name, content)
    size = Queue(mill.root / ".pdfmill").database.value("SELECT max(bytes) FROM readings")
    mill.once(cache_size=size)
    assert [is_cached(mill, "d", old), is_cached(mill, "e", new)] == [True, False]


def test_a_low_disk_warns_and_empties_the_cache_but_spares_unfinished_documents(mill, monkeypatch):
    is_cached(mill, "a")
    mill.engine.on_convert = lambda job, pages: (
        job.request.pages[0] > 1 and job.cancel.wait() and []
    )
    mill.drop("b.pdf", make_pdf(20, "b"))
    service = mill.start()
    database = service.queue.database
    wait_for(lambda: database.value("SELECT count(*) FROM pages") == 22)

    monkeypatch.setattr(upkeep, "is_low", lambda folder, least: True)
    service.upkeep.step(0)
    assert database.value("SELECT count(*) FROM pages") == 10
    assert "is free on the disk" in mill.wait_for("DISK_LOW")[0]["reason"]
    monkeypatch.setattr(upkeep, "is_low", lambda folder, least: False)
    service.upkeep.step(0)
    assert len(mill.events.named("DISK_LOW")) == len(mill.events.named("DISK_OK")) == 1


def test_history_is_trimmed_but_a_failed_file_that_is_still_there_is_remembered(mill):
    mill.drop("bad.pdf", b"bad")
    for name in "abc":
        is_cached(mill, name, history=2, max_failures=1)
    documents = Queue(mill.root / ".pdfmill").documents
    assert [d.path for d in documents.in_state("done", "failed")] == ["bad.pdf", "b.pdf", "c.pdf"]


def test_a_file_tidied_out_of_the_failed_folder_stops_counting_as_failed(mill):
    failed = mill.root / "failed"
    for name in ("a.pdf", "b.pdf"):
        mill.drop(name, b"bad")
    mill.once(failed=failed)
    (failed / "a.pdf").unlink()
    mill.once(failed=failed)
    assert [d.path for d in Queue(mill.root / ".pdfmill").documents.in_state("failed")] == ["b.pdf"]
