"""A document's result and its original, whole or in parts."""

import mimetypes
import os
from collections.abc import AsyncIterator
from typing import Annotated, Any, BinaryIO
from urllib.parse import quote

from fastapi import APIRouter, Query, Request, Response
from starlette.responses import StreamingResponse

from pdfmill.converter.output.result import Result
from pdfmill.model import PASSAGE_CHARS
from pdfmill.store.document import Document
from pdfmill.system.names import result_stem
from pdfmill.web import schemas
from pdfmill.web.backend import Backend
from pdfmill.web.files import open_original, open_result, open_searchable
from pdfmill.web.refusals import may_refuse
from pdfmill.web.routes.parameters import PageNumber, TheBackend, TheDocument, Wait
from pdfmill.web.server import in_thread
from pdfmill.web.waiting import is_pending

router = APIRouter(prefix="/v1/documents/{id}")

_BLOCK = 2**18
_NO_RESULT = may_refuse("bad_request", "not_found", "not_ready", "gone", "failed", "busy")


def _bytes_of(media_type: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}}


@router.get("/result", response_model=Result, responses=_NO_RESULT)
async def get_result(
    backend: TheBackend, document: TheDocument, request: Request, wait: Wait = 0
) -> Response:
    """The JSON in the output folder, byte for byte."""
    if wait and is_pending(document):
        with backend.waiting.limit.counted():
            if not backend.key or backend.key.write:
                await backend.call(backend.documents.hurry, document)
            document = await backend.waiting.until_finished(document, wait, request)
    return await whole_result(backend, document)


@router.get("/parts", responses=may_refuse("not_found", "gone"))
async def get_parts(backend: TheBackend, document: TheDocument) -> schemas.Parts:
    """The documents that were cut from a batch, in order."""
    parts = await backend.call(backend.documents.parts_of, document, backend.guest)
    return schemas.Parts(parts=list(map(backend.documents.view, parts)))


@router.get("/pages/{n}", responses=_NO_RESULT)
async def get_page(backend: TheBackend, document: TheDocument, n: PageNumber) -> schemas.Page:
    """One page of the result."""
    return schemas.Page(**await backend.readers.read("page", document, backend.guest, n))


@router.get(
    "/pages/{n}/image", response_class=Response, responses=_bytes_of("image/png") | _NO_RESULT
)
async def get_page_image(
    backend: TheBackend,
    document: TheDocument,
    request: Request,
    n: PageNumber,
    width: Annotated[int, Query(ge=100, le=3000, description="In pixels.")] = 1200,
) -> Response:
    """A picture of one page of the original. A very tall page comes out narrower than `width`."""
    return Response(
        await backend.readers.draw(document, backend.guest, n, width, request),
        media_type="image/png",
    )


@router.get("/passages", response_model=schemas.Passages, responses=_NO_RESULT)
async def get_passages(
    backend: TheBackend,
    document: TheDocument,
    max_chars: Annotated[int, Query(ge=1, description="No passage is longer.")] = PASSAGE_CHARS,
) -> Response:
    """The result as passages for a search index, cut along its own structure."""
    passages = await backend.readers.read("passages", document, backend.guest, max_chars)
    return Response(passages, media_type="application/json")


@router.get("/tables", response_model=schemas.Tables, responses=_NO_RESULT)
async def get_tables(backend: TheBackend, document: TheDocument) -> Response:
    """Each table of the result, whole across its pages."""
    tables = await backend.readers.read("tables", document, backend.guest)
    return Response(tables, media_type="application/json")


@router.get("/tables/{n}", response_class=Response, responses=_bytes_of("text/csv") | _NO_RESULT)
async def get_table(backend: TheBackend, document: TheDocument, n: PageNumber) -> Response:
    """One table as CSV, in which no cell can become a formula."""
    table = await backend.readers.read("table_csv", document, backend.guest, n)
    return Response(table, media_type="text/csv")


@router.get(
    "/source",
    response_class=Response,
    responses=_bytes_of("*/*") | may_refuse("not_found", "gone"),
)
async def get_source(backend: TheBackend, document: TheDocument) -> Response:
    """The original, whether it is waiting, completed or failed."""
    file = await backend.call(open_original, document, backend.settings, backend.guest)
    return _download(file, os.path.basename(document.name))


@router.get(
    "/searchable", response_class=Response, responses=_bytes_of("application/pdf") | _NO_RESULT
)
async def get_searchable(backend: TheBackend, document: TheDocument) -> Response:
    """The searchable copy of a scan."""
    file = await backend.call(open_searchable, document, backend.settings, backend.guest)
    return _download(file, f"{result_stem(os.path.basename(document.name))}.pdf")


def _download(file: BinaryIO, name: str) -> Response:
    response = _streamed(file, mimetypes.guess_type(name)[0] or "application/octet-stream")
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return response


async def whole_result(backend: Backend, document: Document) -> Response:
    file = await backend.call(open_result, document, backend.settings, backend.guest)
    return _streamed(file, "application/json")


def _streamed(file: BinaryIO, media_type: str) -> Response:
    async def blocks() -> AsyncIterator[bytes]:
        with file:
            while block := await in_thread(file.read, _BLOCK):
                yield block

    length = {"Content-Length": str(os.fstat(file.fileno()).st_size)}
    return StreamingResponse(blocks(), headers=length, media_type=media_type)
