"""One link of a list, tried until its document is whole in the input folder."""

import contextlib
import threading
from dataclasses import dataclass, field
from pathlib import Path

import requests

from pdfmill.commands.fetch.lists import Link
from pdfmill.errors import CancelledError
from pdfmill.service.download.suggested_names import with_suffix_of
from pdfmill.service.download.transfer import FetchError, download
from pdfmill.system.backoff import backoff
from pdfmill.system.disk.files import Draft, free_names
from pdfmill.system.names import Kind

_FIRST_WAIT, _LONGEST_WAIT = 0.25, 60


@dataclass(frozen=True)
class Downloader:
    """Shared by the threads of one `pdfmill fetch`. Setting `cancel` stops them all."""

    folder: Path
    max_size: int
    timeout: float
    retries: int
    accept: tuple[Kind, ...] = ("pdf",)
    cancel: threading.Event = field(default_factory=threading.Event)

    def fetch(self, link: Link) -> None:
        """An OSError is the folder's fault, never the URL's."""
        for failures in range(1, self.retries + 1):
            try:
                return self._attempt(link)
            except FetchError as error:
                if not error.temporary or error.retry_after > _LONGEST_WAIT:
                    raise
                wait = backoff(failures, first=_FIRST_WAIT, longest=_LONGEST_WAIT, jitter=True)
                if self.cancel.wait(max(wait, error.retry_after)):
                    raise CancelledError from None
        return self._attempt(link)

    def _attempt(self, link: Link) -> None:
        with requests.Session() as session, Draft(self.folder) as draft:
            offered = download(
                session,
                link.url,
                draft.file,
                max_size=self.max_size,
                timeout=self.timeout,
                accept=self.accept,
                on_block=self._stop_if_cancelled,
            )
            for name in free_names(with_suffix_of(offered, link.name) if link.name else offered):
                with contextlib.suppress(FileExistsError):
                    draft.commit(self.folder / name, replace=False)
                    return

    def _stop_if_cancelled(self, _size: int) -> None:
        if self.cancel.is_set():
            raise CancelledError
