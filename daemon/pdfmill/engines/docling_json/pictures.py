"""docling's pictures: their pixels, their descriptions, and which of the text in them to keep."""

import base64
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pdfmill.converter.text.lines import plain_line
from pdfmill.engines.docling_json.text import Item, flat
from pdfmill.model import Block, Box
from pdfmill.model.geometry import area
from pdfmill.model.runs import concatenated

UNDESCRIBED = "[A picture, of which no description could be generated.]"

_PNG = "data:image/png;base64,"
_STOP_TOKEN = re.compile(r"<\|?\w*end\w*\|?>")
"""docling leaves the token with which a model ended, such as `<end_of_utterance>`."""
_ROUND_BRACKETS = str.maketrans("[]", "()")
_LABEL_WORDS = 3
"""Text that is this short is a label or a tick mark, and no paragraph of its own."""
_MOSTLY_TEXT = 0.25
"""Lines of print cover this share of a listing or a table. A figure's labels cover less."""
_LEGIBLE = 5
"""Points. Lower lines belong to a page or a screen that is shown in miniature."""


def png_of(picture: Item) -> bytes | None:
    uri = str((picture.get("image") or {}).get("uri", ""))
    return base64.b64decode(uri.removeprefix(_PNG)) if uri.startswith(_PNG) else None


def description_of(picture: Item, box: Box | None) -> Block | None:
    """In brackets that it cannot close, so that nobody takes it for the document's words."""
    if not (description := (picture.get("meta") or {}).get("description")):
        return None
    words = plain_line(_STOP_TOKEN.sub("", description["text"]).translate(_ROUND_BRACKETS))
    text = f"[Generated description of a picture: {words}]" if words else UNDESCRIBED
    return Block("description", text, box=box)


def text_worth_keeping(
    inside: Sequence[Block], box: Box | None, *, captioned: bool, alone: bool
) -> Iterator[Block]:
    """A figure's labels mean nothing away from it. But docling also takes text for a picture.

    A picture that is `alone` holds all the text of its page.
    """
    lines = [b.box for b in inside if b.box and b.box[3] - b.box[1] >= _LEGIBLE]
    cover = sum(map(area, lines)) if len(lines) > 1 else 0  # OCR reads a lone circle as a 0.
    is_text = alone or bool(box and cover >= _MOSTLY_TEXT * area(box))
    for are_labels, run in groupby(inside, lambda b: len(flat(b).text.split()) <= _LABEL_WORDS):
        blocks = list(run)
        if not are_labels and (is_text or not captioned):
            yield from blocks
        elif is_text:
            yield Block("paragraph", *concatenated(map(flat, blocks)), box=blocks[0].box)
