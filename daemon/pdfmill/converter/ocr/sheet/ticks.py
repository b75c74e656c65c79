"""Writing a scan's boxes to tick beside their labels."""

from msgspec import structs

from pdfmill.converter.ocr.paper.tick_shapes import Tick
from pdfmill.converter.page.spans import Span
from pdfmill.converter.text.ticks import TICKED, UNTICKED
from pdfmill.model.geometry import Matrix, moved

_REACH = 3
"""Sides from a box to the label that follows it, at most."""


def with_ticks(spans: list[Span], ticks: list[Tick], to_sheet: Matrix) -> list[Span]:
    """Put each box before the label that follows it, or else by itself in its line."""
    spans = list(spans)
    for box, is_ticked, _ in ticks:
        left, top, right, bottom = moved(box, to_sheet)
        sign, side = TICKED if is_ticked else UNTICKED, right - left
        line = [s for s in spans if top - side / 4 < s.middle < bottom + side / 4]
        if not line:
            continue
        nearest = min(line, key=lambda span: max(span.left - right, left - span.right))
        if left < nearest.left < right + _REACH * side and nearest.text[0] != "[":
            labelled = structs.replace(nearest, text=f"{sign} {nearest.text}", left=left, runs=())
            spans[spans.index(nearest)] = labelled
        elif len(ticks) > 1 or 0 < left - nearest.right < _REACH * side:
            spans.append(Span(sign, left, nearest.top, right, nearest.bottom, nearest.size))
    return spans
