"""Building the page and the API from the daemon's parts, and running them."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import replace

from starlette.types import Receive, Scope, Send

from pdfmill.events import log
from pdfmill.model import Memory
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.service.intake.intake import Intake
from pdfmill.service.report.health import Health
from pdfmill.service.report.live import LiveStatus
from pdfmill.service.report.metrics import Metrics, gauges_text
from pdfmill.service.report.output import listening
from pdfmill.service.report.status import Status
from pdfmill.settings.fields import Key
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.narrowed import narrowed
from pdfmill.system.loops import Loops
from pdfmill.web.app import application
from pdfmill.web.backend import Backend
from pdfmill.web.documents import Documents
from pdfmill.web.guard import NEEDS_NO_KEY, Guard
from pdfmill.web.guests import Guest, guest_id, without_reasons
from pdfmill.web.keys import Keyring
from pdfmill.web.readers import Readers
from pdfmill.web.server import bind, running, url_of
from pdfmill.web.trends import Trends
from pdfmill.web.upload import Uploads
from pdfmill.web.waiting import Waiting

_MOST_NARROWED = 32
"""So many sets of folders keep their connection to the queue."""


@contextlib.contextmanager
def serve(
    live: LiveSettings,
    queue: Queue,
    *,
    intake: Intake,
    dispatcher: Dispatcher,
    health: Health,
    status: LiveStatus,
    memory: Callable[[], Memory | None],
    loops: Loops,
) -> Iterator[None]:
    """Raises ConfigError if the address cannot be used, or needs a key that is not set."""
    settings = live.now
    assert settings.listen
    keyring, metrics = Keyring(live), Metrics(status.snapshot)
    documents = Documents(live, queue, intake, dispatcher)
    backend = Backend(
        live=live,
        health=health,
        snapshot=status.snapshot,
        metrics=metrics.text,
        documents=documents,
        queue=queue,
        uploads=Uploads(live, queue, intake),
        waiting=Waiting(documents.find),
        readers=Readers(live),
        trends=Trends(memory, settings.mem_high),
    )

    routes = application()

    queue_of = functools.lru_cache(_MOST_NARROWED)(functools.partial(narrowed, settings.state))

    def narrowed_to(key: Key) -> Backend:
        own = queue_of(key.folders)

        def snapshot() -> Status:
            return without_reasons(status.snapshot_of(own, key.sees))

        gauges = functools.partial(gauges_text, snapshot)
        return replace(backend, key=key, queue=own, snapshot=snapshot, metrics=gauges)

    async def backend_for(scope: Scope) -> Backend:
        if key := scope["key"]:
            return (
                replace(backend, key=key) if key.sees_all else await backend.call(narrowed_to, key)
            )
        names_nothing = NEEDS_NO_KEY.fullmatch(scope["path"]) or scope["path"] == "/metrics"
        if names_nothing or (uid := guest_id(scope)) is None:
            return backend
        return replace(backend, guest=await backend.call(Guest, uid, settings))

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # HEAD is GET, less the body, which uvicorn leaves out. FastAPI would refuse it.
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        await routes(
            {**scope, "method": method, "backend": await backend_for(scope)}, receive, send
        )

    with (
        contextlib.ExitStack() as stack,
        bind(settings.listen, loopback_only=not keyring.is_locked()) as listener,
        listening(metrics.count),
        listening(backend.waiting.notice),
        contextlib.closing(backend.readers),
        running(Guard(app, settings.listen, keyring), listener, loops),
        contextlib.closing(backend.waiting),
    ):
        stack.callback(queue_of.cache_clear)
        loops.start("trends", backend.trends.step)
        log.info("LISTENING", url=url_of(listener))
        yield
