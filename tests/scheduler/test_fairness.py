"""No document keeps the others waiting for long."""

import threading

import pytest

from pdfmill.errors import AttemptError
from pdfmill.scheduler import document_run, planner
from pdfmill.scheduler.document_run import DocumentRun
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for


@pytest.fixture(autouse=True)
def _scans_are_slow(monkeypatch):
    """A chunk of a scan counts for ten seconds, and any other for none, whatever the clock says."""
    charge = DocumentRun.charge
    monkeypatch.setattr(planner, "_LONGEST_BACKOFF", 0)
    monkeypatch.setattr(
        DocumentRun,
        "charge",
        lambda run, _, now: charge(run, 10 if "scan" in run.document.name else 0, now),
    )


def order(mill, event="SUBMIT"):
    return [each["doc"].removesuffix(".pdf") for each in mill.events.named(event)]


def test_quick_documents_go_strictly_in_order(mill):
    for name in "abc":
        mill.drop(f"{name}.pdf", make_pdf(4, name))
    mill.once(chunk_pages=1)
    assert "".join(order(mill)) == "aaaabbbbcccc"


def test_on_one_slot_a_slow_document_yields_after_a_chunk(mill):
    def convert(job, pages):
        mill.wait_for("DOC_QUEUED", 2)  # There is nobody to yield to until then.

    mill.engine.on_convert = convert
    mill.drop("a-scan.pdf", make_pdf(20))
    mill.drop("b.pdf", make_pdf(1, "b"))
    mill.once(chunk_pages=1, max_inflight=1)
    assert order(mill)[:3] == ["a-scan", "b", "a-scan"]


@pytest.mark.parametrize("later", ["b", "b-scan"])
def test_a_slow_document_keeps_half_of_the_slots_and_lets_a_short_one_pass(mill, later):
    def convert(job, pages):
        mill.wait_for("DOC_QUEUED", 2)
        if job.request.page_count == 20 and job.request.pages[0] > 2:
            wait_for(lambda: mill.events.named("DOC_DONE"))

    mill.engine.on_convert = convert
    mill.drop("a-scan.pdf", make_pdf(20))
    mill.drop(f"{later}.pdf", make_pdf(2, "b"))
    mill.once(chunk_pages=1, max_inflight=2)
    assert order(mill)[:5].count(later) == 2
    assert order(mill, "DOC_DONE") == [later, "a-scan"]


def test_a_slow_document_yields_to_none_that_is_less_urgent(mill):
    mill.drop("a.pdf", make_pdf(1, "a"))
    mill.drop("scan.pdf", make_pdf(4))
    mill.once(chunk_pages=1, max_inflight=1, priority="scan.pdf")
    assert order(mill) == ["scan"] * 4 + ["a"]


def time_out_two_page_documents(job, pages):
    if job.request.page_count == 2:
        raise AttemptError("timed_out")


def test_retries_after_a_timeout_go_behind_fresh_work(mill):
    mill.engine.on_convert = time_out_two_page_documents
    quick = [f"c{number:02}" for number in range(12)]
    for name in ("a", "b", *quick):
        mill.drop(f"{name}.pdf", make_pdf(1 if name in quick else 2, name))
    tally = mill.once(max_inflight=2)
    assert order(mill)[:15] == ["a", "b", *quick, "a"]
    assert (tally.ok, tally.failed) == (12, 2)


def test_a_retry_is_not_put_off_for_ever(mill, monkeypatch):
    monkeypatch.setattr(document_run, "_LONGEST_DEFERRAL", 0)
    mill.engine.on_convert = time_out_two_page_documents
    mill.drop("a.pdf", make_pdf(2))
    mill.drop("b.pdf", make_pdf(1, "b"))
    mill.once(max_inflight=1)
    assert order(mill)[:2] == ["a", "a"]


def test_retries_after_a_timeout_leave_a_slot_free_for_arrivals(mill):
    hanging = threading.Event()

    def convert(job, pages):
        if job.request.page_count == 2 and len(mill.events.named("CHUNK_FAILED")) >= 2:
            hanging.set()
            job.cancel.wait(60)
        time_out_two_page_documents(job, pages)

    mill.engine.on_convert = convert
    for name in "ab":
        mill.drop(f"{name}.pdf", make_pdf(2, name))
    mill.start(max_inflight=2)
    assert hanging.wait(60)
    mill.drop("c.pdf", make_pdf(1, "c"))
    assert mill.wait_for("DOC_DONE")[0]["doc"] == "c.pdf"
