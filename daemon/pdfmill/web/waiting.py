"""Requests that wait: for a document's end, or for the next change."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from starlette.requests import Request

from pdfmill.service.report.output import Event
from pdfmill.store.document import UNFINISHED, Document
from pdfmill.web.refusals import RequestLimit
from pdfmill.web.server import in_thread

T = TypeVar("T")

MOST_WAITING = 64
LONGEST_WAIT = 3600

_LOOK_EVERY = 1.0
"""For what no event tells of: a client that has left, or another process's `forget`."""


def is_pending(document: Document) -> bool:
    """One that is being redone has its earlier result meanwhile."""
    return document.state in UNFINISHED and not document.redo


class Waiting:
    """Requests wait on the event loop. `notice` and `close` wake them from other threads."""

    def __init__(self, find: Callable[[str], Document]) -> None:
        self.limit = RequestLimit(MOST_WAITING, "requests waiting already")
        self._find = find
        self._wakers: dict[Callable[[], object], str | None] = {}
        """How to wake each request, and the id that it waits for. None stands for any."""
        self._closed = False

    async def until_finished(self, document: Document, secs: float, request: Request) -> Document:
        """The document as it is at its end, or when the time is up."""
        find = partial(self._find, document.id)
        return await self.until(find, lambda now: not is_pending(now), secs, request, document.id)

    async def until(
        self,
        look: Callable[[], T],
        is_enough: Callable[[T], bool],
        secs: float,
        request: Request,
        document_id: str | None = None,
    ) -> T:
        """What `look` gives, once that is enough or the time is up. It may block."""
        deadline = time.monotonic() + secs
        woken = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
        self._wakers[wake] = document_id
        try:
            while not is_enough(seen := await in_thread(look)):
                left = deadline - time.monotonic()
                if left <= 0 or self._closed or await request.is_disconnected():
                    break
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(woken.wait(), min(left, _LOOK_EVERY))
                woken.clear()
        finally:
            del self._wakers[wake]
        return seen

    def notice(self, event: Event) -> None:
        if event["event"] in ("DOC_DONE", "DOC_FAILED"):
            for wake, document_id in self._wakers.copy().items():
                if document_id in (None, event.get("id")):
                    wake()

    def close(self) -> None:
        """pdfmill is stopping. Each client is answered now, and can ask again after the restart."""
        self._closed = True
        for wake in self._wakers.copy():
            wake()
