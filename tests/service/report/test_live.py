import time
from dataclasses import asdict

from pdfmill.errors import FAILURES, UnavailableError
from pdfmill.model import Stamp
from pdfmill.service.report.status import LISTED
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for


def status_of(service):
    return service.snapshot()


def test_a_busy_daemon_shows_what_runs_and_what_waits_in_order(mill):
    mill.hold()
    service = mill.start(max_inflight=1, priority=["urgent/**"])
    mill.drop("long.pdf", make_pdf(25))
    mill.wait_for("SUBMIT")
    for count, name in enumerate(["b.pdf", "c.pdf", "urgent/d.pdf"], 2):
        mill.drop(name, make_pdf(label=name))
        mill.wait_for("DOC_QUEUED", count)

    status = status_of(service)

    assert (status.daemon.state, status.ready) == ("running", True)
    [document] = status.converting
    assert (document.doc, document.pages_done, document.pages) == ("long.pdf", 0, 25)
    assert [(chunk.first_page, chunk.last_page) for chunk in document.chunks] == [(1, 10)]
    assert [each.doc for each in status.queued.documents] == ["urgent/d.pdf", "b.pdf", "c.pdf"]
    assert status.queued.total == 3


def test_what_has_ended_is_counted_and_a_failure_comes_with_its_cure(mill):
    mill.drop("good.pdf", make_pdf(3))
    mill.drop("bad.pdf", b"No PDF.\n%%EOF")
    mill.drop("notes.log", b"")
    service = mill.start(failed=mill.root / "failed")
    mill.wait_for("DOC_DONE")
    [event] = mill.wait_for("DOC_FAILED")

    status = wait_for(lambda: (now := status_of(service)).not_taken.total and now)

    assert (status.done, status.queued.total, status.queued.oldest_secs) == (1, 0, None)
    assert asdict(status.throughput.last_hour) == {"documents": 1, "pages": 3}
    [failure] = status.failed.documents
    assert (failure.id, failure.cure) == (event["id"], FAILURES["not_pdf"].cure)
    assert failure.file == str(mill.root / "failed/bad.pdf")
    assert [each.file for each in status.not_taken.files] == ["notes.log"]


def test_an_outage_is_a_pause_and_leaves_the_daemon_running(mill):
    def away():
        raise UnavailableError("The server is away.")

    mill.engine.on_identify = away
    service = mill.start()
    mill.wait_for("PAUSED")

    status = status_of(service)

    assert (status.daemon.state, status.ready, status.engines[0].ready) == ("running", False, False)
    assert [(pause.cause, pause.reason) for pause in status.pauses] == [
        ("engine", "The server is away.")
    ]


def test_a_long_queue_is_cut_short_and_estimated_in_full(mill):
    now = time.time()
    with mill.open(once=True) as service:
        documents = service.queue.documents
        done = {"state": "done", "sha256": "0", "output": "o", "completed": "c", "pages": 10}
        documents.add("old", Stamp(1, 1, 1), started_at=now - 7220, finished_at=now - 7200, **done)
        documents.add("counted.pdf", Stamp(1, 1, 1), pages=30, pages_done=5, received_at=now - 90)
        for number in range(LISTED + 10):
            documents.add(f"{number}.pdf", Stamp(1, 1, 1))

        status = status_of(service)

    assert (status.queued.total, len(status.queued.documents)) == (LISTED + 11, LISTED)
    assert [each.estimate_secs for each in status.queued.documents[:2]] == [50, 70]
    assert status.queued.estimate_secs == 50 + (LISTED + 10) * 20
    assert status.queued.oldest_secs >= 90
    assert status.throughput.pages_per_minute == 30
    assert (status.throughput.last_hour.pages, status.throughput.last_day.pages) == (0, 10)
