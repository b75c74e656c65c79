"""Lines placed by hand in one column, on 600 by 800 points. A letter is half an em wide."""

import pytest

from pdfmill.converter.layout import lay_out
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span
from pdfmill.model.facts import Look, Rules, Tag
from pdfmill.model.runs import Style
from tests.support.blocks import markdown_of

FULL = "the boats that lie in the mud at noon are afloat again by the evening, when all of"
"""A line of prose, 410 points wide."""


def limit(*, holds, fails):
    """Runs a test with `value` on either side of a limit, and `expected` saying which."""
    sides = [(each, side) for values, side in ((holds, True), (fails, False)) for each in values]
    return pytest.mark.parametrize(("value", "expected"), sides)


def at(y, text, x=100, size=10, *, bold=False, code=False, width=None, tag=None, colour=0):
    runs = ((text, Style(bold=bold, code=code)),) if bold or code else ()
    right = x + (len(text) * size / 2 if width is None else width)
    look = Look(size, bold, mono=code, colour=(colour, 0, 0, 255), tag=tag)
    return Span(text, x, y, right, y + size, size, bold, code, runs=runs, look=look)


def prose(y, lines=4, x=100, size=10, step=12, **look):
    """A paragraph of full lines, and a short one that ends it."""
    texts = [*[FULL] * (lines - 1), "them row out."]
    return [at(y + step * n, text, x, size, **look) for n, text in enumerate(texts)]


def tags(*names, parent=None):
    return [Tag(name, parent, order) for order, name in enumerate(names, 1)]


def read(*spans, horizontal=(), vertical=(), shapes=()):
    sheet = Sheet(600, 800, list(spans), Rules(horizontal, vertical), shapes)
    return lay_out(sheet)


def kinds(*spans, **drawn):
    return [block.kind for block in read(*spans, **drawn)]


def texts(*spans, **drawn):
    return [markdown_of(block) for block in read(*spans, **drawn)]
