import socket
import time
from dataclasses import replace

import pytest

from pdfmill.model import Memory
from pdfmill.service.report import systemd
from pdfmill.service.report.status import Converting, Engine, Paused
from pdfmill.service.report.supervised import StatusLine, feed_watchdog
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for


@pytest.fixture
def heard(tmp_path, monkeypatch):
    """A function that returns what systemd has been told since it was last called."""

    def drain():
        try:
            return [listener.recv(4096).decode(), *drain()]
        except BlockingIOError:
            return []

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(f"\0{hash(tmp_path)}")
        listener.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", f"@{hash(tmp_path)}")
        yield drain


@pytest.fixture
def idle(mill):
    with mill.open(once=True) as service:
        yield service


def test_systemd_hears_of_the_start_the_work_and_the_end(mill, heard, monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "60000000")
    mill.hold()
    mill.drop("a.pdf", make_pdf(3))
    mill.start()
    messages = []

    expected = {"WATCHDOG=1", "STATUS=converting a.pdf 0/3 pages"}
    wait_for(lambda: messages.extend(heard()) or expected <= set(messages))
    mill.stop()

    assert messages[0] == "READY=1"
    assert "STOPPING=1" in heard()


def test_the_watchdog_starves_while_a_loop_is_stuck(idle, heard):
    later = time.monotonic() + 1000
    with idle.loops.watching("publisher"):
        feed_watchdog(idle.loops, 60, later)
    assert heard() == []

    feed_watchdog(idle.loops, 60, later)
    assert heard() == ["WATCHDOG=1"]


def test_an_idle_line_is_made_again_only_after_a_change_or_a_minute(idle, heard):
    line, now = StatusLine(idle.live, idle.tally), time.monotonic()
    counts = []
    for later, failed in ((0, 0), (1, 0), (2, 1), (30, 1), (70, 1)):
        idle.tally.failed = failed
        line.step(now + later)
        counts.append(len(heard()))

    assert counts == [1, 0, 1, 0, 1]


def test_the_line_tells_progress_counts_and_the_servers_memory(idle):
    status = idle.snapshot()
    memory = Memory(int(8.4 * 2**30), 13 * 2**30)
    status = replace(
        status,
        converting=(Converting("1", "report.pdf", 45, 30, ()),),
        queued=replace(status.queued, total=12),
        failed=replace(status.failed, total=1),
        engines=(Engine("docling-serve", "1", True, 3, False, True, memory),),
    )

    assert systemd.status_line(status) == (
        "converting report.pdf 30/45 pages · 12 queued · 1 failed · docling 8.4/13 GiB"
    )


def test_a_line_break_in_a_name_or_a_reason_is_no_message_to_systemd(idle):
    status = replace(
        idle.snapshot(),
        converting=(Converting("1", "a\nSTOPPING=1", 1, 0, ()),),
        pauses=(Paused("move", "b\nc", 61, True),),
        engines=(),
    )

    assert systemd.status_line(status) == (
        r"paused for 1 min 1 s: b\nc · converting a\nSTOPPING=1 0/1 pages"
    )
