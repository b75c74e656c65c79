"""Publishing a converted document, in steps that can each be cut short and taken up again.

converting → publishing → written → moving → done
      reserve names   write JSON   claim, verify   move

Waiting for the disk is much of what a small document costs. So `claim` and `move` leave their
syncs and commits to `record`, which makes them once for all documents that are ready together.
"""

import contextlib
import errno
import os
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from pdfmill.errors import DocumentError
from pdfmill.events import log
from pdfmill.model import BatchPart, SplitFrom, Stamp
from pdfmill.scheduler.assembler import Assembler
from pdfmill.scheduler.assembly import Rendered, digest_of
from pdfmill.scheduler.outcome import Converted
from pdfmill.service.publish.announce import Announcer
from pdfmill.service.publish.earlier_result import fuller_result
from pdfmill.service.publish.outputs import (
    blocks_copy,
    describes,
    formats_for,
    image_folder,
    read_summary,
    remove_outputs,
    searchable_copy,
    write_rendered,
)
from pdfmill.service.publish.parts import Parts
from pdfmill.service.publish.result_names import choose_names, is_copy_of, require_short
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.disk.audience import NOBODY, Audience, Crossing
from pdfmill.system.disk.files import (
    Way,
    hash_of,
    move_unsynced,
    open_regular,
    rename_new,
    sweep,
    sync_folder,
    under,
)
from pdfmill.system.disk.folders import Destination, require_writable
from pdfmill.system.disk.mounts import free_bytes
from pdfmill.system.disk.share import Share, claim_of, put_back, stamp_of

_MOST_CRASHES = 10


class Unrecorded(NamedTuple):
    """A document whose file has been claimed or moved, which the queue has yet to be told."""

    document: Document


class Completion:
    """Each method takes one step, and returns the document as it then is."""

    def __init__(
        self,
        settings: Settings,
        queue: Queue,
        share: Share,
        announcer: Announcer,
        assembler: Assembler,
    ) -> None:
        self.settings, self.queue, self.share = settings, queue, share
        self.announcer, self.assembler = announcer, assembler
        self._parts = Parts(queue, share)
        self._outputs = Destination(settings.output, queue.facts)
        self._completed = Destination(settings.completed, queue.facts)

    def reserve(self, document: Document) -> Document | None:
        if document.redo:
            return self._reserve_own_names(document)
        if not self._is_in_place(document):
            return self._withdraw(document)
        names, fresh = choose_names(document, self.queue, self.settings)
        require_short(names, self.settings)
        if not fresh:  # An earlier result is not replaced for a PDF that then cannot follow it.
            with contextlib.suppress(FileNotFoundError), self.share.reach(document.path) as file:
                self._check_move(file, structs.replace(document, completed=names.completed))
        return self.queue.documents.reserve(document, *names, fresh)

    def assemble(self, document: Document, converted: Converted) -> Future[Rendered]:
        """Begin to make what `write` takes, unless the folder is going to refuse it."""
        assert document.output
        output = self._outputs.prepare(document.output, *self._original(document))
        asked = converted.settings.formats
        formats = asked if document.fresh else formats_for(output, asked)
        return self.assembler.begin(
            document,
            converted,
            image_folder(output).name,
            formats,
            split_from=self._origin(document, output),
            parts=self._parts_of(document, converted),
            copy_is_blocked="pdf" in formats and self._blocks_copy(document, output),
        )

    def write(
        self, document: Document, converted: Converted, rendered: Rendered
    ) -> Document | None:
        assert document.output
        output = under(self.settings.output, document.output)
        if not document.fresh and (fuller := fuller_result(output, rendered)):
            earlier, error = fuller
            if document.redo:
                return self.announcer.redo_failed(document, error)
            # The same file has come again. Its result is there already, so it only has to move.
            return self.queue.documents.written(
                document, earlier, digest_of(earlier), _has_copy(output)
            )
        if parts := self._parts_of(document, converted) if converted.cuts else []:
            audiences = self._audiences(document, self.settings.input)
            self._parts.stage(document, converted.cuts, parts, audiences)
        try:
            may_replace = not document.fresh or describes(output, document.sha256)
            audience = self._audiences(document, self.settings.output)[-1]
            write_rendered(output, rendered, audience, replace=may_replace)
        except FileExistsError:  # Someone else has taken the name.
            return self.take_back(document)
        with self.queue.database.transaction(durable=bool(parts)):
            if parts:
                self.queue.batches.record(document, parts)
            return self.queue.documents.written(
                document, rendered.head, rendered.digest, _has_copy(output)
            )

    def take_back(self, document: Document) -> Document | None:
        """Queue a document again whose JSON could not be written."""
        self._parts.discard(document)
        return self.queue.documents.requeue(document)

    def claim(self, document: Document) -> Unrecorded | Document | None:
        """Rename the PDF out of any writer's way, and check that it is what was converted."""
        if document.redo:
            self._parts.release(document)
            return Unrecorded(document)
        try:
            with self.share.reach(document.path) as file:
                claim = claim_of(file, document.id)
                if not os.path.lexists(claim):
                    if not _is_same(stamp_of(file), document):
                        return self._withdraw(document)
                    self._check_move(file, document)
                    rename_new(file, claim)
                if self._is_unchanged(claim, document):
                    return Unrecorded(document)
                put_back(claim, file.name)
        except FileNotFoundError:
            pass
        return self._withdraw(document)

    def move(self, document: Document) -> Unrecorded | Document | None:
        with contextlib.ExitStack() as stack:
            try:
                file = stack.enter_context(self.share.reach(document.path))
            except FileNotFoundError:  # If the claim went with its folder, a scan will return it.
                return Unrecorded(document)
            if os.path.lexists(claim := claim_of(file, document.id)):
                try:
                    self._move_claimed(claim, document)
                except FileExistsError:  # Someone else has taken the name.
                    self.queue.documents.mark(document, "written")
                    put_back(claim, file.name)
                    return self._withdraw(document)
                except OSError:
                    self._unclaim(document, claim, file)
                    raise
        self._parts.release(document)
        return Unrecorded(document)

    def record(self, documents: Sequence[Document]) -> list[Document | None]:
        """The second half of `claim` or `move`. Returns each as it then is."""
        self._sync_folders([document for document in documents if document.state == "moving"])
        with self.queue.database.transaction(durable=True):
            recorded = [
                self.announcer.record_done(document)
                if document.state == "moving" or document.redo
                else self.queue.documents.mark(document, "moving")
                for document in documents
            ]
        for document in recorded:
            if document and document.state == "done":
                self.announcer.log_done(document)
        return recorded

    def recover(self, document: Document) -> Document | None:
        """After a restart. A document whose JSON is not in place starts over, from its pages.

        Raises DocumentError for one that was being assembled at too many crashes.
        """
        assert document.output
        assert document.completed
        output = under(self.settings.output, document.output)
        sweep(output.parent)
        sweep(image_folder(output))
        sweep((self.settings.completed / document.completed).parent)
        if document.state == "publishing" or (
            document.state == "written"
            and not describes(output, document.sha256)
            and self._is_in_place(document)
        ):
            if document.crashes >= _MOST_CRASHES:
                raise DocumentError("crashed_service", "while its pages were being put together")
            self.retract(document)
            return self.queue.documents.requeue(document, crashed=document.state == "publishing")
        return document

    def retract(self, document: Document) -> None:
        """Take back what was written for a PDF that is not going to reach the completed folder."""
        assert document.output
        if self._parts.discard(document):
            self.queue.batches.record(document, ())
        output = under(self.settings.output, document.output)
        is_ours = not os.path.lexists(output) or describes(output, document.sha256)
        pdf = self.settings.completed / str(document.completed)
        is_new = document.fresh or os.path.lexists(pdf)  # If not, a duplicate only renewed it.
        if is_ours and is_new and not is_copy_of(document, pdf):
            remove_outputs(output)
            if not document.fresh:  # It had overwritten an earlier result, which is gone too.
                with self.queue.database.transaction(durable=True):
                    self.queue.feed.delete(self.queue.feed.at(document.output)[:1])
        elif describes(output, document.sha256):
            self.announcer.put_in_feed(document)

    def _reserve_own_names(self, document: Document) -> Document | None:
        assert document.output
        assert document.completed
        if self.queue.documents.holding(document.output):  # A duplicate is waiting to move.
            raise OSError(errno.EBUSY, os.strerror(errno.EBUSY))
        output = under(self.settings.output, document.output)
        is_ours = not os.path.lexists(output) or describes(output, document.sha256)
        if not is_ours or not is_copy_of(document, self.settings.completed / document.completed):
            error = DocumentError("unreadable", "it has left the completed folder")
            return self.announcer.redo_failed(document, error)
        return self.queue.documents.reserve(document, document.output, document.completed, False)

    def _move_claimed(self, claim: Path, document: Document) -> None:
        assert document.completed
        settings = self.settings
        target = self._completed.prepare(document.completed, *self._original(document))
        path = os.path.join(os.path.dirname(document.path), claim.name)
        way = Way.across(Crossing(settings.input, settings.completed), path, document.completed)
        move_unsynced(claim, target, replace=settings.on_collision == "overwrite", way=way)

    def _original(self, document: Document) -> tuple[Path, str]:
        """The folder that the document's file is in, and its path there."""
        if document.redo:
            return self.settings.completed, str(document.completed)
        return self.settings.input, document.path

    def _blocks_copy(self, document: Document, output: Path) -> bool:
        """The output folder may be the completed folder too, where the original gets that name."""
        original = self.settings.completed.resolve() / str(document.completed)
        is_originals = original == output.with_suffix(".pdf").resolve()
        return is_originals or blocks_copy(output, document.sha256)

    def _origin(self, document: Document, output: Path) -> SplitFrom | None:
        """A part's result outlasts its batch's place in the history."""
        if origin := self.queue.batches.origin_of(document.path, str(document.sha256)):
            return origin
        earlier = {} if document.fresh else read_summary(output) or {}
        with contextlib.suppress(KeyError, TypeError):
            if earlier["sha256"] == document.sha256:
                return SplitFrom(**earlier["split_from"])
        return None

    def _parts_of(self, document: Document, converted: Converted) -> list[BatchPart]:
        if converted.cuts:
            return self._parts.named(document, converted.cuts)
        return self.queue.batches.parts_of(document) if converted.stored.is_batch else []

    def _audiences(self, document: Document, target: Path) -> list[Audience]:
        """For each folder of its path under `target`, and then for what is made from its file."""
        root, path = self._original(document)
        *folders, audience = Crossing(root, target).audiences(path)
        # Another file with the same size and time must not lend its mode to this one's text.
        is_own = stamp_of(file := root / path) == document.stamp or is_copy_of(document, file)
        return [*folders, audience if is_own else NOBODY]

    def _sync_folders(self, moved: Sequence[Document]) -> None:
        """Each once. One that the user has taken away since holds nothing to keep."""
        for folder in {os.path.dirname(str(document.completed)) for document in moved}:
            with contextlib.suppress(FileNotFoundError, NotADirectoryError):
                sync_folder(self.settings.completed / folder)
        for path in {os.path.dirname(each.path): each.path for each in moved}.values():
            with contextlib.suppress(FileNotFoundError), self.share.reach(path) as file:
                sync_folder(file.parent)

    def _unclaim(self, document: Document, claim: Path, file: Path) -> None:
        """While a move is refused, the PDF waits under its own name."""
        if self.queue.documents.mark(document, "written"):
            with contextlib.suppress(OSError):  # If a newer file has its name, it stays claimed.
                rename_new(claim, file)

    def _check_move(self, file: Path, document: Document) -> None:
        """Raise now what the move would, so that each retry need not rename and hash the file."""
        assert document.completed
        target = self._completed.prepare(document.completed, *self._original(document))
        require_writable(folder := file.parent)
        is_copied = os.stat(folder).st_dev != os.stat(os.path.dirname(target)).st_dev
        if is_copied and not os.path.exists(target) and free_bytes(target.parent) < document.size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _is_in_place(self, document: Document) -> bool:
        return _is_same(self.share.stamp(document.path), document)

    def _is_unchanged(self, claim: Path, document: Document) -> bool:
        before = stamp_of(claim)
        try:
            with open_regular(claim) as file:
                sha256 = hash_of(file)
                busy = self.share.is_being_written(file)
        except (FileNotFoundError, PermissionError, BlockingIOError):
            return False
        return sha256 == document.sha256 and not busy and stamp_of(claim) == before

    def _withdraw(self, document: Document) -> Document | None:
        if document.state != "converting":
            self.retract(document)
        if self.queue.documents.withdraw(document.seq, "converting", "written"):
            log.info("DOC_WITHDRAWN", doc=document.name, reason="it changed or left")
        return None


def _has_copy(output: Path) -> bool:
    return bool(searchable_copy(output))


def _is_same(stamp: Stamp | None, document: Document) -> bool:
    return stamp is not None and stamp.same_content(document.stamp)
