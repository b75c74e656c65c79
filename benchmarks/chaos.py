"""`kill -9` at random while documents arrive, and then an audit of every file."""

import contextlib
import hashlib
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.harness import Bench, row
from tests.support.box import Box
from tests.support.pdfs import make_pdf, page_text

FAULTS = ("lost", "doubled", "mismatched", "wrongly failed", "converted twice", "left over")
_REUSED_NAME = "scan.pdf"


@dataclass(frozen=True)
class Drop:
    name: str
    label: str
    pages: int
    content: bytes


def chaos(bench: Bench) -> None:
    with bench.box() as box:
        dropped, landings = rampage(box, documents=1000, kills=500, seed=1)
        row("documents", len(dropped))
        row("kills", landings.pop("kills"))
        for state, count in sorted(landings.items()):
            row(f"kills that caught a document {state}", count)
        for fault, names in audit(box, dropped).items():
            row(fault, len(names), most=0)


def rampage(box: Box, documents: int, kills: int, seed: int) -> tuple[list[Drop], Counter[str]]:
    """What was dropped, and how many kills caught a document in each state."""
    rng, dropped, landings = random.Random(seed), [], Counter[str]()
    arrivals = _arrivals(box, rng)
    box.environment["PDFMILL_CHUNK_PAGES"] = "10"  # So that kills fall between a document's chunks.
    for kill in range(kills):
        while len(dropped) < documents * (kill + 1) // kills:
            dropped.append(next(arrivals))
        with box.spawn("--heartbeat=0.5", stderr=subprocess.PIPE) as daemon:
            _let_live(daemon, rng)
            daemon.kill()
        landings.update(["kills", *_states(box)])
    box.run("run", "--once", timeout=3600)
    return dropped, landings


def _arrivals(box: Box, rng: random.Random) -> Iterator[Drop]:
    """Of all lengths, some in subfolders, and some under a scanner's one name if it is free."""
    for number in range(sys.maxsize):
        name = rng.choice((_REUSED_NAME, f"{number}.pdf", f"{number}.pdf", f"sub/{number}.PDF"))
        if (box.input / name).exists():
            name = f"{number}.pdf"
        label, pages = f"n{number}", rng.choice((1, 1, 2, 5, 12, 25))
        drop = Drop(name, label, pages, make_pdf(pages, label))
        box.drop(name, drop.content)
        yield drop


def _let_live(daemon: subprocess.Popen[bytes], rng: random.Random) -> None:
    """By the clock, most kills would hit a starting or idle daemon. So most wait for some event.

    PROGRESS counts as one, so that a daemon with nothing to do is killed soon too.
    """
    if rng.random() < 0.2:
        time.sleep(rng.uniform(0, 1.5))
        return
    wanted = rng.choice((b"CHUNK_DONE", b"CHUNK_DONE", b"DOC_DONE", b'"event"'))
    left = rng.randint(1, 8)
    assert daemon.stderr
    for line in daemon.stderr:
        left -= wanted in line or b"PROGRESS" in line
        if not left:
            time.sleep(rng.uniform(0, 0.012))
            return
    raise AssertionError("the daemon ended by itself")


def _states(box: Box) -> set[str]:
    """Read from a copy, so that the next daemon finds the queue just as the kill left it."""
    copy = box.root / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir()
    for file in (box.root / ".pdfmill").glob("queue.db*"):
        shutil.copy(file, copy)
    with contextlib.closing(sqlite3.connect(copy / "queue.db")) as queue:
        with contextlib.suppress(sqlite3.OperationalError):  # Killed before it made its tables.
            return {
                state for (state,) in queue.execute("SELECT state FROM documents WHERE unfinished")
            }
        return set()


def audit(box: Box, dropped: list[Drop]) -> dict[str, list[str]]:
    """The names that suffered each kind of fault."""
    faults: dict[str, list[str]] = {fault: [] for fault in FAULTS}
    results: dict[str, list[dict]] = {}
    for file in box.outputs.rglob("*.json"):
        result = json.loads(file.read_bytes())
        results.setdefault(result["sha256"], []).append(result)
    copies = Counter((box.completed / name).read_bytes() for name in box.files("completed"))
    for drop in dropped:
        found = results.get(hashlib.sha256(drop.content).hexdigest(), [])
        if not found or not copies[drop.content]:
            faults["lost"].append(drop.name)
        elif len(found) > 1 or copies[drop.content] > 1:
            faults["doubled"].append(drop.name)
        elif not _is_true_to(drop, found[0], box):
            faults["mismatched"].append(drop.name)

    done = set()
    for event in box.events():
        chunk = event.get("doc"), event.get("chunk")
        if event["event"] == "DOC_FAILED":
            faults["wrongly failed"].append(event["doc"])
        elif event["event"] == "CHUNK_DONE" and event["doc"] != _REUSED_NAME:
            done.add(chunk)
        elif event["event"] == "SUBMIT" and chunk in done:
            faults["converted twice"].append(event["doc"])
    published = (*box.files("outputs"), *box.files("completed"))
    temporary = [name for name in published if ".pdfmill-" in name]
    faults["left over"] = [*temporary, *box.files("input"), *box.files(".pdfmill/copies")]
    return faults


def _is_true_to(drop: Drop, result: dict, box: Box) -> bool:
    texts = [result["markdown"][span["start"] : span["end"]].strip() for span in result["page_map"]]
    return (
        texts == [page_text(number, drop.label) for number in range(1, drop.pages + 1)]
        and result["source_file"] == drop.name
        and (box.completed / result["completed_file"]).read_bytes() == drop.content
    )
