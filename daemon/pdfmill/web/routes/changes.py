"""The feed of results that appear and go."""

import json
from collections.abc import AsyncIterator, Iterator
from functools import partial
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from starlette.responses import StreamingResponse

from pdfmill.store.feed import Change, CursorError, Feed, StaleCursorError
from pdfmill.web.guests import Guest
from pdfmill.web.refusals import RefusalError, may_refuse
from pdfmill.web.routes.parameters import TheBackend
from pdfmill.web.waiting import LONGEST_WAIT

router = APIRouter()

_BATCH = 500


class _JsonLines(StreamingResponse):
    media_type = "application/x-ndjson"


@router.get(
    "/v1/changes",
    status_code=200,
    response_class=_JsonLines,
    responses=may_refuse("bad_request", "gone", "busy"),
)
async def changes(
    backend: TheBackend,
    request: Request,
    after: Annotated[str, Query(description="The `cursor` of the last line that you have.")] = "",
    wait: Annotated[
        float, Query(ge=0, le=LONGEST_WAIT, description="Seconds to wait for a first line.")
    ] = 0,
) -> Response:
    """The JSON lines that `pdfmill changes` prints: a `put` or a `delete` for each result."""
    begin = partial(_begin, backend.queue.feed, after or None, backend.guest)
    if wait:
        with backend.waiting.limit.counted():
            first, rest = await backend.waiting.until(begin, lambda it: bool(it[0]), wait, request)
    else:
        first, rest = await backend.call(begin)

    async def batches(lines: str) -> AsyncIterator[str]:
        while lines:
            yield lines
            lines = await backend.call(_lines, rest)

    return _JsonLines(batches(first))


def _begin(feed: Feed, cursor: str | None, guest: Guest | None) -> tuple[str, Iterator[Change]]:
    try:
        changes = feed.after(cursor)
    except CursorError as error:
        kind = "gone" if isinstance(error, StaleCursorError) else "bad_request"
        raise RefusalError(kind, str(error)) from None
    if guest:  # A delete holds only a key, which tells nothing.
        changes = (
            each for each in changes if each["op"] != "put" or guest.sees_result(each["output"])
        )
    return _lines(changes), changes


def _lines(changes: Iterator[Change]) -> str:
    return "".join(f"{json.dumps(change)}\n" for change in islice(changes, _BATCH))
