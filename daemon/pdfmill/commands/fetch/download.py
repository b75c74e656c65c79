"""One URL, from its request until its PDF is whole in the input folder."""

import contextlib
import itertools
import os
import random
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.client import responses
from pathlib import Path
from typing import BinaryIO

import requests
import urllib3

from pdfmill import __version__
from pdfmill.commands.fetch.lists import Link
from pdfmill.commands.fetch.names import name_from_server
from pdfmill.errors import CancelledError, DocumentError
from pdfmill.reading.pdf.envelope import pdf_extent
from pdfmill.system.disk.files import Draft, free_names
from pdfmill.system.network import why_unreachable

_HEADERS = {"User-Agent": f"pdfmill/{__version__}", "Accept": "application/pdf, */*;q=0.8"}
_PASSING = (408, 425, 429, 500, 502, 503, 504)
_BLOCK = 2**16
_SLOWEST = 1024
"""Bytes a second. A server that trickles below this would never time out."""
_FIRST_WAIT, _LONGEST_WAIT = 0.25, 60
_WEB_PAGE = re.compile(
    rb"\s*(\xef\xbb\xbf)?\s*<(?!.*?%PDF-)(?=.*?(html|script|body|meta))", re.I | re.S
)


class FetchError(Exception):
    """Why a URL gave no PDF, in words that leave the URL out."""

    def __init__(self, reason: str, *, may_pass: bool = False, wait: float = 0) -> None:
        super().__init__(reason)
        self.may_pass = may_pass
        self.wait = wait


@dataclass(frozen=True)
class Downloader:
    folder: Path
    max_size: int
    timeout: float
    retries: int
    cancel: threading.Event = field(default_factory=threading.Event)

    def fetch(self, link: Link) -> str:
        """Returns the file's name. An OSError is the folder's fault, never the URL's."""
        for attempt in itertools.count():
            try:
                return self._attempt(link)
            except FetchError as error:
                if not error.may_pass or attempt >= self.retries or error.wait > _LONGEST_WAIT:
                    raise
                backoff = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** min(attempt, 10))
                if self.cancel.wait(max(error.wait, backoff * random.uniform(0.5, 1))):
                    raise CancelledError from None
        raise AssertionError("the attempts are endless")

    def _attempt(self, link: Link) -> str:
        with self._ask(link.url) as answer:
            self._judge(answer)
            with Draft(self.folder) as draft:
                for block in self._body(answer):
                    draft.file.write(block)
                _require_pdf(draft.file)
                disposition = answer.headers.get("Content-Disposition", "")
                wish = link.name or name_from_server(link.url, answer.url, disposition)
                for name in free_names(wish):
                    with contextlib.suppress(FileExistsError):
                        draft.commit(self.folder / name, replace=False)
                        break
                return name

    def _ask(self, url: str) -> requests.Response:
        with _network_faults():
            return requests.get(
                url,
                headers=_HEADERS,
                timeout=self.timeout,
                stream=True,
                hooks={"response": _skip_body_of_redirect},
            )

    def _judge(self, answer: requests.Response) -> None:
        if (status := answer.status_code) not in (200, 203):
            reason = f"the server answered {status} {responses.get(status, '')}".strip()
            wait = 0.0
            with contextlib.suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
                wait = urllib3.Retry().parse_retry_after(answer.headers.get("Retry-After", "0"))
            raise FetchError(reason, may_pass=status in _PASSING, wait=wait)
        if answer.raw.length_remaining:
            self._check_size(answer.raw.length_remaining)

    def _body(self, answer: requests.Response) -> Iterator[bytes]:
        size, started = 0, time.monotonic()
        with _network_faults():
            while block := answer.raw.read1(_BLOCK, decode_content=True):
                size += len(block)
                self._check_size(size)
                if self.cancel.is_set():
                    raise CancelledError
                if time.monotonic() - started > self.timeout + size / _SLOWEST:
                    raise FetchError("the server sends too slowly", may_pass=True)
                yield block

    def _check_size(self, size: int) -> None:
        if size > self.max_size:
            raise FetchError(f"it is larger than --max-size, {self.max_size:,} bytes")


def _skip_body_of_redirect(answer: requests.Response, **_: object) -> None:
    """requests would read it into memory, however long."""
    if answer.is_redirect:
        answer.close()


@contextlib.contextmanager
def _network_faults() -> Iterator[None]:
    try:
        yield
    except requests.exceptions.InvalidSchema:
        raise FetchError("it leads to something other than http or https") from None
    except requests.TooManyRedirects:
        raise FetchError("it redirects without end") from None
    except ValueError:
        raise FetchError("it is not a valid URL") from None
    except (OSError, urllib3.exceptions.HTTPError) as error:
        may_pass = not isinstance(error, requests.exceptions.SSLError)
        raise FetchError(
            f"the server failed: {why_unreachable(error)}", may_pass=may_pass
        ) from None


def _require_pdf(file: BinaryIO) -> None:
    file.flush()
    if _WEB_PAGE.match(os.pread(file.fileno(), 1024, 0)):
        raise FetchError("the server sent a web page, such as a login page, in place of a PDF")
    try:
        pdf_extent(file)
    except DocumentError as error:
        reason = error.reason[0].lower() + error.reason[1:-1]
        raise FetchError(reason, may_pass=error.code != "not_pdf") from None
