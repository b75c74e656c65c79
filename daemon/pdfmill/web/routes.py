"""The routes. `openapi.json` describes all but those under /page, which are the page's own."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from pdfmill.service.intake.intake import Intake
from pdfmill.service.pipeline import Pipeline
from pdfmill.service.report import live, metrics
from pdfmill.store.document import Document
from pdfmill.store.history import STAGES
from pdfmill.web import query, results
from pdfmill.web.documents import Catalogue
from pdfmill.web.preview import preview
from pdfmill.web.refusals import RefusalError
from pdfmill.web.server import in_thread
from pdfmill.web.trends import SPANS, Trends
from pdfmill.web.upload import Uploads
from pdfmill.web.waiting import Waiting, is_pending

T = TypeVar("T")

_HERE = Path(__file__).parent
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_LISTED, _MOST_LISTED = 50, 1000


class Routes:
    def __init__(self, pipeline: Pipeline, intake: Intake) -> None:
        self._pipeline = pipeline
        self._settings = pipeline.settings
        self._snapshot = partial(live.snapshot, pipeline, intake)
        self._documents = Catalogue(pipeline, intake)
        self._uploads = Uploads(pipeline.settings, pipeline.queue, intake)
        self.waiting = Waiting(self._documents.find)
        self.metrics = metrics.Metrics(self._snapshot)
        self.trends = Trends(pipeline)
        # Read now, so that an upgrade under a running daemon cannot mix two versions.
        self._static = {
            file.name: (file.read_bytes(), _TYPES[file.suffix])
            for file in (_HERE / "static").iterdir()
            if file.suffix in _TYPES
        }
        self._description = (_HERE / "openapi.json").read_bytes()
        self._readers = asyncio.Semaphore(16)
        self._parsers = asyncio.Semaphore(2)
        """Few, since each holds a whole result in memory."""

    def app(self) -> ASGIApp:
        document = "/v1/documents/{id}"
        router = Router(
            [
                Route("/", self._file),
                Route("/static/{name}", self._file),
                Route("/healthz", self._health),
                Route("/readyz", self._readiness),
                Route("/metrics", self._metrics),
                Route("/v1/openapi.json", self._openapi),
                Route("/v1/status", self._status),
                Route("/v1/documents", self._list_or_upload, methods=["GET", "POST"]),
                Route(document, self._document),
                Route(document + "/result", self._result),
                Route(document + "/pages/{n}", self._page),
                Route(document + "/retry", self._retry, methods=["POST"]),
                Route("/page/trends", self._trends),
                Route("/page/previews/{id}", self._preview),
            ],
            redirect_slashes=False,
        )

        async def app(scope: Scope, receive: Receive, send: Send) -> None:
            # Within an app the router raises its 404 and 405, and the guard makes JSON of them.
            await router({**scope, "app": router}, receive, send)

        return app

    async def _file(self, request: Request) -> Response:
        if not (found := self._static.get(request.path_params.get("name", "index.html"))):
            raise HTTPException(404)
        return Response(found[0], media_type=found[1])

    async def _openapi(self, _: Request) -> Response:
        return Response(self._description, media_type="application/json")

    async def _health(self, _: Request) -> Response:
        if not live.is_turning(self._pipeline, time.monotonic()):
            raise RefusalError("unavailable", "The scanner or the dispatcher has stalled.")
        return JSONResponse({"status": "ok"})

    async def _readiness(self, request: Request) -> Response:
        """It needs no key, so it names causes, and none of the files and hosts in their reasons."""
        await self._health(request)
        if not live.is_ready(self._pipeline, time.monotonic()):
            causes = [pause.cause for pause in self._pipeline.pauses.current() if pause.blocks]
            raise RefusalError("unavailable", f"Work waits for: {', '.join(causes) or 'engine'}.")
        return JSONResponse({"status": "ok"})

    async def _metrics(self, _: Request) -> Response:
        return Response(await self._read(self.metrics.text), media_type=metrics.CONTENT_TYPE)

    async def _status(self, _: Request) -> Response:
        return JSONResponse(dataclasses.asdict(await self._read(self._snapshot)))

    async def _list_or_upload(self, request: Request) -> Response:
        return await (self._upload if request.method == "POST" else self._list)(request)

    async def _list(self, request: Request) -> Response:
        found = await self._read(
            self._documents.search,
            query.search(request),
            query.choices(request, "state", STAGES),
            query.whole_number(request, "before"),
            query.whole_number(request, "limit", _MOST_LISTED) or _LISTED,
        )
        return JSONResponse(found)

    async def _upload(self, request: Request) -> Response:
        secs = query.wait(request)
        # The place is taken first, so that a client which is refused has left nothing behind.
        with self.waiting.places.one() if secs else contextlib.nullcontext():
            document = await self._uploads.receive(request, urgent=bool(secs))
            if secs:
                document = await self.waiting.until_finished(document, secs, request)
        if is_pending(document):
            return self._accepted(document)
        response = await self._whole(document)
        response.headers["Location"] = _location(document)
        return response

    async def _document(self, request: Request) -> Response:
        return JSONResponse(self._documents.view(await self._named_in(request)))

    async def _result(self, request: Request) -> Response:
        secs = query.wait(request)
        document = await self._named_in(request)
        if secs and is_pending(document):
            with self.waiting.places.one():
                await self._read(self._documents.hurry, document)
                document = await self.waiting.until_finished(document, secs, request)
        return await self._whole(document)

    async def _page(self, request: Request) -> Response:
        number = query.page_number(request)
        document = await self._named_in(request)
        async with self._parsers:
            result = await in_thread(results.read_result, document, self._settings)
            return JSONResponse(results.page_of(result, number))

    async def _retry(self, request: Request) -> Response:
        return self._accepted(await self._read(self._documents.retry, request.path_params["id"]))

    async def _trends(self, request: Request) -> Response:
        span = min(query.choices(request, "span", SPANS), default="hour")
        return JSONResponse(await self._read(self.trends.over, span, time.time()))

    async def _preview(self, request: Request) -> Response:
        first = query.whole_number(request, "from") or 1
        document = await self._named_in(request)
        async with self._parsers:
            result = await in_thread(results.read_result, document, self._settings)
            return JSONResponse(await in_thread(preview, result, first))

    async def _named_in(self, request: Request) -> Document:
        return await self._read(self._documents.find, request.path_params["id"])

    async def _whole(self, document: Document) -> Response:
        return results.whole(await self._read(results.open_result, document, self._settings))

    async def _read(self, work: Callable[..., T], *arguments: object) -> T:
        async with self._readers:
            return await in_thread(work, *arguments)

    def _accepted(self, document: Document) -> Response:
        return JSONResponse(self._documents.view(document), 202, {"Location": _location(document)})


def _location(document: Document) -> str:
    return f"/v1/documents/{document.id}"
