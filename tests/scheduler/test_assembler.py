"""A large document is put together in a child, under its limits."""

import contextlib
import threading

import pytest

from pdfmill.errors import AttemptError
from pdfmill.model import Page, Survey
from pdfmill.scheduler import prepare
from pdfmill.scheduler.assembly import Rendered, render
from pdfmill.service.publish import publisher
from pdfmill.system.children.plain_data import decode, encode
from pdfmill.system.children.pool import ChildPool
from tests.support.blocks import make_block
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

ROWS = tuple((f"Item {number}", f"{number}.50") for number in range(5000))


@pytest.fixture
def assemble_with(mill, monkeypatch):
    """Drops a long table and a short letter. Give it what stands in for the assembling child."""

    def convert(job, pages):
        if job.request.page_count == 1:
            return [Page(1, (make_block("table", rows=ROWS),), survey=Survey(inked=True))]
        return pages

    def run(child, stop=None, **settings):
        with mill.open(once=True, **settings) as service:
            call = prepare.ChildPool.call
            monkeypatch.setattr(
                prepare.ChildPool,
                "call",
                lambda pool, target, *arguments, **limits: (
                    child(target, *arguments, **limits)
                    if target.endswith("assembly:render")
                    else call(pool, target, *arguments, **limits)
                ),
            )
            service.run(stop or threading.Event())
            return service.queue.documents.in_state("queued")

    mill.engine.on_convert = convert
    mill.drop("table.pdf", make_pdf(1))
    mill.drop("letter.pdf", make_pdf(2))
    return run


def test_a_real_child_makes_the_json_and_the_text(mill, assemble_with):
    with contextlib.closing(ChildPool(2**30)) as pool:
        assemble_with(pool.call, formats=["json", "txt"])
    assert "| Item 4999 | 4999.50 |" in mill.result("table")["markdown"]
    assert "4999.50" in (mill.outputs / "table.txt").read_text()


def test_a_child_cannot_name_a_picture_by_a_path():
    with pytest.raises(AttemptError, match=r"\$\.images"):
        decode(encode({"images": {"../../.env": b""}}), Rendered)


def test_a_document_that_outgrows_the_limits_fails_alone(mill, assemble_with):
    def child(*_, **__):
        raise AttemptError("out_of_memory", "more than 4096 MiB")

    assemble_with(child)
    [failed] = mill.events.named("DOC_FAILED")
    assert (failed["doc"], failed["code"]) == ("table.pdf", "out_of_memory")
    assert mill.files("outputs") == ["letter.json"]


def test_a_slow_assembly_lets_later_results_pass(mill, assemble_with, monkeypatch):
    def child(_, *arguments, **__):
        wait_for(lambda: mill.events.named("DOC_DONE"))
        return render(*arguments)

    monkeypatch.setattr(publisher, "_ASSEMBLY_PATIENCE", 0.01)
    assemble_with(child, max_inflight=1, priority="table.pdf")
    assert [each["doc"] for each in mill.events.named("DOC_DONE")] == ["letter.pdf", "table.pdf"]


def test_a_stop_during_a_slow_assembly_is_no_crash(mill, assemble_with, monkeypatch):
    stop, over = threading.Event(), threading.Event()

    def child(*_, **__):
        wait_for(lambda: mill.events.named("DOC_DONE"))
        stop.set()
        over.wait()

    monkeypatch.setattr(publisher, "_ASSEMBLY_PATIENCE", 0.01)
    queued = assemble_with(child, stop, max_inflight=1, priority="table.pdf")
    over.set()
    assert [(document.path, document.crashes) for document in queued] == [("table.pdf", 0)]
