import pytest

from pdfmill.converter.layout.pieces import pieces
from pdfmill.converter.page.spans import Span


def at(left, top, width=80):
    return Span("text", left, top, left + width, top + 10, 10)


def addresses(width=80, gutter=50):
    return [at(x, y, width) for x in (0, width + gutter) for y in (0, 12, 24)]


def count(spans):
    return len(list(pieces(spans)))


@pytest.mark.parametrize(("width", "parts"), [(75, 2), (45, 1)])
def test_only_wide_phrases_stand_side_by_side(width, parts):
    assert count(addresses(width=width)) == parts


@pytest.mark.parametrize(("gutter", "parts"), [(15, 2), (9, 1)])
def test_a_gutter_parts_them(gutter, parts):
    assert count(addresses(gutter=gutter)) == parts


@pytest.mark.parametrize(("gap", "parts"), [(9, 3), (5, 1)])
def test_a_line_across_both_is_set_apart_first(gap, parts):
    assert count([*addresses(), at(0, 34 + gap, 210)]) == parts


@pytest.mark.parametrize(("cells", "parts"), [(3, 3), (5, 1)])
def test_rows_of_many_phrases_are_left_as_rows(cells, parts):
    assert count([at(100 * c, y) for c in range(cells) for y in (0, 12)]) == parts
