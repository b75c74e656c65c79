"""The page's files, and the routes that only the page uses. None of these is public."""

import time
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from starlette.responses import JSONResponse

from pdfmill.model import shown
from pdfmill.system.names import NEVER_READ, SUFFIXES, why_not_taken
from pdfmill.web.keys import folder_for
from pdfmill.web.routes.parameters import PageNumber, TheBackend, TheDocument

router = APIRouter(include_in_schema=False)

_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
# Read now, so that an upgrade under a running daemon cannot mix two versions.
_FILES = {
    file.name: (file.read_bytes(), _TYPES[file.suffix])
    for file in Path(__file__).parents[1].joinpath("static").iterdir()
    if file.suffix in _TYPES
}


@router.get("/")
async def index() -> Response:
    return await static("index.html")


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _FILES:
        raise HTTPException(404)
    content, media_type = _FILES[name]
    return Response(content, media_type=media_type)


@router.get("/page/kinds")
async def kinds(backend: TheBackend) -> dict[str, Any]:
    folder = folder_for(backend.key, "")
    accept = backend.settings.of(f"{folder}/").kinds
    suffixes = [suffix for each in SUFFIXES.values() for suffix in each]
    reasons = {suffix: why_not_taken(f"a{suffix}", accept) for suffix in suffixes}
    return {
        "folder": shown(folder),
        "may_write": not backend.key or backend.key.write,
        "search": backend.settings.search,
        "accepted": [suffix for suffix in suffixes if not reasons[suffix]],
        "refused": reasons | NEVER_READ,
        "otherwise": why_not_taken("a", accept),
    }


@router.get("/page/trends")
async def trends(backend: TheBackend, span: Literal["hour", "day"] = "hour") -> dict[str, Any]:
    return await backend.call(backend.trends.over, backend.queue, span, time.time())


@router.get("/page/reviews/{id}/{n}")
async def review(backend: TheBackend, document: TheDocument, n: PageNumber) -> Response:
    page = await backend.readers.read("review", document, backend.guest, n)
    return JSONResponse(page | {"hard_engine": backend.live.of(document.path).engine_for_doubts})


@router.get("/page/doubts")
async def doubts(backend: TheBackend) -> list[dict[str, object]]:
    return await backend.call(backend.documents.doubts, backend.queue, backend.guest)
