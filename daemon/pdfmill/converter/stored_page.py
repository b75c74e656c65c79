"""A page as the cache holds it: in MessagePack, as it comes from a child."""

from pdfmill.errors import AttemptError
from pdfmill.model import Page
from pdfmill.system.children.plain_data import decode, encode


def encode_page(page: Page) -> bytes:
    """Read the page back at once, since one that will not load would be converted for ever."""
    try:
        decode(body := encode(page), Page)
    except (AttemptError, OverflowError, TypeError):
        raise AttemptError("engine_error", "it returned a malformed page") from None
    return body


def decode_page(body: bytes) -> Page | None:
    """Return None for a damaged page, which is simply converted again."""
    try:
        return decode(body, Page)
    except AttemptError:
        return None
