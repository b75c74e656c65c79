"""Reading a request's parameters. A wrong one is refused by name, never guessed at."""

import re
from collections.abc import Collection

from starlette.requests import Request

from pdfmill.web.refusals import RefusalError
from pdfmill.web.waiting import LONGEST_WAIT

_LONGEST_SEARCH = 255


def whole_number(request: Request, name: str, most: int = 10**15) -> int | None:
    if (text := request.query_params.get(name)) is None:
        return None
    if not re.fullmatch(r"[0-9]{1,19}", text) or not 1 <= int(text) <= most:
        raise _wrong(name, f"a whole number from 1 to {most:,}")
    return int(text)


def page_number(request: Request) -> int:
    if not re.fullmatch(r"-?[0-9]{1,100}", text := request.path_params["n"]):
        raise _wrong("n", "a page number")
    return int(text)


def choices(request: Request, name: str, allowed: Collection[str]) -> set[str]:
    """Several may be given with commas, or by repeating the parameter."""
    given = {each for text in request.query_params.getlist(name) for each in text.split(",")}
    if not given <= set(allowed):
        raise _wrong(name, f"among {', '.join(allowed)}")
    return given


def wait(request: Request) -> float:
    try:
        if 0 <= (secs := float(request.query_params.get("wait", 0))) <= LONGEST_WAIT:
            return secs
    except ValueError:
        pass
    raise _wrong("wait", f"a number of seconds from 0 to {LONGEST_WAIT:,}")


def search(request: Request) -> str:
    text = request.query_params.get("q", "")
    if len(text) > _LONGEST_SEARCH:
        raise _wrong("q", f"at most {_LONGEST_SEARCH} characters")
    return text.replace("\0", " ")  # SQLite would end the pattern there.


def _wrong(name: str, right: str) -> RefusalError:
    return RefusalError("bad_request", f"`{name}` must be {right}.")
