from dataclasses import replace

import pytest

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.document.margins.strips import strips_of
from pdfmill.model import Page, PdfInfo, Survey
from tests.converter.document.pages import PROSE, body, document, line, page_texts
from tests.support.blocks import make_block
from tests.support.typeset import limit

FIVE = range(1, 6)


def assert_only_body_is_left(assembled):
    assert set(page_texts(assembled)) == {PROSE.strip()}


def test_running_text_leaves_the_body_and_one_copy_is_kept():
    pages = ([line("Mill report", 30), body(), line(f"Page {n} of 5", 760)] for n in FIVE)
    assembled = document(*pages)
    assert_only_body_is_left(assembled)
    assert assembled.metadata == {"headers": ["Mill report"], "footers": ["Page 1 of 5"]}


def test_a_date_in_a_footer_is_not_taken_for_its_page_number():
    assembled = document(*([body(), line(f"2 May 2024, page {n} of 5", 760)] for n in FIVE))
    assert assembled.metadata == {"footers": ["2 May 2024, page 1 of 5"]}


def test_a_books_headers_may_change_with_the_side_and_the_section():
    headers = ["102 THE MILL", "2.1 Wheels 103", "104 THE MILL", "2.2 Stones 105", "106 THE MILL"]
    assembled = document(*([line(header, 98), body()] for header in headers))
    assert_only_body_is_left(assembled)
    assert assembled.metadata == {"headers": ["THE MILL", "2.1 Wheels", "2.2 Stones"]}


def test_engines_may_cut_and_label_the_same_footer_differently():
    whole = [body(), line("Mill report 1", 760)]
    parts = [body(), line("2", 760, left=500), line("Mill report", 760)]
    declared = [line("Mill report 3", 760, None, "footer"), body()]
    assembled = document(whole, parts, declared)
    assert_only_body_is_left(assembled)
    assert assembled.metadata == {"footers": ["Mill report"]}


def test_without_boxes_the_first_and_last_blocks_are_judged():
    texts = (["Mill report", PROSE.strip(), f"- {n} -"] for n in FIVE)
    assert_only_body_is_left(
        document(*([make_block("paragraph", t) for t in page] for page in texts))
    )


@pytest.mark.parametrize(
    "page",
    [
        lambda n: [line(f"This is all of page {n}", 30)],
        lambda n: [line(f"Chapter {n}", 40, 20, "heading"), body()],
        lambda n: [line(f"The body of page {n} starts here.", 40), body()],
        lambda n: [line(f"Step {n} of the recipe", 40), body()],
        lambda n: [line(f"Question {n}", 40), body()],
        lambda n: [line(f"Page {n}, line {row}: lorem", 30 + 20 * row) for row in range(30)],
        lambda n: [line("Table 2. Grain by month", 50, 9), line("In tonnes", 70, 9), body()],
        lambda n: [body(), line(f"Total due: {n * 37}.50", 750)],
        lambda n: [body(), line(f"{n} See the {'very ' * n}long note.", 690, 8)],
        lambda n: [line("Name Street Town", 136), body()],
        lambda n: [line("Results", 30, 28, "heading")] * (n < 3) + [body()],
    ],
)
def test_body_text_stays_though_it_repeats_near_an_edge(page):
    assert document(*map(page, FIVE)).metadata == {}


def test_numbers_that_only_seem_to_count_pages_are_all_kept():
    assembled = document(*([line(f"Invoice {7000 + n}", 30, 8), body()] for n in FIVE))
    assert assembled.metadata == {"headers": [f"Invoice {7000 + n}" for n in FIVE]}


@pytest.mark.parametrize(
    ("block", "place"),
    [
        (line("Smith: Water mills", 25, 8), "headers"),
        (line("Mills and millers 447", 17), "headers"),
        (line("400 BRITISH MILLS", 70), "headers"),
        (line("Downloaded from www.example.org", 770), "footers"),
        (line("Revision 2.4, June 2019", 710, 12, "heading"), "footers"),
        (line("62", 700), "footers"),
        (line("xiv", 770), "footers"),
        (make_block("paragraph", "Preprint 2503.04086", box=(15, 200, 35, 560)), "headers"),
    ],
)
def test_on_a_single_page_margin_text_is_known_by_its_look(block, place):
    assembled = document([block, body()])
    assert_only_body_is_left(assembled)
    assert assembled.metadata == {place: [block.text]}


@pytest.mark.parametrize(
    "block",
    [
        line("Annual report", 30, 20, "heading"),
        line("Notes on version 2", 40, 11, "heading"),
        line("Dear Ms Miller,", 40),
        line("Invoice 42", 40),
        line("Total due: 450", 760),
        line("1 The figures for August are estimates", 760, 8),
        line("Payment is due within thirty days of this date.", 760, 8),
    ],
)
def test_on_a_single_page_anything_doubtful_stays(block):
    assert block.text in document([block, body()]).markdown


@pytest.mark.parametrize("pages", [1, 5])
def test_the_figures_of_an_axis_are_no_page_numbers(pages):
    axis = [line(str(600 - 100 * at), 20 + 50 * at) for at in range(3)]
    assembled = document(*([*axis, body(top=250), line(str(n + 1), 760)] for n in range(pages)))
    assert all(text.startswith("600\n\n500\n\n400") for text in page_texts(assembled))
    assert assembled.metadata == {"footers": ["1"]}


def test_a_page_number_under_a_figure_still_goes():
    assembled = document([body(), line("250", 680), line("1", 760)])
    assert assembled.markdown.endswith("250")
    assert assembled.metadata == {"footers": ["1"]}


def test_numbers_in_the_margin_that_do_not_count_the_pages_are_each_kept():
    assembled = document(*([body(), line(number, 760)] for number in ("41", "42", "7", "90")))
    assert assembled.metadata == {"footers": ["41", "7", "90"]}


def test_what_an_engine_calls_a_header_stays_if_it_is_the_title_or_all_there_is():
    assert document([line("Call back", 20, kind="header")]).markdown == "Call back"
    assert document([line("Minutes", 20, 24, "header"), body()]).markdown.startswith("Minutes\n")


def is_taken(*pages):
    return bool(document(*pages).metadata)


def on_five(*blocks):
    """With a body that differs from page to page."""
    return ([*blocks, body(f"{n} {PROSE}", top=250)] for n in "abcde")


@pytest.mark.parametrize(("label", "text"), [("A-1", "A-1"), ("2", "Page 2"), ("iv", "- iv -")])
def test_a_pages_own_label_is_its_number_however_little_else_it_has(label, text):
    blocks = (line("Mileage.", 300), line(text, 700))
    page = Page(1, blocks, 600, 800, survey=Survey(label=label))
    assert assemble([page], PdfInfo(1)).markdown == "Mileage."


@limit(holds=[308], fails=[318])
def test_a_sections_number_stays_at_the_top_of_a_page(value, expected):
    first = [body(top=100, bottom=300), line("1", 320, left=300), body(top=340)]
    assert (
        "\n2\n" in document(first, [line("2", 60, left=value), body(top=90)]).markdown
    ) == expected


@limit(holds=[30], fails=[15])
def test_a_centred_number_far_under_the_prose_is_the_pages(value, expected):
    assert is_taken([body(PROSE * 2, bottom=400), line("62", 400 + value, left=295)]) == expected


@limit(holds=[3], fails=[4])
def test_where_pages_are_alike_repeating_is_no_sign(value, expected):
    shared = [line(f"Dear member{'!' * n}" * 9, 300 + 30 * n) for n in range(value - 1)]
    pages = ([line("Notice to members", 90), *shared, line(f"Owed: {n}", 500)] for n in FIVE)
    assert is_taken(*pages) == expected


def test_a_row_of_figures_is_never_margin_text():
    assert not is_taken(*on_five(replace(line("Carried forward 120.00 80.00", 30), kind="printed")))


@limit(holds=[50], fails=[90])
def test_a_line_on_only_two_pages_runs_if_it_is_in_the_margin(value, expected):
    pages = list(on_five())
    assert is_taken(*([line("Wheels", value), *page] for page in pages[:2]), *pages[2:]) == expected


@limit(holds=[140], fails=[170])
def test_a_line_on_every_page_runs_if_it_is_within_reach(value, expected):
    assert is_taken(*on_five(line("Mill report", value))) == expected


@limit(holds=[12], fails=[22])
def test_a_running_line_keeps_its_place(value, expected):
    pages = on_five()
    assert is_taken(*([line("Mills", 10 + value * n), *next(pages)] for n in (0, 1))) == expected


@limit(holds=[6], fails=[3])
def test_margin_text_is_set_apart_from_the_body(value, expected):
    pages = ([line("Mills", 30), body(f"{n} {PROSE}", top=40 + value)] for n in "abcde")
    assert is_taken(*pages) == expected


@limit(holds=[31], fails=[24])
def test_the_first_of_evenly_spaced_lines_is_body(value, expected):
    pages = ([line("Mills", 10), line(n * 5, 20 + value), body(top=50 + value)] for n in "abcde")
    assert is_taken(*pages) == expected


@limit(holds=[3], fails=[2])
def test_a_large_line_runs_only_if_most_pages_have_it(value, expected):
    pages = [[line("Mills", 30, 20)] * (n < value) + page for n, page in enumerate(on_five())]
    assert is_taken(*pages) == expected


@limit(holds=[11.2], fails=[12.2])
def test_on_two_pages_a_larger_line_is_a_title(value, expected):
    assert is_taken(*list(on_five(line("Mills", 30, value)))[:2]) == expected


@limit(holds=[17], fails=[19])
def test_a_large_heading_is_a_title_whatever_the_bodys_size(value, expected):
    pages = ([line("Mills", 30, value, "heading"), body(f"{n} {PROSE}", size=17)] for n in "ab")
    assert is_taken(*pages) == expected


@limit(holds=[9.3], fails=[9.7])
def test_a_lone_line_in_the_margin_goes_if_it_is_small(value, expected):
    assert is_taken([line("Water mills", 40, value), body()]) == expected


@limit(holds=[18], fails=[40])
def test_a_numbered_line_in_the_bodys_type_goes_only_at_the_very_edge(value, expected):
    assert is_taken([line("Mills and their millers 447", value), body()]) == expected


@limit(holds=[85], fails=[120])
def test_an_imprint_goes_near_the_edge(value, expected):
    assert is_taken([line("www.example.org", value), body()]) == expected


@limit(holds=[3], fails=[4])
def test_a_longer_document_is_judged_only_by_what_repeats(value, expected):
    assert (
        is_taken([line("www.example.org", 30), body()], *list(on_five())[: value - 1]) == expected
    )


@limit(holds=[80], fails=[40])
@pytest.mark.parametrize("text", ["7", "www.example.org"])
def test_a_page_with_little_else_keeps_its_line(text, value, expected):
    assert is_taken([body("x" * value), line(text, 760)]) == expected


@limit(holds=[300], fails=[700])
def test_a_number_far_ahead_of_the_pages_is_kept_for_each(value, expected):
    headers = document(*([line(f"Mills {value + n}", 30, 8), body()] for n in FIVE)).metadata[
        "headers"
    ]
    assert (headers == ["Mills"]) == expected


@limit(holds=[400], fails=[320])
def test_a_folio_spread_over_the_page_goes_whatever_its_size(value, expected):
    folio = make_block(
        "paragraph", "400 British Husbandry. [Ch. XIX.", box=(72, 70, 72 + value, 84), font_size=14
    )
    assert is_taken([folio, body()]) == expected


@limit(holds=[(20, 40, 140)], fails=[(50, 70, 140), (20, 40, 70)])
def test_a_line_up_the_side_is_slim_and_far_out(value, expected):
    left, right, height = value
    assert (
        is_taken([make_block("paragraph", "Draft", box=(left, 300, right, 300 + height)), body()])
        == expected
    )


@limit(holds=[5], fails=[6])
def test_only_so_many_lines_are_margin_text(value, expected):
    lines = [line("abcdefg"[n] * 9, 2 + 9 * n, 8) for n in range(value)]
    assert is_taken(*on_five(*lines)) == expected


@limit(holds=[1000], fails=[1500])
def test_a_legal_notice_is_a_footer_but_a_long_passage_is_not(value, expected):
    assert is_taken(*on_five(body("x" * value, 740, 790, 6))) == expected


@limit(holds=[1.5], fails=[3])
def test_lines_that_overlap_a_little_are_judged_apart(value, expected):
    pages = (
        [line("Mills", 30, kind="header"), body(f"{n} {PROSE}", 40 - value, 60), body()]
        for n in "ab"
    )
    assert (len(strips_of(Page(1, tuple(next(pages)), 600, 800), 10)[0][0].blocks) == 1) == expected


@limit(holds=[6], fails=[3])
def test_without_sizes_a_line_is_taken_to_be_ten_points(value, expected):
    pages = ([line("Mills", 30, None), body(f"{n} {PROSE}", 40 + value, size=None)] for n in "abc")
    assert is_taken(*pages) == expected
