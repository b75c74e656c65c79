"""The client and the dispatcher together."""

import threading

import pytest

from pdfmill.commands.run import open_service
from pdfmill.engines.docling_serve import engine
from tests.support.pdfs import make_pdf


@pytest.fixture
def run_once(mill, server, clock, monkeypatch):
    monkeypatch.setattr(engine, "Clock", lambda: clock)
    monkeypatch.setattr("pdfmill.scheduler.engine_slots._LONGEST_PROBE_WAIT", 0.01)

    def run_once(**more):
        settings = mill.settings(engine="docling-serve", url=server.url, rate_limit=0, **more)
        with open_service(settings, once=True) as service:
            service.run(threading.Event())

    return run_once


def test_a_page_that_crashes_the_server_fails_only_its_own_document(mill, server, run_once):
    def crash(task):
        if task.says("poison"):
            server.answer("/", "drop", "drop")
            server.restart()

    server.on_task = crash
    for name in ("before", "poison", "queued"):
        mill.drop(f"{name}.pdf", make_pdf(1, name))
    run_once()
    assert [(e["doc"], e["code"]) for e in mill.events.named("DOC_FAILED")] == [
        ("poison.pdf", "crashed_service")
    ]
    assert mill.files("completed") == ["before.pdf", "queued.pdf"]


def test_a_hanging_page_is_sent_once_and_fails_only_its_own_document(mill, server, run_once):
    server.on_task = lambda task: task.says("hanging") and server.hang()
    for name in ("hanging", "sound"):
        mill.drop(f"{name}.pdf", make_pdf(2, name))
    run_once(chunk_timeout=60)
    assert [(e["doc"], e["code"]) for e in mill.events.named("DOC_FAILED")] == [
        ("hanging.pdf", "timed_out")
    ]
    assert (mill.files("completed"), len(server.submitted)) == (["sound.pdf"], 2)
