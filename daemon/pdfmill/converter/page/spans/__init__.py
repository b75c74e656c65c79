"""Pieces of text with their places, and how they join into phrases and rows."""

from pdfmill.converter.page.spans.joining import joined, phrases
from pdfmill.converter.page.spans.rows import LEFT, TOP, level, rows_of, sides_of, slabs
from pdfmill.converter.page.spans.span import (
    Row,
    Span,
    bounds,
    is_entered,
    is_numeric,
    is_scanned,
    placed,
    usual_size,
)

__all__ = [
    "LEFT",
    "TOP",
    "Row",
    "Span",
    "bounds",
    "is_entered",
    "is_numeric",
    "is_scanned",
    "joined",
    "level",
    "phrases",
    "placed",
    "rows_of",
    "sides_of",
    "slabs",
    "usual_size",
]
