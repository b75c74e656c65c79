from pdfmill.report.live import snapshot
from tests.support.pdfs import make_pdf


def test_a_busy_daemon_shows_what_runs_and_what_waits_in_order(mill):
    mill.hold()
    service = mill.start(max_inflight=1, priority=["urgent/**"])
    mill.drop("long.pdf", make_pdf(25))
    mill.wait_for("SUBMIT")
    for count, name in enumerate(["b.pdf", "c.pdf", "urgent/d.pdf"], 2):
        mill.drop(name, make_pdf(label=name))
        mill.wait_for("DOC_QUEUED", count)

    status = snapshot(service.pipeline, service.intake)

    assert (status.daemon.state, status.ready) == ("running", True)
    [document] = status.converting
    assert (document.doc, document.pages_done, document.pages) == ("long.pdf", 0, 25)
    assert [(chunk.first_page, chunk.last_page) for chunk in document.chunks] == [(1, 10)]
    assert [each.doc for each in status.queued.documents] == ["urgent/d.pdf", "b.pdf", "c.pdf"]
    assert status.queued.total == 3
