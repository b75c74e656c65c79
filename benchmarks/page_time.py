"""Measure the CPU time that the built-in engine takes to read a page, with no OCR.

python -m benchmarks.page_time FOLDER [--against ../other/.venv/bin/python]

The checkouts take turns, and each document counts with its quickest round, so that other work on
the machine disturbs both alike.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

# This runs in the other checkout too, so it uses only names that every release has.
_READ = """
import gc, json, pathlib, sys, time
import pypdfium2
from pdfmill.engines.builtin.reader import read
from pdfmill.engines.protocol import Request

gc.set_threshold(20_000)  # As in a child process.
for path in map(pathlib.Path, sys.argv[1:]):
    count = len(pypdfium2.PdfDocument(path))
    start = time.process_time()
    read(Request(path, tuple(range(1, count + 1)), count, "off"))
    print(json.dumps([path.name, count, time.process_time() - start]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.page_time", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--against", metavar="PYTHON", help="the interpreter of another checkout")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if not (files := sorted(arguments.folder.resolve().glob("*.pdf"))):
        parser.error(f"no PDF in {arguments.folder}")
    pythons = [sys.executable, *filter(None, [arguments.against])]
    pages, seconds = {}, [{} for _ in pythons]
    for _ in range(arguments.rounds):
        for python, best in zip(pythons, seconds, strict=True):
            for name, count, spent in _measured(python, files):
                pages[name], best[name] = count, min(spent, best.get(name, spent))
    print(f"{'ms a page':44} pages    here" + "   other   ratio" * (len(pythons) - 1))
    for name, count in pages.items():
        _print_row(name, count, [best[name] for best in seconds])
    _print_row("all", sum(pages.values()), [sum(best.values()) for best in seconds])


def _measured(python: str, files: list[Path]) -> list[list]:
    command = [os.path.abspath(python), "-I", "-c", _READ, *files]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def _print_row(name: str, pages: int, seconds: list[float]) -> None:
    figures = [1000 * each / pages for each in seconds] + [seconds[0] / s for s in seconds[1:]]
    print(f"{name[:44]:44} {pages:5}" + "".join(f"{figure:8.2f}" for figure in figures))


if __name__ == "__main__":
    main()
