"""Having children read results and draw pages. They take none of the conversions' slots."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from starlette.requests import ClientDisconnect, Request

from pdfmill.errors import AttemptError, DocumentError
from pdfmill.settings.live import LiveSettings
from pdfmill.settings.passwords import passwords_to_try
from pdfmill.store.document import Document
from pdfmill.system.children.child import Call
from pdfmill.system.children.pool import ChildPool
from pdfmill.web import files
from pdfmill.web.child.errors import ReplacedFileError, check_page
from pdfmill.web.guests import Guest
from pdfmill.web.refusals import RefusalError, RequestLimit
from pdfmill.web.server import in_thread

DRAW_SECS = 30
_READ_SECS = 120
_CHILDREN = 2
_MOST_REQUESTS = 64
_QUIET_SECS = 60
_PARTS = {
    "page": dict[str, Any],
    "review": dict[str, Any],
    "passages": bytes,
    "tables": bytes,
    "table_csv": bytes,
    "loaded_pages": bytes,
}
"""What each function of `child.results` returns."""


class Readers:
    """Text and pictures have separate children, so a page that is slow to draw delays no text."""

    def __init__(self, live: LiveSettings) -> None:
        self._live = live
        self._settings = settings = live.now
        self._text = _Children(settings.chunk_memory, "results being read")
        self._pictures = _Children(settings.chunk_memory, "pages being drawn")

    async def read(
        self, part: str, document: Document, guest: Guest | None, *arguments: object
    ) -> Any:
        """`part` names a function of `child.results`."""
        target = f"pdfmill.web.child.results:{part}"
        open_file = partial(files.open_result, document, self._settings, guest)
        try:
            return await self._text.call(
                Call(target, arguments, _PARTS[part], _READ_SECS), open_file
            )
        except ReplacedFileError:
            raise files.result_gone(document) from None
        except AttemptError as error:
            raise _refusal("The result cannot be read in parts", error, document) from None

    async def draw(
        self, document: Document, guest: Guest | None, page: int, width: int, request: Request
    ) -> bytes:
        files.require_converted(document)
        check_page(page, document.pages or 0)
        target = "pdfmill.web.child.pictures:draw"
        open_file = partial(files.open_original, document, self._settings, guest)
        settings = self._live.of(document.path)
        passwords = await in_thread(passwords_to_try, settings, document.password)
        call = Call(target, (document.path, page, width, passwords), bytes, DRAW_SECS)
        try:
            png: bytes = await self._pictures.call(call, open_file, request)
        except (AttemptError, DocumentError) as error:
            raise _refusal("The page cannot be drawn", error, document) from None
        return png

    def close(self) -> None:
        self._text.close()
        self._pictures.close()


def _refusal(what: str, error: AttemptError | DocumentError, document: Document) -> RefusalError:
    message = f"{what}: {error.detail or error.code.replace('_', ' ')}."
    return RefusalError("failed", message, code=error.code, id=document.id)


class _Children:
    """Children that start at the first request and end after a quiet minute.

    So an idle daemon has none, and no document stays in their memory. The event loop calls it.
    """

    def __init__(self, memory: int, kind: str) -> None:
        self._memory = memory
        self._limit = RequestLimit(_MOST_REQUESTS, kind)
        self._turns = asyncio.Semaphore(_CHILDREN)
        self._pool: ChildPool | None = None
        self._running = 0
        self._timer: asyncio.TimerHandle | None = None

    async def call(
        self, call: Call, open_file: Callable[[], BinaryIO], request: Request | None = None
    ) -> Any:
        """With a `request`, nothing is done for a client that left while it waited its turn."""

        def run(pool: ChildPool) -> Any:
            with open_file() as file:
                arguments = file, *(call.arguments or ())
                return pool.call(
                    call.target, *arguments, returns=call.returns, timeout=call.timeout
                )

        with self._limit.counted():
            async with self._turns:
                if request and await request.is_disconnected():
                    raise ClientDisconnect
                try:
                    return await in_thread(run, self._begin())
                finally:
                    self._end()

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.close()

    def _begin(self) -> ChildPool:
        self._running += 1
        if self._timer:
            self._timer.cancel()
        self._pool = self._pool or ChildPool(self._memory)
        return self._pool

    def _end(self) -> None:
        self._running -= 1
        if not self._running:
            self._timer = asyncio.get_running_loop().call_later(_QUIET_SECS, self.close)
