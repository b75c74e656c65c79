"""What kind of block a paragraph is, by the name of its style and its place in a list."""

import re

from pdfmill.converter.office.flow import PARAGRAPH
from pdfmill.model import Block

QUOTES = ("quote", "intense quote", "block text", "quotations")
CODE = ("source code", "verbatim char", "html code", "html preformatted", "preformatted text")

_HEADING = re.compile(r"heading ([1-9])|title")
_BODY_TEXT = 9


def form_of(style: str, outline: int | None, depth: int, label: str | None) -> Block:
    """Return a block with no text. `label` is None outside a list."""
    named = _HEADING.fullmatch(style := style.lower())
    if named or (outline is not None and 0 <= outline < _BODY_TEXT):
        level = int(named[1] or 1) if named else (outline or 0) + 1
        return Block("heading", level=level, marker=label or "")
    if label is not None:
        return Block("list_item", level=depth, marker=label)
    if style in CODE:
        return Block("code")
    return Block("paragraph", quoted=1) if style in QUOTES else PARAGRAPH
