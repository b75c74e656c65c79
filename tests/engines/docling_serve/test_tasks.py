"""Tasks that go missing, hang, or are no longer wanted."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from pdfmill.errors import CancelledError, DocumentError, EngineCrashError, UnavailableError
from tests.support.docling_contract import expected, job_for, texts
from tests.support.fake_docling import POLL, RESULT
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

NOT_FOUND = (404, {"detail": "Task not found."})
PENDING, STARTED = ((200, {"task_status": state}) for state in ("pending", "started"))


def hang_on(server, label):
    """Those tasks hang, and are seen to have started however slow the server's threads are."""
    server.on_task = lambda task: task.says(label) and server.hang()
    server.on_call = lambda call: wait_for(lambda: not server.in_state("pending")) and None


def hanging_job(folder, label="hanging"):
    return job_for(folder, pdf=make_pdf(1, label), timeout=1)


def test_polls_come_quickly_at_first_and_then_slower(server, engine, clock, tmp_path):
    times = []
    clock.check = lambda cancel: times.append(clock.now())
    server.answer(POLL, *[STARTED] * 120)
    engine.convert(job_for(tmp_path))
    times = sorted(set(times))
    assert times[1] - times[0] == pytest.approx(0.05)
    assert times[119] - times[118] == pytest.approx(2)


def test_a_brief_404_after_submitting_is_waited_out(server, engine, tmp_path, events):
    server.answer(POLL, NOT_FOUND, NOT_FOUND)
    assert texts(engine.convert(job_for(tmp_path))) == expected(1)
    assert len(server.submitted) == 1
    assert not events


@pytest.mark.parametrize("route", [POLL, RESULT])
def test_a_lasting_404_is_submitted_again(server, engine, tmp_path, route):
    ids = []
    server.on_call = lambda call: ids and call.path == route + ids[0] and NOT_FOUND
    assert texts(engine.convert(replace(job_for(tmp_path), submitted=ids.append))) == expected(1)
    assert ids == [task.id for task in server.submitted]
    assert len(ids) == 2


def test_a_server_that_never_knows_its_tasks_pauses_the_engine(server, engine, tmp_path):
    server.on_call = lambda call: call.path.startswith(POLL) and NOT_FOUND
    with pytest.raises(UnavailableError, match="one uvicorn worker") as raised:
        engine.convert(job_for(tmp_path))
    assert not isinstance(raised.value, EngineCrashError)
    assert len(server.submitted) == 3


def test_a_task_that_comes_and_goes_is_explained_once(server, engine, tmp_path, events):
    server.answer(POLL, *[STARTED, NOT_FOUND] * 3)
    engine.convert(job_for(tmp_path))
    assert len(events.named("TASK_FLICKERS")) == len(server.submitted) == 1


@pytest.mark.parametrize(
    ("last_seen", "blamed"), [([STARTED], True), ([], True), ([PENDING], False)]
)
def test_a_restart_counts_only_against_what_may_have_been_running(
    server, engine, tmp_path, last_seen, blamed
):
    job = job_for(tmp_path)
    server.answer(POLL, *last_seen, *["drop"] * 100)
    with pytest.raises(UnavailableError, match="service unreachable") as raised:
        engine.convert(job)
    assert not isinstance(raised.value, EngineCrashError)
    server.answer(POLL)
    server.restart()
    job = replace(job, token=server.submitted[0].id)
    if blamed:
        with pytest.raises(EngineCrashError):
            engine.convert(job)
    else:
        assert texts(engine.convert(job)) == expected(1)
    assert len(server.submitted) == (1 if blamed else 2)


def test_a_task_that_outlives_an_outage_is_not_repeated_or_late(server, engine, clock, tmp_path):
    job = job_for(tmp_path)
    server.answer(POLL, STARTED, *["drop"] * 100)
    with pytest.raises(UnavailableError):
        engine.convert(job)
    clock.sleep(86400, clock.closed)
    server.answer(POLL, STARTED)
    assert texts(engine.convert(replace(job, token=server.submitted[0].id))) == expected(1)
    assert len(server.submitted) == 1


def test_a_token_that_the_server_forgot_before_we_started_blames_nobody(server, engine, tmp_path):
    assert texts(engine.convert(replace(job_for(tmp_path), token="gone"))) == expected(1)


def test_time_in_the_servers_queue_is_not_time_converting(server, open_engine, tmp_path):
    server.answer(POLL, *[PENDING] * 150, STARTED)
    job = job_for(tmp_path, timeout=1)
    assert texts(open_engine(chunk_timeout=1).convert(job)) == expected(1)


def test_a_queue_that_does_not_move_pauses_the_engine_until_it_does(server, open_engine, tmp_path):
    engine = open_engine(queue_timeout=1)
    job = job_for(tmp_path)
    server.answer(POLL, *[PENDING] * 100)
    for call in (lambda: engine.convert(job), engine.identify):
        with pytest.raises(UnavailableError, match="needs a restart"):
            call()
    server.answer(POLL)
    wait_for(lambda: server.in_state("success"))
    engine.identify()
    assert texts(engine.convert(replace(job, token=server.submitted[0].id))) == expected(1)


def test_a_hanging_page_takes_one_slot_however_often_it_is_tried(server, open_engine, tmp_path):
    engine = open_engine(chunk_timeout=1)
    hang_on(server, "hanging")
    for _ in range(3):
        with pytest.raises(DocumentError) as raised:
            engine.convert(hanging_job(tmp_path))
        assert raised.value.code == "timed_out"
    assert (len(server.submitted), engine.slots) == (1, 2)
    assert texts(engine.convert(job_for(tmp_path))) == expected(1)
    server.release()
    wait_for(lambda: engine.slots == 3 and server.submitted[0].fetched)


def test_with_every_worker_stuck_the_server_needs_a_restart(server, open_engine, tmp_path, events):
    engine = open_engine(chunk_timeout=1, max_inflight=2)
    hang_on(server, "hanging")
    for label in ("hanging", "also hanging"):
        with pytest.raises(DocumentError):
            engine.convert(hanging_job(tmp_path, label))
    for call in (lambda: engine.convert(job_for(tmp_path)), engine.identify):
        with pytest.raises(UnavailableError, match="needs a restart"):
            call()
    assert len(server.submitted) == len(events.named("TASK_STUCK")) == 2
    server.restart()
    engine.identify()
    assert engine.slots == 2


def test_a_cancelled_task_holds_its_slot_while_it_lives(server, engine, tmp_path):
    server.on_task = server.hang
    job = job_for(tmp_path)
    with pytest.raises(CancelledError):
        engine.convert(replace(job, submitted=lambda _: job.cancel.set()))
    engine.identify()
    assert engine.slots == 2
    server.release()
    wait_for(lambda: engine.slots == 3)


@pytest.mark.parametrize("by", ["cancel", "close"])
def test_a_call_that_the_server_never_answers_can_be_left(server, engine, tmp_path, by):
    server.on_call = server.hang
    job = job_for(tmp_path)
    with ThreadPoolExecutor() as threads:
        converting = threads.submit(engine.convert, job)
        wait_for(lambda: server.calls)
        job.cancel.set() if by == "cancel" else engine.close()
        assert isinstance(converting.exception(timeout=30), CancelledError)
