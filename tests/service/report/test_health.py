"""No fault leaves the daemon stuck but looking healthy."""

import shutil
import threading
import time

import pytest

from pdfmill.errors import DocumentError, PdfmillError, StorageError
from pdfmill.scheduler.prepare import Preparer
from pdfmill.service.publish.publisher import Publisher
from pdfmill.service.upkeep import Upkeep
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for


@pytest.mark.parametrize(
    ("name", "part", "method"),
    [
        ("publisher", Publisher, "step"),
        ("upkeep", Upkeep, "step"),
        ("prepare", Preparer, "prepare"),
    ],
)
def test_any_part_that_hangs_makes_the_daemon_unhealthy(mill, monkeypatch, name, part, method):
    go, hangs, original = threading.Event(), threading.Event(), getattr(part, method)
    monkeypatch.setattr(part, method, lambda *args: hangs.set() or (go.wait() and original(*args)))
    mill.drop("a.pdf", make_pdf())
    service, later = mill.start(), time.monotonic() + 1000
    assert hangs.wait(60)
    wait_for(lambda: service.health.stuck(later) == [name])
    assert not service.health.is_ready(later)
    with pytest.raises(PdfmillError, match=name):
        service.outage_limit.check(later)
    go.set()
    wait_for(lambda: service.health.is_ready(later))


def test_a_pause_that_holds_up_only_its_holder_leaves_the_daemon_ready(mill):
    with mill.open(once=True) as service:
        service.pauses.begin("output", StorageError("Read-only."), "a", blocks=False)
        assert service.health.waits_for() == []
        service.pauses.begin("output", StorageError("Full."), "b")
        assert service.health.waits_for() == ["output"]


@pytest.mark.parametrize("lost", ["", "queue.db", "queue.db-wal"])
def test_losing_the_queue_ends_the_run_and_the_next_one_finishes_the_work(mill, lost):
    def convert(job, pages):
        path = mill.root / ".pdfmill" / lost
        path.unlink() if lost else shutil.rmtree(path)
        job.cancel.wait(60)

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf())
    with pytest.raises(StorageError, match="deleted or replaced"):
        mill.once()
    mill.engine.on_convert = lambda job, pages: None
    assert (mill.once().ok, mill.events.named("DOC_FAILED")) == (1, [])


def test_a_document_whose_working_copy_is_deleted_is_copied_again(mill):
    def convert(job, pages):
        if len(mill.engine.requests) == 2:
            shutil.rmtree(job.request.path.parent)
            raise DocumentError("corrupt")

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf(3))
    assert mill.once(chunk_pages=1, max_inflight=1).ok == 1
    assert [request.pages for request in mill.engine.requests] == [(1,), (2,), (2,), (3,)]
