from pdfmill.engines.extras.lines import Line, blocks_of, image_scale, is_grid, table_block
from tests.support.blocks import markdown_of, rows_of


def line(text, top, size=10, bold=False):
    return Line(text, (72, top, 300, top + size), size, bold)


def test_lines_become_headings_paragraphs_and_items_around_a_table():
    table = table_block([["Grain", None], ["Wheat\nflour", "4*2"]], (72, 200, 300, 240))
    lines = [
        line("Mills", 50, 18),
        line("The wheel turns all day, and the mill-", 80),
        line("stones grind.", 92),
        line("Grain", 205),
        line("Wheat flour 4*2", 220),
        line("• Rye", 260),
        line("2. Spelt", 272),
    ]
    assert [
        (b.kind, b.marker, markdown_of(b) or rows_of(b, markdown_of))
        for b in blocks_of(lines, [table], [])
    ] == [
        ("heading", "", "Mills"),
        ("paragraph", "", "The wheel turns all day, and the mill-\xadstones grind."),
        ("table", "", (("Grain", ""), ("Wheat flour", r"4\*2"))),
        ("list_item", "", "Rye"),
        ("list_item", "2.", "Spelt"),
    ]


def test_a_frame_around_a_paragraph_is_no_table():
    assert not is_grid(table_block([["Take care", ""], ["The race is deep.", ""]], (0, 0, 9, 9)))


def test_a_huge_picture_is_scaled_down_and_a_rule_is_no_picture():
    assert 8400 * image_scale((0, 0, 8400, 8400)) == 3000
    assert image_scale((0, 0, 500, 2)) == 0
