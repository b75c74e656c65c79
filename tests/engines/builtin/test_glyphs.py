"""Glyphs that overlap, stand off the line or lie out of sight."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import NameObject, NumberObject, RectangleObject

from tests.support.drawn import TIDES, drawn, read_page, remapped, tables, texts


def set_in_line(paper, *runs, x=72, y=700):
    """Each run is its text, or (text, size, rise)."""
    line = paper.beginText(x, y)
    for run in runs:
        words, size, rise = (run, 10, 0) if isinstance(run, str) else run
        line.setFont("Helvetica", size)
        line.setRise(rise)
        line.textOut(words)
    paper.drawText(line)


def raised(text):
    return text, 7, 4


def test_a_line_is_kept_though_a_tall_sign_beside_it_reaches_into_it():
    def draw(paper):
        set_in_line(paper, "The tide comes in twice a day")
        set_in_line(paper, "along this coast ", ("!", 22, 0), " and the boats float", y=688)

    words = " ".join(texts(read_page(drawn(draw))))
    assert words == "The tide comes in twice a day along this coast ! and the boats float"


@pytest.mark.parametrize("step", [1, -1], ids=["typed over the form", "printed over the typing"])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_filled_blank_keeps_both_its_label_and_its_value(step, rotation):
    def draw(paper):
        paper.translate(300, 300)
        paper.rotate(rotation)
        paper.translate(-300, -300)
        paper.write(72, 200, TIDES, width=400)
        for x, text in [(72, "Name: " + "_" * 18), (112, "Ann Lee of Quay")][::step]:
            paper.write(x, 100, text)

    writer = PdfWriter(io.BytesIO(drawn(draw, size=(600, 600))))
    writer.pages[0].rotate(rotation).cropbox.lower_left = 20, 30
    writer.write(pdf := io.BytesIO())
    first = texts(read_page(pdf.getvalue()))[0]
    assert first.replace("_", "").split() == ["Name:", "Ann", "Lee", "of", "Quay"]


def test_what_is_painted_over_clipped_away_or_off_the_page_stays_out():
    def draw(paper):
        paper.write(72, 100, "Draft of the Harbour")
        paper.setFillGray(1)
        paper.rect(70, paper.height - 104, 200, 16, stroke=0, fill=1)
        paper.setFillGray(0)
        paper.write(125, 100, "Final report")
        paper.line(60, paper.height - 97, 120, paper.height - 97)
        paper.write(72, 200, TIDES, width=400)
        paper.write(700, 300, "Beyond the edge")
        window = paper.beginPath()
        window.rect(0, 0, 10, 10)
        paper.clipPath(window, stroke=0)
        paper.write(72, 400, "Outside the window")

    assert texts(read_page(drawn(draw))) == ["Final report", TIDES]


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (["It holds 2", raised("128"), " keys, not 2128"], "It holds 2¹²⁸ keys, not 2128"),
        (["Not 106 but 10", raised("6"), " cells"], "Not 106 but 10⁶ cells"),
        (["A fee of $500", raised("1"), " a year"], "A fee of $500¹ a year"),
        (["1,200", raised("3")], "1,200³"),
        (["A dose of 5x10", raised("-12"), " g"], "A dose of 5x10⁻¹² g"),
        (["It rose 3.5%", raised("4,5"), " in 10-12 days"], "It rose 3.5%⁴,⁵ in 10-12 days"),
    ],
)
def test_raised_digits_never_change_the_number_before_them(runs, text):
    assert texts(read_page(drawn(lambda paper: set_in_line(paper, *runs)))) == [text]


def test_a_figure_over_another_is_a_fraction():
    def draw(paper):
        set_in_line(paper, "Add 3", raised("1"), y=700)
        set_in_line(paper, ("4", 7, -3), " cups", x=98.1, y=700)
        paper.setLineWidth(0.4)
        paper.line(98.1, 702.5, 102, 702.5)

    assert texts(read_page(drawn(draw))) == ["Add 3¹⁄₄ cups"]


def test_dashes_stay_dashes_and_hyphens_hyphens():
    lines = [
        "The long-term plan—which failed - twice – ran 1990–",
        "1995, and cost—",
        "well, a lot",
    ]

    def draw(paper):
        paper.write(72, 100, "\n".join(lines))

    assert texts(read_page(drawn(draw))) == ["".join(lines)]


def test_a_minus_sign_is_a_hyphen_so_that_numbers_parse():
    pdf = remapped(drawn(lambda paper: paper.write(72, 100, "It fell to -5")), {"-": "−"})
    assert texts(read_page(pdf)) == ["It fell to -5"]


def test_a_rule_parts_cells_that_almost_touch_but_no_word_that_it_crosses():
    rows = [["Region", "Q1", "Q2"], ["North", "1200", "3000"], ["South", "1100", "1700"]]

    def draw(paper):
        xs = [72, 120, 143.8, 167.6]
        paper.rules(xs, [100, 116, 132, 148])
        paper.cells([x - 3.2 for x in xs[:-1]], 100, rows)
        paper.write(72, 300, "Harbourmaster")
        paper.line(100, paper.height - 280, 100, paper.height - 320)

    page = read_page(drawn(draw))
    assert (tables(page), texts(page)) == ([rows], ["Harbourmaster"])


def test_a_mark_that_begins_a_run_of_its_own_stays_raised_and_in_its_paragraph():
    def draw(paper):
        paper.write(72, 100, "The fee is 500")
        set_in_line(
            paper, raised("1"), " euros a year, and it is due on the first of", x=135.5, y=742
        )
        paper.write(72, 112, "March.")

    text = "The fee is 500¹ euros a year, and it is due on the first of March."
    assert texts(read_page(drawn(draw))) == [text]


def test_a_table_whose_letters_are_placed_one_by_one_has_whole_words():
    rows = [["Item", "Sum"]] + [["Copy paper", f"{100 + n}.50"] for n in range(40)]

    def draw(paper):
        for at, row in enumerate(rows):
            for x, cell in zip((72, 480), row, strict=True):
                for letter in cell:
                    paper.write(x, 60 + 11 * at, letter)
                    x += paper.stringWidth(letter)

    assert tables(read_page(drawn(draw))) == [rows]


def test_the_words_under_a_stamp_are_kept():
    line, stamp = "Nothing here limits liability for fraud", "PAID 12 MAY"

    def draw(paper):
        paper.write(72, 100, line)
        paper.write(100, 104, stamp, 18)

    words = " ".join(texts(read_page(drawn(draw), ocr="off"))).split()
    assert sorted(words) == sorted(f"{line} {stamp}".split())


def changed_page(draw, **entries):
    writer = PdfWriter(io.BytesIO(drawn(draw)))
    writer.pages[0].update({NameObject(f"/{key}"): value for key, value in entries.items()})
    writer.write(pdf := io.BytesIO())
    return read_page(pdf.getvalue(), ocr="off")


def test_a_page_with_a_larger_unit_reads_the_same():
    def draw(paper):
        set_in_line(paper, "Jane Doe of London—10", raised("3"), " letters")

    assert texts(changed_page(draw, UserUnit=NumberObject(2))) == ["Jane Doe of London—10³ letters"]


def test_a_page_that_is_cropped_to_nothing_is_blank():
    crop = RectangleObject((2000, 2000, 2100, 2100))
    assert not changed_page(lambda paper: paper.write(72, 100, "Tides"), CropBox=crop).blocks


def test_a_form_that_draws_itself_is_read_as_far_as_it_shows():
    def draw(paper):
        paper.beginForm("again")
        paper.write(72, 100, "Round and round")
        paper.scale(0.5, 0.5)
        paper.doForm("again")
        paper.endForm()
        paper.doForm("again")

    assert texts(read_page(drawn(draw))) == ["Round and round"] * 4  # The next is a speck.
