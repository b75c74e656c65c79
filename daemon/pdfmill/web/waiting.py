"""Clients that wait for a document's end."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from functools import partial

from starlette.requests import Request

from pdfmill.service.report.output import Event
from pdfmill.store.document import UNFINISHED, Document
from pdfmill.web.refusals import Places
from pdfmill.web.server import in_thread

MOST_WAITING = 64
LONGEST_WAIT = 3600

_LOOK_EVERY = 1.0
"""For what no event tells of: a client that has left, or another process's `forget`."""


def is_pending(document: Document) -> bool:
    """One that is being redone has its earlier result meanwhile."""
    return document.state in UNFINISHED and not document.redo


class Waiting:
    def __init__(self, find: Callable[[str], Document]) -> None:
        self.places = Places(MOST_WAITING, "requests waiting already")
        self._find = find
        self._bells: dict[Callable[[], object], str] = {}
        """How to wake each waiting request, and the document that it waits for."""
        self._dismissed = False

    async def until_finished(self, document: Document, secs: float, request: Request) -> Document:
        """The document as it is at its end, or when the time is up."""
        deadline = time.monotonic() + secs
        rung = asyncio.Event()
        bell = partial(asyncio.get_running_loop().call_soon_threadsafe, rung.set)
        self._bells[bell] = document.id
        try:
            while is_pending(document := await in_thread(self._find, document.id)):
                left = deadline - time.monotonic()
                if left <= 0 or self._dismissed or await request.is_disconnected():
                    break
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(rung.wait(), min(left, _LOOK_EVERY))
                rung.clear()
        finally:
            del self._bells[bell]
        return document

    def notice(self, event: Event) -> None:
        if event["event"] in ("DOC_DONE", "DOC_FAILED"):
            for bell, document_id in self._bells.copy().items():
                if document_id == event.get("id"):
                    bell()

    def dismiss(self) -> None:
        """pdfmill is stopping. Each client is answered now, and can ask again after the restart."""
        self._dismissed = True
        for bell in self._bells.copy():
            bell()
