"""The main job, from a drop to a result."""

import hashlib
import os
import threading

import pytest

from pdfmill.errors import ConfigError
from tests.support.pdfs import make_pdf, page_text
from tests.support.waiting import wait_for


def test_a_dropped_pdf_becomes_json_and_moves_to_completed(mill):
    pdf = make_pdf(45)
    mill.start()
    mill.drop("a/report.pdf", pdf)
    [done] = mill.wait_for("DOC_DONE")

    result = mill.result("a/report")
    assert result["schema_version"] == 1
    assert result["source_file"] == result["completed_file"] == "a/report.pdf"
    assert (result["status"], result["pages"], result["chunks"]) == ("success", 45, 5)
    assert (result["errors"], result["warnings"], result["cached"]) == ([], [], False)
    assert result["sha256"] == hashlib.sha256(pdf).hexdigest()
    assert result["received_at"] <= result["converted_at"]
    assert result["engine"]["name"] == "stub"
    spans = [result["markdown"][s["start"] : s["end"]].strip() for s in result["page_map"]]
    assert spans == [page_text(number) for number in range(1, 46)]
    assert (mill.completed / "a/report.pdf").read_bytes() == pdf
    assert mill.files("input") == mill.files(".pdfmill/copies") == []
    assert done["output"] == str(mill.outputs / "a/report.json")
    assert done["moved"] == str(mill.completed / "a/report.pdf")


def test_chunks_are_submitted_in_document_order(mill):
    mill.drop("z.pdf", make_pdf(45, "first"))
    wait_for(lambda: mill.drop("a.pdf", make_pdf(12)).stat().st_ctime_ns > ctime(mill, "z.pdf"))
    mill.once(max_inflight=4)
    assert [
        (event["doc"], event["chunk"], event["chunks"], event["first_page"], event["last_page"])
        for event in mill.events.named("SUBMIT")
    ] == [
        ("z.pdf", 1, 5, 1, 10),
        ("z.pdf", 2, 5, 11, 20),
        ("z.pdf", 3, 5, 21, 30),
        ("z.pdf", 4, 5, 31, 40),
        ("z.pdf", 5, 5, 41, 45),
        ("a.pdf", 1, 2, 1, 10),
        ("a.pdf", 2, 2, 11, 12),
    ]


def ctime(mill, name):
    return (mill.input / name).stat().st_ctime_ns


def test_idle_workers_are_filled_from_the_next_document_up_to_the_limit(mill):
    go = mill.hold()
    mill.drop("a.pdf", make_pdf(20, "a"))
    mill.drop("b.pdf", make_pdf(20, "b"))
    mill.start(max_inflight=3, heartbeat=0.02)
    mill.wait_for("SUBMIT", 3)
    beat = mill.wait_for("PROGRESS", len(mill.events.named("PROGRESS")) + 2)[-1]
    assert [(each["doc"], each["chunk"]) for each in beat["running"]] == [
        ("a.pdf", 1),
        ("a.pdf", 2),
        ("b.pdf", 1),
    ]
    go.set()
    mill.wait_for("DOC_DONE", 2)


def test_a_restart_resumes_with_the_chunks_that_were_left(mill):
    mill.engine.on_convert = lambda job, pages: job.request.pages[0] == 21 and cancelled(job)
    mill.drop("a.pdf", make_pdf(45))
    mill.start()
    mill.wait_for("CHUNK_DONE", 4)
    mill.stop()

    mill.events.clear()
    mill.engine.on_convert = lambda job, pages: None
    mill.once()
    assert [(e["chunk"], e["first_page"]) for e in mill.events.named("SUBMIT")] == [(3, 21)]
    assert (mill.result("a")["chunks"], mill.result("a")["cached"]) == (5, False)


def cancelled(job):
    job.cancel.wait()
    raise ConfigError("never reported")


def test_a_run_with_nothing_to_do_asks_for_no_conversion(mill):
    tally = mill.once()
    assert (tally.ok, tally.failed, mill.engine.requests) == (0, 0, [])
    assert [event["event"] for event in mill.events] == ["RUN_START", "RUN_END"]


def test_an_urgent_file_takes_the_next_free_slot_ahead_of_a_backlog(mill):
    go = mill.hold()
    for number in range(12):
        mill.drop(f"{number:02}.pdf", make_pdf(1, f"n{number}"))
    service = mill.start(max_inflight=1, priority=["urgent/**"])
    mill.wait_for("SUBMIT")
    mill.drop("urgent/now.pdf", make_pdf(1, "now"))
    wait_for(lambda: service.dispatcher.runs[0].document.path == "urgent/now.pdf")
    go.set()
    mill.wait_for("DOC_DONE", 13)
    order = [event["doc"] for event in mill.events.named("SUBMIT")]
    assert order == ["00.pdf", "urgent/now.pdf", *(f"{n:02}.pdf" for n in range(1, 12))]


def test_results_are_readable_by_others_as_the_umask_allows(mill):
    mill.drop("a.pdf", make_pdf())
    before = os.umask(0o027)
    try:
        mill.once()
    finally:
        os.umask(before)
    assert (mill.outputs / "a.json").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("shared", ["state", "input"])
def test_a_second_daemon_on_the_same_folder_is_refused(mill, shared):
    other = {name: mill.root / f"other-{name}" for name in ("state", "input") if name != shared}
    with mill.open(), pytest.raises(ConfigError, match=f"already running on the {shared} folder"):
        mill.once(**other)


def test_a_thread_that_dies_stops_the_whole_daemon(mill, monkeypatch):
    with mill.open() as service:
        monkeypatch.setattr(service.upkeep, "step", lambda now: 1 / 0)
        with pytest.raises(Exception, match="stopped on an internal error"):
            service.run(threading.Event())
    assert "ZeroDivisionError" in mill.events.named("INTERNAL_ERROR")[0]["exception"]
