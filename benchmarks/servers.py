"""Through docling-serve: a real one, and simulated ones with many slots."""

import contextlib
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from benchmarks.documents import distinct_copies, report
from benchmarks.harness import OURS, Bench, Run, row
from benchmarks.speed import compare_splitting, longest_pdf
from tests.real import rig
from tests.support.box import Box
from tests.support.fake_docling import SUBMIT, FakeDocling
from tests.support.pdfs import make_pdf

LATENCY = 4.0
WAVES = 6
NO_CONTAINER = "--container="


def _moments(run: Run, name: str) -> list[float]:
    events = Box(run.folder).events().named(name)
    return [datetime.fromisoformat(event["timestamp"]).timestamp() for event in events]


def slots(bench: Bench) -> None:
    """A simulation: each chunk takes the server `LATENCY` seconds and no CPU."""
    rates = {}
    for count in (1, 2, 4, 8, 16, 32):
        pdfs = bench.folder()
        for number in range(count):
            (pdfs / f"{number}.pdf").write_bytes(make_pdf(10 * WAVES, f"n{number}"))
        with FakeDocling(slots=count, latency=LATENCY) as server:
            flags = f"--url={server.url}", f"--max-inflight={count}", "--rate-limit=0"
            run = bench.once(pdfs, *flags, NO_CONTAINER)
        rates[count] = count * WAVES / run.secs
        row(f"{count} slots: share of linear scaling", rates[count] / count / rates[1], least=0.9)


def docling(bench: Bench) -> None:
    """Needs `.ci/services`. That server has no layout or table models: see `tests/real/rig.py`."""
    pdfs = distinct_copies(bench.corpus, bench.folder(), 1)
    with _warm_server(bench) as (url, flags):
        script = partial(bench.peer, "docling_script.py", pdfs, url)
        runs = bench.race({"script": script, OURS: partial(bench.once, pdfs, *flags)})
    row("time against the plain script", runs[OURS].secs / runs["script"].secs, most=1)
    # With three slots, the nth chunk to end makes room for chunk n + 3.
    ends, starts = (_moments(runs[OURS], name) for name in ("CHUNK_DONE", "SUBMIT"))
    free = sum(start - end for end, start in zip(ends, starts[3:], strict=False))
    row("share of slot time spent cutting and uploading", free / 3 / (ends[-1] - starts[0]))


def chunks(bench: Bench) -> None:
    """What sending chunks to docling-serve costs, and what `hybrid` saves by sending few."""
    pdfs = distinct_copies(bench.corpus, bench.folder(), 1)
    with FakeDocling() as counter:
        bench.once(pdfs, f"--url={counter.url}", "--ocr=off", NO_CONTAINER)
    uploaded = sum(call.size for call in counter.calls if call.path == SUBMIT)
    size = sum(pdf.stat().st_size for pdf in pdfs.iterdir())
    row("bytes uploaded against the files' size", uploaded / size, most=2)

    with _warm_server(bench) as (url, flags):
        script = partial(bench.peer, "docling_script.py", pdfs, url)
        hybrid = partial(bench.once, pdfs, *flags, "--engine=hybrid")
        runs = bench.race({"script": script, "hybrid": hybrid})
        row(
            "hybrid: speed against the script", runs["script"].secs / runs["hybrid"].secs, least=2.5
        )
        compare_splitting(bench, "docling-serve", longest_pdf(bench), *flags)


@contextlib.contextmanager
def _warm_server(bench: Bench) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield a real server's address, and the flags that use it."""
    with rig.docling_serve() as server:
        flags = f"--url={server.url}", "--ocr=off", NO_CONTAINER
        pdfs = bench.folder()
        (pdfs / "first.pdf").write_bytes(report(30, "first"))
        bench.once(pdfs, *flags)  # Each of its workers loads a pipeline on its first request.
        yield server.url, flags
