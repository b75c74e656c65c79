"""The real command through a real docling-serve, which asks for a key."""

import io

import pytest

from tests.real import rig
from tests.real.backlog import assert_each_page_once, drop, most_at_once, run_once, scan_of
from tests.support.docling_contract import KEY, rewritten
from tests.support.pdfs import make_pdf


@pytest.fixture(scope="module")
def server():
    with rig.docling_serve(DOCLING_SERVE_API_KEY=KEY) as server:
        yield server


@pytest.fixture(autouse=True)
def _key(box):
    box.environment["PDFMILL_API_KEY"] = KEY


def test_documents_dropped_on_a_running_daemon_come_out_whole(box, server):
    daemon = box.start("--url", server.url)
    documents = drop(box, long=45, short=1, middling=12)
    box.drop("scan.pdf", scan_of("Invoice for seven lamps"))
    box.wait_for("DOC_DONE", 4, rig.PATIENCE)
    daemon.terminate()
    assert daemon.wait(60) == 0
    assert_each_page_once(box, documents)
    assert box.result("long")["chunks"] == 5
    assert box.result("long")["engine"]["version"] == "1.38.2"
    assert box.result("scan")["markdown"].strip() == "Invoice for seven lamps"
    assert box.result("scan")["page_map"][0]["ocr"]
    assert most_at_once(box.events()) == 3


def test_hybrid_sends_only_the_hard_pages(box, server):
    def add_scans(writer):
        writer.merge(1, io.BytesIO(scan_of("Invoice for seven lamps")))
        writer.merge(4, io.BytesIO(scan_of("Receipt for nine chairs")))

    box.drop("mixed.pdf", rewritten(make_pdf(4), add_scans))
    assert run_once(box, server.url, "--engine", "hybrid").returncode == 0
    result = box.result("mixed")
    hard = {
        at["page"]: result["markdown"][at["start"] : at["end"]].strip()
        for at in result["page_map"]
        if at["engine"] == "docling-serve"
    }
    assert hard == {2: "Invoice for seven lamps", 5: "Receipt for nine chairs"}
    assert sum("task" in event for event in box.events().named("SUBMIT")) == 1


def test_a_wrong_key_fails_no_document_and_the_right_one_works(box, server):
    documents = drop(box, keyed=3)
    box.environment["PDFMILL_API_KEY"] = "a-wrong-key"
    refused = run_once(box, server.url)
    assert (refused.returncode, box.files("input")) == (2, ["keyed.pdf"])
    assert "PDFMILL_API_KEY" in refused.stderr
    box.environment["PDFMILL_API_KEY"] = KEY
    accepted = run_once(box, server.url)
    assert accepted.returncode == 0
    assert_each_page_once(box, documents)
    said = refused.stderr + accepted.stderr + str(box.events())
    assert "a-wrong-key" not in said
    assert KEY not in said


def test_after_our_own_restart_the_servers_tasks_are_picked_up(box, server):
    documents = drop(box, resumed=120)
    daemon = box.start("--url", server.url, "--chunk-pages", 60)
    before = {event["task"] for event in box.wait_for("SUBMIT", 2, rig.PATIENCE)}
    daemon.kill()
    daemon.wait()
    assert run_once(box, server.url, "--chunk-pages", 60).returncode == 0
    assert_each_page_once(box, documents)
    submits = box.events().named("SUBMIT")
    assert len(submits) > 2
    assert {event["task"] for event in submits} == before
