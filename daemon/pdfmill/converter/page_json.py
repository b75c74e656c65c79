"""A page as the JSON that the cache holds."""

from pydantic import ConfigDict, TypeAdapter, ValidationError

from pdfmill.errors import AttemptError
from pdfmill.model import Page

_CODEC = TypeAdapter(
    tuple[Page],  # A bare dataclass cannot be given a configuration.
    config=ConfigDict(
        ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants"
    ),
)


def encode_page(page: Page) -> bytes:
    """Read back at once, since a page that will not load would be converted again for ever."""
    try:
        body = _CODEC.dump_json((page,), exclude_defaults=True, warnings=False)
        _CODEC.validate_json(body)
    except ValueError:
        raise AttemptError("engine_error", "it returned a malformed page") from None
    return body


def decode_page(body: bytes) -> Page | None:
    """None for a damaged one, which is simply converted again."""
    try:
        return _CODEC.validate_json(body)[0]
    except ValidationError:
        return None
