"""Health, status and metrics."""

import time

from fastapi import APIRouter
from starlette.responses import PlainTextResponse, Response

from pdfmill.service.report.metrics import CONTENT_TYPE
from pdfmill.service.report.status import Status
from pdfmill.web.guests import status_for
from pdfmill.web.refusals import RefusalError
from pdfmill.web.routes.parameters import TheBackend
from pdfmill.web.schemas import Health

router = APIRouter()


@router.get("/v1/status")
async def status(backend: TheBackend) -> Status:
    """What is waiting, running, done and failed. The same as `pdfmill status --json`."""
    snapshot = await backend.call(backend.snapshot)
    if backend.guest:
        return await backend.call(status_for, backend.guest, snapshot, backend.documents.get)
    return snapshot


@router.get("/healthz", openapi_extra={"security": [{}]})
async def health(backend: TheBackend) -> Health:
    """Whether every loop of the daemon still runs. Restart it on a 503."""
    if stuck := backend.health.stuck(time.monotonic()):
        raise RefusalError("unavailable", f"These loops are stuck: {', '.join(stuck)}.")
    return Health(status="ok")


@router.get("/readyz", openapi_extra={"security": [{}]})
async def readiness(backend: TheBackend) -> Health:
    """Whether a file dropped now would be converted."""
    await health(backend)
    # It needs no key, so it names causes, and none of the files and hosts in their reasons.
    if causes := backend.health.waits_for():
        raise RefusalError("unavailable", f"Work waits for: {', '.join(causes)}.")
    return Health(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(backend: TheBackend) -> Response:
    """Metrics for Prometheus."""
    return Response(await backend.call(backend.metrics), media_type=CONTENT_TYPE)
