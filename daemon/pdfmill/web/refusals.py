"""Every way in which a request is refused. Each answer is JSON, with a code and a message."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse

from pdfmill.errors import FAILURES, PdfmillError
from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.web.child.errors import NoSuchPageError


class Refusal(NamedTuple):
    status: int
    when: str
    headers: Mapping[str, str] = {}


_RETRY_LATER = {"Retry-After": "5"}
REFUSALS = {
    "bad_request": Refusal(400, "A parameter or the body is wrong."),
    "unauthorized": Refusal(401, "The key is missing or wrong.", {"WWW-Authenticate": "Bearer"}),
    "forbidden": Refusal(403, "The key or user may not do this, or a host is not allowed."),
    "not_found": Refusal(404, "There is no such document or page."),
    "method_not_allowed": Refusal(405, "The route takes another method."),
    "stalled": Refusal(408, "The body stopped coming.", {"Connection": "close"}),
    "not_ready": Refusal(409, "The document is not converted yet.", _RETRY_LATER),
    "not_failed": Refusal(409, "The document has not failed."),
    "not_redoable": Refusal(409, "The document is not done, or has no such engine."),
    "gone": Refusal(410, "It was erased, withdrawn, deleted or replaced."),
    "too_large": Refusal(413, "The file is over `--max-size`, or a JSON body over 64 KiB."),
    "not_multipart": Refusal(415, "The body is not a form."),
    "failed": Refusal(422, "The document failed. The code is its own, as in `needs_password`."),
    "busy": Refusal(429, "Too many requests of this kind are under way.", _RETRY_LATER),
    "server_error": Refusal(500, "A fault of pdfmill's."),
    "fetch_failed": Refusal(502, "The URL's server gave no document."),
    "unavailable": Refusal(503, "Work is held up, or a folder is away.", _RETRY_LATER),
    "fetch_stalled": Refusal(504, "The URL's server stopped sending."),
    "disk_full": Refusal(507, "The input folder's disk is full, or under `--min-free`."),
}


class RefusalError(Exception):
    """Raised anywhere under a route. The guard sends its `response`."""

    def __init__(self, kind: str, message: str, **fields: str) -> None:
        super().__init__(message)
        status, _, headers = REFUSALS[kind]
        body = {"code": kind, "message": shown(message), **fields}
        self.response = JSONResponse(body, status, headers)
        if "id" in fields:
            self.response.headers["Location"] = f"/v1/documents/{fields['id']}"


def failure(document_id: str, code: str, reason: str) -> RefusalError:
    return RefusalError("failed", f"{reason} {FAILURES[code].cure}", code=code, id=document_id)


def no_such_document() -> RefusalError:
    return RefusalError("not_found", "No document has this id, or it has left the history.")


def may_refuse(*kinds: str) -> dict[int | str, dict[str, Any]]:
    """These refusals as a route's `responses`, for the OpenAPI description."""
    lines: dict[int, list[str]] = {}
    for kind in kinds:
        status, when, _ = REFUSALS[kind]
        lines.setdefault(status, []).append(when if kind == "failed" else f"`{kind}`: {when}")
    # Not as a `model`, which FastAPI would give the media type of the route's own answer.
    body = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    return {status: {"description": " ".join(it), "content": body} for status, it in lines.items()}


def wrong_values(faults: list[Any]) -> RefusalError:
    """From pydantic's list of errors. It quotes no value, since one may be a password."""

    def explain(fault: dict[str, Any]) -> str:
        names = [each for each in fault["loc"] if isinstance(each, str)]
        return f"{f'`{names[-1]}`' if names else 'The body'} is wrong. {fault['msg']}."

    return RefusalError("bad_request", " ".join(map(explain, faults[:3])))


def answer(error: Exception) -> JSONResponse:
    """The response for whatever a route raised."""
    match error:
        case RefusalError():
            return error.response
        case NoSuchPageError():
            return RefusalError("not_found", str(error)).response
        case ClientDisconnect():
            return RefusalError("bad_request", "The request was cut short.").response
        case PdfmillError():
            return RefusalError("unavailable", str(error)).response
    log.error("INTERNAL_ERROR", part="web", exc_info=error)
    return RefusalError("server_error", "pdfmill failed. The log has the traceback.").response


class RequestLimit:
    """Refuses a request when `most` of its kind are under way. Only the event loop uses it."""

    def __init__(self, most: int, kind: str) -> None:
        self._most = most
        self._kind = kind
        self._count = 0

    @contextlib.contextmanager
    def counted(self) -> Iterator[None]:
        if self._count >= self._most:
            raise RefusalError("busy", f"There are {self._most} {self._kind}. Try again shortly.")
        self._count += 1
        try:
            yield
        finally:
            self._count -= 1
