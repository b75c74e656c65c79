"""Signs that change a number, each from a little within its limits and a little beyond."""

import pytest

from pdfmill.converter.pdf.mending import mended
from pdfmill.converter.pdf.symbols import LARGE
from pdfmill.model.facts import Link, Look, Rule, text_of
from tests.support.drawn import document_of, drawn, read_page, remapped, texts
from tests.support.facts import facts, word
from tests.support.typeset import limit

SIGNS, SMALL, TALL = Look(10), Look(7), Look(10, symbols=LARGE)


def mend(*things, ink=(0, 0, 0, 0)):
    for thing in things:
        if not isinstance(thing, Rule):
            thing.end = len(thing.text)
    return mended(facts(*things), lambda at: False, lambda word: ink)


def read(*things, **ink):
    return text_of(mend(*things, **ink).words).replace(" ", "")


def root(*under, bar=(92, 100, 105), index=()):
    """Its sign hangs from the bar, as TeX's does."""
    sign = word("√", 92, 92, SIGNS, width=8)
    return mend(word("3", 87), sign, *index, *under, Rule(*bar), ink=(92, 92, 100, 102))


def test_a_root_stands_on_its_line_and_its_bar_is_no_rule():
    found = root(word("5", after=" "), word("m", 108))
    assert (text_of(found.words), found.rules.horizontal) == ("3 √5 m", [])
    assert {each.baseline for each in found.words} == {100}


@pytest.mark.parametrize(
    ("under", "end", "text"),
    [("x+12,", 120, "√(x+12),"), ("2x", 105, "√(2)x"), ("1.5;", 115, "√1.5;")],
)
def test_brackets_say_how_far_a_root_reaches(under, end, text):
    assert text_of(root(word(under), bar=(92, 100, end)).words) == f"3 {text}"


@pytest.mark.parametrize(("index", "text"), [("3", "∛8"), ("5", "5 √8")])
def test_a_root_keeps_its_index(index, text):
    found = root(word("8"), index=[word(index, 93, 95, SMALL)])
    assert text_of(found.words) == f"3 {text}"


def test_a_root_holds_a_whole_fraction_and_leaves_its_bar():
    parts = word("1", 101, 96, SMALL), word("2", 101, 103.5, SMALL)
    found = root(*parts, Rule(97.5, 101, 104.5))
    assert [each.text for each in found.words] == ["3", "√(", "1", "2", ")"]
    assert found.rules.horizontal == [Rule(97.5, 101, 104.5)]
    assert found.words[-1].right == pytest.approx(109)


@limit(holds=[2], fails=[3])
def test_a_bar_begins_at_the_corner_of_its_root(value, expected):
    for bar in ((92 - value, 100, 105), (92, 100 - value, 105)):
        assert (not root(word("5"), bar=bar).rules.horizontal) is expected


@limit(holds=[7, 9.5], fails=[6, 10.5])
def test_a_bar_over_decimals_says_that_they_repeat(value, expected):
    assert read(word("0.166;"), Rule(100 - value, 115, 125)) == ("0.16̅6̅;" if expected else "0.166;")


@limit(holds=[8], fails=[10])
def test_a_repetend_is_short(value, expected):
    bar = Rule(92, 110, 110 + 5 * value)
    assert ("̅" in read(word("0." + "7" * value), bar)) is expected


@pytest.mark.parametrize(("total", "start"), [("1,250", 100), ("No.  250", 125), ("1,250", 107)])
def test_the_line_over_a_total_changes_nothing(total, start):
    assert "̅" not in read(word(total), Rule(92, start, 100 + 5 * len(total)))


@limit(holds=[0, 0.3], fails=[0.8])
def test_a_line_drawn_over_the_dollars_and_then_the_cents_is_one_line(value, expected):
    over = Rule(92, 100, 115 - value), Rule(92, 115, 125)
    assert (read(word("10.45"), *over) == "10.45") is expected


def test_a_bar_drawn_digit_by_digit_covers_them_all():
    assert read(word("0.27"), Rule(92, 110, 115), Rule(92, 115, 120)) == "0.2̅7̅"


def misnamed(sign, width, height, rise=2.5, gap=0):
    ink = 100, 100 - rise - height / 2, 100 + width, 100 - rise + height / 2
    return read(word(sign, look=SIGNS), word("0.45", 105 + gap), ink=ink)


@pytest.mark.parametrize("name", ["2", "\x03", "À", ")", "\uf02d"])
def test_a_minus_is_known_by_its_ink_whatever_its_font_calls_it(name):
    assert misnamed(name, 5, 0.5) == "-0.45"


@pytest.mark.parametrize("name", ["一", "⋯", "~"])
def test_a_flat_glyph_that_is_rightly_named_is_no_minus(name):
    assert misnamed(name, 5, 0.5) == f"{name}0.45"


def test_an_old_style_digit_is_no_sign():
    assert misnamed("2", 4.5, 4.6) == "20.45"


@limit(holds=[1], fails=[1.5])
def test_a_minus_is_thin(value, expected):
    assert (misnamed("L", 5, value) == "-0.45") is expected


@limit(holds=[2, 4], fails=[1, 5])
def test_a_minus_is_at_mid_height(value, expected):
    assert (misnamed("L", 5, 0.5, rise=value) == "-0.45") is expected


@pytest.mark.parametrize(
    ("width", "height", "sign"),
    [(5, 5, "\ufffd"), (3, 3, "\ufffd"), (4, 5, "6"), (8, 8, "6"), (1.5, 1.5, "6")],
)
def test_a_squat_glyph_in_another_font_is_no_digit(width, height, sign):
    assert misnamed("6", width, height) == f"{sign}0.45"


def test_a_bullet_with_no_name_is_no_sign():
    assert "\ufffd" not in misnamed("\x95", 3, 3, gap=3)


def test_a_drawn_minus_that_is_called_two_is_read_as_a_minus():
    def draw(paper):
        for x, text, font in (
            (72, "r = ", "Helvetica"),
            (87, "–", "Times-Roman"),
            (92, "0.45 and ", "Helvetica"),
            (134, "1", "Times-Roman"),
            (139, "2", "Helvetica"),
        ):
            paper.write(x, 100, text, font=font)

    assert texts(read_page(remapped(drawn(draw), {"\x96": "2"}))) == ["r = -0.45 and 12"]


@pytest.mark.parametrize(
    ("printed", "text"),
    [("It is 25 # 3 m", "It is 25 \ufffd 3 m"), ("At 20#, so", "At 20\ufffd, so")],
)
def test_a_sign_with_no_name_beside_a_number_is_shown_and_warned_of(printed, text):
    page = read_page(remapped(drawn(lambda paper: paper.write(72, 100, printed)), {"#": "\x01"}))
    assert (texts(page), [warning.code for warning in page.warnings]) == ([text], ["missing_text"])


@pytest.mark.parametrize(
    ("font", "code", "sign"),
    [
        ("MSAM10", "6", "⩽"),
        ("CMSY10", "k", "∥"),
        ("txsy", "1", "∞"),
        ("CMMI10", "%", "ϱ"),
        ("txsyc", ",", "≠"),
    ],
)
def test_the_bare_codes_of_texs_fonts_are_their_signs(font, code, sign):
    def draw(paper):
        for x, text, own in ((72, "x", "Helvetica"), (80, code, "Times-Roman")):
            paper.write(x, 100, text, font=own)

    pdf = drawn(draw).replace(b"/Times-Roman", f"/{font:11}".encode())
    assert texts(read_page(pdf)) == [f"x {sign}"]


def test_a_large_sign_that_hangs_from_its_origin_is_put_on_its_line():
    def draw(paper):
        paper.write(72, 100, "Let S =")
        paper.write(108, 101, "P", font="Times-Roman")
        paper.write(118, 100, "k be the sum.")

    pdf = drawn(draw).replace(b"/Times-Roman", b"/CMEX10     ")
    assert texts(read_page(pdf)) == ["Let S = ∑ k be the sum."]


@pytest.mark.parametrize(("x", "text"), [(101, "∉"), (105, "∈/")])
def test_two_glyphs_in_one_place_are_one_sign(x, text):
    assert read(word("∈"), word("/", x, look=SIGNS)) == text


@limit(holds=[2], fails=[1])
def test_a_raised_ring_after_a_number_is_degrees(value, expected):
    assert (read(word("45"), word("◦", 110, 100 - value, SMALL)) == "45°") is expected


def summed(distance=12, shift=0):
    upper = word("10", 99 + shift, 100 - distance, SMALL, order=1)
    lower = word("k=1", 97.25 + shift, 100 + distance, SMALL, order=3)
    return read(word("∑", order=2), upper, lower, word("k", 110, order=4))


@limit(holds=[8, 16], fails=[6, 18])
def test_the_limits_over_and_under_a_sum_go_with_it(value, expected):
    assert (summed(value) == "∑¹⁰k₌₁k") is expected


@limit(holds=[1.5], fails=[2.5])
def test_limits_are_centred(value, expected):
    assert (summed(shift=value) == "∑¹⁰k₌₁k") is expected


@pytest.mark.parametrize(("bracket", "baseline"), [(")", 95), ("(", 88)])
def test_the_power_of_a_tall_bracket_stays_on_its_line(bracket, baseline):
    *_, power = mend(word(bracket, look=TALL), word("12", 105, 88, SMALL)).words
    assert power.baseline == baseline


def test_an_accent_that_marks_a_repeating_digit_stays_on_it():
    def draw(paper):
        for x, text in ((72, "0.3"), (81.5, "¯")):
            paper.write(x, 100 - 2 * (text == "¯"), text)

    assert document_of(draw).markdown == "0.3̄"


@pytest.mark.parametrize(
    ("bar", "text"),
    [((101, 110, 115), "25±3"), ((101, 110, 120), "25+3"), ((104, 110, 115), "25+3")],
)
def test_a_plus_that_is_underlined_by_itself_is_plus_or_minus(bar, text):
    assert read(word("25+3"), Rule(*bar)) == text


@limit(holds=[30], fails=[34])
def test_an_underlined_sign_is_narrow(value, expected):
    assert (read(word("<", look=Look(value)), Rule(101, 100, 100 + value / 2)) == "≤") is expected


@pytest.mark.parametrize(
    ("printed", "text"), [("Rate ........ .75", "Rate .75"), ("Rate . . . . . .75", "Rate 75")]
)
def test_a_leader_leaves_a_decimal_point_that_stands_apart_from_it(printed, text):
    assert document_of(lambda paper: paper.write(72, 100, printed)).markdown == text


@pytest.mark.parametrize(
    ("size", "drop", "text"),
    [(7, 0, "$12 50"), (9, 0, "$1250"), (7, 0.9, "$12₅₀"), (7, 0.4, "$12 50")],
)
def test_smaller_figures_on_the_line_are_a_number_of_their_own(size, drop, text):
    def draw(paper):
        paper.write(72, 100, "$12")
        paper.write(88.7, 100 + drop, "50", size)

    assert document_of(draw).markdown == text


@limit(holds=[40], fails=[80])
def test_a_coloured_sign_that_is_underlined_is_an_edit(value, expected):
    sign = word("+", look=Look(10, colour=(value, 0, 0, 255)))
    assert (read(sign, Rule(101, 100, 105)) == "±") is expected


def test_an_underline_drawn_run_by_run_leaves_its_sign():
    assert read(word("+25"), Rule(101, 100, 105), Rule(101, 105, 115)) == "+25"


@limit(holds=[0, 3], fails=[5])
def test_an_underlined_sign_just_after_struck_text_is_an_edit(value, expected):
    old = word("less", 80 - value), Rule(97, 80 - value, 100 - value)
    assert (read(*old, word("+"), Rule(101, 100, 105)) == "less+") is expected


def test_neither_a_fractions_bar_nor_an_underline_before_a_sign_is_a_strike():
    sign = word("+"), Rule(101, 100, 105)
    half = word("1", 93, 95, SMALL), word("2", 93, 104, SMALL), Rule(97, 92, 98)
    assert read(*half, *sign) == "12±"
    assert read(word("25", 88), Rule(101, 88, 98), *sign) == "25±"


def test_an_underlined_link_keeps_its_sign():
    page = facts(word(">"), Rule(101, 100, 105), links=[Link((100, 90, 105, 102), "https://a.b")])
    assert text_of(mended(page, lambda word: False, lambda word: (0, 0, 0, 0)).words) == ">"


def test_a_smaller_last_decimal_stays_in_its_number():
    def draw(paper):
        paper.write(72, 100, "1.0845")
        paper.write(102.6, 100, "7", 7)

    assert document_of(draw).markdown == "1.08457"


@pytest.mark.parametrize(
    ("small", "large", "text"),
    [
        ("1.08", "45", "1.08457"),
        ("149.", "52", "149.527"),
        ("$1,", "250", "$1,250 7"),
        ("Fr.", "12", "Fr.12 7"),
    ],
)
def test_a_figure_after_enlarged_ones_joins_them_only_if_they_are_decimals(small, large, text):
    def draw(paper):
        x = 72
        for part, size in ((small, 10), (large, 14), ("7", 10)):
            paper.write(x, 100, part, size)
            x += paper.stringWidth(part, "Helvetica", size)

    assert document_of(draw).markdown == text
