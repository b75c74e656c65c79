"""The parameters that several routes take."""

import json
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Query, Request
from pydantic import AfterValidator, BaseModel, ValidationError

from pdfmill.settings.values import subfolder
from pdfmill.store.document import Document
from pdfmill.web.backend import Backend
from pdfmill.web.keys import require_allowed
from pdfmill.web.refusals import RefusalError, wrong_values
from pdfmill.web.waiting import LONGEST_WAIT

M = TypeVar("M", bound=BaseModel)

_LARGEST_JSON = 2**16
BAD_BODY = ("bad_request", "stalled", "too_large", "busy")
"""The refusals of any route that reads a body."""
LOCATION = {"Location": {"description": "The document's path.", "schema": {"type": "string"}}}


async def _backend(request: Request) -> Backend:
    backend: Backend = request.scope["backend"]
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]
# For the description only: an id or a page that cannot exist is not found, like any other.
Id = Annotated[str, Path(json_schema_extra={"pattern": "^[0-9a-f]{16}$"})]
PageNumber = Annotated[int, Path(description="From 1.", json_schema_extra={"minimum": 1})]
Folder = Annotated[
    str,
    Query(max_length=1000, description="A subfolder of the input folder, whose settings apply."),
    AfterValidator(subfolder),
]
Wait = Annotated[
    float,
    Query(
        ge=0,
        le=LONGEST_WAIT,
        description="Seconds to wait for the result. The document goes ahead of the backlog.",
    ),
]


async def admit(backend: TheBackend, request: Request) -> None:
    """The whole application depends on it. A route names its document `id`."""
    if backend.key:
        asked = request.method, request.path_params.get("id")
        await backend.call(require_allowed, backend.key, backend.queue, *asked)


async def _document(backend: TheBackend, id: Id) -> Document:
    return await backend.call(backend.documents.find, id)


TheDocument = Annotated[Document, Depends(_document)]


def location_of(document: Document) -> dict[str, str]:
    return {"Location": f"/v1/documents/{document.id}"}


async def read_json(backend: Backend, request: Request, model: type[M]) -> M:
    """Whatever the Content-Type says, since `curl -d` calls every body a form."""
    body = b""
    with backend.json_bodies.counted():
        async for block in request.stream():
            if len(body := body + block) > _LARGEST_JSON:
                raise RefusalError("too_large", f"The JSON is over {_LARGEST_JSON:,} bytes.")
    try:
        return model.model_validate(json.loads(body or b"{}"))
    except ValidationError as error:
        raise wrong_values(error.errors()) from None
    except (ValueError, RecursionError):
        raise RefusalError("bad_request", "The body is not JSON.") from None


def takes(media_type: str, schema: dict[str, Any], *, required: bool = True) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its body itself."""
    return {"requestBody": {"required": required, "content": {media_type: {"schema": schema}}}}
