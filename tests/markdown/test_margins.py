import pytest

from pdfmill.model import Block
from tests.markdown.pages import PROSE, body, document, line, page_texts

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
    assert_only_body_is_left(document(*([Block("paragraph", t) for t in page] for page in texts)))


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
        (Block("paragraph", "Preprint 2503.04086", box=(15, 200, 35, 560)), "headers"),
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


def test_what_an_engine_calls_a_header_stays_if_it_is_the_title_or_all_there_is():
    assert document([line("Call back", 20, kind="header")]).markdown == "Call back"
    assert document([line("Minutes", 20, 24, "header"), body()]).markdown.startswith("Minutes\n")
