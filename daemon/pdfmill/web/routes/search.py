"""Searching the passages."""

from typing import Annotated

from fastapi import APIRouter, Query

from pdfmill.errors import ConfigError
from pdfmill.store.feed import Entry
from pdfmill.store.search import search
from pdfmill.web import schemas
from pdfmill.web.refusals import RefusalError, may_refuse
from pdfmill.web.routes.parameters import TheBackend

router = APIRouter()


@router.get("/v1/search", responses=may_refuse("bad_request", "not_found"))
async def search_passages(
    backend: TheBackend,
    q: Annotated[str, Query(max_length=2000, description="Words, or a question.")] = "",
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> schemas.Hits:
    """The passages that match best, first. It needs `--search`."""

    def may_read(entry: Entry) -> bool:
        return not backend.guest or backend.guest.sees_result(entry.output)

    if not backend.settings.search:
        raise RefusalError("not_found", "Search is off. Start the daemon with --search.")
    try:
        return schemas.Hits(hits=await backend.call(search, backend.queue, q, limit, may_read))
    except ConfigError:
        raise RefusalError("unavailable", "The search index is being built. Ask again.") from None
