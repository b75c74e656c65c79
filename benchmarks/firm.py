"""One box with many folders, each with its settings and its key, and a long history."""

import contextlib
import signal
import statistics
import time

import psutil

from benchmarks.harness import Bench, cpu_seconds, row
from pdfmill.model import Stamp
from pdfmill.store import Queue
from tests.support.box import Box
from tests.support.site import ANY_PORT, Site

FOLDERS, HISTORY = 1000, 100_000
PAGES = ("/v1/documents?state=done,failed", "/v1/changes", "/v1/status")


def keys(bench: Bench) -> None:
    names = [f"team-{number}" for number in range(FOLDERS)]
    with bench.box() as box:
        _configure(box, names)
        _invent_history(box, names)
        daemon = psutil.Process(box.start(f"--listen={ANY_PORT}").pid)
        site = Site(box.wait_for("LISTENING")[0]["url"])
        for key in (names[-1], "half"):
            for page in PAGES:
                before = cpu_seconds(daemon)
                first, *others = (_first_line(site, page, key) for _ in range(6))
                most = None if page == "/v1/status" else 0.2
                row(f"{key}, {page}: seconds, the first time", first, most=most)
                row("  median of 5 more", statistics.median(others), most=most)
                row("  the daemon's CPU time for each", (cpu_seconds(daemon) - before) / 6)
        started = time.monotonic()
        daemon.send_signal(signal.SIGHUP)
        box.wait_for("RELOADED")
        row("seconds for a reload", time.monotonic() - started)


def _first_line(site: Site, path: str, key: str) -> float:
    """The feed sends its first 500 changes together, and any other answer is one line."""
    started = time.monotonic()
    with site.begin("GET", path, X_Api_Key=key) as connection:
        answer = connection.getresponse()
        assert (answer.status, bool(answer.readline())) == (200, True)
    return time.monotonic() - started


def _configure(box: Box, names: list[str]) -> None:
    tables = [f"[folders.{name}]\nformats = 'md'\nocr_lang = 'de'" for name in names]
    for key, folders in {**{name: [name] for name in names}, "half": names[::2]}.items():
        (box.root / f"{key}.key").write_text(key)
        tables.append(f"[keys.{key}]\nkey_file = '{key}.key'\nfolders = {folders}")
    (box.root / "pdfmill.toml").write_text("\n".join(tables))


def _invent_history(box: Box, names: list[str]) -> None:
    (box.root / ".pdfmill").mkdir()
    queue = Queue(box.root / ".pdfmill", owner=True)
    with contextlib.closing(queue), queue.database.transaction():
        for number in range(HISTORY):
            stem, sha256 = f"{names[number % FOLDERS]}/{number}", f"{number:064x}"
            pdf, output, when = f"{stem}.pdf", f"{stem}.json", time.time() - HISTORY + number
            done = {"output": output, "completed": pdf, "sha256": sha256, "finished_at": when}
            queue.documents.add(pdf, Stamp(1, 1, 1), state="done", pages=1, **done)
            queue.feed.put(sha256, pdf, output, pdf)
