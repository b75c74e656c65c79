"""Building the page and the API from the daemon's parts, and running them."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from starlette.types import Receive, Scope, Send

from pdfmill.events import log
from pdfmill.model import Memory
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.service.intake.intake import Intake
from pdfmill.service.report.health import Health
from pdfmill.service.report.metrics import Metrics
from pdfmill.service.report.output import listening
from pdfmill.service.report.status import Status
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.system.loops import Loops
from pdfmill.web.app import application
from pdfmill.web.backend import Backend
from pdfmill.web.documents import Documents
from pdfmill.web.guard import NEEDS_NO_KEY, Guard, key_of
from pdfmill.web.readers import Readers
from pdfmill.web.server import bind, running, url_of
from pdfmill.web.trends import Trends
from pdfmill.web.upload import Uploads
from pdfmill.web.visitors import Guest, guest_id
from pdfmill.web.waiting import Waiting


@contextlib.contextmanager
def serve(
    live: LiveSettings,
    queue: Queue,
    *,
    intake: Intake,
    dispatcher: Dispatcher,
    health: Health,
    snapshot: Callable[[], Status],
    memory: Callable[[], Memory | None],
    loops: Loops,
) -> Iterator[None]:
    """Raises ConfigError if the address cannot be used, or needs a key that is not set."""
    settings = live.now
    assert settings.listen
    key = key_of(settings)
    documents = Documents(settings, queue, intake, dispatcher)
    backend = Backend(
        live=live,
        health=health,
        snapshot=snapshot,
        metrics=Metrics(snapshot),
        documents=documents,
        feed=queue.feed,
        uploads=Uploads(live, queue, intake),
        waiting=Waiting(documents.find),
        readers=Readers(live),
        trends=Trends(queue, memory, settings.mem_high),
    )

    routes = application()

    async def backend_for(scope: Scope) -> Backend:
        names_nothing = NEEDS_NO_KEY.fullmatch(scope["path"]) or scope["path"] == "/metrics"
        if key or names_nothing or (uid := guest_id(scope)) is None:
            return backend
        return replace(backend, guest=await backend.call(Guest, uid, settings))

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        # HEAD is GET, less the body, which uvicorn leaves out. FastAPI would refuse it.
        method = "GET" if scope["method"] == "HEAD" else scope["method"]
        await routes(
            {**scope, "method": method, "backend": await backend_for(scope)}, receive, send
        )

    with (
        bind(settings.listen, loopback_only=not key) as listener,
        listening(backend.metrics.count),
        listening(backend.waiting.notice),
        contextlib.closing(backend.readers),
        running(Guard(app, settings.listen, key), listener, loops),
        contextlib.closing(backend.waiting),
    ):
        loops.start("trends", backend.trends.step)
        log.info("LISTENING", url=url_of(listener))
        yield
