import pytest

from tests.converter.document.pages import body, document, heading, line, page_texts, table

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


def placed(kind, text, left, top=300, **fields):
    return line(text, top, kind=kind, left=left, **fields)


def test_a_list_keeps_its_depth_over_the_page():
    first = [body(), placed("list_item", "Fruit", 90), placed("list_item", "Figs", 110, level=1)]
    second = [
        placed("list_item", "Dates", 110),
        placed("paragraph", "Dried.", 122),
        placed("list_item", "Nuts", 90),
    ]
    assert document(first, second).markdown.endswith(
        "- Fruit\n  - Figs\n  - Dates\n\n    Dried.\n- Nuts"
    )


@pytest.mark.parametrize(("left", "text"), [(92, "if a:\n    b()"), (62, "  if a:\nb()")])
def test_a_listing_goes_on_over_the_page_with_its_indents(left, text):
    pages = [placed("code", "if a:", 72)], [placed("code", "b()", left)]
    assert document(*pages).markdown == f"```\n{text}\n```"


def test_a_words_own_hyphen_stays_at_the_pages_end():
    pages = [body("They drew up a plan for the long-")], [body("term care of the quay.")]
    assert "long-term" in document(*pages).markdown


def test_a_listing_that_holds_a_fence_keeps_its_own():
    markdown = document([placed("code", "a", 72)], [placed("code", "```", 72)]).markdown
    assert markdown == "```\na\n```\n\n````\n```\n````"


def test_a_list_goes_on_from_the_second_column_to_the_next_pages_first():
    first = [placed("paragraph", "Buy:", 300), placed("list_item", "Fruit", 318)]
    second = [placed("list_item", "Figs", 90), placed("paragraph", "So.", 72, 400)]
    assert "- Fruit\n- Figs" in document(first, second).markdown


@pytest.mark.parametrize(
    ("is_full", "rest", "is_joined"),
    [
        (True, "Board to wait.", True),
        (False, "Board to wait.", False),
        (True, "Terms: 30 days", False),
    ],
)
def test_only_a_full_last_line_goes_on_before_a_capital(is_full, rest, is_joined):
    first = line("They asked the clerk of the", 600, runs_on=is_full)
    assert (f"the {rest}" in document([first], [line(rest, 300)]).markdown) == is_joined


def test_small_print_or_a_label_is_not_joined_over_the_page():
    assert (
        "\n"
        in document([body("They asked the clerk of the")], [body("in tonnes", size=7)]).markdown
    )
    assert "\n" in document([body("Signed for")], [body("the board.")]).markdown


def test_a_sentence_is_whole_though_a_table_opens_the_next_page():
    first = line("They asked the clerk of the", 600, runs_on=True)
    second = [
        line("Table 2. Tides", 60),
        table("Day,Tide", "Monday,4", bottom=200),
        line("board.", 300),
    ]
    assert document([first], second).markdown.startswith(
        "They asked the clerk of the board.\n\nTable"
    )
