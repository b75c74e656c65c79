"""Receipts that were scanned side by side, where the edges of their paper do not show."""

import math
import re
from itertools import accumulate, pairwise

from msgspec import structs

from pdfmill.converter.ocr.picture import Picture, lettering, letters_in, patch
from pdfmill.converter.page.spans import Row, Span, bounds, rows_of, usual_size
from pdfmill.model.geometry import centre, scaled

_GUTTER = 2
"""Ems of clear paper between two receipts, at least."""
_AMOUNT = re.compile(r"\d[.,]\d\d\b")
_LABEL = re.compile(r"[^\W\d_]{3}")
_TOTAL = re.compile(
    r"(?i)total|montant|summe|gesamt|betrag|totaal|razem|amount due|to pay|合计|合計"
)


def receipts_in(spans: list[Span], inked: Picture, scale: float) -> list[list[Span]]:
    """Cut the page at each gutter that has a whole receipt on both sides."""
    across = sorted(spans, key=lambda span: span.left)
    totals = [at for at, span in enumerate(across) if _TOTAL.search(span.text)]
    gutter, reaches = _GUTTER * usual_size(spans), list(accumulate((s.right for s in across), max))
    for at in range(totals[0] + 1, totals[-1] + 1) if totals else ():
        if across[at].left - reaches[at - 1] > gutter:
            first, rest = (_set_upright(own, inked, scale) for own in (across[:at], across[at:]))
            if _is_receipt(first):
                if len(others := receipts_in(across[at:], inked, scale)) > 1:
                    return [first, *others]
                return [first, rest] if _is_receipt(rest) else [spans]
    return [spans]


def _set_upright(receipt: list[Span], inked: Picture, scale: float) -> list[Span]:
    """Each receipt lies at an angle of its own, so its columns lean."""
    box = bounds(receipt)
    own = patch(inked, scaled(box, scale))
    slope = math.tan(math.radians(lettering(letters_in(own)).skew)) if own.size else 0
    shifts = [slope * (span.middle - centre(box)[1]) for span in receipt]
    return [
        structs.replace(span, left=span.left + shift, right=span.right + shift)
        for span, shift in zip(receipt, shifts, strict=True)
    ]


def _is_receipt(spans: list[Span]) -> bool:
    """It has a name of its own at the top, amounts with their labels, and a total."""
    head, *rows = rows_of(spans)
    texts = list(map(_text, rows))
    return (
        all(b.left - a.right < _GUTTER * a.size for a, b in pairwise(head))
        and 2 * sum(bool(_LABEL.search(text)) for text in texts) > len(texts)
        and any(_TOTAL.search(a) and _AMOUNT.search(f"{a} {b}") for a, b in pairwise([*texts, ""]))
    )


def _text(row: Row) -> str:
    return " ".join(span.text for span in row)
