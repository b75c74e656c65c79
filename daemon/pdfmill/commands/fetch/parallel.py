"""Many downloads at once, each recorded as it ends."""

import queue
import threading
import time
from collections import deque
from collections.abc import Generator, Sequence

from pdfmill.commands.fetch.downloader import Downloader
from pdfmill.commands.fetch.lists import Link
from pdfmill.commands.fetch.record import Record
from pdfmill.errors import StorageError
from pdfmill.model import shown
from pdfmill.service.download.transfer import FetchError
from pdfmill.system.disk.mounts import is_low

_STOP_PATIENCE = 2


def fetch_all(
    links: Sequence[Link], downloader: Downloader, record: Record, workers: int, min_free: int
) -> Generator[tuple[Link, str | None], None, None]:
    """Each link as it ends, with the reason if it failed. Closing this stops the others."""
    waiting = deque([*links, *[None] * workers])  # A None ends each thread.
    ended: queue.SimpleQueue[tuple[Link, str | None] | Exception] = queue.SimpleQueue()

    def work() -> None:
        try:
            while not downloader.cancel.is_set() and (link := waiting.popleft()):
                ended.put((link, _fetch_one(link, downloader, record, min_free)))
        except Exception as error:
            ended.put(error)

    # Not a ThreadPoolExecutor, which would make Ctrl-C wait for every silent server.
    threads = [threading.Thread(target=work, daemon=True) for _ in links[:workers]]
    try:
        for thread in threads:
            thread.start()
        for _ in links:
            if isinstance(outcome := ended.get(), Exception):
                raise outcome
            yield outcome
    finally:
        downloader.cancel.set()
        deadline = time.monotonic() + _STOP_PATIENCE
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(0, deadline - time.monotonic()))


def _fetch_one(link: Link, downloader: Downloader, record: Record, min_free: int) -> str | None:
    if is_low(downloader.folder, min_free):  # A full disk would stop the daemon too.
        raise StorageError(
            f"The disk of {shown(downloader.folder)} has less than --min-free left. "
            "Free some space, and run this again."
        )
    failure = None
    try:
        downloader.fetch(link)
    except FetchError as error:
        failure = str(error)
    record.note(link.url, failure)
    return failure
