"""An Outlook message as the mail that it stands for. Properties are those of [MS-OXPROPS]."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.message import MIMEMessage
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime
from pathlib import Path
from typing import Any

import compressed_rtf
import olefile

from pdfmill.converter.office.mail.charsets import decoded
from pdfmill.converter.office.word.rtf_tokens import codec, tokens

Tree = dict[str, Any]
"""The bytes of streams, and further trees, by name."""

_CLASS, _SUBJECT, _TEXT, _RTF, _HTML = 0x001A, 0x0037, 0x1000, 0x1009, 0x1013
_SENT, _DELIVERED, _START, _END = 0x0039, 0x0E06, 0x0060, 0x0061
_CODE_PAGE, _HTML_CODE_PAGE = 0x3FFD, 0x3FDE
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_NAME, _ADDRESSES, _RECIPIENT_KIND = 0x3001, (0x39FE, 0x3003), 0x0C15
_RECIPIENTS = {1: ("To", 0x0E04), 2: ("Cc", 0x0E03), 3: ("Bcc", 0x0E02)}
"""By their kind: the field, and the property that lists their names."""
_CONTENT, _FILE_NAMES, _TYPE, _CONTENT_ID = 0x3701, (0x3707, 0x3704, _NAME), 0x370E, 0x3712
_HEADERS = {"message": 32, "inner": 24, "other": 8}
"""How many bytes stand before a storage's table of properties."""


def as_mail(path: Path) -> bytes:
    return _mail(_Storage(_tree(path), _HEADERS["message"], "cp1252")).as_bytes()


def _tree(path: Path) -> Tree:
    with olefile.OleFileIO(str(path)) as file:
        tree: Tree = {}
        for *folders, name in file.listdir():
            branch = tree
            for folder in folders:
                branch = branch.setdefault(folder, {})
            branch[name] = file.openstream([*folders, name]).read()
    return tree


class _Storage:
    """A message, a recipient or an attachment."""

    def __init__(self, tree: Tree, header: int, charset: str) -> None:
        self._tree = tree
        table = tree.get("__properties_version1.0", b"")[header:]
        entries = struct.iter_unpack("<2xH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = dict(entries)
        page = self.numbers.get(_CODE_PAGE) or self.numbers.get(_HTML_CODE_PAGE, 0)
        self._charset = codec(page & 0xFFFF) if page else charset

    def data(self, name: int, kind: str = "0102") -> Any:
        return self._tree.get(f"__substg1.0_{name:04X}{kind}", b"")

    def text(self, *names: int) -> str:
        """Return the first of these properties that has any."""
        for name in names:
            wide = self.data(name, "001F").decode("utf-16-le", "replace")
            if text := (wide or decoded(self.data(name, "001E"), self._charset)).rstrip("\0"):
                return text
        return ""

    def each(self, prefix: str) -> list["_Storage"]:
        trees = (tree for name, tree in sorted(self._tree.items()) if name.startswith(prefix))
        return [_Storage(tree, _HEADERS["other"], self._charset) for tree in trees]

    def inner(self) -> "_Storage | None":
        tree = self.data(_CONTENT, "000D")
        is_message = tree and "__properties_version1.0" in tree
        return _Storage(tree, _HEADERS["inner"], self._charset) if is_message else None


def _mail(message: _Storage) -> Message:
    attachments = message.each("__attach")
    if "SMIME" in message.text(_CLASS).upper() and len(attachments) == 1:
        content = attachments[0].data(_CONTENT)  # The whole body, as it was signed or sealed.
        is_mime = attachments[0].text(_TYPE).startswith("multipart/")
        parts = [message_from_bytes(content) if is_mime else MIMEApplication(content, "pkcs7-mime")]
    else:
        parts = [_body(message), *map(_attachment, attachments)]
    mail = MIMEMultipart(_subparts=parts)
    fields = {"Subject": message.text(_SUBJECT)}
    fields["From"] = _person(message, _SENDER_NAMES, _SENDER_ADDRESSES)
    recipients = message.each("__recip")
    for kind, (name, listed) in _RECIPIENTS.items():
        own = (each for each in recipients if each.numbers.get(_RECIPIENT_KIND, 1) & 0xF == kind)
        fields[name] = ", ".join(_person(e, (_NAME,), _ADDRESSES) for e in own) or message.text(
            listed
        )
    for name, sources in {"Date": (_SENT, _DELIVERED), "Start": (_START,), "End": (_END,)}.items():
        if ticks := next(filter(None, map(message.numbers.get, sources)), 0):
            moment = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10)
            fields[name] = format_datetime(moment)
    for name, value in fields.items():
        mail[name] = Header(" ".join(value.split()), "utf-8").encode()
    return mail


def _person(storage: _Storage, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    """An address within Exchange is a path that means nothing to a reader."""
    name = storage.text(*names)
    address = next((each for each in map(storage.text, addresses) if "@" in each), name)
    return (
        f"{name} <{address}>"
        if name.strip("'") not in ("", address) and name != address
        else address
    )


def _body(message: _Storage) -> Message:
    page = message.numbers.get(_HTML_CODE_PAGE, 0) & 0xFFFF
    html = message.text(_HTML) or decoded(message.data(_HTML), codec(page) if page else None)
    rtf = b""
    with suppress(Exception):  # The library raises no narrower kind. The plain text then serves.
        rtf = b"" if html else compressed_rtf.decompress(message.data(_RTF))
        html = "".join(_html_within(rtf)) if b"\\fromhtml" in rtf[:200] else html
    if html or not rtf or (b"\\fromtext" in rtf[:200] and message.text(_TEXT)):
        return MIMEText(html or message.text(_TEXT), "html" if html else "plain", "utf-8")
    body = MIMEApplication(rtf)
    body.set_type("text/rtf")
    return body


def _html_within(rtf: bytes) -> Iterator[str]:
    """Outlook keeps HTML inside RTF, and marks what it added for readers of RTF alone."""
    is_added = [False]
    for word, value, text, _ in tokens(rtf):
        if word in ("{", "}"):
            is_added[-1:] = is_added[-1:] * 2 if word == "{" else []
        elif word in ("htmlrtf", "htmltag", "colortbl", "stylesheet", "pntext"):
            is_added[-1] = bool(value) if word == "htmlrtf" else word != "htmltag"
        elif not is_added[-1] and word in ("", "par"):
            yield text or "\n"


def _attachment(attachment: _Storage) -> Message:
    if inner := attachment.inner():
        return MIMEMessage(_mail(inner))
    part = MIMEApplication(attachment.data(_CONTENT))
    is_in_body = attachment.text(_CONTENT_ID) and attachment.text(_TYPE).startswith("image/")
    if is_in_body:
        part.set_type("image/unknown")
    name = "utf-8", "", attachment.text(*_FILE_NAMES) or "attachment"
    part.add_header("Content-Disposition", "inline" if is_in_body else "attachment", filename=name)
    return part
