"""From placed text to blocks in reading order. The same for a text layer and for OCR.

Only the page itself is looked at, so it reads the same whichever chunk it was in.
"""

from dataclasses import replace

from pdfmill.model import Block
from pdfmill.reading.facts import Rules
from pdfmill.reading.layout import aligned, prose, ruled
from pdfmill.reading.layout.columns import pieces, text_columns
from pdfmill.reading.layout.sheet import Sheet
from pdfmill.reading.layout.spans import Span, phrases, rows_of, usual_size
from pdfmill.reading.scripts import is_rtl


def lay_out(sheet: Sheet) -> list[Block]:
    if not sheet.spans:
        return []
    if not is_rtl("".join([span.text for span in sheet.spans])):
        return _blocks(sheet)
    return [replace(b, box=b.box and sheet.mirror(b.box)) for b in _blocks(sheet.mirrored())]


def _blocks(sheet: Sheet) -> list[Block]:
    body = _body_size(sheet.spans)
    typed = _is_typewritten(sheet.spans)
    rules = Rules(*map(ruled.mended, sheet.rules))
    spans = [_as_prose(span) for span in sheet.spans] if typed else sheet.spans
    spans = ruled.with_tables(_with_initials(spans, body), rules)
    spans = [phrase for row in rows_of(spans) for phrase in phrases(row)]
    blocks = [
        block
        for column in text_columns(spans, rules.horizontal)
        for piece in pieces(aligned.with_tables([*map(phrases, rows_of(column))], rules.horizontal))
        for block in prose.blocks(piece, body, typed)
    ]
    return prose.without_false_headings(prose.across_columns(blocks), body)


def _body_size(spans: list[Span]) -> float:
    """The size of the page's prose, even where small print in tables and figures outweighs it."""
    size = usual_size(spans)
    sentences = [s for s in spans if len(s.text) > 40 and s.text[0].islower()]
    if len(sentences) > 1:
        return max(size, usual_size(sentences))
    # A title page has no body text to compare with.
    return min(size, 14) if len(spans) < 6 else size


def _is_typewritten(spans: list[Span]) -> bool:
    """Whether the page is prose in a fixed-width font, which elsewhere means code."""
    text = "".join([s.text for s in spans if s.mono])
    mostly = len(text) > 0.7 * sum([len(s.text) for s in spans])
    return mostly and sum(map(text.count, "{}()[]=<>_;#")) < 0.025 * len(text)


def _as_prose(span: Span) -> Span:
    words = span.words
    return replace(
        span,
        runs=tuple((text, style._replace(code=False)) for text, style in span.runs),
        words=words and (lambda: [_as_prose(word) for word in words()]),
    )


def _with_initials(spans: list[Span], body: float) -> list[Span]:
    """Bring each dropped capital up to the first of the lines beside it."""
    for initial in [s for s in spans if s.size > 2 * body and s.text.strip().isalpha()]:
        beside = [
            s
            for s in spans
            if initial.left + body < s.left < min(initial.right + body, initial.left + 9 * body)
            and initial.top < s.middle < initial.bottom
            and s.size < 1.2 * body
        ]
        if len(rows_of(beside)) > 1 and len(initial.text) < 12 and initial.text[0].isupper():
            first = min(beside, key=lambda s: (s.top // body, s.left))
            right = first.left if len(initial.text.strip()) == 1 else initial.right
            raised = Span(initial.text, initial.left, first.top, right, first.bottom, first.size)
            spans = [raised if s is initial else s for s in spans]
    return spans
