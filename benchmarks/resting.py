"""A daemon with little or nothing to do."""

import contextlib
import statistics
import subprocess
import time

import psutil

from benchmarks.documents import report, scan
from benchmarks.harness import Bench, cpu_seconds, row
from tests.support.box import Box
from tests.support.waiting import wait_for

SETTLE = 1
QUIET, WATCHED = 90, 60
"""Seconds for an idle daemon to come to rest, and then for which its CPU time is counted."""

# This runs in the other checkout too, which has a format of its own for the queue.
_INVENT_HISTORY = """
import contextlib, pathlib, time
from pdfmill.model import Stamp
from pdfmill.store import Queue

(state := pathlib.Path(".pdfmill")).mkdir()
with contextlib.closing(Queue(state, owner=True)) as queue, queue.database.transaction():
    for number in range(count := 100_000):
        when = time.time() - 60 * (count - number)
        queue.documents.add(
            f"{number}.pdf", Stamp(1000, 0, 0), state="done", sha256=f"{number:064x}",
            output=f"{number}.json", completed=f"{number}.pdf", pages=10, secs=1,
            received_at=when, started_at=when, finished_at=when + 1,
        )
"""


def _seconds_to_result(box: Box, name: str, pdf: bytes) -> float:
    box.drop(f"{name}.pdf", pdf)
    dropped = time.monotonic()
    wait_for((box.outputs / f"{name}.json").exists)
    return time.monotonic() - dropped


def latency(bench: Bench) -> None:
    for name, python in bench.checkouts.items():
        with bench.box(python) as box:
            box.start(f"--settle={SETTLE}")
            _, *waits = (_seconds_to_result(box, f"n{n}", report(1, n)) - SETTLE for n in range(21))
        row(f"{name}: seconds from settled to JSON, median of 20", statistics.median(waits))
        row(f"{name}: the longest", max(waits), most=0.3)


def idle(bench: Bench) -> None:
    """The checkouts' daemons rest at the same time, since neither disturbs the other."""
    with contextlib.ExitStack() as stack:
        boxes = {name: stack.enter_context(bench.box(py)) for name, py in bench.checkouts.items()}
        daemons = {}
        for name, box in boxes.items():
            subprocess.run([box.python, "-I", "-c", _INVENT_HISTORY], cwd=box.root, check=True)
            daemon = daemons[name] = psutil.Process(box.start().pid)
            _seconds_to_result(box, "scan", scan(1, "idle")[0])
            row(f"{name}: largest child just after OCR, MB", _largest_child(daemon))
        time.sleep(QUIET)
        before = {name: cpu_seconds(daemon) for name, daemon in daemons.items()}
        time.sleep(WATCHED)
        spent = {name: cpu_seconds(daemon) - before[name] for name, daemon in daemons.items()}
        for name, daemon in daemons.items():
            row(f"{name}: largest child once quiet, MB", _largest_child(daemon))
            row(f"{name}: % of a core, children included", 100 * spent[name] / WATCHED, most=0.5)
            row(f"{name}: the daemon's memory, MB", daemon.memory_info().rss / 1e6, most=100)
            waits = [_seconds_for_status(boxes[name]) for _ in range(5)]
            row(f"{name}: seconds for `status`, median of 5", statistics.median(waits), most=0.5)


def _seconds_for_status(box: Box) -> float:
    started = time.monotonic()
    assert box.run("status").returncode == 0
    return time.monotonic() - started


def _largest_child(daemon: psutil.Process) -> float:
    return max((child.memory_info().rss for child in daemon.children()), default=0) / 1e6
