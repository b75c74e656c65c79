"""Half an hour of steady drops, some of them bad. Nothing may grow."""

import itertools
import statistics
import time

import psutil

from benchmarks.documents import report
from benchmarks.harness import MIB, Bench, row
from tests.support.box import Box
from tests.support.pdfs import make_pdf

MINUTES = 30
SECS_PER_DROP = 1


def soak(bench: Bench) -> None:
    with bench.box() as box:
        (temporary := box.root / "tmp").mkdir()
        box.environment["TMPDIR"] = str(temporary)
        # Small limits, so that eviction, trimming and rotation all run many times.
        limits = "--cache-size=5MiB", "--history=200", "--log-size=1MiB"
        daemon = psutil.Process(box.start("--failed=failed", *limits).pid)
        samples, started = [], time.monotonic()
        for number in itertools.takewhile(
            lambda _: time.monotonic() - started < MINUTES * 60, itertools.count()
        ):
            box.drop(f"{number}.pdf", _content(number))
            time.sleep(SECS_PER_DROP)
            samples.append(_sample(box, daemon))
        row("files dropped", len(samples))
        row("converted", len(box.files("outputs")))
        row("set aside", len(box.files("failed")) / 2)
    sixth = len(samples) // 6
    for name in samples[0]:
        early, late = (
            statistics.median(sample[name] for sample in part)
            for part in (samples[sixth : 2 * sixth], samples[-sixth:])
        )
        row(f"{name}: median of the second sixth", early)
        row(f"{name}: median of the last sixth", late, most=early * 1.1)


def _content(number: int) -> bytes:
    bad = (b"not a PDF", b"%PDF-1.4\nnothing\n%%EOF\n", make_pdf(encrypt="secret"))
    return bad[number % 3] if number % 10 == 0 else report(1 + number % 13, number)


def _sample(box: Box, daemon: psutil.Process) -> dict[str, float]:
    children = daemon.children()
    hidden = list(box.input.glob(".*")) + list(box.outputs.glob(".*"))
    return {
        "the daemon's MiB": daemon.memory_info().rss / MIB,
        "MiB per child": sum(each.memory_info().rss for each in children)
        / MIB
        / max(1, len(children)),
        "descriptors": daemon.num_fds(),
        "threads": daemon.num_threads(),
        "temporary files": len(hidden + box.files("tmp") + box.files(".pdfmill/copies")),
        "the queue's MiB": (box.root / ".pdfmill/queue.db").stat().st_size / MIB,
    }
