"""`kill -9` at random while documents arrive, are split, redone and forgotten. Then an audit."""

import contextlib
import hashlib
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from benchmarks.drops import Drop, make_batch_drop, make_drop
from benchmarks.fleet import Fleet, fleet_for
from benchmarks.harness import Bench, row
from pdfmill.store import Queue
from pdfmill.store.database import NoQueueError
from pdfmill.store.document import UNFINISHED
from pdfmill.store.search import delete_index
from pdfmill.system.disk.files import sha256_of
from tests.support.box import Box
from tests.support.feed import Index, results

FAULTS = (
    "lost", "doubled", "mismatched", "wrongly failed", "converted twice", "left over",
    "kept though erased", "wrong in the index", "wrong in search",
)  # fmt: skip
BATCH = "-batch.pdf"
EVERY_KIND = (".pdf", ".pdf", ".pdf", ".PDF", ".docx", ".eml", ".tif", BATCH)

_REUSED_STEM = "scan"
_COMMANDS_PER_KILL = 0.4


def chaos(bench: Bench) -> None:
    """Half of the kills go to each of two boxes, which run side by side."""

    def suffer(seed: int, on_collision: str) -> tuple["Trial", dict[str, list[str]]]:
        with (
            bench.box() as box,
            fleet_for(box) if bench.workers else contextlib.nullcontext() as fleet,
        ):
            trial = Trial(box, seed, on_collision, EVERY_KIND, search=bench.search, fleet=fleet)
            trial.run(documents=bench.kills, kills=bench.kills // 2)
            return trial, trial.audit()

    choices = ("keep", "overwrite")
    with ThreadPoolExecutor() as threads:
        outcomes = threads.map(suffer, (1, 2), choices)
        for on_collision, (trial, faults) in zip(choices, outcomes, strict=True):
            row(f"documents, with --on-collision {on_collision}", len(trial.dropped))
            for what, count in sorted(trial.counts.items()):
                row(what, count)
            for fault, names in faults.items():
                row(f"{fault} {' '.join(names[:3])}", len(names), most=0)


class Trial:
    """A box under random kills, with an index that follows its feed, and what it should hold."""

    def __init__(
        self,
        box: Box,
        seed: int,
        on_collision: str,
        suffixes: Sequence[str],
        *,
        search: bool = True,
        fleet: Fleet | None = None,
    ) -> None:
        self.dropped: list[Drop] = []
        self.counts = Counter[str]()
        self._box = box
        self._rng = random.Random(seed)
        self._overwrites = on_collision == "overwrite"
        self._suffixes = suffixes
        self._search = search
        self._fleet = fleet
        self._index = Index()
        self._indexed: list[tuple[str, str]] = []
        self._redone: set[str] = set()
        self._forgotten: set[Drop] = set()
        (box.root / "pdfmill.toml").write_text('[folders.mail]\nsplit = "PATCHT"')
        box.environment |= {
            "PDFMILL_ACCEPT": "pdf,images,office,mail",
            "PDFMILL_CHUNK_PAGES": "10",  # So that kills fall between a document's chunks.
            "PDFMILL_OCR": "off",
            "PDFMILL_SEARCH": str(search),
            "PDFMILL_ON_COLLISION": on_collision,
        }

    def run(self, documents: int, kills: int) -> None:
        for kill in range(kills):
            while len(self.dropped) < documents * (kill + 1) // kills:
                self._drop(len(self.dropped))
            with self._box.spawn("--heartbeat=0.5", stderr=subprocess.PIPE) as daemon:
                self._kill_at_random(daemon)
            self.counts["kills"] += 1
            self._read_queue()
        if self._fleet:
            self._fleet.await_workers()
        self._box.run("run", "--once", timeout=3600)

    def _drop(self, number: int) -> None:
        """Of all lengths, some in subfolders, and some under a scanner's one name if it is free."""
        suffix = self._rng.choice(self._suffixes)
        stem = self._rng.choice((_REUSED_STEM, number, number, f"sub/{number}"))
        name = f"{stem}{suffix.lower() if stem == _REUSED_STEM else suffix}"
        # One that a kill left claimed may yet be put back, and would then get another name.
        if stem == _REUSED_STEM and any(self._box.input.glob(f"*{name}")):
            name = f"{number}{suffix}"
        if suffix == BATCH:
            drop = make_batch_drop(f"mail/{number}.pdf", f"n{number}", self._rng.randint(1, 5))
            self.counts.update({"batches": 1, "parts": len(drop.parts)})
        else:
            drop = make_drop(name, f"n{number}", self._rng.choice((1, 1, 2, 5, 12, 25)))
        self._box.drop(drop.name, drop.content)
        self.dropped.append(drop)

    def _kill_at_random(self, daemon: subprocess.Popen[bytes]) -> None:
        """By the clock, most kills would hit a starting or idle daemon. So most follow an event.

        PROGRESS counts as one, so that a daemon with nothing to do is killed soon too.
        """
        rng = self._rng
        if rng.random() < 0.2:
            time.sleep(rng.uniform(0, 1.5))
            daemon.kill()
            return
        _await(daemon, b"RUN_START", 1)
        with self._command():
            wanted = rng.choice((b"CHUNK_DONE", b"CHUNK_DONE", b"DOC_DONE", b'"event"'))
            if self._fleet and (done := self._fleet.meddle(rng)):
                self.counts.update(done)
            _await(daemon, wanted, rng.randint(1, 8))
            time.sleep(rng.uniform(0, 0.012))
            daemon.kill()

    @contextlib.contextmanager
    def _command(self) -> Iterator[None]:
        """Now and then, `redo` or `forget` runs meanwhile. Some are killed too, and repeated."""
        rng, box, hashes = self._rng, self._box, {sha256 for _, sha256 in self._indexed}
        choices = [d for d in self.dropped if _sha256(d) in hashes and not _is_reused(d.name)]
        if not choices or rng.random() > _COMMANDS_PER_KILL:
            yield
            return
        drop = rng.choice(choices)
        if rng.random() < 0.5:
            arguments = ["redo", drop.name]
            self._redone.add(drop.name)
        else:
            arguments = ["forget", drop.name, "--yes", *["--this-copy"] * rng.randint(0, 1)]
            self._forgotten.add(drop)
        self.counts[f"runs of {arguments[0]}"] += 1
        with subprocess.Popen(
            [sys.executable, "-m", "pdfmill", *arguments],
            cwd=box.root,
            env=os.environ | box.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as command:
            yield
            if rng.random() < 0.3:
                command.kill()
        if command.returncode < 0:
            self.counts["of those, killed and run again"] += 1
            box.run(*arguments)

    def _read_queue(self) -> None:
        """From a copy, so that the next daemon finds the queue just as the kill left it."""
        copy = self._box.root / "copy"
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir()
        for file in (self._box.root / ".pdfmill").glob("queue.db*"):
            shutil.copy(file, copy)
        with contextlib.suppress(NoQueueError), contextlib.closing(Queue(copy)) as queue:
            states = {each.state for each in queue.documents.in_state(*UNFINISHED)}
            self.counts.update(f"kills that caught a document {state}" for state in states)
            self._indexed = self._index.catch_up(queue.feed.after)

    def audit(self) -> dict[str, list[str]]:
        """The names that suffered each kind of fault."""
        box = self._box
        faults: dict[str, list[str]] = {fault: [] for fault in FAULTS}
        published: dict[str, list[dict]] = {}
        for file in box.outputs.rglob("*.json"):
            result = json.loads(file.read_bytes())
            published.setdefault(result["sha256"], []).append(result)
        copies = Counter((box.completed / name).read_bytes() for name in box.files("completed"))
        last = {drop.name: drop for drop in self.dropped}
        for drop in self.dropped:
            found = published.get(_sha256(drop), [])
            if drop in self._forgotten or (self._overwrites and last[drop.name] is not drop):
                faults["kept though erased"] += [drop.name] * bool(found or copies[drop.content])
            elif not found or not copies[drop.content]:
                faults["lost"].append(drop.name)
            elif len(found) > 1 or copies[drop.content] > 1:
                faults["doubled"].append(drop.name)
            elif not _is_true_to(drop, found[0], box):
                faults["mismatched"].append(drop.name)
        for fault, name in self._faults_of_parts(published):
            faults[fault].append(name)
        faults["wrongly failed"] = [each["doc"] for each in box.events().named("DOC_FAILED")]
        faults["converted twice"] = [
            name for name in self._converted_twice() if _batch_of(name) not in self._redone
        ]
        temporary = [
            n for n in (*box.files("outputs"), *box.files("completed")) if ".pdfmill-" in n
        ]
        faults["left over"] = [*temporary, *box.files("input"), *box.files(".pdfmill/copies")]
        if self._fleet:
            faults["left over"] += self._fleet.lasting_chunks()
            chunks = box.events().named("CHUNK_DONE")
            self.counts["chunks that a worker read"] = sum("worker" in each for each in chunks)
        faults["wrong in the index"] = list(self._wrong_in_the_index())
        faults["wrong in search"] = self._wrong_in_search() if self._search else []
        return faults

    def _faults_of_parts(self, published: dict[str, list[dict]]) -> Iterator[tuple[str, str]]:
        """Parts are known by their text. Each is published once, unless it is redone."""
        everything = [result for results in published.values() for result in results]
        done = Counter(each["doc"] for each in self._box.events().named("DOC_DONE"))
        for drop in self.dropped:
            for number, text in enumerate(drop.parts):
                found = [result for result in everything if result["markdown"] == text]
                if drop in self._forgotten:
                    yield from (("kept though erased", each["source_file"]) for each in found)
                elif len(found) != 1:
                    yield "doubled" if found else "lost", f"{text} in {drop.name}"
                elif done[name := found[0]["source_file"]] > 1 and drop.name not in self._redone:
                    yield "doubled", name
                elif not _is_part_of(drop, number, found[0], published, self._box):
                    yield "mismatched", name

    def _wrong_in_search(self) -> list[str]:
        """The keys for which the built-in index differs from a fresh one."""
        followed = self._searchable()
        delete_index(self._box.root / ".pdfmill")
        self._box.run("run", "--once", timeout=3600)
        fresh = self._searchable()
        self.counts["passages and terms compared"] = fresh.total()
        return [key for key, *_ in (followed - fresh) + (fresh - followed)]

    def _searchable(self) -> Counter[tuple]:
        """Each passage of the built-in index, and each place of each term."""
        with contextlib.closing(sqlite3.connect(self._box.root / ".pdfmill/search.db")) as index:
            index.execute("CREATE VIRTUAL TABLE temp.terms USING fts5vocab(main, words, instance)")
            terms = "SELECT key, term, col, offset FROM terms LEFT JOIN passages ON number = doc"
            passages = "SELECT key, sha256, passage FROM passages"
            return Counter([*index.execute(terms), *index.execute(passages)])

    def _converted_twice(self) -> Iterator[str]:
        done = set()
        for event in self._box.events():
            chunk = event.get("doc"), event.get("chunk")
            if event["event"] == "CHUNK_DONE" and event["doc"]:  # `forget` blanks the name.
                done.add(chunk)
            elif event["event"] == "SUBMIT" and chunk in done and not _is_reused(event["doc"]):
                yield event["doc"]

    def _wrong_in_the_index(self) -> Iterator[str]:
        """In the one that has followed all along, and in one that starts now."""

        def changes(cursor: str | None) -> Iterator[dict]:
            lines = self._box.run("changes", f"--after={cursor or ''}").stdout.splitlines()
            return map(json.loads, lines)

        right = Counter(results(self._box))
        for index in (self._index, Index()):
            held = Counter(index.catch_up(changes))
            yield from (output for output, _ in (held - right) + (right - held))


def _await(daemon: subprocess.Popen[bytes], wanted: bytes, count: int) -> None:
    assert daemon.stderr
    for line in daemon.stderr:
        count -= wanted in line or b"PROGRESS" in line
        if not count:
            return
    raise AssertionError("the daemon ended by itself")


def _is_reused(name: str) -> bool:
    return name.startswith(_REUSED_STEM)


def _batch_of(name: str) -> str:
    return re.sub(r"-part\d+", "", name)


def _is_part_of(
    batch: Drop, number: int, result: dict, published: dict[str, list[dict]], box: Box
) -> bool:
    pages = dict.fromkeys(("first_page", "last_page"), 3 * number + 1)
    listed = {"name": result["source_file"], "sha256": result["sha256"], **pages}
    return (
        result["split_from"] == {"sha256": _sha256(batch), "source_file": batch.name, **pages}
        and [each["parts"][number] for each in published.get(_sha256(batch), [])] == [listed]
        and sha256_of(box.completed / result["completed_file"]) == result["sha256"]
    )


def _sha256(drop: Drop) -> str:
    return hashlib.sha256(drop.content).hexdigest()


def _is_true_to(drop: Drop, result: dict, box: Box) -> bool:
    texts = [result["markdown"][span["start"] : span["end"]].strip() for span in result["page_map"]]
    if drop.name.endswith(".eml"):  # Its fields stand above its text.
        texts = [text.rpartition("\n")[2] for text in texts]
    return (
        tuple(texts) == drop.texts
        and result["source_file"] == drop.name
        and (box.completed / result["completed_file"]).read_bytes() == drop.content
    )
