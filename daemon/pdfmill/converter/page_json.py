"""A page as the JSON that the cache holds."""

from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from pdfmill.converter.markdown_pages import MarkdownPage, parsed_page
from pdfmill.errors import AttemptError
from pdfmill.model import Page

_CONFIG = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants")
_FORM = "runs"
"""The one key of a cached page. Formats 1 and 2 held a list of one page, with Markdown in it."""


def encode_page(page: Page) -> bytes:
    """Read the page back at once, since one that will not load would be converted for ever."""
    codec = _codec(dict[str, Page])
    try:
        body = codec.dump_json({_FORM: page}, exclude_defaults=True, warnings=False)
        codec.validate_json(body)
    except ValueError:
        raise AttemptError("engine_error", "it returned a malformed page") from None
    return body


def decode_page(body: bytes) -> Page | None:
    """Return None for a damaged page, which is simply converted again."""
    try:
        if body.startswith(b"["):
            return parsed_page(_codec(tuple[MarkdownPage]).validate_json(body)[0])
        page: Page | None = _codec(dict[str, Page]).validate_json(body).get(_FORM)
    except ValidationError:
        return None
    return page


@cache
def _codec(container: Any) -> TypeAdapter[Any]:
    """A page goes in a container, since a bare dataclass cannot be given a configuration."""
    return TypeAdapter(container, config=_CONFIG)
