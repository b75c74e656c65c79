"""Strikes, links, cells and lines, from a little within each limit and a little beyond."""

from pdfmill.converter.page.visible.lines import spans_of
from pdfmill.converter.page.visible.marks import marked, parted_at_rules
from pdfmill.model.facts import Look, Rule
from tests.support.facts import facts, shape, word
from tests.support.typeset import limit


def struck(*things):
    return "".join(each.text for each in marked(facts(*things)).words if each.struck)


def lines(*words):
    return [span.text for span in spans_of(facts(*words))]


def hebrew(*rest):
    return lines(word("א"), *rest)


@limit(holds=[1.6, 4.6], fails=[1.2, 5.4])
def test_a_strike_passes_through_the_small_letters(value, expected):
    assert (struck(word("3045"), Rule(100 - value, 100, 120)) == "3045") is expected


@limit(holds=[7], fails=[9])
def test_a_strike_ends_near_its_words(value, expected):
    assert (struck(word("3045"), Rule(97, 100 - value, 120)) == "3045") is expected


@limit(holds=[3], fails=[2])
def test_a_speck_of_a_line_strikes_nothing(value, expected):
    assert (struck(word("1", width=3), Rule(97, 100, 100 + value)) == "1") is expected


@limit(holds=[10], fails=[14])
def test_a_strike_is_found_near_the_middle_of_large_type(value, expected):
    assert (struck(word("30", look=Look(100)), Rule(70 + value, 100, 200)) == "30") is expected


@limit(holds=[1], fails=[2])
def test_a_line_among_idle_ones_of_its_length_is_ruled_paper(value, expected):
    assert (
        struck(word("3045"), *(Rule(97 + 20 * n, 100, 120) for n in range(1 + value))) == "3045"
    ) is expected


@limit(holds=[2.5], fails=[3.5])
def test_a_line_among_underlines_of_its_length_is_a_strike(value, expected):
    inserted = [
        thing for y in (120, 140) for thing in (word("4560", y=y), Rule(y + value, 100, 120))
    ]
    assert (struck(word("3045"), Rule(97, 100, 120), *inserted) == "3045") is expected


@limit(holds=[2.7], fails=[3.3])
def test_a_mark_may_stop_short_of_the_end_of_its_word(value, expected):
    [*words] = marked(facts(word("3045"), strikes=[(100, 90, 120 - value, 104)])).words
    assert (len(words) == 1) is expected


@limit(holds=[1.0], fails=[0.6])
def test_a_rule_in_a_gap_parts_two_cells(value, expected):
    page = facts(word("30"), word("45", 110 + value), posts=[Rule(110 + value / 2, 80, 120)])
    assert (parted_at_rules(page).words[0].after == " ") is expected


@limit(holds=[0.8], fails=[1.2])
def test_a_narrow_gap_lies_within_a_word(value, expected):
    assert (lines(word("30"), word("45", 110 + value)) == ["3045"]) is expected


@limit(holds=[2.5], fails=[3.5])
def test_a_wider_gap_lies_within_a_word_if_no_space_was_typed(value, expected):
    assert (lines(word("30", after=""), word("45", 110 + value)) == ["3045"]) is expected


@limit(holds=[3.5], fails=[4.5])
def test_close_words_are_one_span(value, expected):
    assert (len(lines(word("30"), word("45", 110 + value))) == 1) is expected


@limit(holds=[20], fails=[16])
def test_a_tall_sign_takes_the_size_of_its_line(value, expected):
    assert (
        spans_of(facts(word("sum"), word("(", 120, look=Look(value))))[1].size == 10
    ) is expected


@limit(holds=[1.6], fails=[2.4])
def test_a_copy_is_shifted_only_a_little(value, expected):
    assert (len(lines(word("1100"), word("1100", y=100 + value))) == 1) is expected


@limit(holds=[1.2], fails=[0.8])
def test_a_narrow_letter_beside_its_like_is_no_copy(value, expected):
    assert (lines(word("1", width=3), word("1", 100 + value, width=3)) == ["11"]) is expected


@limit(holds=[4], fails=[6])
def test_hebrew_letters_share_a_line(value, expected):
    assert (len(hebrew(word("ב", 105, 100 + value))) == 1) is expected


@limit(holds=[0.9], fails=[0.5])
def test_a_small_gap_parts_hebrew_words(value, expected):
    assert (hebrew(word("ב", 105 + value)) == ["ב א"]) is expected


@limit(holds=[2.5], fails=[1.7])
def test_a_sign_needs_a_wider_gap_to_part_from_a_hebrew_word(value, expected):
    assert (" " in hebrew(word("!", 105 + value))[0]) is expected


@limit(holds=[2.5], fails=[1.5])
def test_a_small_figure_above_a_hebrew_line_is_raised(value, expected):
    assert (
        "²" in hebrew(word("ב", 105), word("ג", 110), word("2", 95, 100 - value, Look(7)))[0]
    ) is expected


def slash(overhang=0, height=8, y=97):
    return shape(
        100 - overhang, y - height / 2, 20 + overhang, height, None, segments=2, stroked=True
    )


@limit(holds=[4], fails=[6])
def test_a_slash_over_a_figure_ends_near_it(value, expected):
    assert (struck(word("3045"), slash(overhang=value)) == "3045") is expected


@limit(holds=[4, 15], fails=[2, 17])
def test_a_slash_over_a_figure_is_about_as_tall(value, expected):
    assert (struck(word("3045"), slash(height=value)) == "3045") is expected


@limit(holds=[20], fails=[40])
def test_many_slanted_lines_are_a_charts(value, expected):
    others = [slash(y=200 + 10 * at) for at in range(value)]
    assert (struck(word("3045"), slash(), *others) == "3045") is expected


def test_a_slanted_line_through_a_label_strikes_nothing():
    assert struck(word("Peak"), slash()) == ""


def test_a_figure_that_is_painted_on_a_slanted_line_is_its_label():
    assert struck(word("3045", order=30), slash()) == ""
