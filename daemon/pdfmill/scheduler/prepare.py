"""Getting a document ready to convert: a private copy, its hash, and its members."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from pdfmill.converter.members import Member
from pdfmill.converter.opening.kinds import kind_to_read, naming_unread_kinds
from pdfmill.converter.opening.unpack import Unpacker
from pdfmill.engines.protocol import fingerprint
from pdfmill.errors import (
    CancelledError,
    DocumentError,
    NoRoomError,
    ShareError,
    StorageError,
)
from pdfmill.model import Notice, PdfInfo, Stamp, shown
from pdfmill.scheduler.splitter import Cut, Splitter
from pdfmill.settings import Settings
from pdfmill.settings.fields import deepest
from pdfmill.settings.passwords import check_password_files, passwords_to_try
from pdfmill.store.batches import Batches
from pdfmill.store.document import Document
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.children.sandbox import Sandbox
from pdfmill.system.disk.files import sweep
from pdfmill.system.disk.mounts import free_bytes, is_low
from pdfmill.system.loops import still_working
from pdfmill.system.names import Kind, is_other_document, why_not_taken, with_kinds_of

Opener = Callable[[Document], BinaryIO]

_BLOCK = 2**20


class ChangedError(Exception):
    """The file is no longer the one that was queued."""


@dataclass(frozen=True, slots=True)
class Prepared:
    """A document's working files, from its private copy until `discard`."""

    copy: Path
    sha256: str
    members: tuple[Member, ...]
    variant: str = ""
    """Added to each cache key: the same bytes give other pages when other members are taken."""
    cuts: tuple[Cut, ...] | None = None
    """None unless it is a batch. One that is redone has none, since it was cut before."""

    @property
    def info(self) -> PdfInfo:
        return self.members[0].info

    @property
    def pages(self) -> int:
        """All that there are to read: its own, then those of its attachments."""
        return self.members[-1].before + self.members[-1].info.pages

    @property
    def starts(self) -> frozenset[int]:
        """The first page of each member. No chunk runs on into one."""
        return frozenset(member.before + 1 for member in self.members)

    def member_with(self, page: int) -> Member:
        return next(member for member in reversed(self.members) if member.before < page)

    def discard(self) -> None:
        _remove_working_files(self.copy)


def working_path(folder: Path, document: Document) -> Path:
    """A new name that a restart clears away. It ends in .pdf, since engines go by that."""
    return folder / f"{document.id}-{os.urandom(4).hex()}.pdf"


def _remove_working_files(copy: Path) -> None:
    folder, stem = os.path.dirname(copy), copy.stem
    with contextlib.suppress(FileNotFoundError):
        for name in os.listdir(folder):
            if name.startswith(stem):
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(f"{folder}/{name}")


class Preparer:
    """Has children of its own, so that inspecting never waits behind a slow conversion."""

    def __init__(self, settings: Settings, open_source: Opener, batches: Batches) -> None:
        self._batches = batches
        self._settings = settings
        self._open_source = open_source
        self._folder = settings.state.absolute() / "copies"
        check_password_files(settings)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        sweep(self._folder)
        for leftover in self._folder.glob(f"{'[0-9a-f]' * 16}-{'[0-9a-f]' * 8}*"):
            leftover.unlink()
        self.children = ChildPool(settings.chunk_memory, Sandbox(workspace=self._folder))

    def prepare(self, document: Document, settings: Settings, cancel: threading.Event) -> Prepared:
        """`settings` are the document's own."""
        copy = working_path(self._folder, document)
        try:
            with naming_unread_kinds(document.path):
                sha256, kind = self._copy(document, settings, copy, cancel)
                if document.redo and sha256 != document.sha256:
                    raise ChangedError
                members = self._unpack(document, settings, copy, kind, cancel)
            whole = Prepared(copy, sha256, members)
            if batch := self._as_batch(whole, document, settings, cancel):
                return batch
        except BaseException as error:
            _remove_working_files(copy)
            if type(error) is StorageError and self._has_room_for_others():
                raise NoRoomError(
                    f"{document.name} needs more room than {shown(self._settings.state)} has. "
                    "Free some space, or take the file away."
                ) from error
            raise
        is_plain = kind == "pdf" and len(members) == 1
        taken = [(each.sha256, each.info.pages) for each in members[0].info.attached]
        variant = "" if is_plain else fingerprint(taken)
        # A hit in the cache would tell a key that another folder has the same file.
        if folder := deepest(settings.key_folders, document.path):
            variant += fingerprint(folder)
        return Prepared(copy, sha256, members, variant)

    def _as_batch(
        self, whole: Prepared, document: Document, settings: Settings, cancel: threading.Event
    ) -> Prepared | None:
        """Return it cut at its separators, or None if it has none."""
        own, info = whole.members[0], whole.info
        if document.redo and self._batches.parts_of(document):  # A forgotten part must stay away.
            return replace(whole, members=(own,), cuts=())
        is_part = settings.split and self._batches.origin_of(document.path, whole.sha256)
        if not settings.split or own.is_read or is_part:
            return None
        splitter = Splitter(whole.copy, own, self.children, settings.chunk_timeout, cancel)
        with self._own_disk():
            try:
                found = splitter.split(settings.split)
            finally:
                whole.copy.stat()
        if not found:
            return None
        cuts, warnings = found
        for each in info.attached:
            message = f"The attachment {each.name} was left out. No part of a batch has it."
            warnings += (Notice(None, "attachment_skipped", message),)
        own = replace(own, info=replace(info, warnings=info.warnings + warnings))
        return replace(whole, members=(own,), cuts=cuts)

    def _copy(
        self, document: Document, settings: Settings, copy: Path, cancel: threading.Event
    ) -> tuple[str, Kind]:
        try:
            with self._open_source(document) as source:
                before = Stamp.of(os.fstat(source.fileno()))
                if not document.redo and not before.same_content(document.stamp):
                    raise ChangedError
                kind = self._check(source, document, settings, before.size)
                digest = hashlib.sha256()
                with self._creating(copy) as write:
                    for block in iter(lambda: source.read(_BLOCK), b""):
                        if cancel.is_set():
                            raise CancelledError
                        digest.update(block)
                        write(block)
                        still_working()
                if Stamp.of(os.fstat(source.fileno())) != before:
                    raise ChangedError
        except (FileNotFoundError, BlockingIOError):
            raise ChangedError from None
        except PermissionError as error:
            raise DocumentError("unreadable", str(error.strerror).lower()) from error
        except OSError as error:
            raise ShareError(f"Cannot read {document.name}: {error.strerror}.") from error
        return digest.hexdigest(), kind

    def _check(self, source: BinaryIO, document: Document, settings: Settings, size: int) -> Kind:
        if size > (limit := settings.max_size):
            raise DocumentError("too_large", f"{size:,} bytes, where the limit is {int(limit):,}")
        accept = settings.kinds
        if document.redo:  # It was accepted once.
            accept = with_kinds_of([document.path], accept)
        kind = kind_to_read(source, document.path, accept)
        if is_other_document(document.path) and (why := why_not_taken(document.path, accept)):
            raise DocumentError("not_pdf", why)
        with self._own_disk():
            if not os.path.isdir(self._folder):
                self._folder.mkdir(mode=0o700, exist_ok=True)
            if size > free_bytes(self._folder):
                raise self._no_room("No space left on device")
        return kind

    @contextlib.contextmanager
    def _creating(self, copy: Path) -> Iterator[Callable[[bytes], None]]:
        def write(block: bytes) -> None:
            with self._own_disk():
                while block:
                    block = block[file.write(block) :]

        with self._own_disk():
            file = copy.open("xb", buffering=0)
        with file:
            yield write

    def _unpack(
        self,
        document: Document,
        settings: Settings,
        copy: Path,
        kind: Kind,
        cancel: threading.Event,
    ) -> tuple[Member, ...]:
        passwords = passwords_to_try(settings, document.password)
        unpacker = Unpacker(settings, self.children, passwords, cancel)
        with self._own_disk():
            try:
                return unpacker.members(copy, document.path, kind)
            finally:
                copy.stat()  # If someone has deleted it, no failure was the document's.

    @contextlib.contextmanager
    def _own_disk(self) -> Iterator[None]:
        """What goes wrong in the state folder is no fault of the document's, or of the share's."""
        try:
            yield
        except OSError as error:
            raise self._no_room(error.strerror) from error

    def _has_room_for_others(self) -> bool:
        state, least = self._settings.state, max(self._settings.min_free, _BLOCK)
        return os.access(self._folder, os.W_OK) and not is_low(state, least)

    def _no_room(self, why: str | None) -> StorageError:
        return StorageError(
            f"Cannot keep a working copy in {shown(self._settings.state)}: {why}. Free some space."
        )
