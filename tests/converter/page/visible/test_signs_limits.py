"""Bars, boxes and bullets, from a little within each limit and a little beyond."""

from pdfmill.converter.page.visible.bars import redactions
from pdfmill.converter.page.visible.boxes import with_boxes
from pdfmill.converter.page.visible.bullets import with_bullets
from pdfmill.model.facts import Look
from tests.support.facts import facts, grey, outline, shape, word
from tests.support.typeset import limit


def bars(*things, hidden=()):
    return len(redactions(facts(*things), list(hidden), lambda box: (0, 0)))


def boxes(*things, greys=(255, 255)):
    return [w.text for w in with_boxes(facts(*things), lambda box: greys).words if "[" in w.text]


def has_bullet(*things):
    return any(each.text == "•" for each in with_bullets(facts(*things)).words)


def dot(x, side, height=None):
    return shape(x, 97 - side / 2, side, height or side)


@limit(holds=[28], fails=[40])
def test_a_bar_is_black(value, expected):
    assert (bars(word("by"), shape(112, 90, 60, 12, grey(value))) == 1) is expected


@limit(holds=[(7, 5)], fails=[(5, 5), (7, 3)])
def test_a_bar_is_no_sliver(value, expected):
    assert (bars(shape(100, 95, *value), hidden=[word("1")]) == 1) is expected


@limit(holds=[7, 20], fails=[5, 24])
def test_a_bar_is_as_tall_as_a_line(value, expected):
    assert (bars(word("by"), shape(112, 97 - value / 2, 60, value)) == 1) is expected


@limit(holds=[15], fails=[11])
def test_a_short_bar_is_a_key(value, expected):
    assert (bars(word("by"), shape(112, 92, value, 10)) == 1) is expected


@limit(holds=[13], fails=[17])
def test_a_bar_stands_near_words(value, expected):
    assert (bars(word("by"), shape(110 + value, 92, 60, 10)) == 1) is expected


@limit(holds=[2], fails=[3])
def test_bars_from_one_axis_are_a_chart(value, expected):
    rows = [(word("by", y=100 + 30 * n), shape(112, 92 + 30 * n, 60, 10)) for n in range(value)]
    assert (bars(*(thing for row in rows for thing in row)) == value) is expected


@limit(holds=[7, 18], fails=[5, 22])
def test_a_box_is_about_as_large_as_its_letters(value, expected):
    assert (boxes(outline(95 - value, 97 - value / 2, value), word("Yes")) == ["[ ]"]) is expected


@limit(holds=[26], fails=[34])
def test_a_large_square_is_no_box(value, expected):
    assert (boxes(outline(60, 80, value), word("Yes", look=Look(20))) == ["[ ]"]) is expected


@limit(holds=[11.2], fails=[11.8])
def test_a_box_is_square(value, expected):
    assert (boxes(outline(85, 91, 10, value), word("Yes")) == ["[ ]"]) is expected


@limit(holds=[22], fails=[28])
def test_a_box_stands_near_its_label(value, expected):
    assert (boxes(outline(90 - value, 91, 10), word("Yes")) == ["[ ]"]) is expected


@limit(holds=[3], fails=[2])
def test_boxes_in_a_column_may_be_far_from_their_labels(value, expected):
    rows = [(word("Rope", y=100 + 20 * n), outline(300, 91 + 20 * n, 10)) for n in range(value)]
    assert (boxes(*(thing for row in rows for thing in row)) == ["[ ]"] * value) is expected


@limit(holds=[1.3], fails=[0.7])
def test_squares_that_touch_are_for_letters(value, expected):
    assert (
        "[ ]" in boxes(outline(75 - value, 91, 10), outline(85, 91, 10), word("Yes"))
    ) is expected


@limit(holds=[240], fails=[215])
def test_an_empty_box_is_pale(value, expected):
    assert (
        boxes(shape(85, 91, 10, 10, grey(value), stroked=True), word("Yes"), greys=(value, value))
        == ["[ ]"]
    ) is expected


@limit(holds=[160], fails=[190])
def test_a_tick_stands_out(value, expected):
    tick = shape(87, 93, 6, 5, None, stroked=True, segments=3)
    assert (
        boxes(outline(85, 91, 10), tick, word("Yes"), greys=(value, 255)) == ["[x]"]
    ) is expected


@limit(holds=[350], fails=[450])
def test_among_very_many_shapes_a_dot_belongs_to_a_chart(value, expected):
    assert (has_bullet(dot(90, 3), word("Rope"), *[shape(300, 300, 50, 9)] * value)) is expected


@limit(holds=[1.8, 5], fails=[1.3, 6])
def test_a_bullet_is_small(value, expected):
    assert (has_bullet(dot(90, value), word("Rope"))) is expected


@limit(holds=[6], fails=[4])
def test_a_bullet_stands_clear_of_its_line(value, expected):
    assert (has_bullet(dot(100 - value, 3), word("Rope"))) is expected


@limit(holds=[16], fails=[20])
def test_a_tiny_dot_reaches_less_far(value, expected):
    assert (has_bullet(dot(100 - value, 2), word("Rope"))) is expected


@limit(holds=[11], fails=[7])
def test_a_dot_after_a_word_is_no_bullet(value, expected):
    assert (has_bullet(word("Tar", 75 - value), dot(90, 3), word("Rope"))) is expected
