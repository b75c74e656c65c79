"""The ways in. Each ends as a file in the input folder."""

import contextlib
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Header, Request, Response
from starlette.responses import JSONResponse

from pdfmill.converter.output.result import Result
from pdfmill.store.document import Document
from pdfmill.web import schemas
from pdfmill.web.backend import Backend
from pdfmill.web.keys import folder_for
from pdfmill.web.refusals import RefusalError, may_refuse
from pdfmill.web.routes.parameters import (
    BAD_BODY,
    LOCATION,
    Folder,
    TheBackend,
    Wait,
    location_of,
    read_json,
    takes,
)
from pdfmill.web.routes.results import whole_result
from pdfmill.web.upload import Drop
from pdfmill.web.waiting import LONGEST_WAIT, is_pending

router = APIRouter()

_FILE = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "required": ["file"], "properties": {"file": _FILE}}
_REFUSALS = (*BAD_BODY, "gone", "failed", "disk_full")
_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"model": Result, "description": "With `wait`: the result.", "headers": LOCATION},
    202: {
        "model": schemas.Document,
        "description": "The file is on disk and in the queue, and will outlast a crash.",
        "headers": LOCATION,
    },
}


@router.post(
    "/v1/documents",
    responses=_ANSWERS | may_refuse(*_REFUSALS, "not_multipart"),
    openapi_extra=takes("multipart/form-data", _FORM),
)
async def upload(
    backend: TheBackend, request: Request, wait: Wait = 0, folder: Folder = ""
) -> Response:
    """Upload a file."""
    receive = partial(backend.uploads.from_form, request)
    return await _answer(backend, await _take(backend, receive, folder, wait, request))


@router.post(
    "/v1/fetch",
    responses=_ANSWERS | may_refuse(*_REFUSALS, "fetch_failed", "fetch_stalled"),
    openapi_extra=takes("application/json", schemas.Fetch.model_json_schema()),
)
async def fetch(
    backend: TheBackend, request: Request, wait: Wait = 0, folder: Folder = ""
) -> Response:
    """Have pdfmill download a file. It answers as an upload does."""
    if not backend.settings.fetch_from:
        raise RefusalError("forbidden", "Fetching is off. Name the hosts with --fetch-from.")
    body = await read_json(backend, request, schemas.Fetch)
    receive = partial(backend.uploads.from_url, body.url)
    return await _answer(backend, await _take(backend, receive, folder, wait, request))


@router.put(
    "/process",
    response_model=list[schemas.LoadedPage],
    responses=may_refuse(*_REFUSALS),
    openapi_extra=takes("application/octet-stream", _FILE),
)
async def process(
    backend: TheBackend,
    request: Request,
    x_filename: Annotated[str, Header(description="The file's name, percent-encoded.")] = "",
    folder: Folder = "",
) -> Response:
    """Open WebUI's external document loader. It waits, and keeps the file like any upload."""
    receive = partial(backend.uploads.from_body, request, unquote(x_filename))
    document = await _take(backend, receive, folder, LONGEST_WAIT, request)
    lists = [await _loaded_pages(backend, document)]
    # A guest is checked as each result is read. A part that is being moved has no file to judge by.
    for part in await backend.call(backend.queue.batches.documents_of, document):
        with backend.waiting.limit.counted():
            part = await backend.waiting.until_finished(part, LONGEST_WAIT, request)
        lists.append(await _loaded_pages(backend, part))
    pages = b"[%b]" % b",".join(filter(None, (each[1:-1] for each in lists)))
    return Response(pages, headers=location_of(document), media_type="application/json")


async def _loaded_pages(backend: Backend, document: Document) -> bytes:
    """Return a JSON array."""
    if is_pending(document):  # The loader would take a 202 for the pages.
        message = "The file is kept, but it is not converted yet. Send it again later."
        raise RefusalError("unavailable", message, id=document.id)
    pages: bytes = await backend.readers.read("loaded_pages", document, backend.guest, document.id)
    return pages


async def _take(
    backend: Backend,
    receive: Callable[[Drop], Awaitable[Document]],
    folder: str,
    secs: float,
    request: Request,
) -> Document:
    folder = folder_for(backend.key, folder)
    if backend.guest:
        await backend.call(backend.guest.require_drop, folder)
    # The wait is counted first, so that a client which is refused has left nothing behind.
    with backend.waiting.limit.counted() if secs else contextlib.nullcontext():
        document = await receive(Drop(folder, urgent=bool(secs)))
        return await backend.waiting.until_finished(document, secs, request) if secs else document


async def _answer(backend: Backend, document: Document) -> Response:
    response: Response
    if is_pending(document):
        response = JSONResponse(backend.documents.view(document).model_dump(), 202)
    else:
        response = await whole_result(backend, document)
    response.headers.update(location_of(document))
    return response
