"""Run the named benchmarks, or all the quick ones, and print a row for each figure."""

import argparse
import os
import platform
import tempfile
import time
from importlib.metadata import version
from pathlib import Path

from benchmarks import chaos, firm, resting, scale, servers, soak, speed, workers
from benchmarks.documents import generated_corpus
from benchmarks.harness import Bench

QUICK = {
    "backlog": speed.backlog,
    "markitdown": speed.markitdown,
    "deciding": speed.deciding,
    "scans": speed.scans,
    "splitting": speed.splitting,
    "slots": servers.slots,
    "many": scale.many,
    "long": scale.long,
    "large": scale.large,
    "crowded": scale.crowded,
    "latency": resting.latency,
    "idle": resting.idle,
    "keys": firm.keys,
}
ON_REQUEST = {
    "docling": servers.docling,
    "chunks": servers.chunks,
    "chaos": chaos.chaos,
    "soak": soak.soak,
    "workers": workers.workers,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(QUICK | ON_REQUEST))
parser.add_argument("--corpus", type=Path, help="a folder of digital PDFs; default: generated")
parser.add_argument("--rounds", type=int, default=3, help="timed runs to take the median of")
parser.add_argument(
    "--against", metavar="PYTHON", type=os.path.abspath, help="the interpreter of another checkout"
)
parser.add_argument("--kills", type=int, default=1000, help="of the daemon, in chaos")
parser.add_argument("--workers", action="store_true", help="chaos with Redis and two workers")
parser.add_argument("--no-search", action="store_true", help="chaos without the search index")
arguments = parser.parse_args()
if unknown := set(arguments.names) - {*QUICK, *ON_REQUEST}:
    parser.error(f"no such benchmark: {', '.join(unknown)}")

# An installed package has its bytecode. Without it, each child would compile the checkout anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
packages = ("pdfmill", "pypdfium2", "liteparse", "pdf-inspector", "pymupdf4llm", "rapidocr")
versions = ", ".join(f"{name} {version(name)}" for name in packages)
cores = len(os.sched_getaffinity(0))
print(f"{cores} cores ({platform.machine()}), Python {platform.python_version()}, {versions}")
for name in arguments.names or QUICK:
    with tempfile.TemporaryDirectory(prefix="bench-") as scratch:
        corpus = arguments.corpus or generated_corpus(Path(scratch, "corpus"))
        print(f"\n{name}", flush=True)
        for_chaos = arguments.kills, not arguments.no_search, arguments.workers
        bench = Bench(
            Path(scratch), corpus.absolute(), arguments.rounds, arguments.against, *for_chaos
        )
        started = time.monotonic()
        (QUICK | ON_REQUEST)[name](bench)
        print(f"    ({time.monotonic() - started:.0f} s)")
