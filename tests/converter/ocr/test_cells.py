"""The cells of a scanned table, from spans and ink that are set by hand."""

import numpy as np
import pytest

from pdfmill.converter.ocr.picture import Phrase
from pdfmill.converter.ocr.sheet.cells import (
    is_shaded_cell,
    with_heads_parted,
    with_sideways_heads_joined,
    without_smears,
)
from pdfmill.converter.ocr.sheet.measures import spans_of
from pdfmill.converter.ocr.sheet.slopes import with_level_rows
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span
from pdfmill.model.facts import Rule, Rules


def span(text, left, top, right):
    return Span(text, left, top, right, top + 10, 10)


@pytest.mark.parametrize(("gap", "heads"), [(8, ["North", "South"]), (3, ["North South"])])
def test_heads_are_parted_at_a_wide_gap_where_a_column_ends(gap, heads):
    inked = np.zeros((100, 200), np.uint8)
    inked[22:28, 50:80] = inked[22:28, 80 + gap : 118] = 255
    spans = [span("North South", 50, 20, 118), span("12", 70, 35, 80), span("40", 108, 35, 118)]
    assert [s.text for s in with_heads_parted(spans, inked, 1)] == [*heads, "12", "40"]


@pytest.mark.parametrize(("turns", "head"), [(3, "North Quay"), (1, "Quay North")])
def test_the_lines_of_a_sideways_head_are_joined_in_the_order_that_it_is_read(turns, head):
    found = {
        Phrase(text, (x, 20, x + 12, 70), 1, turns=turns): span(text, x, 40, x + 12)
        for text, x in (("North", 50), ("Quay", 60), ("Total", 90))
    }
    lines, cells = list(found.values()), [span("12", 60, y, 70) for y in (80, 95)]
    joined = with_sideways_heads_joined(lines + cells, found)
    assert [s.text for s in joined] == [head, "Total", "12", "12"]
    assert with_sideways_heads_joined(lines, found) == lines


def test_a_stroke_within_a_word_is_no_rule():
    smear, underline, rule = Rule(25, 55, 90), Rule(30, 50, 100), Rule(25, 0, 300)
    rules = without_smears(Rules([smear, underline, rule], []), [span("Harbour", 50, 20, 100)])
    assert rules.horizontal == [underline, rule]


@pytest.mark.parametrize(("foot", "is_cell"), [(200, True), (100, False)])
def test_a_grainy_patch_is_a_cell_only_if_its_grid_goes_on(foot, is_cell):
    across = [Rule(y, 50, 150) for y in (40, *range(100, foot + 1, 20))]
    rules = Rules(across, [Rule(x, 40, foot) for x in (50, 150)])
    assert is_shaded_cell((50, 40, 150, 100), rules) == is_cell


def test_a_slanting_note_does_not_tilt_a_level_table():
    cells = [span("12", x, y, x + 10) for x in range(50, 500, 50) for y in range(100, 200, 12)]
    note = [Phrase("See over", (200, y, 300, y + 10), 1, slope=0.06) for y in range(220, 280, 12)]
    assert with_level_rows(Sheet(600, 800, cells), note, 1).spans == cells


@pytest.mark.parametrize(("read", "texts"), [("c.", ["c.", "Dues"]), ("o", ["• Dues"])])
def test_the_letter_of_an_item_is_no_bullet(read, texts):
    picture = np.full((60, 200), 255, np.uint8)
    picture[28:38, 60:70] = 0
    for x in range(100, 150, 13):
        picture[24:39, x : x + 9] = 0
    phrases = [Phrase(read, (56, 22, 76, 42), 1), Phrase("Dues", (96, 18, 154, 44), 1)]
    assert [s.text for s in spans_of(phrases, picture, 1).values()] == texts


def test_a_line_that_touches_the_next_is_measured_by_its_width():
    picture = np.full((60, 200), 255, np.uint8)
    for x in range(20, 80, 6):
        picture[15:37, x : x + 4] = 0
    [line] = spans_of([Phrase("Harbour dues", (20, 15, 80, 37), 1)], picture, 1).values()
    assert 8 < line.size < 12
