"""A result with a table on its second page."""

from pdfmill.model import Page, Survey
from tests.support.blocks import make_block

FEES = [["Item", "Fee"], ["Rent", "1,240.50"], ["Parking", "=1+1"]]


def print_fees(mill):
    """Have the engine read each file of two pages as a lease."""
    first = [make_block("heading", "Lease", level=1), make_block("paragraph", "It runs a year.")]
    second = [
        make_block("heading", "Charges", level=1, box=(72, 60, 300, 80)),
        make_block("table", rows=FEES, box=(72, 90, 300, 160)),
    ]
    # Enough text that the two sections are two passages.
    first.append(make_block("paragraph", "Both sides agree to this. " * 30))
    mill.engine.on_convert = lambda job, pages: [
        Page(number, tuple(blocks), 612, 792, survey=Survey(inked=True))
        for number, blocks in enumerate((first, second), 1)
    ]
