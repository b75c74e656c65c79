"""The four kinds of failure, and what each costs."""

import itertools
from dataclasses import replace

import pytest

from pdfmill.errors import (
    AttemptError,
    ConfigError,
    DocumentError,
    EngineCrashError,
    StorageError,
    UnavailableError,
)
from pdfmill.plugin import Block
from pdfmill.scheduler import active_documents, attempt, engine_slots, planner, prepare
from pdfmill.store.pages import Pages
from tests.support.pdfs import make_pdf, page_text
from tests.support.waiting import wait_for


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(planner, "_LONGEST_BACKOFF", 0)
    monkeypatch.setattr(engine_slots, "_LONGEST_PROBE_WAIT", 0)
    monkeypatch.setattr(attempt, "_DISK_RETRY", 0.01)
    monkeypatch.setattr(active_documents, "_RETRY", 0.01)


def failing(error, *, page=None, times=None):
    calls = itertools.count()

    def convert(job, pages):
        concerned = page is None or (page in job.request.pages and job.request.page_count > 1)
        if concerned and (times is None or next(calls) < times):
            raise error

    return convert


def ranges(mill, doc="a.pdf"):
    return [
        (e["first_page"], e["last_page"]) for e in mill.events.named("SUBMIT") if e["doc"] == doc
    ]


def test_an_attempt_that_fails_is_retried(mill):
    mill.engine.on_convert = failing(AttemptError("crashed"), times=2)
    mill.drop("a.pdf", make_pdf(3))
    assert mill.once().ok == 1
    assert [event["attempt"] for event in mill.events.named("SUBMIT")] == [1, 2, 3]


def test_a_chunk_that_keeps_failing_is_halved_until_the_page_is_named(mill):
    mill.engine.on_convert = failing(AttemptError("timed_out"), page=7)
    mill.drop("a.pdf", make_pdf(10))
    mill.drop("b.pdf", make_pdf(2, "b"))
    tally = mill.once(max_inflight=1)
    assert (tally.ok, tally.failed) == (1, 1)
    assert ranges(mill) == [*[(1, 10)] * 3, (1, 5), (6, 10), (6, 8), (6, 7), (6, 6), (7, 7), (7, 7)]
    [failed] = mill.events.named("DOC_FAILED")
    assert (failed["code"], failed["reason"]) == ("timed_out", "Conversion took too long: page 7.")
    assert (mill.files("input"), mill.files("outputs")) == (["a.pdf"], ["b.json"])


def test_allow_partial_publishes_the_rest_and_names_the_missing_page(mill):
    mill.engine.on_convert = failing(AttemptError("crashed"), page=2)
    mill.drop("a.pdf", make_pdf(3))
    mill.once(allow_partial=True)
    result = mill.result("a")
    assert result["status"] == "partial"
    assert [(error["page"], error["code"]) for error in result["errors"]] == [(2, "crashed")]
    texts = [result["markdown"][s["start"] : s["end"]].strip() for s in result["page_map"]]
    assert texts == [page_text(1), "", page_text(3)]


def test_a_missing_page_is_not_cached_so_the_next_drop_tries_just_that(mill):
    mill.engine.on_convert = failing(AttemptError("crashed"), page=2)
    mill.drop("a.pdf", make_pdf(3))
    mill.once(allow_partial=True)
    mill.engine.on_convert = lambda job, pages: None
    mill.drop("a.pdf", make_pdf(3))
    mill.once(allow_partial=True)
    assert (mill.result("a")["status"], mill.engine.requests[-1].pages) == ("success", (2,))


def test_a_document_with_no_good_page_fails_even_with_allow_partial(mill):
    mill.engine.on_convert = failing(AttemptError("crashed"))
    mill.drop("a.pdf", make_pdf(2))
    assert mill.once(allow_partial=True, retries=0).failed == 1


def test_an_engine_that_leaves_a_page_out_is_caught(mill):
    mill.engine.on_convert = lambda job, pages: (
        [p for p in pages if p.number != 2] or [replace(pages[0], number=9)]
    )
    mill.drop("a.pdf", make_pdf(3))
    mill.once()
    assert "page 2" in mill.events.named("DOC_FAILED")[0]["reason"]


def test_a_documents_own_fault_is_not_retried_and_cancels_its_other_chunks(mill):
    cancelled = []

    def convert(job, pages):
        if job.request.pages[0] == 1:
            wait_for(lambda: len(mill.engine.requests) == 2)
            raise DocumentError("corrupt")
        cancelled.append(job.cancel.wait(60))

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf(50))
    mill.once(max_inflight=2)
    assert ranges(mill) == [(1, 10), (11, 20)]
    assert wait_for(lambda: cancelled) == [True]


@pytest.mark.parametrize("error", [UnavailableError("service unreachable"), ConfigError("bad key")])
def test_an_outage_or_a_wrong_setting_spends_no_attempt_and_fails_nothing(mill, error):
    mill.engine.on_convert = failing(error, times=5)
    mill.drop("a.pdf", make_pdf(3))
    mill.start(retries=0)
    mill.wait_for("DOC_DONE")
    assert {event["attempt"] for event in mill.events.named("SUBMIT")} == {1}
    assert mill.events.named("PAUSED")[0]["reason"] == str(error)


def test_the_daemon_waits_for_an_engine_that_is_away_at_the_start(mill):
    def away():
        raise UnavailableError("service unreachable")

    mill.engine.on_identify = away
    mill.drop("a.pdf", make_pdf())
    mill.start()
    mill.wait_for("PAUSED")
    assert mill.engine.requests == []
    mill.engine.on_identify = lambda: None
    mill.wait_for("DOC_DONE")
    assert len(mill.events.named("PAUSED")) == len(mill.events.named("RESUMED")) == 1


def test_a_single_run_gives_up_after_ten_minutes_of_outage(mill):
    with mill.open(once=True) as service:
        service.engines.usual.main.mark_down(UnavailableError("service unreachable"), now=1000)
        service.outage_limit.check(1599)
        with pytest.raises(UnavailableError):
            service.outage_limit.check(1601)


def test_a_chunk_that_takes_the_server_down_fails_its_own_document_and_no_neighbour(mill):
    company = []

    def convert(job, pages):
        if job.request.page_count == 4 and 3 in job.request.pages:
            company.append(len(mill.service.dispatcher.running))
            raise EngineCrashError("the server went down")

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf(4))
    mill.drop("b.pdf", make_pdf(30, "b"))
    tally = mill.once(max_inflight=3)
    [failed] = mill.events.named("DOC_FAILED")
    assert (tally.ok, failed["doc"], failed["code"]) == (1, "a.pdf", "crashed_service")
    assert failed["reason"].endswith("page 3.")
    assert set(company[planner.SUSPECT_AFTER :]) == {1}
    assert mill.events.named("SUBMIT")[-1]["doc"] == "a.pdf"


def test_the_built_in_engine_passes_the_good_sample_and_converts_the_suspect(mill, monkeypatch):
    monkeypatch.setattr(planner, "SUSPECT_AFTER", 0)
    mill.drop("a.pdf", make_pdf())
    mill.start(engine="builtin")
    wait_for(lambda: mill.events.named("DOC_DONE") or mill.events.named("PAUSED"))
    assert mill.events.named("PAUSED") == []
    assert mill.files(".pdfmill/copies") == []


def test_a_server_that_goes_down_on_the_good_sample_too_gets_no_document_blamed(mill):
    mill.engine.on_convert = failing(EngineCrashError("the server went down"), times=25)
    mill.drop("a.pdf", make_pdf(1))
    assert mill.once().ok == 1


def test_a_task_that_was_submitted_is_offered_again_after_a_restart(mill):
    tokens = []

    def convert(job, pages):
        tokens.append(job.token)
        if not job.token:
            job.submitted("task-1")
            job.cancel.wait(60)
            raise UnavailableError

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf(1))
    mill.start()
    wait_for(lambda: any(event.get("task") for event in mill.events.named("SUBMIT")))
    mill.stop()
    mill.once()
    assert tokens == [None, "task-1"]


def test_a_doubtful_page_is_redone_with_forced_ocr_and_the_repair_is_recorded(mill):
    def convert(job, pages):
        if job.request.ocr == "force":
            return [replace(p, blocks=p.blocks if p.number == 2 else (), ocr=True) for p in pages]
        return [p if p.number == 1 else replace(p, blocks=()) for p in pages]

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf(3))
    mill.once()
    result = mill.result("a")
    assert [(r.pages, r.ocr) for r in mill.engine.requests] == [
        ((1, 2, 3), "auto"),
        ((2, 3), "force"),
    ]
    assert [span["repaired"] for span in result["page_map"]] == [False, True, False]
    assert page_text(2) in result["markdown"]
    assert [(each["page"], each["code"]) for each in result["warnings"]] == [(3, "no_text")]


def test_a_repair_that_fails_leaves_the_first_reading_and_its_warning(mill):
    def convert(job, pages):
        if job.request.ocr == "force":
            raise AttemptError("out_of_memory")
        return [replace(p, blocks=(Block("paragraph", "\ufffd" * 30),)) for p in pages]

    mill.engine.on_convert = convert
    mill.drop("a.pdf", make_pdf(1))
    mill.once()
    assert (mill.result("a")["status"], len(mill.result("a")["warnings"])) == ("success", 1)


def test_pages_that_find_the_disk_full_are_kept_until_there_is_room(mill, monkeypatch):
    store, calls = Pages.store, itertools.count()

    def full(*arguments):
        if next(calls) < 3:
            raise StorageError("full")
        store(*arguments)

    monkeypatch.setattr(Pages, "store", full)
    mill.drop("a.pdf", make_pdf())
    assert mill.once().ok == len(mill.engine.requests) == 1
    assert [e["cause"] for e in mill.events if e["event"] in ("PAUSED", "RESUMED")] == ["state"] * 2


def test_a_file_with_no_room_for_its_copy_waits_and_lets_smaller_ones_pass(mill, monkeypatch):
    big = make_pdf(20)
    monkeypatch.setattr(prepare, "free_bytes", lambda folder: len(big) - 1)
    mill.drop("a.pdf", big)
    mill.start()
    mill.wait_for("PAUSED")
    mill.drop("b.pdf", make_pdf())
    assert mill.wait_for("DOC_DONE")[0]["doc"] == "b.pdf"
    assert mill.service.snapshot().ready
    monkeypatch.setattr(prepare, "free_bytes", lambda folder: len(big))
    assert mill.wait_for("DOC_DONE", 2)[1]["doc"] == "a.pdf"


@pytest.mark.parametrize("block", [Block("heading", "x", level=None), Block("paragraph", None)])
def test_a_malformed_page_fails_its_document_and_is_not_converted_for_ever(mill, block):
    mill.engine.on_convert = lambda job, pages: [replace(pages[0], blocks=(block,))]
    mill.drop("a.pdf", make_pdf())
    assert mill.once(retries=0).failed == len(mill.engine.requests) == 1


def test_half_a_surrogate_pair_in_a_page_costs_only_that_character(mill):
    block = Block("code", "Due \udc80 today")
    mill.engine.on_convert = lambda job, pages: [replace(pages[0], blocks=(block,))]
    mill.drop("a.pdf", make_pdf())
    assert mill.once().ok == 1
    assert "Due \ufffd today" in mill.result("a")["markdown"]


def test_an_error_that_quotes_undecodable_bytes_is_recorded(mill):
    mill.engine.on_convert = failing(AttemptError("engine_error", "bad name \udc80"))
    mill.drop("a.pdf", make_pdf())
    assert mill.once(retries=0).failed == 1


def test_a_single_run_goes_on_past_a_long_pause_while_other_documents_finish(mill):
    with mill.open(once=True) as service:
        service.pauses.begin("move", StorageError("refused"), since=0)
        service.tally.ok += 1
        service.outage_limit.check(5000)
        with pytest.raises(StorageError):
            service.outage_limit.check(5601)
