"""Cutting a batch at its separator sheets. Children look at the pages and write the files."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from types import NoneType
from typing import NamedTuple, TypeVar

from pdfmill.converter.members import Member
from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import Notice
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.disk.files import sha256_of

T = TypeVar("T")

_AT_ONCE = 50
"""Pages to look at, or files to write, in one call. Each call has the time of a chunk."""
_WRITTEN_ON = (
    "This page has the separator's barcode, so it is in no part. But it has much writing too. "
    "If it belongs to a document, scan that again with the barcode covered."
)
_NO_PARTS = Notice(None, "no_text", "The batch has only separators and blank pages.")


class Cut(NamedTuple):
    """A run of a batch's pages, in a working file of its own."""

    path: Path
    sha256: str
    first_page: int
    last_page: int


@dataclass(frozen=True)
class Splitter:
    """For one document, on a background thread. Its files start with the batch's stem."""

    original: Path
    batch: Member
    children: ChildPool
    timeout: float
    cancel: threading.Event

    def split(self, barcode: str) -> tuple[tuple[Cut, ...], tuple[Notice, ...]] | None:
        """Return the cuts and what to warn of, or None if no page has the barcode."""
        separators: dict[int, bool] = {}
        for pages in _in_groups(range(1, self.batch.info.pages + 1)):
            separators |= self._look("find_separators", pages, barcode, returns=dict[int, bool])
        if not separators:
            return None
        cuts = self._cut(self._runs(set(separators)))
        written_on = [Notice(n, "separator_text", _WRITTEN_ON) for n in separators if separators[n]]
        return cuts, (*written_on, *(() if cuts else [_NO_PARTS]))

    def _runs(self, separators: set[int]) -> list[list[int]]:
        """Return the pages of each document. Blank pages alone make none."""
        pages, left_out = range(1, self.batch.info.pages + 1), set(separators)
        for page in sorted(separators):
            # A sheet that was fed face down shows its back first, and its barcode on an even page.
            for back in (page + 1,) if page % 2 else (page + 1, page - 1):
                if back in pages and (back in separators or self._are_blank([back])):
                    left_out.add(back)
                    break
        runs = (list(run) for is_out, run in groupby(pages, left_out.__contains__) if not is_out)
        return [run for run in runs if not self._are_blank(run)]

    def _cut(self, runs: list[list[int]]) -> tuple[Cut, ...]:
        batch = self._call("keeping:pdf_to_keep", self.original, self.batch, returns=Path)
        files = [(batch.with_name(f"{batch.stem}-from{run[0]}.pdf"), run) for run in runs]
        for some in _in_groups(files):
            self._call(
                "keeping:write_parts", batch, self.batch.info.password, some, returns=NoneType
            )
        return tuple(Cut(path, sha256_of(path), run[0], run[-1]) for path, run in files)

    def _are_blank(self, pages: list[int]) -> bool:
        return all(self._look("are_blank", some, returns=bool) for some in _in_groups(pages))

    def _look(self, function: str, pages: Sequence[int], *more: object, returns: type[T]) -> T:
        file = self.batch.path, self.batch.info.password
        return self._call(f"separators:{function}", *file, list(pages), *more, returns=returns)

    def _call(self, target: str, *arguments: object, returns: type[T]) -> T:
        target = f"pdfmill.converter.opening.{target}"
        try:
            return self.children.call(
                target, *arguments, returns=returns, timeout=self.timeout, cancel=self.cancel
            )
        except AttemptError as error:
            detail = f"while it was being split ({error.detail or error.code})"
            code = "damaged" if error.code == "engine_error" else error.code  # No engine has run.
            raise DocumentError(code, detail) from None


def _in_groups(items: Sequence[T]) -> list[Sequence[T]]:
    return [items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE)]
