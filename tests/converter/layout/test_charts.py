"""Invented pages with a chart or a note beside their prose, and their lookalikes."""

from pdfmill.converter.layout.drawing import Drawing
from pdfmill.converter.layout.judge import Verdict
from pdfmill.converter.layout.region import Area
from pdfmill.converter.layout.structure import misread
from pdfmill.converter.ocr.sheet.figures import without_pictures
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import phrases, rows_of
from pdfmill.model.facts import WHITE
from tests.converter.layout.tables.placed import PROSE, Placed, lines, width_of

BLUE = (40, 90, 200, 255)
NARROW = "the tide comes in twice"
CATCH = {"Cod": 80, "Ling": 50, "Hake": 110}


def with_bars(page, *, one_path):
    """Level bars from (330, 200), each with its name before it and its value inside its end."""
    for at, (name, value) in enumerate(CATCH.items()):
        y = 200 + 20 * at
        page.put(322, y + 10, name, size=8, right=True)
        page.put(326 + value, y + 10, str(value), size=8, right=True)
        if not one_path:
            page.shape(330, y, 330 + value, y + 14, fill=BLUE, segments=5)
    return page.shape(330, 200, 440, 254, fill=BLUE, segments=15) if one_path else page


def figure_rows(page):
    [figure] = [block for block in page.blocks() if block.kind == "figure"]
    return [line.split() for line in figure.text.splitlines() if line]


def test_each_bar_keeps_its_name_and_its_value_on_one_line():
    for one_path in (True, False):
        page = with_bars(Placed().put(60, 200, lines(8, NARROW)), one_path=one_path)
        assert figure_rows(page) == [[name, str(value)] for name, value in CATCH.items()]


def test_stripes_that_are_one_path_leave_a_table_a_table():
    rows = ["Fish|Landed", *(f"{name}|{value}" for name, value in CATCH.items())]
    page = Placed().table(rows, head=True, gap=8).shape(195, 206, 260, 260, fill=BLUE, segments=10)
    assert page.tables() == [rows]


def test_a_line_chart_on_a_white_ground_takes_its_legend_but_no_prose():
    page = Placed().put(60, 200, lines(12, NARROW)).put(300, 205, "Landed", size=8)
    page.shape(200, 190, 450, 330, fill=WHITE, segments=5)
    page.shape(220, 260, 430, 285, stroked=True, segments=9)
    page.put(215, 280, "31", size=8).put(420, 258, "47", size=8).table(
        ["2025|2026"], (215, 415), 325, size=8
    )
    assert figure_rows(page) == [["Landed"], ["47"], ["31"], ["2025", "2026"]]
    assert page.read()[0] == " ".join([NARROW] * 12)


def test_a_paragraph_that_wraps_around_a_chart_is_whole():
    wide = f"{PROSE} {PROSE} {PROSE}"
    page = Placed().put(60, 176, f"{lines(2, wide)}\n{lines(6, NARROW)}\n{wide}")
    prose, figure = with_bars(page, one_path=True).blocks()
    assert prose.text == " ".join([wide, wide, *[NARROW] * 6, wide])
    assert figure.kind == "figure"


def test_a_paragraph_that_begins_under_two_columns_is_a_new_one():
    page = Placed().put(60, 200, lines(5)).put(320, 200, lines(5) + ".")
    page.put(60, 275, f"Boats wait while {PROSE} {PROSE}\n{PROSE}")
    assert page.read()[-1].startswith("Boats wait")


def test_narrow_prose_beside_a_wide_note_is_no_margin():
    page = Placed().put(200, 200, lines(3, f"{PROSE} {PROSE}"), size=8)
    for at in range(12):
        page.put(60, 200 + 16 * at, NARROW)
    assert page.read()[0] == " ".join([NARROW] * 12)


def test_a_note_in_the_margin_does_not_cut_a_loosely_spaced_paragraph():
    page = Placed()
    for at in range(6):
        page.put(150, 200 + 17 * at, f"{PROSE} {PROSE}")
    for at, line in enumerate(["High water", "at noon", "and midnight"]):
        page.put(50, 220 + 15 * at, line, size=8, bold=True)
    assert page.read() == ["High water at noon and midnight", " ".join([PROSE] * 12)]


def faults_if_read_across(page):
    area = Area.of_page(list(map(phrases, rows_of(page.spans()))), Drawing(800))
    return [region.kind for region in misread(area, Verdict([area.spans]))]


def test_the_check_finds_labels_that_are_read_between_the_lines_of_a_sentence():
    page = Placed().put(300, 209, "Landed", size=4).put(340, 233, "Sold", size=4)
    for at in range(4):
        page.put(60, 200 + 16 * at, NARROW)
    page.put(380, 216, "Iced", size=8)
    assert faults_if_read_across(page) == ["printed"]


def test_the_check_lets_wide_spaces_between_sentences_pass():
    page = Placed().put(60, 200, lines(4, f"{NARROW}."))
    assert not faults_if_read_across(page.put(172, 200, lines(4, "Boats wait for")))


def test_wide_spaces_under_one_another_in_a_paragraph_are_no_table():
    page = Placed().put(60, 200, lines(4))
    for y in (248, 260):
        page.put(60, y, "goes out again.").put(
            60 + width_of(PROSE), y, "Boats wait for it", right=True
        )
    assert [block.kind for block in page.put(60, 272, lines(2)).blocks()] == ["paragraph"]


def test_a_scans_unclear_rows_are_printed_with_the_words_of_the_picture_among_them():
    page = Placed().table(["Landed|120.50|30.25|7.10"], (60, 200, 400, 480))
    page.put(280, 215, "Ling")
    rest, [block] = without_pictures(Sheet(600, 800, page.spans()), {(260, 195, 340, 230): True})
    assert (block.kind, rest.spans) == ("printed", [])
    assert "Ling" in block.text


def test_two_upright_bars_are_a_chart_only_if_they_are_to_scale():
    for height, is_chart in ((20, True), (45, False)):
        page = Placed()
        for x, name, value, own in ((100, "Cod", "60%", 60), (160, "Ling", "20%", height)):
            page.shape(x, 300 - own, x + 30, 300, fill=BLUE, segments=5)
            page.put(x + 5, 296 - own, value).put(x + 5, 312, name)
        assert any(block.kind == "figure" for block in page.blocks()) == is_chart
