"""Reading words and rules, from a little within each limit and a little beyond."""

import pytest
from PIL import Image

from pdfmill.converter.opening.captions import with_captions
from pdfmill.converter.pdf.clusters import in_words
from pdfmill.converter.pdf.doubts import doubts_in
from pdfmill.converter.pdf.mending import mended
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.pdf.view import views
from pdfmill.model import FormValue
from pdfmill.model.facts import text_of
from tests.support.drawn import (
    document_of,
    drawn,
    read_page,
    remapped,
    saved,
    texts,
)
from tests.support.facts import facts, word
from tests.support.typeset import limit


def facts_of(content):
    pdf = drawn(lambda paper: paper.addLiteral(content))
    [found] = (Reading(view).facts for view in views(saved(pdf), [1], None))
    return found


def words_of(content, size=10):
    return facts_of(f"BT /F1 {size} Tf 100 700 Td {content} ET").words


def mend(*words):
    return mended(facts(*words), lambda at: False, lambda word: (0, 0, 0, 0)).words


def tracked(letters, gaps):
    words, x = [], 100
    for letter, gap in zip(letters, [*gaps, 0], strict=True):
        words.append(word(letter, x))
        x = words[-1].right + gap
    return text_of(mend(*words))


def is_column(step=10, aside=0, width=10):
    glyphs = [word("あ", 100 + aside * (n % 2), 100 + step * n, width=width) for n in range(6)]
    return mend(*glyphs)[0].look.angle == 90


def caption(before, after):
    def draw(paper):
        paper.write(200 - before - paper.stringWidth("No", "Helvetica", 10), 100, "No")
        paper.write(210 + after, 100, "Yes")

    box = FormValue(1, "paid", "", box=(200, 91, 210, 101), ticked=True)
    [[found]] = (with_captions([box], view) for view in views(saved(drawn(draw)), [1], None))
    return found.caption


@limit(holds=[0.08], fails=[0.13])
def test_text_that_leans_a_little_is_upright(value, expected):
    assert (words_of(f"1 {value} -{value} 1 100 700 Tm (Dues) Tj")[0].look.angle == 0) is expected


@limit(holds=[0.15], fails=[0.09])
def test_sheared_text_is_italic(value, expected):
    assert (words_of(f"1 0 {value} 1 100 700 Tm (Dues) Tj")[0].look.italic) is expected


@limit(holds=[600], fails=[400])
def test_a_word_with_too_much_room_is_read_letter_by_letter(value, expected):
    assert (words_of(f"{value / 100} Tc (12) Tj")[0].text == "1") is expected


@limit(holds=[(1.8, 350)], fails=[(2.2, 350), (1.8, 220)])
def test_tiny_type_with_wide_letters_is_a_font_of_bitmaps(value, expected):
    assert (words_of(f"{value[1]} Tz (1200) Tj", value[0])[0].look.size != value[0]) is expected


@limit(holds=[2.5], fails=[3.5])
def test_a_thin_bar_is_a_rule(value, expected):
    assert (len(facts_of(f"100 100 200 {value} re f").rules.horizontal) == 1) is expected


@limit(holds=[0.4], fails=[0.6])
def test_a_rule_is_nearly_level(value, expected):
    assert (len(facts_of(f"100 100 m 300 {100 + value} l S").rules.horizontal) == 1) is expected


@limit(holds=[14], fails=[9])
def test_a_small_outline_has_no_rules(value, expected):
    assert (len(facts_of(f"0.1 w 100 100 {value} {value} re S").rules.horizontal) == 2) is expected


@limit(holds=[1400], fails=[1800])
def test_a_path_of_very_many_segments_has_no_rules(value, expected):
    assert (len(facts_of("100 100 50 50 re " * value + "S").rules.horizontal) > 0) is expected


@limit(holds=[5], fails=[7])
def test_an_accent_stands_near_its_letter(value, expected):
    assert (text_of(mend(word("e"), word("´", y=100 - value))) == "é") is expected


@limit(holds=[0.7, 7], fails=[0.3, 8])
def test_spaced_letters_are_a_word(value, expected):
    assert (tracked("DUES", [value] * 3) == "DUES") is expected


@limit(holds=[5], fails=[4.2])
def test_a_wider_gap_parts_spaced_words(value, expected):
    assert (tracked("DUESPAID", [3, 3, 3, value, 3, 3, 3]) == "DUES PAID") is expected


@limit(holds=[20], fails=[25])
def test_a_short_spaced_word_goes_with_its_neighbour(value, expected):
    assert (tracked("DUESOF", [3, 3, 3, value, 3]) == "DUES OF") is expected


@limit(holds=[[3, 3, 3, 3, 1.5]], fails=[[3, 3, 1.5, 4.4, 3]])
def test_spaced_letters_are_evenly_spaced(value, expected):
    assert (tracked("RIVERS", value) == "RIVERS") is expected


@limit(holds=[[*"HARBOU", "RS"]], fails=[[*"HARB", "OU"]])
def test_few_spaced_letters_come_in_pairs(value, expected):
    assert (" " not in tracked(value, [3] * (len(value) - 1))) is expected


@limit(holds=["DUES"], fails=["DUE"])
def test_three_letters_make_no_spaced_word(value, expected):
    assert (tracked(value, [3] * (len(value) - 1)) == value) is expected


@limit(holds=[5, 13], fails=[3, 15])
def test_glyphs_of_a_column_follow_closely(value, expected):
    assert (is_column(step=value)) is expected


@limit(holds=[6], fails=[8])
def test_glyphs_of_a_column_stand_under_one_another(value, expected):
    assert (is_column(aside=value)) is expected


@limit(holds=[12], fails=[14])
def test_each_glyph_of_a_column_fills_one_square(value, expected):
    assert (is_column(width=value)) is expected


@limit(holds=[1.5], fails=[2.5])
def test_a_gap_parts_thai_words(value, expected):
    assert (
        len(in_words([word("ก"), word("ข", 105 + value)], (), lambda at: False)) == 1
    ) is expected


@limit(holds=[5], fails=[7])
def test_a_thai_mark_is_stacked_on_its_line(value, expected):
    assert (
        len(in_words([word("ก"), word("ิ", 102, 100 - value)], (), lambda at: False)) == 1
    ) is expected


@limit(holds=[6], fails=[14])
def test_a_line_of_many_spaces_is_read_letter_by_letter(value, expected):
    assert (0 in doubts_in("D U E S " + "x" * value).loose) is expected


@limit(holds=[30], fails=[20])
def test_a_page_of_much_japanese_may_run_downwards(value, expected):
    assert (0 in doubts_in("あ" * value + "x" * (100 - value)).apart) is expected


@limit(holds=[20], fails=[28])
def test_a_caption_stands_near_its_box(value, expected):
    assert (caption(100, value) == "Yes") is expected


@limit(holds=[19], fails=[14])
def test_a_caption_is_clearly_nearer_than_the_words_on_the_other_side(value, expected):
    assert (caption(value, 10) == "Yes") is expected


@limit(holds=[20], fails=[12])
def test_a_sliver_of_a_picture_is_not_kept(value, expected):
    pdf = drawn(lambda paper: paper.picture(Image.new("L", (4, 4)), 72, 72, 100, value))
    assert (any(block.png for block in read_page(pdf, ocr="off", images=True).blocks)) is expected


HUGE = "9" * 38 + ".0"


@pytest.mark.parametrize(
    "odd",
    [
        "BT /F1 0 Tf (x) Tj ET",
        "0 0 0 0 0 0 cm BT (x) Tj ET 0 0 9 9 re S",
        f"BT /F1 {HUGE} Tf {HUGE} 0 0 {HUGE} 0 0 Tm (x) Tj ET",
        f"BT /F1 1 Tf {HUGE} Tz {HUGE} 0 0 1 0 0 Tm (xy) Tj ET",
        f"-{HUGE} 100 m 300 100 l S 50 50 20 20 re f",
        f"{HUGE} 0 0 {HUGE} 0 0 cm 9 9 {HUGE} 9 re B BT (x) Tj ET",
    ],
    ids=["no size", "no room", "a huge size", "a huge width", "an endless rule", "a huge scale"],
)
@pytest.mark.parametrize("keep_hidden", [False, True])
def test_absurd_numbers_cost_the_rest_of_the_page_nothing(odd, keep_hidden):
    def draw(paper):
        paper.addLiteral(f"q {odd} Q")
        paper.write(72, 100, "Dues of 120")

    assert "Dues of 120" in document_of(draw, keep_hidden=keep_hidden).markdown


@limit(holds=["^"], fails=["="])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_figure_whose_ink_is_well_above_the_line_is_a_raised_one(value, expected, degrees):
    def draw(paper):
        paper.translate(300, 400)
        paper.rotate(degrees)
        paper.write(0, paper.height, f"Area in m{value}")

    page = read_page(remapped(drawn(draw), {value: "2"}), ocr="off")
    assert (texts(page) == ["Area in m²"]) is expected


@limit(holds=[1.8], fails=[1.2])
@pytest.mark.parametrize("line", ["0 0 m {} 0 l S", "0 0 {} 0.3 re f"], ids=["stroked", "filled"])
def test_a_line_may_be_as_short_as_a_small_digit(value, expected, line):
    rules = facts_of(f"1 0 0 1 100 100 cm {line.format(value)}").rules
    assert (len(rules.horizontal) == 1) is expected
