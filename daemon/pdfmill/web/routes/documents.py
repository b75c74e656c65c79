"""Listing documents, and acting on one."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from pdfmill.web import schemas
from pdfmill.web.refusals import may_refuse
from pdfmill.web.routes.parameters import (
    BAD_BODY,
    LOCATION,
    Id,
    TheBackend,
    TheDocument,
    location_of,
    read_json,
    takes,
)

router = APIRouter(prefix="/v1/documents")


@router.get("", responses=may_refuse("bad_request"))
async def list_documents(
    backend: TheBackend, query: Annotated[schemas.Search, Query()]
) -> schemas.Documents:
    """Search the documents."""
    return await backend.call(backend.documents.search, query, backend.queue, backend.guest)


@router.get("/{id}", responses=may_refuse("not_found", "gone"))
async def get_document(backend: TheBackend, document: TheDocument) -> schemas.Document:
    """A document's state and progress."""
    return backend.documents.view(document)


@router.post(
    "/{id}/retry",
    status_code=202,
    responses={
        202: {"headers": LOCATION},
        **may_refuse(*BAD_BODY, "not_found", "not_failed", "gone"),
    },
    openapi_extra=takes("application/json", schemas.Retry.model_json_schema(), required=False),
)
async def retry(
    backend: TheBackend, id: Id, request: Request, response: Response
) -> schemas.Document:
    """Queue a failed document again."""
    body = await read_json(backend, request, schemas.Retry)
    document = await backend.call(backend.documents.retry, id, body.password, backend.guest)
    response.headers.update(location_of(document))
    return backend.documents.view(document)


@router.post("/{id}/dismiss", responses=may_refuse("not_found", "not_failed", "gone"))
async def dismiss(backend: TheBackend, id: Id) -> schemas.Document:
    """Take a failure off the list, or accept a doubtful result until its text changes.

    A failed file stays where it is, and can still be retried.
    """
    return backend.documents.view(await backend.call(backend.documents.dismiss, id, backend.guest))


@router.post(
    "/{id}/redo",
    status_code=202,
    responses=may_refuse(*BAD_BODY, "not_found", "not_redoable", "gone"),
    openapi_extra=takes("application/json", schemas.Redo.model_json_schema()),
)
async def redo(backend: TheBackend, id: Id, request: Request) -> schemas.Document:
    """Convert a completed document again in another way. If that fails, it keeps its result."""
    body = await read_json(backend, request, schemas.Redo)
    document = await backend.call(backend.documents.redo, id, body.using, backend.guest)
    return backend.documents.view(document)
