"""A result as passages for a search index, cut along the document's own structure."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from pdfmill.converter.output.parsing import Unit, units_of
from pdfmill.converter.output.passages.context import context_of
from pdfmill.converter.output.passages.cuts import Cutter, Length, Piece
from pdfmill.converter.output.passages.flow import Flow
from pdfmill.converter.output.passages.outline import stretches
from pdfmill.converter.output.spans import Spans
from pdfmill.model import BlockSpan, PageBox, PartSpan, Passage

_TINY = 0.25
"""Of the limit. A section that is no longer than this says too little to be found by itself."""
_LONGEST_NOTE = 0.9
"""Of the limit. A longer footnote leaves no room for what cites it, and stays where it is."""


def passages(
    sha256: str,
    label: str,
    markdown: str,
    parts: Iterable[PartSpan],
    placed: Sequence[BlockSpan],
    max_chars: int,
    length: Length,
) -> Iterator[Passage]:
    """In reading order. None runs from a document into its attachment, or from one to the next."""
    if max_chars < 1:
        raise ValueError(f"max_chars must be at least 1, not {max_chars}.")
    blocks = Spans(placed)
    for part in parts:
        pages = Spans(part.page_map)
        units = list(units_of(markdown, part.start, part.end))
        for flow, headings, piece in _pieces(units, max_chars, length):
            spans = list(flow.origins(piece.start, piece.end))
            numbers = [page.page for page in pages.touching(spans)] or [1]
            first, last = min(numbers), max(numbers)
            shown = blocks.touching([*spans, *(note.span for note in piece.notes)])
            boxes = (PageBox(b.page, b.box) for b in shown if b.box and first <= b.page <= last)
            name = f"{sha256} {spans[0][0]} {piece.text}".encode(errors="surrogatepass")
            yield Passage(
                id=hashlib.sha256(name).hexdigest()[:32],
                text=piece.text,
                headings=headings,
                first_page=first,
                last_page=last,
                boxes=list(dict.fromkeys(boxes)),
                attachment=part.attachment,
                context=context_of(
                    (label, part.attachment, *headings), flow, piece.start, piece.end
                ),
            )


def _pieces(
    units: list[Unit], limit: int, length: Length
) -> Iterator[tuple[Flow, list[str], Piece]]:
    cited = Flow(unit for unit in units if unit.kind != "note")
    names = set(cited.cited(0, len(cited.text)))
    notes = {
        unit.name: unit
        for unit in units
        if unit.kind == "note" and unit.name in names and length(unit.text) <= _LONGEST_NOTE * limit
    }
    flow = Flow(unit for unit in units if notes.get(unit.name) is not unit)
    if not flow.units:
        return
    cutter = Cutter(flow, notes, limit, length)

    def is_tiny(start: int, end: int) -> bool:
        return length(flow.text[start:end]) <= _TINY * limit

    left = dict(notes)
    for stretch in stretches(flow, is_tiny, lambda *span: cutter.fits(cutter.piece(*span))):
        headings = [flow.units[index].name for index in stretch.path]
        for piece in cutter.cut(stretch.start, stretch.end):
            yield flow, list(headings), piece
            for note in piece.notes:
                left.pop(note.name, None)
        # A footnote that found no room beside its mark follows the section.
        for name in flow.cited(stretch.start, stretch.end):
            if stranded := left.pop(name, None):
                alone = Flow([stranded])
                yield alone, list(headings), Piece(0, len(alone.text), alone.text, [])
