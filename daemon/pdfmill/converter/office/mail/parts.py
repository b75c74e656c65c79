"""Parsing a mail, and all of its own text for the check."""

import email
from collections.abc import Iterator
from email.message import Message
from email.policy import Compat32
from html.parser import HTMLParser

from asn1crypto import cms

from pdfmill.converter.office.check import Piece
from pdfmill.converter.office.mail.charsets import decoded, field_text
from pdfmill.converter.office.mail.html import UNSHOWN

FIELDS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Start", "End")
"""The last two are those of a meeting in Outlook."""


class _Policy(Compat32):
    """The older of Python's two parsers takes what mail programs take, such as a bare boundary."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        content = value.replace("\r", "").replace("\n", "").encode("utf-8", "surrogateescape")
        return content.decode() if content.isascii() else decoded(content, "utf-8")


def parsed(content: bytes) -> Message:
    return email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"), policy=_Policy())


def field(message: Message, name: str) -> str:
    return ", ".join(filter(None, map(field_text, message.get_all(name, []))))


def content_of(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def text_of(part: Message) -> str:
    return decoded(content_of(part), part.get_content_charset())


def inner_parts(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [each for each in payload if isinstance(each, Message)]


def is_attached(part: Message) -> bool:
    disposition = part.get_content_disposition()
    return disposition == "attachment" or (disposition != "inline" and bool(part.get_filename()))


def signed_content(part: Message) -> bytes | None:
    """Return what an S/MIME signature wraps. The signature itself is not checked."""
    try:
        wrapper = cms.ContentInfo.load(content_of(part))
        if wrapper["content_type"].native != "signed_data":
            return None
        content = wrapper["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError):
        return None
    return content if isinstance(content, bytes) else None


def mail_pieces(message: Message) -> Iterator[Piece]:
    for name in ("Subject", *FIELDS):
        yield Piece(1, f"the field {name}", field(message, name))
    yield from part_pieces(message)


def part_pieces(part: Message) -> Iterator[Piece]:
    """A part that is no text stands for itself by its type, so that none can vanish."""
    kind = part.get_content_type()
    if kind.startswith("multipart/") and part.is_multipart():
        for each in inner_parts(part):
            yield from part_pieces(each)
    elif kind == "text/html" and not is_attached(part):
        yield from (Piece(1, "the body", text) for text in _Texts.of(text_of(part)))
    elif kind == "text/plain" and not is_attached(part):
        yield from (Piece(1, "the body", line) for line in text_of(part).splitlines())
    else:
        yield Piece(1, "a part", kind)


class _Texts(HTMLParser):
    """Another parser than the reader's, which builds no tree."""

    @classmethod
    def of(cls, html: str) -> list[str]:
        parser = cls()
        # Python's parser knows only some of Word's conditions, and a browser none.
        # The end closes a tag or a comment that was left open, which a browser does not show.
        parser.feed(html.replace("<![", "<!?") + "<!-- -->")
        return parser._texts

    def reset(self) -> None:
        super().reset()
        self._texts: list[str] = []
        self._within = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._within = self._within or tag * (tag in UNSHOWN)

    def handle_endtag(self, tag: str) -> None:
        self._within *= tag != self._within

    def handle_data(self, data: str) -> None:
        self._texts += [data] * (not self._within)
