from markdown_it import MarkdownIt

from pdfmill.converter.output.plain import to_text
from pdfmill.model import Block, Cell, Style
from pdfmill.model.runs import PLAIN, styled
from tests.converter.document.pages import body, document
from tests.support.blocks import make_block


def item(text, level=0, marker="", **fields):
    return make_block("list_item", text, level, marker, **fields)


def html(*blocks):
    return MarkdownIt().render(document(blocks).markdown).replace("\n", "")


def test_paragraphs_and_code_lie_within_their_item():
    blocks = (
        item("Open", marker="10."),
        make_block("paragraph", "Gently", within=1),
        make_block("code", "a\n  b", within=1),
    )
    markdown = document([*blocks, item("Shut", marker="11.")]).markdown
    assert markdown.startswith("10. Open\n\n    Gently\n\n    ```\n    a\n      b\n    ```\n")
    assert html(*blocks).endswith("</code></pre></li></ol>")


def test_a_nested_list_that_begins_past_one_is_still_a_list():
    assert '<ol start="3"><li>Figs</li>' in html(item("Fruit"), item("Figs", 1, "3."))


def test_letters_stay_in_the_text_since_markdown_has_no_such_lists():
    assert document([item("Lock up", marker="(a)")]).markdown == "- (a) Lock up"


def test_quotations_nest_and_hold_lists():
    blocks = (
        make_block("paragraph", "Fine", quoted=1),
        item("Oak", quoted=2),
        make_block("paragraph", "Ann"),
    )
    assert document(blocks).markdown == "> Fine\n>\n> > - Oak\n\nAnn"


def test_depth_is_capped_where_parsers_would_drop_the_text():
    blocks = [item(f"Level{n}", n) for n in range(20)]
    assert document(blocks).markdown.endswith(f"\n{'  ' * 7}- Level19")
    assert "Level19" in html(*blocks)


def test_notes_wait_for_the_end_of_a_list_that_goes_over_the_page():
    first = [item("Oak¹"), make_block("footnote", "Aged.", marker="1")]
    markdown = document(first, [item("Ash"), make_block("paragraph", "So.")]).markdown
    assert markdown == "- Oak[^1]\n- Ash\n\n[^1]: Aged.\n\nSo."


def test_each_block_is_found_where_its_span_says():
    assembled = document([item("Oak"), item("Red", 1)], [make_block("code", "x = 1", quoted=1)])
    spans = [assembled.markdown[span.start : span.end] for span in assembled.blocks]
    assert spans == ["- Oak", "  - Red", "> ```\n> x = 1\n> ```"]


def test_several_header_rows_become_one_with_a_spanning_head_over_each_of_its_columns():
    rows = (
        (Cell("Town"), Cell("Rain", span=2)),
        (Cell("Town"), Cell("May"), Cell("June")),
        (Cell("Leeds"), Cell("4")),
    )
    assert document([Block("table", rows=rows, header_rows=2)]).markdown == (
        "| Town | Rain - May | Rain - June |\n| --- | --- | --- |\n| Leeds | 4 |  |"
    )


def test_a_table_with_no_header_gets_an_empty_one():
    table = Block("table", rows=((Cell("Due"), Cell("1 May\n2 May")),))
    assert document([table]).markdown == "|  |  |\n| --- | --- |\n| Due | 1 May<br>2 May |"


def test_a_sentence_is_joined_past_a_figure_whose_words_stand_in_a_fence():
    figure = Block("figure", "Sales *\n10 20", box=(72, 660, 300, 700))
    first = [body("So it began."), body("The sales of the mill rose in"), figure]
    assembled = document(first, [body("every month.")])
    assert assembled.markdown.endswith(
        "```figure\nSales *\n10 20\n```\n\nThe sales of the mill rose in every month."
    )
    assert [block.kind for block in assembled.blocks][1] == "figure"
    assert "\n\nSales *\n10 20\n\n" in to_text(assembled.markdown)


def test_printed_rows_keep_their_spaces_and_strikes_and_are_neither_margins_nor_code():
    text = styled([("Oak    ", PLAIN), ("30", Style(struck=True)), ("  45", PLAIN)])
    printed = Block("printed", *text, box=(72, 20, 300, 30), font_size=10)
    code = Block("code", "x = 1", box=(72, 700, 300, 710), font_size=10)
    assembled = document(*[[printed, body(), code]] * 3)
    assert assembled.markdown.count("```text\nOak    ~~30~~  45\n```") == 3
    assert [block.kind for block in assembled.blocks] == ["printed", "paragraph", "code"] * 3
