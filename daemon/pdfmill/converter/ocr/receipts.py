"""Receipts that were scanned side by side, where the edges of their paper do not show."""

import math
import re
from itertools import accumulate

from msgspec import structs

from pdfmill.converter.ocr.picture import Picture, lettering, letters_in, patch
from pdfmill.converter.page.spans import Row, Span, bounds, rows_of, usual_size
from pdfmill.model.geometry import centre, moved

_GUTTER = 2
"""Ems of clear paper between two receipts, at least."""
_FEWEST_AMOUNTS = 2
_AMOUNT = re.compile(r"\d[.,]\d\d\b\D{0,4}$")
_LABEL = re.compile(r"[^\W\d_]{3}")
_TOTAL = re.compile(r"(?i)total|summe|gesamt|betrag|totaal|razem|amount due|to pay|合计|合計")


def receipts_in(spans: list[Span], inked: Picture, scale: float) -> list[list[Span]]:
    """Cut the page at each gutter that has a whole receipt on both sides."""
    across = sorted(spans, key=lambda span: span.left)
    totals = [at for at, span in enumerate(across) if _TOTAL.search(span.text)]
    gutter, reaches = _GUTTER * usual_size(spans), list(accumulate((s.right for s in across), max))
    for at in range(totals[0] + 1, totals[-1] + 1) if totals else ():
        if across[at].left - reaches[at - 1] > gutter:
            first, rest = (_set_level(own, inked, scale) for own in (across[:at], across[at:]))
            if _is_receipt(first):
                if len(others := receipts_in(across[at:], inked, scale)) > 1:
                    return [first, *others]
                return [first, rest] if _is_receipt(rest) else [spans]
    return [spans]


def _set_level(receipt: list[Span], inked: Picture, scale: float) -> list[Span]:
    """Each receipt lies at an angle of its own, which parts its amounts from their labels."""
    box = bounds(receipt)
    own = patch(inked, moved(box, (scale, 0, 0, scale, 0, 0)))
    slope = math.tan(math.radians(lettering(letters_in(own)).skew)) if own.size else 0
    rises = [slope * (span.centre - centre(box)[0]) for span in receipt]
    return [
        structs.replace(span, top=span.top - rise, bottom=span.bottom - rise)
        for span, rise in zip(receipt, rises, strict=True)
    ]


def _is_receipt(spans: list[Span]) -> bool:
    """It has a name of its own at the top, amounts with their labels, and a total."""
    head, *rows = rows_of(spans)
    priced = [row for row in rows if _AMOUNT.search(row[-1].text)]
    labelled = [row for row in priced if _LABEL.search(_text(row))]
    return (
        len(head) == 1
        and len(labelled) >= max(_FEWEST_AMOUNTS, len(priced) / 2)
        and any(_TOTAL.search(_text(row)) for row in labelled)
    )


def _text(row: Row) -> str:
    return " ".join(span.text for span in row)
