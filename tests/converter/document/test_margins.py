from dataclasses import replace

import pytest

from pdfmill.converter.document.assemble import assemble
from pdfmill.model import Page, PdfInfo, Survey
from tests.converter.document.pages import PROSE, body, document, line, page_texts
from tests.support.blocks import make_block

FIVE = range(1, 6)


def assert_only_body_is_left(assembled):
    assert set(page_texts(assembled)) == {PROSE.strip()}


def test_running_text_leaves_the_body_and_one_copy_is_kept():
    pages = ([line("Mill report", 30), body(), line(f"Page {n} of 5", 760)] for n in FIVE)
    assembled = document(*pages)
    assert_only_body_is_left(assembled)
    assert assembled.metadata == {"headers": ["Mill report"], "footers": ["Page 1 of 5"]}


def test_two_letters_keep_the_date_and_the_greeting_that_they_share():
    letter = [line("5 May 2026", 73), line("To whom it may concern:", 97), body()]
    assert all(text.startswith("5 May 2026") for text in page_texts(document(letter, letter)))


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
    assert all(f"Invoice {7000 + n}" in page_texts(assembled)[n - 1] for n in FIVE)


@pytest.mark.parametrize(
    ("block", "place"),
    [
        (line("Smith et al.: Water mills", 25, 8), "headers"),
        (line("2 A. Smith et al.", 93, 9), "headers"),
        (make_block("paragraph", "400 BRITISH MILLS", box=(72, 70, 520, 80)), "headers"),
        (line("Downloaded from www.example.org", 770), "footers"),
        (line("Revision 2.4, June 2019", 710, 12, "heading"), "footers"),
        (line("62", 700), "footers"),
        (line("xiv", 770), "footers"),
        (make_block("paragraph", "arXiv:2503.04086", box=(15, 200, 35, 560)), "headers"),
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
        line("Ashby Mill, 4 Weir Lane | www.example.org", 25, 8),
        line("© Ashby Mill. Registered in Fenland", 770, 7),
        line("Invoice 2022089 - Page 1/1", 770, 8),
        make_block("paragraph", "Tonnes milled", box=(15, 200, 25, 300)),
        line("Total due: 450", 760),
        line("1 The figures for August are estimates", 760, 8),
        line("Payment is due within thirty days of this date.", 760, 8),
    ],
)
def test_on_a_single_page_anything_doubtful_stays(block):
    assert block.text in document([block, body()]).markdown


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


def test_a_row_of_figures_is_never_margin_text():
    assert not is_taken(*on_five(replace(line("Carried forward 120.00 80.00", 30), kind="printed")))


def test_a_letterhead_stays_on_the_first_page_and_the_bank_details_on_the_last():
    head, foot = "Ashby Mill Ltd, 4 Weir Lane", "IBAN GB00 MILL 1234 5678 90"
    first, *between, last = page_texts(document(*on_five(line(head, 30, 8), line(foot, 770, 8))))
    assert head in first
    assert foot in last
    assert not any(head in text or foot in text for text in between)


def test_a_page_number_goes_from_beside_text_that_stays():
    assembled = document([body(), line("Fenland Bank", 770), line("Page 1/1", 770, left=480)])
    assert assembled.markdown.endswith("Fenland Bank")


def test_a_centred_number_far_under_the_prose_is_the_pages_but_a_sum_is_not():
    prose = body(PROSE * 2, bottom=400)
    assert is_taken([prose, line("62", 450, left=295)])
    assert not is_taken([prose, line("62", 450, left=500)])


def test_a_banner_on_every_slide_goes_and_a_title_that_two_share_stays():
    assert is_taken(*on_five(line("Mills", 30, 20)))
    pages = [[line("Mills", 30, 20)] * (n < 2) + page for n, page in enumerate(on_five())]
    assert not is_taken(*pages)


def test_a_legal_notice_under_every_page_is_a_footer():
    assert is_taken(*on_five(body("No warranty is given. " * 30, 740, 790, 6)))


def test_page_numbers_go_wherever_each_pages_text_ends():
    pages = (
        [
            body("and so the wheel turns", bottom=300 + 50 * n),
            line(str(n + 3), 330 + 50 * n, left=298),
        ]
        for n in FIVE
    )
    assert not any(map(str.isdigit, document(*pages).markdown))


def test_an_address_at_the_foot_stays_on_the_first_page_where_it_interrupts_nothing():
    foot = line("4 Weir Lane, Ashby 95110", 770, 8)
    texts = page_texts(document(*([body(f"Part {n}. {PROSE}"), foot] for n in "abc")))
    assert [foot.text in text for text in texts] == [True, False, False]


def test_the_facts_in_a_header_stay_with_their_labels():
    first, *rest = page_texts(document(*on_five(line("Amount due", 20, 8), line("61.37", 32, 9))))
    assert first.startswith("Amount due\n\n61.37")
    assert not any("Amount" in text for text in rest)


@pytest.mark.parametrize(
    "block",
    [line("Policy declarations", 30, 10, "heading"), line("Effective date: 16 May 2026", 30)],
)
def test_a_title_or_a_labelled_date_that_heads_every_page_stays_once(block):
    assert document(*on_five(block)).markdown.count(block.text) == 1


def test_slides_keep_the_title_and_the_subtitle_that_they_share():
    shared = line("Milling", 20, 20, "heading"), line("By water", 90)
    slides = [Page(n, (*shared * (n > 2), body(f"{'x' * n} {PROSE}")), 900, 700) for n in FIVE]
    markdown = assemble(slides, PdfInfo(5)).markdown
    assert markdown.count("Milling") == markdown.count("By water") == 3


@pytest.mark.parametrize(("size", "copies"), [(10, 3), (8, 1)])
def test_a_firms_name_stays_in_each_title_that_it_is_set_as_one_with(size, copies):
    def statement(title):
        name = line("Quay Mills Inc", 40, size, left=265, bold=True)
        return [name, line(title, 60, 10, "heading", 300 - 2.5 * len(title), bold=True), body()]

    assembled = document(*map(statement, ["BALANCE SHEET", "CASH FLOWS", "OPERATIONS"]))
    assert assembled.markdown.count("Quay Mills Inc") == copies
