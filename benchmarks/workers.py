"""What a scanned page costs the daemon when a worker reads it, and a simulation of 64 workers."""

import contextlib
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from unittest import mock

import psutil

from benchmarks.documents import scan
from benchmarks.harness import Bench, row
from pdfmill.commands.worker import Worker
from pdfmill.engines.builtin import Builtin
from pdfmill.engines.protocol import Job, Request
from pdfmill.model import Page
from pdfmill.settings import Settings
from tests.support.box import Box
from tests.support.redis_server import RedisServer

_PAGES = 20
_SIMULATED, _PAGE_SECS, _DOCUMENTS = 64, 4, 48


def workers(bench: Bench) -> None:
    content, _ = scan(_PAGES, "workers")
    row("a scanned page's size, KB", len(content) / _PAGES / 1000)
    with RedisServer() as redis:
        with _daemon(bench, redis) as (box, daemon), _worker(box) as worker:
            _convert(box, [scan(2, "first")[0]])  # So that every child has started.
            before = _cpu(daemon), _cpu(worker)
            _convert(box, [content])
            own, theirs = (_cpu(daemon) - before[0]) / _PAGES, (_cpu(worker) - before[1]) / _PAGES
        row("CPU for a page, ms: a real worker", theirs * 1000)
        row("CPU for a page, ms: the daemon and its children", own * 1000)
        row("so, workers' cores that one core of the daemon can feed", theirs / own)

        with _daemon(bench, redis) as (box, daemon), _simulated(bench, redis, content):
            box.wait_for("WORKER_JOINED", _SIMULATED)
            before, started = _cpu(daemon), time.monotonic()
            _convert(box, [content + b"%% %d\n" % copy for copy in range(_DOCUMENTS)])
            secs, own = time.monotonic() - started, _cpu(daemon) - before
            assert not box.events().named("READ_LOCALLY")
        pages, label = (
            _DOCUMENTS * _PAGES,
            f"SIMULATED, {_SIMULATED} workers of {_PAGE_SECS} s a page",
        )
        row(f"{label}: pages a second", pages / secs)
        row(f"{label}: share of linear", pages * _PAGE_SECS / _SIMULATED / secs)
        row(f"{label}: the daemon's CPU for a page, ms", own / pages * 1000)


@contextlib.contextmanager
def _daemon(bench: Bench, redis: RedisServer) -> Iterator[tuple[Box, subprocess.Popen]]:
    with bench.box() as box:
        box.environment["PDFMILL_WORKERS"] = redis.url()
        yield box, box.start()


@contextlib.contextmanager
def _worker(box: Box) -> Iterator[subprocess.Popen]:
    with box.spawn(command="worker", stderr=subprocess.DEVNULL) as worker:
        try:
            yield worker
        finally:
            worker.terminate()


@contextlib.contextmanager
def _simulated(bench: Bench, redis: RedisServer, content: bytes) -> Iterator[None]:
    """Real workers in this process, which sleep in place of reading and answer with one page."""
    (path := bench.folder() / "scan.pdf").write_bytes(content)
    with contextlib.closing(Builtin(Settings())) as engine:
        read = {
            ocr: engine.convert(Job(Request(path, (2,), _PAGES, ocr), 600))[0]
            for ocr in ("off", "auto")
        }

    def sleep(_: Builtin, job: Job, pdf: bytes) -> Sequence[Page]:
        time.sleep(_PAGE_SECS * (job.request.ocr != "off"))
        return [replace(read[job.request.ocr], number=number) for number in job.request.pages]

    settings, stop = Settings(workers=redis.url(), max_inflight=1), threading.Event()
    threads = [
        threading.Thread(target=Worker(settings).run, args=[stop]) for _ in range(_SIMULATED)
    ]
    with mock.patch.object(Builtin, "convert_bytes", sleep):
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()


def _convert(box: Box, documents: Sequence[bytes]) -> None:
    done = len(box.files("completed"))
    for number, content in enumerate(documents, done):
        box.drop(f"{number}.pdf", content)
    while len(box.files("completed")) < done + len(documents):
        assert b"DOC_FAILED" not in (box.root / "stderr.log").read_bytes()
        time.sleep(0.2)


def _cpu(process: subprocess.Popen) -> float:
    """Seconds of its own, and of its children, living or ended."""
    parent = psutil.Process(process.pid)
    return sum(sum(each.cpu_times()[:4]) for each in (parent, *parent.children()))
