"""Ten times the documents, pages or bytes."""

import random
import time
from pathlib import Path

from benchmarks.documents import report, write_large_scan
from benchmarks.harness import MIB, OURS, Bench, against_other, row
from pdfmill.engines.builtin.reader import read
from pdfmill.engines.protocol import Request
from tests.support.drawn import drawn
from tests.support.pdfs import make_pdf


def many(bench: Bench) -> None:
    race = bench.race(bench.sides(_one_pagers(bench, 1000)))
    against_other("1000 documents", race, most=0.8)
    few, lots = race[OURS], bench.once(_one_pagers(bench, 10_000))
    for count, run in ((1000, few), (10_000, lots)):
        row(f"{count} documents: ms each", run.secs / count * 1000)
        row(f"{count} documents: the daemon's peak, MiB", run.peak / MIB)
    row("time per document, 10,000 against 1,000", lots.secs / 10 / few.secs, most=1.2)
    row("memory, 10,000 against 1,000", lots.peak / few.peak, most=1.3)


def _one_pagers(bench: Bench, count: int) -> Path:
    pdfs = bench.folder()
    for number in range(count):
        (pdfs / f"{number}.pdf").write_bytes(make_pdf(1, f"n{number}"))
    return pdfs


def long(bench: Bench) -> None:
    per_page = {}
    for pages in (500, 5000):
        pdfs = bench.folder()
        (pdfs / "long.pdf").write_bytes(report(pages, "long"))
        runs = bench.race(bench.sides(pdfs))
        per_page[pages] = runs[OURS].secs / pages
        row(f"{pages} pages: ms each", per_page[pages] * 1000)
        row(f"{pages} pages: the daemon's peak, MiB", runs[OURS].peak / MIB)
        against_other(f"{pages} pages", runs)
    row("time per page, 5,000 against 500", per_page[5000] / per_page[500], most=1.5)


def large(bench: Bench) -> None:
    pdfs = bench.folder()
    write_large_scan(pdfs / "scan.pdf", 2**30)
    run = bench.once(pdfs)
    row("a 1 GiB scan: seconds, with OCR", run.secs)
    row("the daemon's peak, MB", run.peak / 1e6, most=200)


def crowded(bench: Bench) -> None:
    """In this process, so that start-up does not flatter the ratio."""
    secs = {}
    for count in (2000, 20_000):

        def scatter(paper, count=count):
            chance = random.Random(1)
            for at in range(count):
                paper.write(chance.uniform(20, 2300), chance.uniform(20, 2300), f"word{at}", 6)

        path = bench.folder() / "crowded.pdf"
        path.write_bytes(drawn(scatter, size=(2400, 2400)))
        start = time.process_time()
        read(Request(path, (1,), 1, "off"))
        secs[count] = time.process_time() - start
        row(f"{count:,} scattered spans: CPU seconds", secs[count])
    row("time, 20,000 spans against 2,000", secs[20_000] / secs[2000], most=20)
