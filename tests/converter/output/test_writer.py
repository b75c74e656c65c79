from markdown_it import MarkdownIt

from pdfmill.model import Block
from tests.converter.document.pages import document


def item(text, level=0, marker="", **fields):
    return Block("list_item", text, level, marker, **fields)


def html(*blocks):
    return MarkdownIt().render(document(blocks).markdown).replace("\n", "")


def test_paragraphs_and_code_lie_within_their_item():
    blocks = (
        item("Open", marker="10."),
        Block("paragraph", "Gently", within=1),
        Block("code", "a\n  b", within=1),
    )
    markdown = document([*blocks, item("Shut", marker="11.")]).markdown
    assert markdown.startswith("10. Open\n\n    Gently\n\n    ```\n    a\n      b\n    ```\n")
    assert html(*blocks).endswith("</code></pre></li></ol>")


def test_a_nested_list_that_begins_past_one_is_still_a_list():
    assert '<ol start="3"><li>Figs</li>' in html(item("Fruit"), item("Figs", 1, "3."))


def test_letters_stay_in_the_text_since_markdown_has_no_such_lists():
    assert document([item("Lock up", marker="(a)")]).markdown == "- (a) Lock up"


def test_quotations_nest_and_hold_lists():
    blocks = Block("paragraph", "Fine", quoted=1), item("Oak", quoted=2), Block("paragraph", "Ann")
    assert document(blocks).markdown == "> Fine\n>\n> > - Oak\n\nAnn"


def test_depth_is_capped_where_parsers_would_drop_the_text():
    blocks = [item(f"Level{n}", n) for n in range(20)]
    assert document(blocks).markdown.endswith(f"\n{'  ' * 7}- Level19")
    assert "Level19" in html(*blocks)


def test_notes_wait_for_the_end_of_a_list_that_goes_over_the_page():
    first = [item("Oak¹"), Block("footnote", "Aged.", marker="1")]
    markdown = document(first, [item("Ash"), Block("paragraph", "So.")]).markdown
    assert markdown == "- Oak[^1]\n- Ash\n\n[^1]: Aged.\n\nSo."


def test_each_block_is_found_where_its_span_says():
    assembled = document([item("Oak"), item("Red", 1)], [Block("code", "x = 1", quoted=1)])
    spans = [assembled.markdown[span.start : span.end] for span in assembled.blocks]
    assert spans == ["- Oak", "  - Red", "> ```\n> x = 1\n> ```"]
