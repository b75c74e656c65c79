"""A mail as one page: its subject, its fields and its body. Runs in a child."""

import email.policy
import mimetypes
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect
from email.message import EmailMessage
from pathlib import Path

import chardet

from pdfmill.converter.office.look import may_hold_text
from pdfmill.converter.office.mail.html import html_blocks
from pdfmill.converter.office.mail.text import text_blocks
from pdfmill.converter.parts import Read
from pdfmill.converter.text.lines import one_line, plain_line
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.runs import (
    PLAIN,
    Style,
    styled,
)

_FIELDS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date")
_BODIES = ("text/plain", "text/html")
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
_ENCRYPTED = ("encrypted", "pkcs7-mime", "x-pkcs7-mime")


def read_mail(path: Path, keep_hidden: bool) -> Read:
    read = Read("eml", keep_hidden)
    content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    try:
        message = email.message_from_bytes(content, policy=email.policy.default)
        read.pages = [[*_head(message, read), *_body(message, read)]]
    except RecursionError:
        raise DocumentError("over_limit", "its parts are nested too deeply") from None
    return read


def _head(message: EmailMessage, read: Read) -> Iterator[Block]:
    subject, sender = _field(message, "Subject"), _field(message, "From")
    date = getattr(message["Date"], "datetime", None)
    found = {"title": subject, "author": sender, "created": date and date.isoformat()}
    read.metadata = {key: value for key, value in found.items() if value}
    yield Block("heading", plain_line(subject), level=1)
    for name in _FIELDS:
        if value := _field(message, name):
            yield Block("paragraph", *styled([(f"{name}: ", Style(bold=True)), (value, PLAIN)]))


def _field(message: EmailMessage, name: str) -> str:
    """Read as plain words, since the parser of addresses drops what it cannot make out."""
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    decoded = (message.policy.header_fetch_parse("Subject", value) for value in values)
    return one_line(", ".join(decoded)).strip()


def _body(part: EmailMessage, read: Read) -> Iterator[Block]:
    """What is not the body is added to `read.files`."""
    kind, subtype = part.get_content_type(), part.get_content_subtype()
    if subtype in _ENCRYPTED and not part.get_param("smime-type") == "signed-data":
        raise DocumentError("encrypted", "only its recipient's mail program can open it")
    for defect in part.defects:
        if isinstance(defect, CloseBoundaryNotFoundDefect | StartBoundaryNotFoundDefect):
            raise DocumentError("truncated", "it is only the start of a mail")
    if part.get_content_maintype() == "multipart":
        for each in _shown(part):
            yield from _body(each, read)
    elif kind in _BODIES and not part.is_attachment() and not part.get_filename():
        text = _text(part)
        yield from html_blocks(text, read) if subtype == "html" else text_blocks(text)
    elif subtype not in _SIGNATURES:
        _attach(part, read)


def _shown(container: EmailMessage) -> list[EmailMessage]:
    """Of alternatives, the last that we can read: they are in rising order of merit."""
    parts = [part for part in container.iter_parts() if isinstance(part, EmailMessage)]
    if container.get_content_subtype() != "alternative":
        return parts
    bodies = [part for part in parts if part.get_content_type() in _BODIES or part.is_multipart()]
    return bodies[-1:] + [part for part in parts if part not in bodies and part.get_filename()]


def _text(part: EmailMessage) -> str:
    content = _bytes(part)
    try:
        # As in browsers, Latin-1 means Windows-1252, which has the euro sign.
        charset = part.get_content_charset("utf-8")
        return content.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (LookupError, ValueError):
        return content.decode(chardet.detect(content)["encoding"] or "utf-8", "replace")


def _attach(part: EmailMessage, read: Read) -> None:
    name, kind = part.get_filename(), part.get_content_type()
    if kind == "message/rfc822":
        inner = part.get_content()
        content = inner.as_bytes(policy=inner.policy.clone(refold_source="none"))
        name = name or f"{_field(inner, 'Subject').replace('/', '-') or 'message'}.eml"
    else:
        content = _bytes(part)
    is_in_body = part["Content-ID"] and kind.startswith("image/") and not part.is_attachment()
    if not is_in_body or may_hold_text(content):
        read.files.append((name or f"attachment{mimetypes.guess_extension(kind) or ''}", content))


def _bytes(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
