"""Faults of the box and of hooks, against the real command and real children."""

import contextlib
import http.server
import json
import shutil
import subprocess
import threading

import psutil
import pytest

from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

SCRIPTED = ("--engine", "scripted")


def test_a_stderr_that_nobody_reads_stops_neither_the_work_nor_sigterm(box):
    for number in range(100):
        box.drop(f"{number:0200}.pdf", make_pdf(1, f"n{number}"))
    daemon = box.spawn(*SCRIPTED, stderr=subprocess.PIPE)
    box.wait_for("DOC_DONE", 100)
    daemon.terminate()
    assert daemon.wait(20) == 0
    with daemon.stderr:
        assert len([json.loads(line) for line in daemon.stderr]) < len(box.events())


def test_a_page_that_keeps_killing_the_daemon_is_given_up_and_the_others_convert(box):
    box.drop("a.pdf", make_pdf(do={1: "kill-daemon"}))
    box.drop("b.pdf", make_pdf())
    codes = []
    while not codes or codes[-1] == -9:
        codes.append(
            box.run("run", "--once", "--engine", "scripted", "--max-inflight", 1).returncode
        )
    assert codes == [*[-9] * 6, 1]
    assert box.events().named("DOC_FAILED")[0]["code"] == "crashed_service"
    assert box.files("completed") == ["b.pdf"]


@pytest.mark.parametrize("lost", [".pdfmill", ".pdfmill/copies"])
def test_deleting_state_in_mid_document_fails_nothing(box, lost):
    box.drop("a.pdf", make_pdf(3, do={2: "wait-for go"}))
    daemon = box.start(*SCRIPTED, "--chunk-pages", "1", "--max-inflight", "1")
    box.wait_for("SUBMIT", 2)
    shutil.rmtree(box.root / lost)
    (box.root / "go").touch()
    if lost == ".pdfmill":
        assert daemon.wait(60) == 1
        box.start(*SCRIPTED)
    box.wait_for("DOC_DONE")
    assert box.events().named("DOC_FAILED") == []
    assert box.run("status").returncode == 0


def test_children_that_are_killed_from_outside_cost_no_attempt(box):
    box.drop("a.pdf", make_pdf(1, do={1: "wait-for go"}))
    daemon = psutil.Process(box.start(*SCRIPTED, "--retries", "0").pid)
    box.wait_for("SUBMIT")

    def kill_until(count):
        for child in daemon.children():
            with contextlib.suppress(psutil.NoSuchProcess):
                child.kill()
        events = box.events()
        return len(events.named("CHILD_KILLED")) >= count or events.named("DOC_FAILED")

    wait_for(lambda: kill_until(4))
    (box.root / "go").touch()
    wait_for(lambda: box.events().named("DOC_DONE") or box.events().named("DOC_FAILED"))
    assert box.files("outputs") == ["a.json"]


def test_a_webhook_that_hangs_on_some_events_gets_the_others_meanwhile(box):
    heard, over = [], threading.Event()

    class Hook(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            doc = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["doc"]
            heard.append(doc)
            if doc.startswith("hang"):
                over.wait()
                return
            self.send_response(204)
            self.end_headers()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            box.start(*SCRIPTED, "--on-done", f"http://127.0.0.1:{server.server_port}/")
            for count, name in enumerate(["hang1", "hang2", "next"], 1):
                box.drop(f"{name}.pdf", make_pdf(1, name))
                box.wait_for("DOC_DONE", count)
            wait_for(lambda: "next.pdf" in heard)
            assert box.events().named("HOOK_FAILED") == []  # Neither has timed out yet.
        finally:
            over.set()
            server.shutdown()
