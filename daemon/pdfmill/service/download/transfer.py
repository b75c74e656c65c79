"""One attempt at one URL: its body into a file, within limits on size and time."""

import contextlib
import os
import re
from collections.abc import Callable, Collection, Iterator
from http.client import responses
from typing import BinaryIO, Literal

import requests
import urllib3

from pdfmill.converter.opening.kinds import kind_to_read
from pdfmill.errors import DocumentError
from pdfmill.service.download.pace import Pace, PacedAdapter, TooSlowError
from pdfmill.service.download.suggested_names import name_from_server, name_of_other_kind
from pdfmill.system.names import Kind
from pdfmill.system.network import why_unreachable
from pdfmill.version import __version__

_HEADERS = {"User-Agent": f"pdfmill/{__version__}", "Accept": "application/pdf, */*;q=0.8"}
_TEMPORARY_STATUSES = (408, 425, 429, 500, 502, 503, 504)
_BLOCK = 2**16
_WEB_PAGE = re.compile(
    rb"\s*(\xef\xbb\xbf)?\s*<(?!.*?%PDF-)(?=.*?(html|script|body|meta))", re.I | re.S
)


class FetchError(Exception):
    """Why a URL gave no document, in words that leave its path and query out."""

    def __init__(
        self,
        reason: str,
        *,
        kind: Literal["invalid", "forbidden", "too_large", "stalled", "failed"] = "failed",
        temporary: bool = False,
        retry_after: float = 0,
    ) -> None:
        super().__init__(reason)
        self.kind = kind
        self.temporary = temporary
        self.retry_after = retry_after


def download(
    session: requests.Session,
    url: str,
    file: BinaryIO,
    *,
    max_size: int,
    timeout: float,
    accept: Collection[Kind],
    on_block: Callable[[int], None],
    adapter: Callable[[Pace], PacedAdapter] = PacedAdapter,
) -> str:
    """Write a whole document to `file`, which must be readable too, and return a safe name for it.

    `on_block` gets the size so far, and may raise to stop the download.
    An OSError is the disk's fault, never the URL's.
    """
    pace = Pace(timeout)
    for scheme in ("http://", "https://"):
        session.mount(scheme, adapter(pace))
    with _ask(session, url, timeout) as answer:
        _check_status(answer)
        _check_size(answer.raw.length_remaining or 0, max_size)
        pace.start()
        for block in _body(answer):
            pace.size += len(block)
            _check_size(pace.size, max_size)
            on_block(pace.size)
            file.write(block)
    if (kind := _kind_if_whole(file, accept)) == "pdf":
        return name_from_server(url, answer.url, answer.headers.get("Content-Disposition", ""))
    return name_of_other_kind(kind, url, answer.url, answer.headers)


def _ask(session: requests.Session, url: str, timeout: float) -> requests.Response:
    with _network_faults():
        hooks = {"response": _skip_body_of_redirect}
        return session.get(url, headers=_HEADERS, timeout=timeout, stream=True, hooks=hooks)


def _skip_body_of_redirect(answer: requests.Response, **_: object) -> None:
    """requests would read it into memory, however long."""
    if answer.is_redirect:
        answer.close()


def _body(answer: requests.Response) -> Iterator[bytes]:
    with _network_faults():
        while block := answer.raw.read1(_BLOCK, decode_content=True):
            yield block


def _check_status(answer: requests.Response) -> None:
    if (status := answer.status_code) in (200, 203):
        return
    try:
        wait = urllib3.Retry().get_retry_after(answer.raw) or 0
    except (urllib3.exceptions.InvalidHeader, ValueError):
        wait = 0
    reason = f"the server answered {status} {responses.get(status, '')}".strip()
    raise FetchError(reason, temporary=status in _TEMPORARY_STATUSES, retry_after=wait)


def _check_size(size: int, max_size: int) -> None:
    if size > max_size:
        raise FetchError(f"it is larger than --max-size, {max_size:,} bytes", kind="too_large")


@contextlib.contextmanager
def _network_faults() -> Iterator[None]:
    try:
        yield
    except TooSlowError:
        raise FetchError("the server sends too slowly", kind="stalled", temporary=True) from None
    except requests.exceptions.InvalidSchema:
        raise FetchError("it leads to something other than http or https", kind="invalid") from None
    except requests.TooManyRedirects:
        raise FetchError("it redirects without end") from None
    except ValueError:
        raise FetchError("it is not a valid URL", kind="invalid") from None
    except (OSError, urllib3.exceptions.HTTPError) as error:
        timed_out = isinstance(error, requests.Timeout | urllib3.exceptions.ReadTimeoutError)
        raise FetchError(
            f"the server failed: {why_unreachable(error)}",
            kind="stalled" if timed_out else "failed",
            temporary=not isinstance(error, requests.exceptions.SSLError),
        ) from None


def _kind_if_whole(file: BinaryIO, accept: Collection[Kind]) -> Kind:
    file.flush()
    if _WEB_PAGE.match(os.pread(file.fileno(), 1024, 0)):
        raise FetchError("the server sent a web page, such as a login page, in place of a document")
    try:
        return kind_to_read(file, "", accept)
    except DocumentError as error:
        reason = error.reason[0].lower() + error.reason[1:-1]
        raise FetchError(reason, temporary=error.code != "not_pdf") from None
