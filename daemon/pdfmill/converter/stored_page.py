"""A page as the cache holds it: in MessagePack, as it comes from a child."""

from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from pdfmill.converter.markdown_pages import MarkdownPage, parsed_page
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
        if body.startswith(b"["):
            return parsed_page(_earlier_form().validate_json(body)[0])
        return decode(body, Page)
    except (AttemptError, ValidationError):
        return None


@cache
def _earlier_form() -> TypeAdapter[Any]:
    """Formats 1 and 2 held a JSON list of one page, with Markdown in it."""
    return TypeAdapter(tuple[MarkdownPage], config=ConfigDict(val_json_bytes="base64"))
