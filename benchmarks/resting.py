"""A daemon with little or nothing to do."""

import contextlib
import statistics
import time

import psutil

from benchmarks.documents import report, scan
from benchmarks.harness import Bench, cpu_seconds, row
from pdfmill.model import Stamp
from pdfmill.store import Queue
from tests.support.box import Box
from tests.support.waiting import wait_for

SETTLE = 1
HISTORY = 100_000
QUIET = 90


def _seconds_to_result(box: Box, name: str, pdf: bytes) -> float:
    box.drop(f"{name}.pdf", pdf)
    dropped = time.monotonic()
    wait_for((box.outputs / f"{name}.json").exists)
    return time.monotonic() - dropped


def latency(bench: Bench) -> None:
    with bench.box() as box:
        box.start(f"--settle={SETTLE}")
        _, *waits = (_seconds_to_result(box, f"n{n}", report(1, n)) - SETTLE for n in range(21))
    row("seconds from settled to JSON, median of 20", statistics.median(waits))
    row("the longest", max(waits), most=0.3)


def idle(bench: Bench) -> None:
    with bench.box() as box:
        _invent_history(box)
        daemon = psutil.Process(box.start().pid)
        _seconds_to_result(box, "scan", scan(1, "idle")[0])
        row("largest child just after OCR, MB", _largest_child(daemon))
        time.sleep(QUIET)
        row(f"largest child after {QUIET} quiet seconds, MB", _largest_child(daemon))
        before = cpu_seconds(daemon)
        time.sleep(60)
        row("per cent of a core, children included", (cpu_seconds(daemon) - before) / 0.6, most=0.5)
        row("the daemon's memory, MB", daemon.memory_info().rss / 1e6, most=100)
        waits = []
        for _ in range(5):
            started = time.monotonic()
            assert box.run("status").returncode == 0
            waits.append(time.monotonic() - started)
        row("seconds for `pdfmill status`, median of 5", statistics.median(waits), most=0.5)


def _largest_child(daemon: psutil.Process) -> float:
    return max((child.memory_info().rss for child in daemon.children()), default=0) / 1e6


def _invent_history(box: Box) -> None:
    (box.root / ".pdfmill").mkdir()
    queue = Queue(box.root / ".pdfmill", owner=True)
    with contextlib.closing(queue), queue.database.transaction():
        for number in range(HISTORY):
            when = time.time() - 60 * (HISTORY - number)
            queue.documents.add(
                f"{number}.pdf",
                Stamp(1000, 0, 0),
                state="done",
                sha256=f"{number:064x}",
                output=f"{number}.json",
                completed=f"{number}.pdf",
                pages=10,
                secs=1,
                received_at=when,
                started_at=when,
                finished_at=when + 1,
            )
