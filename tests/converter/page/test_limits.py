"""Sheets, watermarks and line numbers, from a little within each limit and a little beyond."""

from dataclasses import replace

from pdfmill.converter.page.folds import pages_on
from pdfmill.converter.page.line_numbers import line_numbers
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.turned import as_label, column_heads, main_turns
from pdfmill.converter.page.watermarks import level_watermarks, slanted_watermarks
from pdfmill.model.facts import Look, Rule, Rules
from tests.support.blocks import make_block
from tests.support.facts import facts, grey, word
from tests.support.typeset import FULL, at, limit

BODY = [at(300 + 12 * n, FULL) for n in range(8)]


def pale(y, text, size=10, level=200, x=100):
    return replace(at(y, text, x, size), look=Look(size, colour=grey(level)))


def half(x, y=100, size=10, width=200):
    return [at(y + 12 * n, "of the boats", x, size, width=width) for n in range(5)]


def pages(*spans, size=(800, 600), rules=(), posts=()):
    return pages_on(Sheet(*size, list(spans), Rules(rules, posts)))


def count(*spans, **sheet):
    return len(pages(*spans, **sheet)[0])


def framed(number=4, side=200, miss=0):
    corners = [(50 + 250 * (n % 2), 20 + 250 * (n // 2)) for n in range(number)]
    rules = [Rule(y + down, x, x + side) for x, y in corners for down in (0, side)]
    posts = [Rule(x + miss, y, y + side) for x, y in corners]
    return count(
        *(at(y + 20, "Dues", x + 20) for x, y in corners), size=(600, 800), rules=rules, posts=posts
    )


def is_head(text="May", drop=20, width=20):
    heads = [at(100, text, x, width=10) for x in (100, 300)]
    cells = [at(y, "12", 100, width=width) for y in (115, 105 + drop)]
    return heads[0] in column_heads(heads, lambda box: box, cells, Rules())


def counted(lines, ragged=0):
    numbers = [at(100 + 12 * n, str(n + 1), 50 + ragged * (n % 2)) for n in range(len(lines))]
    text = [at(100 + 12 * n, line) for n, line in enumerate(lines)]
    return line_numbers(numbers + text, Rules()) != []


@limit(holds=[170], fails=[135])
def test_a_level_watermark_is_pale(value, expected):
    assert (level_watermarks([*BODY, pale(310, "Draft", 40, value)]) != []) is expected


@limit(holds=[28], fails=[22])
def test_a_level_watermark_is_large(value, expected):
    assert (level_watermarks([*BODY, pale(310, "Draft", value)]) != []) is expected


@limit(holds=[55], fails=[45])
def test_huge_pale_capitals_need_cross_nothing(value, expected):
    assert (level_watermarks([*BODY, pale(600, "DRAFT", value)]) != []) is expected


@limit(holds=[55], fails=[45])
def test_a_slanted_watermark_on_a_slide_is_no_larger_than_on_a_page(value, expected):
    assert (
        slanted_watermarks([at(100, "Draft", size=value)], [at(300, FULL, size=24)]) != []
    ) is expected


@limit(holds=[(4, "Copy")], fails=[(3, "Copy"), (4, "n/a")])
def test_tiles_are_several_and_no_short_word(value, expected):
    assert (
        level_watermarks([*BODY, *(pale(300 + 20 * n, value[1]) for n in range(value[0]))]) != []
    ) is expected


@limit(holds=["Copy for Ann Lee"], fails=["First half"])
def test_short_slanted_words_that_repeat_label_an_axis(value, expected):
    assert (slanted_watermarks([at(100 * n, value) for n in range(4)], BODY) != []) is expected


@limit(holds=[650], fails=[750])
def test_a_spread_is_wider_than_tall(value, expected):
    assert (count(*half(100), *half(500), size=(800, value)) == 2) is expected


@limit(holds=[7], fails=[8])
def test_four_to_a_sheet_have_small_type(value, expected):
    assert (
        count(
            *(s for x in (50, 350) for y in (100, 500) for s in half(x, y, value)), size=(600, 800)
        )
        == 4
    ) is expected


@limit(holds=[20], fails=[12])
def test_the_fold_is_clear_of_text(value, expected):
    assert (count(*half(200 - value), *half(500)) == 2) is expected


@limit(holds=[330], fails=[370])
def test_a_rule_as_long_as_its_page_is_a_frame(value, expected):
    assert (
        len(pages(*half(100), *half(500), rules=[Rule(50, 10, 10 + value)])[0][0].rules.horizontal)
        == 1
    ) is expected


@limit(holds=[20], fails=[14])
def test_the_number_of_a_page_stands_apart(value, expected):
    assert (
        len(pages(*half(100), *half(500), at(148 + value, "6"), at(148 + value, "7", 500))[1]) == 2
    ) is expected


@limit(holds=[2], fails=[3])
def test_the_number_of_a_page_shares_its_line_with_little_else(value, expected):
    foot = [at(500, "Dues", 150 + 50 * n) for n in range(value)]
    assert (
        len(pages(*half(100), *half(500), *foot, at(500, "6"), at(500, "7", 500))[1]) == 2
    ) is expected


@limit(holds=[90], fails=[110])
def test_short_lines_across_the_fold_are_cells(value, expected):
    assert (count(*half(100), *half(500, width=value)) == 1) is expected


@limit(holds=[4], fails=[2])
def test_most_rows_of_one_table_have_cells(value, expected):
    assert (count(*half(100), *half(500, width=40)[:value], *half(500)[value:]) == 1) is expected


@limit(holds=[4, 6], fails=[3])
def test_a_handout_has_four_frames_or_more(value, expected):
    assert (framed(value) == value) is expected


@limit(holds=[170], fails=[140])
def test_small_frames_are_cards(value, expected):
    assert (framed(side=value) == 4) is expected


@limit(holds=[1.5], fails=[2.5])
def test_the_sides_of_a_frame_meet(value, expected):
    assert (framed(miss=value) == 4) is expected


@limit(holds=[40], fails=[56])
def test_turned_text_at_the_side_is_a_running_head(value, expected):
    assert (
        as_label(make_block("paragraph", "Dues", box=(value - 5, 100, value + 5, 200)), 600).kind
        == "header"
    ) is expected


@limit(holds=[(140, 28)], fails=[(100, 28), (140, 22)])
def test_upright_prose_keeps_a_page_upright(value, expected):
    cells = [word("12.5", look=Look(10, angle=90))] * 50
    assert (main_turns(facts(word("a" * value[1], y=value[0]), *cells)) == 0) is expected


@limit(holds=[35], fails=[45])
def test_a_turned_head_is_short(value, expected):
    assert (is_head("a" * value)) is expected


@limit(holds=[40], fails=[50])
def test_a_turned_head_has_two_cells_close_below_it(value, expected):
    assert (is_head(drop=value)) is expected


@limit(holds=[70], fails=[90])
def test_the_cells_under_a_turned_head_are_narrow(value, expected):
    assert (is_head(width=value)) is expected


@limit(holds=[5], fails=[4])
def test_line_numbers_are_several(value, expected):
    assert (counted([FULL] * value)) is expected


@limit(holds=[5], fails=[7])
def test_line_numbers_stand_in_a_column(value, expected):
    assert (counted([FULL] * 6, ragged=value)) is expected


@limit(holds=[27], fails=[21])
def test_line_numbers_stand_beside_long_lines(value, expected):
    assert (counted([FULL[:value]] * 6)) is expected


@limit(holds=[6], fails=[4])
def test_numbered_lines_often_begin_in_mid_sentence(value, expected):
    assert (counted([FULL] * (value + 1) + [FULL.capitalize()] * (19 - value))) is expected


def test_one_numbered_page_is_no_spread_whose_left_half_is_page_nought():
    assert count(*half(100, width=60), *half(500, width=30), at(550, "Page 1 of 4", 700)) == 1


def test_halves_that_are_painted_in_turns_are_one_page():
    spans = [replace(s, order=n) for x in (100, 500) for n, s in enumerate(half(x))]
    assert count(*spans) == 1


def test_huge_pale_capitals_above_all_other_text_are_a_title():
    assert level_watermarks([pale(100, "AGENDA", 60), *BODY]) == []
