"""All that the routes work with."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from pdfmill.service.report.health import Health
from pdfmill.service.report.status import Status
from pdfmill.settings import Settings
from pdfmill.settings.fields import Key
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.web.documents import Documents
from pdfmill.web.guests import Guest
from pdfmill.web.readers import Readers
from pdfmill.web.refusals import RequestLimit
from pdfmill.web.server import in_thread
from pdfmill.web.trends import Trends
from pdfmill.web.upload import Uploads
from pdfmill.web.waiting import Waiting

T = TypeVar("T")

_MOST_THREADS = 16
_MOST_JSON_BODIES = 64


@dataclass(frozen=True)
class Backend:
    """One for each run. Routes use it on the event loop, and `call` whatever may block."""

    live: LiveSettings
    health: Health
    snapshot: Callable[[], Status]
    metrics: Callable[[], bytes]
    documents: Documents
    queue: Queue
    """To read from. For a key it holds only that key's folders, as do `snapshot` and `metrics`."""
    uploads: Uploads
    waiting: Waiting
    readers: Readers
    trends: Trends
    key: Key | None = None
    guest: Guest | None = None
    """Set in the copy for a request by a user who may not do everything."""
    json_bodies: RequestLimit = field(
        default_factory=lambda: RequestLimit(_MOST_JSON_BODIES, "JSON bodies on their way")
    )
    _threads: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_MOST_THREADS))

    @property
    def settings(self) -> Settings:
        return self.live.now

    async def call(self, work: Callable[..., T], *arguments: object) -> T:
        async with self._threads:
            return await in_thread(work, *arguments)
