"""pdfmill's local engines against plain loops."""

import json
import re
import shutil
import sys
from functools import partial
from pathlib import Path

import pypdfium2
from rapidfuzz.distance import Levenshtein

from benchmarks.documents import distinct_copies, scan
from benchmarks.harness import OURS, Bench, Run, against_other, row
from tests.support.box import Box

MARKITDOWN = Path(__file__).parents[1] / ".venv/peers/bin/python"
COPIES = 10
QUICK_PEERS = "liteparse", "pdf_inspector"


def results(run: Run) -> list[dict]:
    return [json.loads(path.read_bytes()) for path in sorted((run.folder / "outputs").iterdir())]


def backlog(bench: Bench) -> None:
    pdfs = distinct_copies(bench.corpus, bench.folder(), COPIES)
    loops = {name: partial(bench.peer, f"{name}_loop.py", pdfs) for name in QUICK_PEERS}
    runs = bench.race(loops | bench.sides(pdfs, "--ocr=off"))
    secs = runs[OURS].secs
    row("pages", sum(result["pages"] for result in results(runs[OURS])))
    row("time against a liteparse loop", secs / runs["liteparse"].secs, most=0.90)
    row("time against a pdf-inspector loop", secs / runs["pdf_inspector"].secs)
    against_other("backlog", runs)
    pymupdf4llm = _scaled_up(bench, "pymupdf4llm", sys.executable)
    row("speed against pymupdf4llm", pymupdf4llm / secs, least=35)


def markitdown(bench: Bench) -> None:
    pdfs = distinct_copies(bench.corpus, bench.folder(), COPIES)
    secs = bench.race({OURS: partial(bench.once, pdfs, "--ocr=off")})[OURS].secs
    row("speed against markitdown", _scaled_up(bench, "markitdown", MARKITDOWN) / secs, least=15)


def _scaled_up(bench: Bench, peer: str, python: object) -> float:
    """A slow peer's seconds for all copies, from one of them. Its start-up is not multiplied."""
    start_up = bench.peer(f"{peer}_loop.py", bench.folder(), python=python).secs
    one = bench.peer(f"{peer}_loop.py", bench.corpus, python=python).secs
    row(f"{peer}, seconds for one copy", one)
    return start_up + (one - start_up) * COPIES


def deciding(bench: Bench) -> None:
    """The cost of `--ocr auto` on the documents in which it then finds nothing to read."""
    surveyed = bench.once(distinct_copies(bench.corpus, bench.folder(), 1))
    sound, ocr_pages = bench.folder(), 0
    for result in results(surveyed):
        submits = Box(surveyed.folder).events().named("SUBMIT")
        chunks = sum(event["doc"] == result["source_file"] for event in submits)
        read = sum(span["ocr"] for span in result["page_map"])
        ocr_pages += read
        if not read and chunks == result["chunks"]:
            shutil.copy(surveyed.folder / "completed" / result["completed_file"], sound)
    pdfs = distinct_copies(sound, bench.folder(), COPIES)
    runs = bench.race({o: partial(bench.once, pdfs, f"--ocr={o}") for o in ("off", "auto")})
    row("pages of one copy that OCR read", ocr_pages)
    row("pages in the documents that need none", sum(r["pages"] for r in results(runs["auto"])))
    row("time of --ocr auto against off, on those", runs["auto"].secs / runs["off"].secs, most=1.10)


def scans(bench: Bench) -> None:
    pdfs = bench.folder()
    pdf, truth = scan(20, "scan")
    (pdfs / "scan.pdf").write_bytes(pdf)
    runs = bench.race({"loop": partial(bench.peer, "rapidocr_loop.py", pdfs)} | bench.sides(pdfs))
    row("time against a RapidOCR loop", runs[OURS].secs / runs["loop"].secs, most=0.40)
    against_other("scans", runs)

    def accuracy(text: str) -> float:
        words = (re.findall(r"\w+", each) for each in (" ".join(truth), text))
        return Levenshtein.normalized_similarity(*words)

    theirs = accuracy((runs["loop"].folder / "scan.md").read_text())
    row("words right, the loop", theirs)
    row("words right, pdfmill", accuracy(results(runs[OURS])[0]["markdown"]), least=theirs)


def longest_pdf(bench: Bench) -> Path:
    """A folder with just the corpus's longest PDF."""
    folder = bench.folder()
    pages = {pdf: len(pypdfium2.PdfDocument(pdf)) for pdf in bench.corpus.glob("*.pdf")}
    longest = max(pages, key=pages.__getitem__)
    row("pages in the longest PDF", pages[longest])
    shutil.copy(longest, folder)
    return folder


def compare_splitting(bench: Bench, name: str, pdfs: Path, *flags: str, sizes=("10",)) -> None:
    runs = bench.race(
        {size: partial(bench.once, pdfs, f"--chunk-pages={size}", *flags) for size in (*sizes, "0")}
    )
    for size in sizes:
        row(f"{name}: time in chunks of {size} against whole", runs[size].secs / runs["0"].secs)


def splitting(bench: Bench) -> None:
    pdfs = longest_pdf(bench)
    copies = distinct_copies(bench.corpus, bench.folder(), 3)
    for name, files in (("builtin", pdfs), ("builtin, a backlog", copies)):
        compare_splitting(bench, name, files, "--ocr=off", sizes=("10", "50"))
    for engine in ("pymupdf", "pdfplumber", "pymupdf4llm"):
        compare_splitting(bench, engine, pdfs, f"--engine={engine}", "--ocr=off")
