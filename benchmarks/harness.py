"""Timing whole processes, side by side."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from tests.support.box import Box

MIB = 2**20
OURS, OTHER = "pdfmill", "the other checkout"


@dataclass(frozen=True)
class Run:
    secs: float
    peak: int
    """The most resident memory of the process itself, without its children."""
    folder: Path


@dataclass(frozen=True)
class Bench:
    scratch: Path
    corpus: Path
    rounds: int
    other: str | None = None
    """The interpreter of another checkout, to measure side by side."""
    kills: int = 1000
    search: bool = True
    workers: bool = False
    """These three are for `chaos`."""

    @property
    def checkouts(self) -> dict[str, str]:
        """The interpreter of each, by its name in the report."""
        return {OURS: sys.executable} | ({OTHER: self.other} if self.other else {})

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    @contextlib.contextmanager
    def box(self, python: str = sys.executable) -> Iterator[Box]:
        with contextlib.closing(Box(self.folder())) as box:
            box.python = python
            yield box

    def once(self, pdfs: Path, *flags: object, python: str = sys.executable) -> Run:
        """`pdfmill run --once` on a copy of `pdfs`, from a cold start with an empty cache."""
        folder = self.folder()
        shutil.copytree(pdfs, folder / "input", copy_function=os.link)
        run = timed(folder, python, "-m", "pdfmill", "run", "--once", "--settle=0", *flags)
        results, files = list((folder / "outputs").iterdir()), list(pdfs.iterdir())
        assert len(results) == len(files), f"{len(results)} results for {len(files)} files"
        return run

    def sides(self, pdfs: Path, *flags: object) -> dict[str, Callable[[], Run]]:
        """`once` for each checkout, to enter in a race."""
        return {
            name: partial(self.once, pdfs, *flags, python=python)
            for name, python in self.checkouts.items()
        }

    def peer(self, script: str, *arguments: object, python: object = sys.executable) -> Run:
        """One of the plain scripts in `peers/`, which write Markdown where they are run."""
        return timed(self.folder(), python, Path(__file__).with_name("peers") / script, *arguments)

    def race(self, runners: Mapping[str, Callable[[], Run]]) -> dict[str, Run]:
        """Each one's median run. They take turns, so that a slow spell falls on all alike."""
        runs: dict[str, list[Run]] = {name: [] for name in runners}
        for _ in range(self.rounds):
            for name, runner in runners.items():
                runs[name].append(runner())
        medians = {}
        for name, each in runs.items():
            middle = statistics.median_high(run.secs for run in each)
            medians[name] = next(run for run in each if run.secs == middle)
            print(f"    {name}: {', '.join(f'{run.secs:.2f}' for run in each)} s", flush=True)
        return medians


def timed(folder: Path, *command: object) -> Run:
    os.sync()
    peak, started = 0, time.monotonic()
    with (folder / "stderr.log").open("wb") as log:
        process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
        status = Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            for line in status.read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1]) * 1024
            time.sleep(0.02)
    assert process.returncode == 0, (folder / "stderr.log").read_text()[-2000:]
    return Run(time.monotonic() - started, peak, folder)


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


def against_other(what: str, runs: Mapping[str, Run], most: float = 1) -> None:
    """Print our time and memory as shares of the other checkout's, if one ran."""
    if other := runs.get(OTHER):
        row(f"{what}: time against {OTHER}", runs[OURS].secs / other.secs, most=most)
        row(f"{what}: the daemon's peak against it", runs[OURS].peak / other.peak)


def row(what: str, value: float, *, most: float | None = None, least: float | None = None) -> None:
    verdict = ""
    if most is not None:
        verdict = f"target ≤ {most:g}: {'met' if value <= most else 'MISSED'}"
    if least is not None:
        verdict = f"target ≥ {least:g}: {'met' if value >= least else 'MISSED'}"
    print(f"  {what:<66}{value:>10.3f}  {verdict}", flush=True)
