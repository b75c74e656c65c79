import pytest

from tests.markdown.pages import body, document, heading, line, page_texts, table

OPEN = "The river ran low for most of"
HEAD = table("Grain,Tonnes", "Wheat,412")


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        (OPEN, "the summer.", f"{OPEN} the summer."),
        (f"{OPEN} the sum-", "mer.", f"{OPEN} the summer."),
        (f"{OPEN} July,", "August and more.", f"{OPEN} July, August and more."),
        ("水车" * 10, "转动。", "水车" * 10 + "转动。"),
    ],
)
def test_a_sentence_goes_on_over_the_page_and_past_its_number(end, start, whole):
    assembled = document([body(end), line("1", 770)], [body(start), line("2", 770)])
    assert assembled.markdown == whole
    assert page_texts(assembled) == [end.rstrip("-"), start]


@pytest.mark.parametrize(
    ("last", "first"),
    [
        (body(f"{OPEN} July."), body("iPhones were not to blame.")),
        (body(OPEN), body("The next thing.")),
        (body(OPEN), body("b) the next item")),
        (body(OPEN, size=8), body("the body, after a footnote.")),
        (body("Figure 3"), body("the text after it.")),
        (heading(OPEN, 10), body("the text under it.")),
    ],
)
def test_doubtful_paragraphs_stay_apart(last, first):
    assert "\n\n" in document([last], [first]).markdown


def test_a_table_over_three_pages_is_one_table_with_one_header():
    assembled = document([HEAD], [table("**Grain**,Tonnes", "Rye,135")], [table("Spelt,58")])
    assert page_texts(assembled) == [
        "| Grain | Tonnes |\n| --- | --- |\n| Wheat | 412 |",
        "| Rye | 135 |",
        "| Spelt | 58 |",
    ]
    assert "\n\n" not in assembled.markdown


def test_a_header_of_two_rows_is_dropped_but_data_that_repeats_is_not():
    spanned = table("Grain,Tonnes,", ",In,Out", "Rye,1,1")
    assert page_texts(document([spanned], [spanned]))[1] == "| Rye | 1 | 1 |"


@pytest.mark.parametrize(
    "pages",
    [
        [[HEAD], [table("Miller,Age", "Ann,41")]],
        [[HEAD], [table("Crop,2024", "Rye,135")]],
        [[HEAD], [table("Rye,135,2")]],
        [[HEAD], [table("Rye,135", right=300)]],
        [[table("Grain,Tonnes", "Wheat,412", bottom=300)], [table("Rye,135")]],
        [[HEAD], [line("Last year", 200), HEAD]],
        [[HEAD], [], [HEAD]],
    ],
    ids=["header", "years", "columns", "width", "ended", "caption", "blank"],
)
def test_doubtful_tables_stay_apart(pages):
    assert document(*pages).markdown.count("\n| --- |") == 2


@pytest.mark.parametrize("options", [{"join": False}, {"page_markers": True}])
def test_nothing_is_joined_if_that_is_off_or_across_a_marker(options):
    first, second = page_texts(document([HEAD], [HEAD], **options))
    assert first == second
