"""A mail as one page: its subject, its fields and its body. Runs in a child."""

import mimetypes
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.errors import CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect
from email.message import Message
from email.utils import parsedate_to_datetime
from pathlib import Path

from pdfmill.converter.members import Read
from pdfmill.converter.office.check import checked
from pdfmill.converter.office.mail.calendar import event_fields
from pdfmill.converter.office.mail.charsets import decoded, field_text
from pdfmill.converter.office.mail.html import html_blocks
from pdfmill.converter.office.mail.outlook import as_mail
from pdfmill.converter.office.mail.parts import (
    FIELDS,
    content_of,
    field,
    inner_parts,
    is_attached,
    mail_pieces,
    parsed,
    part_pieces,
    signed_content,
    text_of,
)
from pdfmill.converter.office.mail.text import text_blocks
from pdfmill.converter.office.pictures import may_hold_text
from pdfmill.converter.office.word.rtf import read_rtf
from pdfmill.converter.office.word.rtf_tokens import rtf_pieces
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import PLAIN, Style, styled

_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
_WRAPPED = ("pkcs7-mime", "x-pkcs7-mime")
_BODIES = ("text/plain", "text/html", "text/rtf", "text/enriched", "text/rfc822-headers")
_REPORTS = (
    "message/delivery-status",
    "message/disposition-notification",
    "message/feedback-report",
)
_CUT_SHORT = CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect


def read_mail(path: Path, keep_hidden: bool) -> Read:
    content = path.read_bytes()
    is_outlooks = content.startswith(b"\xd0\xcf")
    with checked(read := Read("msg" if is_outlooks else "eml", keep_hidden)) as sources:
        message = parsed(as_mail(path) if is_outlooks else content)
        if any(isinstance(defect, _CUT_SHORT) for defect in message.defects):
            raise DocumentError("truncated", "it is only the start of a mail")
        sources.append(lambda: mail_pieces(message))
        read.pages = [[*_head(message, read), *_body(message, read, is_first=True)]]
    return read


def embedded_blocks(content: bytes, read: Read) -> list[Block]:
    """Read a web page, a web archive, RTF or plain text that a Word document holds."""
    if content.startswith(b"{\\rtf"):
        record(Reason.EMBEDDED, "", "".join(piece.text for piece in rtf_pieces(content)))
        return read_rtf(content, read)
    if not re.search(rb"(?im)^MIME-Version:", content[:1000]):
        text = decoded(content, "utf-8")
        kind = "html" if re.search(r"<\w+[\s>/]", text) else "plain"
        content = f"Content-Type: text/{kind}; charset=utf-8\n\n{text}".encode()
    return _opened(content, read)


def _opened(content: bytes, read: Read) -> list[Block]:
    """Read a mail's body that lay within something else, where the check could not see it."""
    record(Reason.EMBEDDED, "", _words(message := parsed(content)))
    return list(_body(message, read, is_first=True))


def _head(message: Message, read: Read) -> Iterator[Block]:
    found = {"title": field(message, "Subject"), "author": field(message, "From")}
    with suppress(ValueError, OverflowError):
        found["created"] = parsedate_to_datetime(field(message, "Date")).isoformat()
    read.metadata = {key: value for key, value in found.items() if value}
    yield Block("heading", found["title"], level=1)
    yield from _labelled((name, field(message, name)) for name in FIELDS)


def _labelled(fields: Iterable[tuple[str, str]]) -> Iterator[Block]:
    for name, value in fields:
        if value:
            record(Reason.LIST_MARKER, "", f"{name}:")
            yield Block("paragraph", *styled([(f"{name}: ", Style(bold=True)), (value, PLAIN)]))


def _body(part: Message, read: Read, *, is_first: bool = False) -> Iterator[Block]:
    """What is not the body is added to `read.files`. A first part is the mail's own content."""
    kind, subtype = part.get_content_type(), part.get_content_subtype()
    is_text = kind in _BODIES and not is_attached(part)
    if subtype == "encrypted" and is_first:
        raise DocumentError("encrypted", "only its recipient's mail program can open it")
    if kind.startswith("multipart/") and part.is_multipart():
        parts = inner_parts(part)
        for each in _shown(parts) if subtype == "alternative" else parts:
            yield from _body(each, read, is_first=is_first and len(parts) == 1)
    elif is_text and kind in ("text/plain", "text/html"):
        yield from (
            html_blocks(text_of(part), read) if subtype == "html" else text_blocks(text_of(part))
        )
    else:
        record(Reason.ATTACHED, kind, "")
        yield from _other(
            part, read, is_text=is_text or kind.startswith("multipart/"), is_first=is_first
        )


def _other(part: Message, read: Read, *, is_text: bool, is_first: bool) -> Iterable[Block]:
    kind, subtype = part.get_content_type(), part.get_content_subtype()
    if kind == "text/calendar" and (fields := list(event_fields(text_of(part)))):
        return _labelled(fields)
    if kind in _REPORTS:
        return _labelled(
            (name, field_text(value)) for each in inner_parts(part) for name, value in each.items()
        )
    if is_text:
        return (
            embedded_blocks(content_of(part), read)
            if subtype == "rtf"
            else text_blocks(text_of(part))
        )
    if subtype in _WRAPPED and is_first:
        if (content := signed_content(part)) is None:
            raise DocumentError("encrypted", "only its recipient's mail program can open it")
        return _opened(content, read)
    if subtype not in _SIGNATURES:
        _attach(part, read)
    return ()


def _shown(parts: list[Message]) -> list[Message]:
    """Of alternatives, the last that says anything: they are in rising order of merit."""
    bodies = [
        p
        for p in parts
        if p.get_content_type() in _BODIES[:2] or p.get_content_maintype() == "multipart"
    ]
    bodies = [part for part in bodies if not is_attached(part)]
    others = [
        p
        for p in parts
        if p not in bodies
        and (
            not bodies
            or p.get_content_maintype() != "text"
            or p.get_content_subtype() == "calendar"
            or is_attached(p)
        )
    ]
    shown = [part for part in bodies if _words(part).strip()][-1:] + others
    for part in parts:
        if part not in shown:
            record(Reason.ALTERNATIVE, _words(part), "")
    return shown


def _words(part: Message) -> str:
    return "".join(piece.text for piece in part_pieces(part))


def _attach(part: Message, read: Read) -> None:
    name, kind = field_text(part.get_filename() or ""), part.get_content_type()
    content = content_of(part)
    for inner in inner_parts(part)[:1]:
        content = inner.as_bytes()
        name = name or f"{field(inner, 'Subject').replace('/', '-') or 'message'}.eml"
    if name.lower().endswith(".p7m") and (signed := signed_content(part)):
        name, content = name[:-4], signed
    is_in_body = kind.startswith("image/") and part.get_content_disposition() != "attachment"
    if not is_in_body or may_hold_text(content):
        read.files.append((name or f"attachment{mimetypes.guess_extension(kind) or ''}", content))
