import pytest
from pypdf.annotations import Highlight
from pypdf.generic import ArrayObject, FloatObject, NameObject, StreamObject

from tests.support.drawn import TIDES, document_of, pdf_dict

TERM = "Pay within 3045 days"
THIRTY = 119.8, 130.9


def term(paper):
    paper.write(72, 100, TERM)


@pytest.mark.parametrize("rise", [2, 3, 4.4])
@pytest.mark.parametrize("as_bar", [False, True], ids=["stroked", "filled"])
def test_a_line_through_part_of_a_number_strikes_that_part(rise, as_bar):
    def draw(paper):
        term(paper)
        if as_bar:
            paper.box(THIRTY[0], 99.7 - rise, THIRTY[1] - THIRTY[0], 0.6)
        else:
            paper.rule(THIRTY[0], 100 - rise, THIRTY[1])

    assert document_of(draw).markdown == "Pay within ~~30~~ 45 days"


def test_an_annotation_strikes_too():
    def edit(writer):
        left, right = THIRTY
        corners = [left, 751, right, 751, left, 739, right, 739]
        note = Highlight(
            rect=(left, 739, right, 751), quad_points=ArrayObject(map(FloatObject, corners))
        )
        note[NameObject("/Subtype")] = NameObject("/StrikeOut")
        writer.add_annotation(0, note)

    assert document_of(term, edit).markdown == "Pay within ~~30~~ 45 days"


@pytest.mark.parametrize(
    "rule",
    [(72, 101.5, 165), (72, 99, 165), (72, 92, 165), (48, 97, 190)],
    ids=["an underline", "a blank to write on", "a line over it", "a chart's grid"],
)
def test_other_lines_strike_nothing(rule):
    assert document_of(lambda paper: (term(paper), paper.rule(*rule))).markdown == TERM


def test_a_struck_row_of_a_table_is_struck_in_every_cell():
    def draw(paper):
        paper.cells(
            [72, 172, 272], 100, [["Item", "Units", "Sum"], ["Rope", "2", "40"], ["Tar", "5", "15"]]
        )
        paper.rules([72, 172, 272, 372], [100, 116, 132, 148])
        paper.rule(74, 125, 370)

    assert "| ~~Rope~~ | ~~2~~ | ~~40~~ |\n| Tar | 5 | 15 |" in document_of(draw).markdown


@pytest.mark.parametrize(
    ("address", "markdown"),
    [
        ("https://quay.example/a_(b)", "Pay [within](https://quay.example/a_%28b%29) 3045 days"),
        ("mailto:dues@quay.example", "Pay [within](mailto:dues@quay.example) 3045 days"),
        ("javascript:alert(1)", TERM),
        ("file:///etc/passwd", TERM),
    ],
)
def test_only_an_address_of_the_web_or_a_mailbox_becomes_a_link(address, markdown):
    def draw(paper):
        term(paper)
        paper.linkURL(address, (91, 739, 118, 751))

    assert document_of(draw).markdown == markdown


def test_fonts_give_styles_within_a_word_and_over_a_lines_end():
    def draw(paper):
        text = paper.beginText(72, 700)
        for font, words in [
            ("Helvetica", "The harbour is un"),
            ("Helvetica-Oblique", "safe"),
            ("Helvetica", " tonight, so run "),
            ("Courier", "tide -v"),
            ("Helvetica", " and then "),
            ("Helvetica-Bold", "stay on\nthe quay"),
            ("Helvetica", " until the morning."),
        ]:
            text.setFont(font, 10, 12)
            first, *rest = words.split("\n")
            text.textOut(first)
            for line in rest:
                text.textLine()
                text.textOut(line)
        paper.drawText(text)

    assert document_of(draw).markdown == (
        "The harbour is un*safe* tonight, so run `tide -v` and then **stay on the quay** "
        "until the morning."
    )


def test_a_stamp_is_read_in_its_place():
    def edit(writer):
        look = StreamObject()
        look.set_data(b"BT /F1 14 Tf 4 6 Td (PAID 3 MAY) Tj ET")
        box = ArrayObject(map(FloatObject, (0, 0, 100, 24)))
        resources = writer.pages[0]["/Resources"]
        look.update(
            pdf_dict({"/Subtype": NameObject("/Form"), "/BBox": box, "/Resources": resources})
        )
        stamp = {
            "/Subtype": NameObject("/Stamp"),
            "/Rect": ArrayObject(map(FloatObject, (300, 730, 400, 754))),
            "/AP": pdf_dict({"/N": writer._add_object(look)}),
        }
        writer.add_annotation(0, pdf_dict(stamp))

    document = document_of(
        lambda paper: (term(paper), paper.write(72, 300, TIDES, width=400)), edit
    )
    assert document.markdown.split("\n\n") == [TERM, "PAID 3 MAY", TIDES]


def test_a_page_keeps_its_own_label_and_each_block_its_box_as_shown():
    def edit(writer):
        writer.set_page_label(0, 0, "/r", start=4)
        writer.pages[0].rotate(90)

    document = document_of(term, edit)
    [span], [block] = document.page_map, document.blocks
    assert (span.label, span.width, span.height) == ("iv", 842, 595)
    assert block.box == pytest.approx((740, 72, 750, 166), abs=1)
    assert document.markdown[block.start : block.end] == TERM


def test_the_lines_of_ruled_paper_strike_nothing():
    def draw(paper):
        for y in range(97, 300, 20):
            paper.rule(70, y, 170)
        term(paper)

    assert document_of(draw).markdown == TERM


def test_a_thick_line_behind_a_word_does_not_strike_it():
    def draw(paper):
        paper.setStrokeGray(0.9)
        paper.setLineWidth(20)
        paper.rule(69, 97, 88)
        paper.write(72, 100, "No")

    assert document_of(draw).markdown == "No"


def test_a_figure_that_is_typed_over_is_struck_but_a_mask_is_text():
    def draw(paper):
        paper.write(72, 100, "Pay 1,200 1,900 to card")
        paper.write(92, 100, "xxxxx")
        paper.write(182, 100, "XXXX", font="Times-Roman")

    assert document_of(draw).markdown == "Pay ~~1,200~~ 1,900 to card XXXX"


def test_the_strokes_of_a_letter_that_is_drawn_again_do_not_strike_it():
    def draw(paper):
        paper.write(72, 100, "HELD", 12)
        outline = paper.beginPath()
        for at in range(6):  # Thin bars, as a Chinese character has.
            outline.rect(72, paper.height - 101 + 2 * at, 9 - at, 0.8)
        paper.drawPath(outline, stroke=0, fill=1)

    assert "~~" not in document_of(draw).markdown
