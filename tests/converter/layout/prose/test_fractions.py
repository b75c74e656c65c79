"""Fractions set as TeX sets them, in a line of 10 point type whose baseline is at 108."""

import pytest

from pdfmill.model.facts import Rule
from tests.support.typeset import at, texts

BAR = 105.5


def on(baseline, text, x, size=10):
    return at(baseline - 0.8 * size, text, x, size)


def read(over, under, before="Pay ", after=" each", *, size=7, rise=1.5, longer=0, gap=1.2):
    left = 100 + 5 * len(before) + 1.2
    right = left + max(len(over), len(under)) * size / 2
    top, bottom = (
        on(y, text, (left + right - len(text) * size / 2) / 2, size)
        for y, text in ((BAR - rise, over), (BAR + 0.85 * size, under))
    )
    spans = [on(108, before, 100), top, bottom, on(108, after, right + gap)]
    bar = Rule(BAR, left - longer, right + longer)
    return " ".join(texts(*(span for span in spans if span.text), horizontal=[bar]))


@pytest.mark.parametrize(
    ("over", "under", "written"),
    [
        ("x+12", "7", "(x+12)/7"),
        ("3", "8", "³⁄₈"),
        ("1.5", "12", "1.5/12"),
        ("-3", "4", "-3/4"),
        ("1", "2n", "1/(2n)"),
        ("cost", "unit price", "cost/(unit price)"),
    ],
)
@pytest.mark.parametrize(("size", "rise"), [(7, 1.5), (10, 4.3)])
def test_a_fraction_keeps_its_bar(over, under, written, size, rise):
    assert read(over, under, size=size, rise=rise) == f"Pay {written} each"


@pytest.mark.parametrize(
    ("parts", "written"),
    [
        (("3x", "5", "2", ""), "2(3x/5)"),
        (("1", "x", "", "y"), "(1/x)y"),
        (("1", "2", "3", ""), "3¹⁄₂"),
        (("1", "6", "", "36"), "(¹⁄₆)36"),
    ],
)
def test_a_factor_does_not_run_into_it(parts, written):
    assert read(*parts) == written


def test_it_may_stand_alone_in_a_cell():
    assert read("3", "8", "", "4.50", gap=30) == "³⁄₈ 4.50"


def test_a_sum_over_a_bar_is_a_fraction_with_no_line_around_it():
    assert read("a + b", "c", "", "", size=10, rise=4.3) == "(a + b)/c"


def test_a_figure_that_is_ruled_off_from_its_total_is_none():
    assert read("250", "350", "", "", size=10, rise=4.3) == "250 350"


def test_a_fraction_may_hold_another():
    spans = [on(108, "y =", 80), on(101, "1", 109), on(115, "1+", 100)]
    spans += [on(111, "a", 118, 7), on(118.5, "n", 118, 7)]
    bars = [Rule(BAR, 100, 123), Rule(112.5, 118, 121.5)]
    assert texts(*spans, horizontal=bars) == ["y = 1/(1+ a/n)"]


def test_brackets_part_a_fraction_from_a_factor_but_not_from_a_word():
    assert read("1", "x", "", "y", gap=0.5).startswith("(")
    assert not read("1", "x", "", "y", gap=4).startswith("(")


def test_neither_an_underlined_name_nor_a_tables_rule_makes_a_fraction():
    assert "/" not in read("Ann Lee", "Clerk", size=10, rise=1.2)
    assert "/" not in read("a", "b", longer=20)
