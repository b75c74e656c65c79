"""Every way in which a request is refused. Each answer is JSON, with a code and a message."""

import contextlib
from collections.abc import Iterator

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from pdfmill.errors import FAILURES, PdfmillError
from pdfmill.events import log
from pdfmill.model import shown

STATUSES = {
    "bad_request": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "stalled": 408,
    "not_ready": 409,
    "not_failed": 409,
    "gone": 410,
    "too_large": 413,
    "not_multipart": 415,
    "busy": 429,
    "server_error": 500,
    "unavailable": 503,
    "disk_full": 507,
}
DOCUMENT_FAILED = 422
"""Its code is the document's own, from `errors.FAILURES`."""

_RETRY_LATER = {"Retry-After": "5"}
_HEADERS = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "stalled": {"Connection": "close"},
    "not_ready": _RETRY_LATER,
    "busy": _RETRY_LATER,
    "unavailable": _RETRY_LATER,
}


class RefusalError(Exception):
    def __init__(
        self, code: str, message: str, *, status: int | None = None, **details: str
    ) -> None:
        super().__init__(message)
        self.response = JSONResponse(
            {"code": code, "message": shown(message), **details},
            status or STATUSES[code],
            _HEADERS.get(code),
        )


def failure(document_id: str, code: str, reason: str) -> RefusalError:
    message = f"{reason} {FAILURES[code].cure}"
    return RefusalError(code, message, status=DOCUMENT_FAILED, id=document_id)


def answer(error: Exception) -> JSONResponse:
    """The response for whatever a route raised."""
    match error:
        case RefusalError():
            return error.response
        case HTTPException(status_code=405, headers=headers):
            response = RefusalError("method_not_allowed", "See the Allow header.").response
            response.headers.update(headers or {})
            return response
        case HTTPException():
            return RefusalError("not_found", "No such route. See /v1/openapi.json.").response
        case ClientDisconnect():
            return RefusalError("bad_request", "The request was cut short.").response
        case PdfmillError():
            return RefusalError("unavailable", str(error)).response
    log.error("INTERNAL_ERROR", part="web", exc_info=error)
    return RefusalError("server_error", "pdfmill failed. The log has the traceback.").response


class Places:
    """Room for so many requests of one kind. Only the event loop counts, so it needs no lock."""

    def __init__(self, most: int, kind: str) -> None:
        self._most = most
        self._kind = kind
        self._taken = 0

    @contextlib.contextmanager
    def one(self) -> Iterator[None]:
        if self._taken >= self._most:
            raise RefusalError("busy", f"There are {self._most} {self._kind}. Try again shortly.")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1
