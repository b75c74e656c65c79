"""Rows, phrases and raised figures, from a little within each limit and a little beyond."""

from pdfmill.converter.page.spans import Span, joined, phrases, rows_of
from tests.support.typeset import at, limit


def after_ten(text="3", rise=4, size=7):
    return joined([at(100, "10"), at(108 - rise - 0.8 * size, text, 110, size)]).text


def is_phrase(first, gap, second, **look):
    return len(phrases([at(100, first, width=20, **look), at(100, second, 120 + gap, **look)])) == 1


@limit(holds=[1.1], fails=[1.5])
def test_a_narrow_gap_lies_within_a_word(value, expected):
    assert (joined([at(100, "10"), at(100, "3", 110 + value)]).text == "103") is expected


@limit(holds=[7], fails=[9])
def test_a_wide_gap_ends_a_phrase(value, expected):
    assert (is_phrase("rope", value, "tar")) is expected


@limit(holds=[9], fails=[11])
def test_two_spaces_end_a_phrase_in_typewriter_type(value, expected):
    assert (is_phrase("rope", value, "tar", code=True)) is expected


@limit(holds=[5], fails=[7])
def test_a_currency_sign_apart_from_a_word_begins_a_cell(value, expected):
    assert (is_phrase("rope", value, "$")) is expected


@limit(holds=[70], fails=[90])
def test_a_currency_sign_reaches_across_its_cell(value, expected):
    assert (is_phrase("$", value, "40")) is expected


@limit(holds=[28], fails=[22])
def test_a_row_is_not_known_by_a_giant(value, expected):
    giant = at(100, "W", size=value, width=90)
    assert (len(rows_of([at(100, "one", 200), giant, at(110.5, "two", 200)])) == 2) is expected


@limit(holds=[4.5, 8.5], fails=[3.5, 9.5])
def test_a_raised_figure_is_smaller(value, expected):
    assert (after_ten(rise=2, size=value) == "10³") is expected


@limit(holds=[1.8, 9], fails=[1.2, 11])
def test_a_raised_figure_is_near_its_line(value, expected):
    assert (after_ten(rise=value) == "10³") is expected


@limit(holds=[3.5], fails=[2.5])
def test_a_figure_of_full_size_must_be_higher_to_be_raised(value, expected):
    assert (after_ten(rise=value, size=10) == "10³") is expected


@limit(holds=[0.9], fails=[0.5])
def test_a_lowered_figure_is_below_the_line(value, expected):
    assert (after_ten(rise=-value) == "10₃") is expected


@limit(holds=[14], fails=[18])
def test_a_long_stretch_is_not_raised(value, expected):
    assert (
        "³" in joined([at(100, "a" * 30, width=10), at(98, "3" * value, 110, 7)]).text
    ) is expected


def test_a_title_does_not_reach_over_a_gutter_by_its_own_size():
    assert len(phrases([at(98, "Harbour", size=14, width=50), at(100, "the boats", 160)])) == 2


def test_tolerances_that_are_stacked_are_written_one_after_the_other():
    upper = [at(98, text, x, 7) for text, x in (("+0", 115), (".", 122), ("3", 125))]
    lower = [at(104.5, text, x, 7) for text, x in (("-0", 115), (".", 122), ("1", 125))]
    (row,) = rows_of([at(100, "1.2"), *upper, *lower])
    assert joined(row).text == "1.2⁺⁰.³₋₀.₁"


def test_a_stack_with_no_bar_is_neither_a_fraction_nor_one_number():
    stack = [at(97, "5", 110, 7), at(104.5, "2", 110, 7)]
    assert joined([at(100, "C("), *stack]).text == "C(⁵₂"
    assert joined(stack).text == "5 2"


def test_a_power_of_a_power_is_not_one_exponent():
    assert joined([at(100, "2"), at(98, "2", 105, 7), at(97, "3", 108.5, 5)]).text == "2²^³"


def test_a_subscript_stays_in_its_row_beside_a_higher_line_of_another_column():
    other = Span("a long line of the other column", 313, 666, 473, 674.5, 8.5)
    host, script = Span("d", 208, 668, 213, 677, 9), Span("0", 213, 672, 216, 678, 6)
    assert rows_of([other, host, script]) == [[host, script, other]]
