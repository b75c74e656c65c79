"""Putting a batch's parts into the input folder, each exactly once, whenever a crash comes.

They are written there before the batch's JSON, under hidden names that count as the batch's claims.
If its publication is taken back, they are deleted. Once it has moved, each is renamed and queued.
If the queue is lost meanwhile, a scan gives them their names, as it does any stray claim.
"""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from pdfmill.events import log
from pdfmill.model import BatchPart
from pdfmill.scheduler.assembly import PagesGoneError
from pdfmill.scheduler.splitter import Cut
from pdfmill.store import Queue
from pdfmill.store.document import NORMAL, Document
from pdfmill.system.disk.audience import Audience
from pdfmill.system.disk.files import (
    copy_file,
    free_names,
    move_unsynced,
    numbered,
    sha256_of,
    sweep,
    sync_folder,
)
from pdfmill.system.disk.permissions import READ
from pdfmill.system.disk.share import Share, claim_of, claims_in, stamp_of

_RESERVE = 64
"""Bytes of a part's name that are kept for its number, its suffix and a claim's prefix."""


def part_names(batch: str, count: int) -> list[str]:
    """Return `scan-part1.pdf` and so on for `scan.tif`, numbered so that they sort in order."""
    stem = numbered(os.path.splitext(os.path.basename(batch))[0], 1, _RESERVE)
    return [f"{stem}-part{number:0{len(str(count))}}.pdf" for number in range(1, count + 1)]


class Parts:
    """Used on the publisher's thread."""

    def __init__(self, queue: Queue, share: Share) -> None:
        self._queue, self._share = queue, share

    def named(self, batch: Document, cuts: Sequence[Cut]) -> list[BatchPart]:
        """They go by the batch's completed name, which is new though a scanner reuses its own."""
        folder, parts = os.path.dirname(batch.path), []
        for name, cut in zip(part_names(str(batch.completed), len(cuts)), cuts, strict=True):
            paths = (os.path.join(folder, each) for each in free_names(name))
            path = next(each for each in paths if self._is_free(each, cut.sha256))
            parts.append(BatchPart(path, cut.sha256, cut.first_page, cut.last_page))
        return parts

    def stage(
        self,
        batch: Document,
        cuts: Sequence[Cut],
        parts: Sequence[BatchPart],
        audiences: Sequence[Audience],
    ) -> None:
        """`audiences` has one for each folder of the batch's path, and then one for its file."""
        self.discard(batch)
        with self._share.reach(batch.path, create=batch.redo, audiences=audiences) as file:
            audience = self._audience(batch, file, audiences[-1])
            for cut, part in zip(cuts, parts, strict=True):
                if not cut.path.exists():
                    raise PagesGoneError
                copy_file(cut.path, _staged(file, batch, part), audience)

    def discard(self, batch: Document) -> bool:
        """Delete those that are staged, and return whether there were any."""
        with contextlib.suppress(FileNotFoundError), self._share.reach(batch.path) as file:
            sweep(file.parent)
            staged = set(claims_in(file.parent, batch.id)) - {claim_of(file, batch.id)}
            for path in staged:
                path.unlink()
            if staged:
                sync_folder(file.parent)
            return bool(staged)
        return False

    def release(self, batch: Document) -> None:
        """Give those that are still staged their names, and queue them."""
        for part in self._queue.batches.parts_of(batch):
            with contextlib.suppress(FileNotFoundError), self._share.reach(batch.path) as file:
                if stamp_of(staged := _staged(file, batch, part)):
                    self._admit(batch, _reveal(staged, os.path.basename(part.name)))

    def _audience(self, batch: Document, file: Path, audience: Audience) -> Audience:
        """A part is not left to the input folder's default ACL, which its batch may lack."""
        if audience.nobody:
            return audience
        if len(audience.groups) > 1 and not batch.redo:  # The same folders guard the part.
            return Audience.of(file, READ)
        if audience.folders_readers and not audience.groups:
            return Audience(groups=frozenset([self._share.root.stat().st_gid]))
        return audience

    def _admit(self, batch: Document, file: Path) -> None:
        path, stamp = os.path.join(os.path.dirname(batch.path), file.name), stamp_of(file)
        own = {"priority": max(batch.priority, NORMAL), "password": batch.password}
        if stamp and (document := self._queue.documents.add(path, stamp, **own)):
            log.info("DOC_QUEUED", doc=document.name, id=document.id)

    def _is_free(self, path: str, sha256: str) -> bool:
        """The same part may be waiting there, from an earlier arrival of its batch."""
        with contextlib.suppress(FileNotFoundError), self._share.reach(path) as file:
            try:
                return not os.path.lexists(file) or sha256_of(file) == sha256
            except (FileNotFoundError, PermissionError, BlockingIOError):
                return False
        return True


def _staged(beside: Path, batch: Document, part: BatchPart) -> Path:
    return claim_of(beside.with_name(os.path.basename(part.name)), batch.id)


def _reveal(staged: Path, name: str) -> Path:
    for target in map(staged.with_name, free_names(name)):
        with contextlib.suppress(FileExistsError):
            move_unsynced(staged, target, replace=False)
            return target
    raise AssertionError("the names are endless")
