import re
from itertools import product

import pytest

from tests.support.drawn import ORCHARD, TIDES, document_of, drawn, read_page, tables

PROSE = f"{TIDES}\n\n{ORCHARD}"


def prose(paper):
    paper.write(72, 300, TIDES, width=400)
    paper.write(72, 345, ORCHARD, width=400)


def test_a_level_watermark_stays_out_of_the_body():
    def draw(paper):
        paper.setFillGray(0.85)
        paper.write(100, 330, "Draft copy", 40)
        paper.setFillGray(0)
        prose(paper)

    document = document_of(draw)
    assert (document.markdown, document.metadata) == (PROSE, {"headers": ["Draft copy"]})


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_tiled_watermark_stays_out_of_the_body(degrees):
    def draw(paper):
        prose(paper)
        paper.setFillGray(0.8)
        for x, y in [(x, y) for x in (60, 330) for y in (140, 300, 490, 600)]:
            paper.saveState()
            paper.translate(x, y)
            paper.rotate(degrees)
            paper.write(0, paper.height, "Copy for Ann Lee")
            paper.restoreState()

    assert document_of(draw).markdown == PROSE


def test_grey_titles_and_grey_cells_are_no_watermarks():
    def draw(paper):
        prose(paper)
        paper.cells([72], 400, [["Rope"], ["Tar"], ["Nets"], ["Oars"], ["Lamps"]])
        paper.setFillGray(0.7)
        paper.write(72, 200, "The harbour", 36)
        paper.cells([200], 400, [["pending"]] * 5)

    markdown = document_of(draw).markdown
    assert ("The harbour" in markdown, markdown.count("pending")) == (True, 5)


@pytest.mark.parametrize("numbered", [False, True])
def test_four_pages_to_a_sheet_are_read_page_by_page(numbered):
    def draw(paper):
        for at, (x, y) in enumerate([(0, 0), (297, 0), (0, 421), (297, 421)]):
            paper.write(x + 36, y + 50, f"Part {'ABCD'[at]}. {TIDES} {ORCHARD}", 5, width=225)
            if numbered:
                paper.write(x + 148, y + 400, str(11 + at), 5)

    expected = [f"Part {letter}. {TIDES} {ORCHARD}" for letter in "ABCD"]
    assert document_of(draw).markdown.split("\n\n") == expected


def test_a_wide_table_is_not_parted_at_the_middle_of_its_sheet():
    rows = [["Boat", "Owner", "Berth", "Dues"]]
    rows += [
        [boat, "Ann Lee", f"B{n}", f"{n}0"] for n, boat in enumerate(["Skua", "Tern", "Petrel"], 1)
    ]
    page = read_page(
        drawn(lambda paper: paper.cells([60, 250, 500, 700], 100, rows), size=(842, 595))
    )
    assert tables(page) == [rows]


def test_a_table_turned_on_its_page_stands_between_its_paragraphs():
    rows = [
        ["Boat", "May", "June"],
        ["Skua", "12", "40"],
        ["Tern", "7", "31"],
        ["Petrel", "9", "26"],
    ]

    def draw(paper):
        paper.write(72, 100, TIDES, width=400)
        paper.write(72, 500, ORCHARD, width=400)
        paper.translate(200, 400)
        paper.rotate(90)
        paper.cells([0, 80, 140], paper.height, rows)

    page = read_page(drawn(draw))
    assert ([block.kind for block in page.blocks], tables(page)) == (
        ["paragraph", "table", "paragraph"],
        [rows],
    )


def numbered(lines, xs=(50, 72)):
    def draw(paper):
        for at, line in enumerate(lines):
            paper.write(xs[0], 100 + 12 * at, str(at + 1))
            paper.write(xs[1], 100 + 12 * at, line)

    return draw


def test_the_numbers_of_lines_stay_out_of_the_sentences():
    words = f"{TIDES} {ORCHARD}".split()
    lines = [" ".join(words[at : at + 9]) for at in range(0, len(words), 9)]
    assert document_of(numbered(lines)).markdown.split() == words


def test_the_numbers_of_a_list_or_of_a_tables_rows_are_kept():
    lines = [
        "check the ropes and the moorings of every boat",
        "count the lamps that hang along the quay",
    ] * 3
    markdown = document_of(numbered([line.capitalize() for line in lines])).markdown
    assert [c for c in markdown if c.isdigit()] == list("123456")


def test_minutes_that_rise_by_fives_beside_their_steps_are_kept():
    def draw(paper):
        for at in range(6):
            paper.write(50, 100 + 40 * at, str(5 * at + 5))
            paper.write(80, 100 + 40 * at, TIDES, width=400)

    assert re.findall(r"\d+", document_of(draw).markdown) == ["5", "10", "15", "20", "25", "30"]


def test_a_slanted_stamp_is_no_watermark():
    def draw(paper):
        prose(paper)
        paper.translate(380, 650)
        paper.rotate(20)
        paper.setFillColorRGB(0.8, 0, 0)
        paper.write(0, paper.height, "PAID", 32)

    assert "PAID" in document_of(draw).markdown


def test_framed_slides_are_read_row_by_row_without_their_footer():
    names = ["Safety", "Stock", "Deliveries", "Calls"]

    def draw(paper):
        for name, (y, x) in zip(names, product((30, 310), (60, 430)), strict=True):
            paper.box(x, y, 340, 250, stroke=1, fill=0)
            paper.write(x + 30, y + 60, f"{name} were better this year than last.", 14)
            paper.write(x + 30, y + 240, "Staff briefing", 6)

    markdown = document_of(draw, size=(842, 595)).markdown
    assert re.findall("[A-Z][a-z]+", markdown) == names


def test_a_sideways_label_stands_in_its_place():
    def draw(paper):
        paper.write(72, 100, TIDES, width=400)
        paper.write(72, 500, ORCHARD, width=400)
        paper.translate(200, 500)
        paper.rotate(90)
        paper.write(0, paper.height, "Metres of water")

    assert document_of(draw).markdown.split("\n\n") == [TIDES, "Metres of water", ORCHARD]


def test_a_page_that_is_upside_down_keeps_the_order_of_its_digits():
    def draw(paper):
        for at, part in enumerate(["Dues", " ", "1", "2", "7", "5"]):
            paper.write(
                72 + paper.stringWidth("Dues 1275"[: at + 3 * bool(at)], "Helvetica", 10), 100, part
            )

    assert document_of(draw, lambda writer: writer.pages[0].rotate(180)).markdown == "Dues 1275"


def test_a_turned_head_in_two_styles_is_one_cell():
    def draw(paper):
        paper.cells(
            [72, 150, 200], 200, [["Skua", "12", "40"], ["Tern", "7", "31"], ["Gull", "9", "26"]]
        )
        paper.rotate(90)
        for x, month in ((162, "May"), (212, "June")):
            paper.write(648, paper.height + x, "Dues")
            paper.write(674, paper.height + x, month, font="Times-Roman")

    assert tables(read_page(drawn(draw)))[0][0] == ["", "Dues May", "Dues June"]
