"""What a file is, and whether all of it is there. This looks for marks, and parses nothing."""

import contextlib
import os
import re
import struct
from collections.abc import Collection, Iterator
from typing import BinaryIO, NamedTuple

from pdfmill.converter.opening.envelope import pdf_extent
from pdfmill.errors import DocumentError
from pdfmill.system.names import Kind, how_to_accept, kind_of, why_never_read

_HEAD = 2**16
_TAIL = 2**24
"""How far from its end a file's last mark may be. Phones put a film after a photograph."""
_MOST_DIRECTORIES = 50_000


class Signature(NamedTuple):
    start: bytes
    """A regular expression."""
    description: str
    kind: Kind | None
    end: bytes = b""
    """What a whole file has near its end."""


_FIELD = rb"[!-9;-~]+:.*\n(?:[ \t].*\n)*+"
_MAIL_FIELD = rb"(?i:From|Subject|Received|Message-ID|MIME-Version):"
_TIFF = Signature(rb"II[*+]\0|MM\0[*+]", "a TIFF image", "images")
_HEIC = Signature(rb"(?s:....ftyp(?:hei|mif))", "a HEIC image", "images")
_COMPOUND = Signature(rb"\xd0\xcf\x11\xe0", "an Office document", "office")
_SIGNATURES = (
    _TIFF,
    Signature(rb"\xff\xd8\xff", "a JPEG image", "images", b"\xff\xd9"),
    Signature(rb"\x89PNG", "a PNG image", "images", b"IEND"),
    Signature(rb"PK\x03\x04", "a ZIP archive or an Office document", "office", b"PK\x05\x06"),
    _COMPOUND,
    Signature(rb"\{\\rtf", "an RTF document", "office"),
    Signature(rb"GIF8[79]a", "a GIF image", None),
    Signature(rb"(?s:RIFF....WEBP)", "a WebP image", None),
    _HEIC,
)
_MAIL = Signature(
    rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:%b)*?%b" % (_FIELD, _MAIL_FIELD), "a mail", "mail"
)


def kind_to_read(file: BinaryIO, name: str, accept: Collection[Kind]) -> Kind:
    """By its content, whatever its name. Raises DocumentError unless it is whole and accepted."""
    named = kind_of(name)
    misnamed = "wrong_kind" if named in accept and named != "pdf" else "not_pdf"
    try:
        found = _whole(file, accept, is_named_mail=named == "mail")
    except DocumentError as error:
        if error.code != "not_pdf":
            raise
        raise DocumentError(misnamed, error.detail) from None
    if found.kind not in accept:
        advice = f", and {how_to_accept(found.kind, accept)}" if found.kind else ""
        raise DocumentError(misnamed, f"it is {found.description}{advice}")
    assert found.kind
    return found.kind


def is_invoice_data(name: str) -> bool:
    """Whether a PDF's attachment has a name that ZUGFeRD, Factur-X or Order-X keeps for the XML
    that says what the pages say."""
    return name.lower() in ("factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml", "order-x.xml")


@contextlib.contextmanager
def naming_unread_kinds(name: str) -> Iterator[None]:
    """Where a file of a kind that is never read fails to open, say that, and what to save it as.

    Many such files start as an Office file does, and would be called damaged or not accepted.
    """
    try:
        yield
    except DocumentError as error:
        if error.code in ("not_pdf", "wrong_kind", "damaged") and (why := why_never_read(name)):
            raise DocumentError("not_pdf", why) from None
        raise


def looks_unfinished(file: BinaryIO) -> bool:
    """Whether the rest of it may be still to come."""
    try:
        _whole(file, ("images", "office"))
    except DocumentError as error:
        return error.code != "not_pdf"
    return False


def _whole(file: BinaryIO, accept: Collection[Kind], *, is_named_mail: bool = False) -> Signature:
    """The end of a kind that is not accepted is not looked for."""
    fd = file.fileno()
    head, size = os.pread(fd, _HEAD, 0), os.fstat(fd).st_size
    found = next((each for each in _SIGNATURES if re.match(each.start, head)), None)
    if found is _COMPOUND and _is_outlooks(fd, head):
        found = _MAIL
    # A download can have its HTTP header in front of it, and still be a PDF.
    if not found and re.match(_MAIL.start, head) and (is_named_mail or b"%PDF-" not in head):
        found = _MAIL
    if not found:
        pdf_extent(file)
        return Signature(b"", "a PDF", "pdf")
    if found.kind in accept:
        tails = (os.pread(fd, length, max(0, size - length)) for length in (_HEAD, _TAIL))
        has_end = any(found.end in tail for tail in tails)
        is_cut = _lacks_a_directory(fd, head) if found is _TIFF else not has_end
        if is_cut or (found is _HEIC and _ends_within_a_box(fd, size)):
            raise DocumentError("truncated", f"it is only the start of {found.description}")
    return found


def _is_outlooks(fd: int, head: bytes) -> bool:
    """The first sector of a compound file's directory names some of its streams."""
    size = 4096 if head[30:31] == b"\x0c" else 512
    names = os.pread(fd, size, size * (1 + int.from_bytes(head[48:52], "little")))
    return "_version1.0".encode("utf-16-le") in names or "__substg1.0_".encode("utf-16-le") in names


def _ends_within_a_box(fd: int, size: int) -> bool:
    """A HEIC file is a row of boxes, each of which starts with its length. One holds the pixels."""
    at = 0
    for _ in range(_MOST_DIRECTORIES):
        length, name, long = struct.unpack(">I4sQ", os.pread(fd, 16, at).ljust(16, b"\0"))
        at += long if length == 1 else length
        if name == b"mdat" or not length or at >= size:
            return bool(at > size or name != b"mdat")
    return False


def _lacks_a_directory(fd: int, head: bytes) -> bool:
    """Each page of a TIFF has a directory, which says where the next one is."""
    if b"+" in head[:4]:  # BigTIFF is left to the decoder.
        return False
    order, link = "<" if head.startswith(b"II") else ">", 4
    try:
        for _ in range(_MOST_DIRECTORIES):
            [start] = struct.unpack(f"{order}I", os.pread(fd, 4, link))
            if not start:
                return link == 4
            [entries] = struct.unpack(f"{order}H", os.pread(fd, 2, start))
            link = start + 2 + 12 * entries
    except struct.error:
        return True
    return False
