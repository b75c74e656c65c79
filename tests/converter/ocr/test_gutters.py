"""Finding a narrow gutter by the lines that face each other across it."""

from pdfmill.converter.ocr.recognition.gutters import gutters_between


def side_by_side(width, count):
    lefts = 100, 100 + width + 10
    return [(x, 24 * at, x + width, 24 * at + 20) for at in range(count) for x in lefts]


def test_a_gutter_reaches_the_joined_lines_next_to_it_but_not_those_far_below():
    [gutter] = gutters_between([*side_by_side(500, 6), (100, 144, 1110, 164)])
    assert gutter.x == 605
    assert 144 < gutter.bottom < 300


def test_short_cells_and_a_few_broken_lines_show_no_gutter():
    assert not gutters_between(side_by_side(80, 20))
    assert not gutters_between(side_by_side(500, 3))
