import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pdfmill.converter.layout import lay_out
from pdfmill.converter.layout.wrapping import unwrapped
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span
from pdfmill.model.facts import Rule, Rules
from tests.support.blocks import markdown_of
from tests.support.drawn import ORCHARD, TIDES, drawn, read_page, remapped, tables, texts

BOLD = "Helvetica-Bold"


def kinds(page):
    return [block.kind for block in page.blocks]


def test_headings_paragraphs_lists_and_code_are_told_apart():
    def draw(paper):
        paper.write(72, 80, "Harbour notes", 20, BOLD)
        paper.write(72, 110, TIDES, width=400)
        paper.write(72, 160, "Before sailing", 10, BOLD)
        paper.write(72, 180, "1. Check the lamps")
        paper.write(90, 192, "• Trim the wick")
        paper.write(72, 204, "2. Coil the ropes")
        paper.write(72, 240, "if tide > 2:", font="Courier")
        paper.write(96, 252, "sail()", font="Courier")

    page = read_page(drawn(draw))
    assert [(b.kind, b.level, b.marker, b.text) for b in page.blocks] == [
        ("heading", 1, "", "Harbour notes"),
        ("paragraph", 0, "", TIDES),
        ("heading", 3, "", "Before sailing"),
        ("list_item", 0, "1.", "Check the lamps"),
        ("list_item", 1, "", "Trim the wick"),
        ("list_item", 0, "2.", "Coil the ropes"),
        ("code", 0, "", "if tide > 2:\n    sail()"),
    ]
    assert page.blocks[0].font_size == 20
    assert page.blocks[0].box == pytest.approx((72, 61, 208, 84), abs=3)


def test_columns_are_read_down_between_the_header_and_the_footer():
    def draw(paper):
        paper.write(320, 40, "Parish news", 8)
        paper.write(320, 100, ORCHARD, width=200)
        paper.write(72, 100, TIDES, width=200)
        paper.write(72, 800, "Printed locally", 8)

    assert texts(read_page(drawn(draw))) == ["Parish news", TIDES, ORCHARD, "Printed locally"]


def test_a_paragraph_that_runs_into_the_next_column_is_whole():
    first, rest = f"{TIDES} They say that", f"long ago {ORCHARD.lower()}"

    def draw(paper):
        paper.write(72, 100, first, width=200)
        paper.write(320, 100, rest, width=200)

    assert texts(read_page(drawn(draw))) == [f"{first} {rest}"]


def test_headings_in_the_margin_come_before_the_text_beside_them():
    def draw(paper):
        for y, heading, text in ((100, "Tides", TIDES), (180, "Apples", ORCHARD)):
            paper.write(60, y, heading, 13, BOLD)
            paper.write(200, y, text, width=280)

    assert texts(read_page(drawn(draw))) == ["Tides", TIDES, "Apples", ORCHARD]


def test_a_dropped_capital_begins_its_word():
    def draw(paper):
        paper.write(72, 124, "T", 40)
        paper.write(100, 100, TIDES[1:], width=280)

    assert texts(read_page(drawn(draw))) == [TIDES]


def test_a_typewritten_letter_is_prose_and_not_code():
    page = read_page(drawn(lambda paper: paper.write(72, 100, TIDES, font="Courier", width=400)))
    assert (kinds(page), texts(page)) == (["paragraph"], [TIDES])


def test_a_table_of_contents_is_a_line_for_each_entry():
    entries = [("Tides", "3"), ("Boats and nets", "9"), ("The orchard", "14"), ("Apples", "20")]
    page = read_page(drawn(lambda paper: paper.cells([72, 480], 100, entries)))
    assert texts(page) == [" ".join(entry) for entry in entries]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_text_typeset_sideways_or_upside_down_reads_in_order(degrees):
    def draw(paper):
        paper.translate(300, 300)
        paper.rotate(degrees)
        paper.translate(-300, -300)
        paper.write(72, 100, TIDES, width=300)
        paper.write(72, 200, ORCHARD, width=300)

    assert texts(read_page(drawn(draw, size=(600, 600)))) == [TIDES, ORCHARD]


def test_a_stamp_up_the_margin_is_kept_out_of_the_prose():
    def draw(paper):
        paper.write(72, 400, TIDES, width=300)
        paper.rotate(90)
        paper.drawString(350, -25, "Downloaded on Monday")

    page = read_page(drawn(draw))
    assert (kinds(page), texts(page)) == (["paragraph", "header"], [TIDES, "Downloaded on Monday"])


def test_text_that_looks_like_markup_stays_text():
    text = r"Use <b>x</b>, *y*, [a](b), `c`, &amp; and $x_{1} \alpha$ as they are"
    (block,) = read_page(drawn(lambda paper: paper.write(72, 100, text))).blocks
    (inline,) = MarkdownIt().parseInline(markdown_of(block))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_hebrew_reads_from_the_right_with_its_numbers_and_latin_words_intact():
    letters = dict(zip("abcdefg", "שלוםעבת", strict=True))
    pdf = drawn(lambda paper: paper.write(200, 100, "dbce PDF 2024 gfa dcba"))
    assert texts(read_page(remapped(pdf, letters))) == ["שלום שבת PDF 2024 עולם"]


def test_hebrew_words_that_are_placed_one_by_one_stay_whole():
    def draw(paper):
        paper.write(230, 100, "dcba")
        paper.write(210, 100, "gfa")
        paper.write(184, 100, "dbce")

    letters = dict(zip("abcdefg", "שלוםעבת", strict=True))
    assert texts(read_page(remapped(drawn(draw), letters))) == ["שלום שבת עולם"]


def test_an_arabic_ligature_keeps_the_order_of_its_letters():
    pdf = drawn(lambda paper: paper.write(200, 100, "cba"))
    assert texts(read_page(remapped(pdf, {"a": "س", "b": "لا", "c": "م"}))) == ["سلام"]


def test_a_right_to_left_table_begins_at_the_right():
    def draw(paper):
        paper.cells([100, 200], 100, [["bbb", "aaa"], ["20", "10"]])
        paper.rules([100, 200, 300], [100, 116, 132])

    page = read_page(remapped(drawn(draw), {"a": "א", "b": "ב"}))
    assert tables(page) == [[["אאא", "בבב"], ["10", "20"]]]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["conver-", "sion"], "conversion"),
        (["state-of-the-", "art"], "state-of-the-art"),
        (["pages 10-", "12"], "pages 10-12"),
        (["Anglo-", "Saxon"], "Anglo-Saxon"),
        (["pre-", "and post-war"], "pre- and post-war"),
        (["oper-", "and of"], "operand of"),
        (["Ein-", "und Ausgang"], "Ein- und Ausgang"),
        (["the plan—", "which"], "the plan—which"),
        (["a dash -", "then"], "a dash - then"),
        (["日本", "語"], "日本語"),
    ],
)
def test_wrapped_lines_are_joined_as_they_were_written(lines, text):
    assert unwrapped(lines) == text


places = st.integers(0, 30).map(lambda step: step * 7.0)
spans = st.builds(
    lambda text, x, y, width, size, bold, mono: Span(
        text, x, y, x + width, y + size, size, bold, mono
    ),
    st.sampled_from(
        ["word", "and so the long line runs on", "12.5", "•", "-", "$", "T", "שלום", " "]
    ),
    *(places, places, places),
    st.sampled_from([0.5, 8, 10, 10, 30]),
    *(st.booleans(), st.booleans()),
)
rules = st.lists(st.builds(lambda at, a, b: Rule(at, min(a, b), max(a, b)), places, places, places))


@given(st.lists(spans, min_size=15, max_size=60), rules, rules)
def test_no_arrangement_of_text_loses_any_of_it(spans, flat, standing):
    blocks = lay_out(Sheet(450, 450, spans, Rules(flat, standing)))
    found = " ".join(f"{block.marker} {block.all_text}" for block in blocks)
    for word in ("word", "runs", "12.5", "שלום"):
        assert found.count(word) >= sum(word in span.text for span in spans)
