"""Through docling-serve: a real one, and simulated ones with many slots."""

from datetime import datetime
from functools import partial

from benchmarks.documents import distinct_copies
from benchmarks.harness import Bench, Run, row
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
    with FakeDocling() as counter:
        bench.once(pdfs, f"--url={counter.url}", "--ocr=off", NO_CONTAINER)
    uploaded = sum(call.size for call in counter.calls if call.path == SUBMIT)
    size = sum(pdf.stat().st_size for pdf in pdfs.iterdir())
    row("bytes uploaded against the files' size", uploaded / size, most=2)

    with rig.docling_serve() as server:
        flags = f"--url={server.url}", "--ocr=off", NO_CONTAINER
        longest = longest_pdf(bench)
        bench.once(longest, *flags)  # The server loads its pipeline on the first request.
        runs = bench.race(
            {
                "script": partial(bench.peer, "docling_script.py", pdfs, server.url),
                "pdfmill": partial(bench.once, pdfs, *flags),
                "hybrid": partial(bench.once, pdfs, *flags, "--engine=hybrid"),
            }
        )
        row("time against the plain script", runs["pdfmill"].secs / runs["script"].secs, most=1)
        row("hybrid: speed against it", runs["script"].secs / runs["hybrid"].secs, least=2.5)
        # With three slots, the nth chunk to end makes room for chunk n + 3.
        ends, starts = (_moments(runs["pdfmill"], name) for name in ("CHUNK_DONE", "SUBMIT"))
        free = sum(start - end for end, start in zip(ends, starts[3:], strict=False))
        row("share of slot time spent cutting and uploading", free / 3 / (ends[-1] - starts[0]))
        compare_splitting(bench, "docling-serve", longest, *flags)
