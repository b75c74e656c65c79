"""Opening a document and all that is attached to it, within limits. Children do the parsing."""

import re
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import NoneType
from typing import TypeVar

from pdfmill.converter.members import Enclosed, Member, Opened, Options, check_pages
from pdfmill.converter.opening.kinds import is_invoice_data, kind_to_read, naming_unread_kinds
from pdfmill.converter.text.lines import one_line
from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import Attached, Notice, PdfInfo
from pdfmill.settings import Settings
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.disk.files import sha256_of
from pdfmill.system.names import Kind

T = TypeVar("T")

DEEPEST = 5
MOST_ATTACHMENTS = 1000

_LEAST_SECS = 10
_PYPDF_SECS = 60
_LONGEST_NAME = 200
_OTHER_KIND = "It is not of a kind that pdfmill reads."


class Unpacker:
    """For one document, on a background thread. The files that it makes start with the copy's stem.

    An attachment never fails the document. One that cannot be had is named in a warning.
    """

    def __init__(
        self,
        settings: Settings,
        children: ChildPool,
        passwords: Sequence[str],
        cancel: threading.Event,
    ) -> None:
        self._settings = settings
        self._children = children
        self._cancel = cancel
        self._options = Options(passwords, settings.max_pages, settings.hidden_text == "keep")
        self._accept: tuple[Kind, ...] = ("pdf", *settings.accept)
        self._secs = max(_LEAST_SECS, settings.chunk_timeout)
        self._deadline = 0.0
        self._members: list[Member] = []
        self._attached: list[Attached] = []
        self._skipped: list[Notice] = []
        self._tried = self._bytes = 0

    def members(self, copy: Path, name: str, kind: Kind) -> tuple[Member, ...]:
        opened = self._open(copy, name, kind)
        self._members.append(opened.member)
        self._deadline = time.monotonic() + self._secs
        self._add_enclosed(opened, copy, ())
        own, *others = self._members
        warnings = (*own.info.warnings, *self._skipped)
        info = replace(own.info, warnings=warnings, attached=tuple(self._attached))
        return replace(own, info=info), *others

    def _add_enclosed(self, parent: Opened, copy: Path, above: tuple[str, ...]) -> None:
        seen = set()
        for enclosed in parent.enclosed:
            names = (*above, _tidy(enclosed.name))
            self._tried += 1
            path = copy.with_name(f"{copy.stem}-attachment{self._tried}.pdf")
            try:
                self._check_limits(len(names))
                sha256 = self._take_out(enclosed, parent.member.info.password, path)
                if (names, sha256) in seen:  # A PDF may both list a file and pin it to a page.
                    continue
                seen.add((names, sha256))
                if enclosed.place and is_invoice_data(names[-1]):
                    self._attached.append(Attached("/".join(names), sha256, PdfInfo(0)))
                else:
                    self._add_enclosed(self._add(path, "/".join(names), sha256), copy, names)
            except (AttemptError, DocumentError) as error:
                message = f"The attachment {'/'.join(names)} was left out. {_why(error)}"
                self._skipped.append(Notice(None, "attachment_skipped", message))

    def _check_limits(self, depth: int) -> None:
        if depth > DEEPEST:
            raise DocumentError("over_limit", f"attachments nested over {DEEPEST} deep")
        if self._tried > MOST_ATTACHMENTS:
            raise DocumentError("over_limit", f"over {MOST_ATTACHMENTS:,} attachments")
        if time.monotonic() > self._deadline:
            raise DocumentError("over_limit", "more attachments than open in --chunk-timeout")
        if self._bytes > self._settings.max_size:
            raise DocumentError("over_limit", "attachments of over --max-size in all")

    def _take_out(self, enclosed: Enclosed, password: str | None, target: Path) -> str:
        """Returns its hash."""
        if enclosed.place:
            name = _tidy(enclosed.name)
            arguments = enclosed.path, password, enclosed.place, target, name, self._accept
            self._call(
                "pdfmill.converter.opening.attached:take_out",
                *arguments,
                returns=NoneType,
                secs=self._secs,
            )
        else:
            enclosed.path.rename(target)
        self._bytes += target.stat().st_size
        self._check_limits(1)
        return sha256_of(target)

    def _add(self, path: Path, name: str, sha256: str) -> Opened:
        with naming_unread_kinds(name), path.open("rb") as file:
            kind = kind_to_read(file, name, self._accept)
            opened = self._open(path, name, kind)
        before = self._members[-1].before + self._members[-1].info.pages
        check_pages(before + opened.member.info.pages, self._settings.max_pages)
        self._members.append(replace(opened.member, before=before))
        self._attached.append(Attached(name, sha256, opened.member.info))
        return opened

    def _open(self, path: Path, name: str, kind: Kind) -> Opened:
        def attempt(secs: float, *, use_pypdf: bool) -> Opened:
            arguments = path, name, kind, replace(self._options, use_pypdf=use_pypdf)
            return self._call(
                "pdfmill.converter.opening.file:open_file", *arguments, returns=Opened, secs=secs
            )

        if kind == "pdf":
            try:
                return attempt(min(_PYPDF_SECS, self._secs), use_pypdf=True)
            except AttemptError:
                pass
        try:
            return attempt(self._secs, use_pypdf=False)
        except AttemptError as error:
            is_parsers_fault = kind != "pdf" and error.code in ("crashed", "engine_error")
            raise DocumentError(
                "damaged" if is_parsers_fault else error.code, error.detail
            ) from None

    def _call(self, target: str, *arguments: object, returns: type[T], secs: float) -> T:
        return self._children.call(
            target, *arguments, returns=returns, timeout=secs, cancel=self._cancel
        )


def _why(error: AttemptError | DocumentError) -> str:
    if error.code == "not_pdf":
        return f"{re.sub('^it', 'It', error.detail)}." if error.detail else _OTHER_KIND
    return error.reason


def _tidy(name: str) -> str:
    """It is only ever shown, and is never the name of a file."""
    return one_line(re.split(r"[/\\]", name)[-1]).strip()[-_LONGEST_NAME:] or "attachment"
