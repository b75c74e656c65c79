"""Holding liteparse's reading of a page against PDFium's, character by character where need be."""

from collections.abc import Sequence

from liteparse import TextItem

from pdfmill.engines.builtin.proof.omissions import omissions
from pdfmill.engines.builtin.proof.spacing import parted, rejoined
from pdfmill.engines.builtin.proof.spelling import resized, respelled
from pdfmill.reading.layout.spans import Rule
from pdfmill.reading.pdf.glyphs import Glyphs
from pdfmill.reading.pdf.pixels import View


def proofread(
    items: list[TextItem], posts: Sequence[Rule], view: View
) -> tuple[list[TextItem], list[TextItem]]:
    """The items put right, and the lone numbers left out, which may only count a gutter's lines."""
    glyphs = Glyphs(view)
    items = rejoined(items, glyphs)
    lines, numbers = omissions(items, glyphs, view)
    items = parted(respelled(resized(items, glyphs) + lines, glyphs), posts, glyphs)
    foot = max((item.y for item in items), default=0)
    is_page_number = len(numbers) == 1 and numbers[0].y > foot > 0.8 * view.height
    return items, [] if is_page_number else numbers
