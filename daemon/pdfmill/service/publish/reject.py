"""Recording a failure, and moving the file to the failed folder if there is one."""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

from pdfmill.errors import FAILURES, DocumentError, StorageError
from pdfmill.events import log
from pdfmill.service.publish.announce import Announcer
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.disk.audience import Crossing
from pdfmill.system.disk.files import Way, free_names, move_file, rename_new, sweep, write_file
from pdfmill.system.disk.folders import ensure_folder
from pdfmill.system.disk.share import Share, claim_of, put_back, stamp_of

NOTE_SUFFIX = ".txt"


def note_of(file: Path) -> Path:
    """The text file that says why, beside a file in the failed folder."""
    return file.with_name(file.name + NOTE_SUFFIX)


@dataclass(frozen=True)
class Rejection:
    """The publisher's steps for a document that failed: `record`, and then `settle`."""

    settings: Settings
    queue: Queue
    share: Share
    announcer: Announcer

    def record(self, document: Document, error: DocumentError) -> Document | None:
        if document.redo:
            return self.announcer.redo_failed(document, error)
        return self.queue.documents.begin_failing(document, error, self._free_name(document))

    def settle(self, document: Document) -> Document | None:
        """A file that cannot be set aside just stays where it is: that must not hold others up."""
        moved = False
        if document.set_aside and self.settings.failed:
            try:
                moved = self._set_aside(document, document.set_aside, Share(self.settings.failed))
            except (OSError, StorageError) as error:
                self._warn(document, error)
        now = self.share.stamp(document.path)
        stamp = now if now and now.same_content(document.stamp) else document.stamp
        return self.announcer.failed(document, stamp, document.set_aside if moved else None)

    def _free_name(self, document: Document) -> str | None:
        if not self.settings.failed:
            return None
        try:
            ensure_folder(self.settings.failed, self.queue.facts)
            audiences = Crossing(self.share.root, self.settings.failed).audiences(document.path)
            failed = Share(self.settings.failed)
            with failed.reach(document.path, create=True, audiences=audiences) as wished:

                def is_taken(name: str) -> bool:
                    file = wished.with_name(name)
                    return os.path.lexists(file) or os.path.lexists(note_of(file))

                name = next(free_names(wished.name, len(NOTE_SUFFIX), is_taken))
                return os.path.join(os.path.dirname(document.path), name)
        except (OSError, StorageError) as error:
            self._warn(document, error)
        return None

    def _set_aside(self, document: Document, path: str, failed: Share) -> bool:
        crossing = Crossing(self.share.root, failed.root)
        with (
            self.share.reach(document.path) as file,
            failed.reach(path, create=True, audiences=crossing.audiences(document.path)) as target,
        ):
            sweep(target.parent)
            claim = claim_of(file, document.id)
            if os.path.lexists(target) and not os.path.lexists(claim):
                return os.path.lexists(note_of(target))  # We were cut short just after moving it.
            try:
                with contextlib.suppress(FileNotFoundError, FileExistsError):
                    rename_new(file, claim)
                stamp = stamp_of(claim)
                if stamp and stamp.same_content(document.stamp):
                    claimed = os.path.join(os.path.dirname(document.path), claim.name)
                    way = Way.across(crossing, claimed, path)
                    write_file(note_of(target), _note(document), audience=way.audience)
                    move_file(claim, target, way=way)
                    return True
                return False
            finally:
                if os.path.lexists(claim):
                    put_back(claim, file.name)
                    if not os.path.lexists(target):
                        note_of(target).unlink(missing_ok=True)

    def _warn(self, document: Document, error: Exception) -> None:
        reason = error.strerror if isinstance(error, OSError) else str(error)
        log.warning("SET_ASIDE_FAILED", doc=document.name, reason=reason)


def _note(document: Document) -> bytes:
    assert document.code
    lines = (
        f"{os.path.basename(document.name)} could not be converted.",
        "",
        document.reason,
        FAILURES[document.code].cure,
        "",
        "To try again, move it back to the input folder, or run `pdfmill retry`.",
        f"Code: {document.code}",
    )
    return "".join(f"{line}\r\n" for line in lines).encode()  # Most who read it are on Windows.
