import pytest

from pdfmill.converter.document.assemble import assemble
from pdfmill.model import PdfInfo
from tests.support.drawn import TIDES, document_of, drawn, read_page, remapped, texts


def test_a_bar_where_words_were_taken_out_is_redacted_with_no_warning():
    def draw(paper):
        paper.write(72, 100, "It was paid by")
        paper.box(137, 90, 60, 13)
        paper.write(200, 100, "on the day, and")
        paper.box(72, 104, 200, 13)

    document = document_of(draw)
    words = " ".join(document.markdown.split())
    assert words == "It was paid by [redacted] on the day, and [redacted]"
    assert not document.warnings


def test_the_bars_and_the_key_of_a_chart_are_no_redactions():
    def draw(paper):
        for at, (name, value) in enumerate([("North", 120), ("South", 80), ("East", 45)]):
            paper.write(72, 100 + 18 * at, name)
            paper.box(104, 90 + 18 * at, value, 12)
        paper.box(72, 200, 10, 10)
        paper.write(86, 209, "This year")

    assert "[" not in document_of(draw).markdown


def cross(paper, x, y):
    paper.line(x + 1, paper.height - y - 1, x + 9, paper.height - y - 9)
    paper.line(x + 9, paper.height - y - 1, x + 1, paper.height - y - 9)


def tick(paper, x, y):
    path = paper.beginPath()
    path.moveTo(x + 2, paper.height - y - 5)
    path.lineTo(x + 4, paper.height - y - 8)
    path.lineTo(x + 11, paper.height - y + 1)
    paper.drawPath(path)


def blot(paper, x, y):
    paper.box(x + 2, y + 2, 6, 6)


def letter(paper, x, y):
    paper.write(x + 2, y + 8.5, "X", 9)


@pytest.mark.parametrize("mark", [cross, tick, blot, letter])
@pytest.mark.parametrize("sides", [False, True], ids=["a rectangle", "four lines"])
def test_drawn_boxes_say_which_is_ticked(mark, sides):
    def draw(paper):
        for x, word in ((72, "Approved"), (150, "Refused")):
            if sides:
                paper.rules([x, x + 10], [91, 101])
            else:
                paper.box(x, 91, 10, 10, stroke=1, fill=0)
            paper.write(x + 15, 100, word)
        mark(paper, 150, 91)

    words = document_of(draw).markdown.removeprefix("- ").replace("\n-", "").split()
    assert words == ["[", "]", "Approved", "[x]", "Refused"]


def test_typed_boxes_read_the_same():
    pdf = remapped(
        drawn(lambda paper: paper.write(72, 100, "Paid: # Yes @ No")), {"#": "☒", "@": "☐"}
    )
    assert texts(read_page(pdf)) == ["Paid: [x] Yes [ ] No"]


def test_squares_for_the_letters_of_a_code_are_no_boxes_to_tick():
    def draw(paper):
        paper.write(72, 100, "Postcode")
        for x in range(120, 180, 12):
            paper.box(x, 90, 12, 12, stroke=1, fill=0)

    assert document_of(draw).markdown == "Postcode"


def test_a_box_under_a_forms_field_is_left_to_the_field():
    def draw(paper):
        paper.box(72, 91, 10, 10, stroke=1, fill=0)
        paper.acroForm.checkbox(x=72, y=741, size=10, checked=True)
        paper.write(87, 100, "Approved")
        paper.write(72, 200, TIDES, width=400)

    assert "[ ]" not in document_of(draw).markdown


@pytest.mark.parametrize(
    ("font", "codes", "text"),
    [
        ("Symbol", "\uf06d\uf0b1\uf0a3", "Dose 5 µ±≤"),
        ("Wingdings", "\uf0fe\uf0a8ü", "Dose 5 [x] [ ] ✓"),
        ("Wingdings", "\uf081\uf082\uf083", "Dose 5 ①②③"),
    ],
)
def test_the_private_codes_of_a_font_of_signs_are_spelled_out(font, codes, text):
    def draw(paper):
        paper.write(72, 100, "Dose 5")
        paper.write(107, 100, "#@!", font="Times-Roman")

    pdf = remapped(drawn(draw), dict(zip("#@!", codes, strict=True)))
    named = pdf.replace(b"/Times-Roman", f"/{font}".encode().ljust(12))
    assert texts(read_page(named, ocr="off")) == [text]


def test_a_letter_o_in_typewriter_type_is_a_bullet_only_before_an_item():
    def draw(paper):
        paper.write(72, 100, "o", font="Courier")
        paper.write(90, 100, "Herring")
        paper.write(72, 200, "Press")
        paper.write(100, 200, "o", font="Courier")
        paper.write(109, 200, "to open")

    assert document_of(draw).markdown == "- Herring\n\nPress `o` to open"


def test_a_small_letter_o_in_another_font_is_a_bullet_but_the_word_is_not():
    def draw(paper):
        paper.write(72, 100, "o", size=7, font="Times-Roman")
        paper.write(84, 100, "Herring")
        paper.write(72, 200, "o arenque")

    assert document_of(draw).markdown == "- Herring\n\no arenque"


@pytest.mark.parametrize(
    ("lines", "markdown"),
    [
        (["Pets: @ Yes # No"], "Pets: [ ] Yes [x] No"),
        (["@ Keys", "# Meter"], "- [ ] Keys\n- [x] Meter"),
        (["@ Keys", "@ Meter"], "- Keys\n- Meter"),
        (["So A # B holds. @"], "So A ⊠ B holds. □"),
    ],
    ids=["answers", "a checklist", "bullets", "a proof"],
)
def test_plain_squares_are_boxes_only_among_choices(lines, markdown):
    pdf = drawn(lambda paper: paper.cells([72], 100, [[line] for line in lines]))
    page = read_page(remapped(pdf, {"#": "⊠", "@": "□"}))
    assert assemble([page], PdfInfo(1)).markdown == markdown


def test_the_outlined_key_of_a_chart_is_no_row_of_boxes():
    def draw(paper):
        for x, grey in ((72, 1), (172, 0.5), (272, 0.3)):
            paper.box(x, 91, 10, 10, grey=grey)
            paper.box(x, 91, 10, 10, stroke=1, fill=0)
            paper.write(x + 15, 100, "Series")

    assert "[" not in document_of(draw).markdown


def test_an_arrowhead_that_is_painted_twice_is_no_ticked_box():
    def draw(paper):
        paper.addLiteral("72 741 m 81 745.5 l 72 750 l h f " * 2)
        paper.write(87, 100, "Parsing")

    assert document_of(draw).markdown == "Parsing"


def test_a_watermark_behind_a_box_does_not_tick_it():
    def draw(paper):
        paper.setFillGray(0.65)
        paper.write(20, 106, "WWWW", 30, "Helvetica-Bold")
        paper.setFillGray(0)
        paper.box(72, 91, 10, 10, stroke=1, fill=0)
        paper.write(87, 100, "Spare wheel")

    assert "[ ] Spare wheel" in document_of(draw).markdown


@pytest.mark.parametrize(("x", "boxes"), [(77, 2), (140, 0)], ids=["choices", "a map's towns"])
def test_empty_rings_are_choices_only_in_line(x, boxes):
    def draw(paper):
        for left, y, name in ((77, 100, "Leeds"), (x, 130, "York")):
            paper.circle(left, paper.height - y + 4, 5)
            paper.write(left + 10, y, name)

    assert document_of(draw).markdown.count("[ ]") == boxes


def test_round_icons_beside_names_are_not_ticked():
    def draw(paper):
        for y in (100, 120, 140):
            paper.setFillColorRGB(0.2, 0.6, 0.2)
            paper.circle(77, paper.height - y + 3, 6, stroke=0, fill=1)
            paper.box(75, y - 6, 4, 6, grey=1)
            paper.setFillGray(0)
            paper.write(88, y, "Savings account")

    assert "[" not in document_of(draw).markdown


@pytest.mark.parametrize(("letter", "start"), [("á", "- Clean"), ("x", "x Clean")])
def test_a_font_with_one_letter_that_only_opens_lines_has_bullets(letter, start):
    def draw(paper):
        for at, line in enumerate(("Clean the stones", "Oil the wheel", "Sweep the floor")):
            paper.write(72, 100 + 14 * at, letter, font="Times-Roman")
            paper.write(86, 100 + 14 * at, line)

    assert document_of(draw).markdown.replace("| ", "").count(start) == 1


def test_a_variable_with_a_subscript_is_no_bullet():
    def draw(paper):
        for at, name in enumerate(("in", "out", "max")):
            paper.write(72, 100 + 30 * at, "q", font="Times-Italic")
            paper.write(77, 103 + 30 * at, name, size=7)

    assert document_of(draw).markdown.count("*q*") == 3


@pytest.mark.parametrize(
    ("rest", "markdown"),
    [("day of May.", "Signed this ____ day of May."), ("Miller", "Signed this Miller")],
)
def test_a_line_that_is_drawn_in_a_sentence_is_a_blank(rest, markdown):
    def draw(paper):
        paper.write(72, 100, "Signed this")
        paper.rule(124, 101, 150)
        paper.write(153, 100, rest)

    assert " ".join(document_of(draw).markdown.split()) == markdown


def test_one_ringed_number_of_wingdings_that_opens_every_item_is_a_bullet():
    def draw(paper):
        for at, line in enumerate(("Clean the stones", "Oil the wheel")):
            paper.write(72, 100 + 14 * at, "#", font="Times-Roman")
            paper.write(86, 100 + 14 * at, line)

    pdf = remapped(drawn(draw), {"#": "\uf083"}).replace(b"/Times-Roman", b"/Wingdings  ")
    assert [block.kind for block in read_page(pdf, ocr="off").blocks] == ["list_item"] * 2


@pytest.mark.parametrize(("is_framed", "markdown"), [(True, "- [x] Measured"), (False, "Measured")])
def test_one_path_is_a_ticked_box_only_if_it_has_a_frame(is_framed, markdown):
    star = [[(0, 5), (10, 5)], [(5, 0), (5, 10)], [(1, 1), (9, 9)], [(1, 9), (9, 1)]]
    box = [[(0, 0), (10, 0), (10, 10), (0, 10), (0, 0)], [(2, 5), (5, 3), (8, 8)]]

    def draw(paper):
        paper.write(88, 100, "Measured")
        path = paper.beginPath()
        for stroke in box if is_framed else star:
            for at, (x, y) in enumerate(stroke):
                (path.lineTo if at else path.moveTo)(72 + x, paper.height - 101 + y)
        paper.setLineWidth(0.6)
        paper.drawPath(path)

    assert document_of(draw).markdown == markdown


def test_a_marker_on_the_line_of_a_chart_is_no_ticked_box():
    def draw(paper):
        points = [(200 + 30 * at, y) for at, y in enumerate((640, 660, 700, 745, 745, 745, 745))]
        paper.addLiteral("200 640 m " + " ".join(f"{x} {y} l" for x, y in points[1:]) + " S")
        for x, y in points:
            paper.rect(x - 4, y - 4, 8, 8)
            paper.circle(x, y, 1.5, stroke=0, fill=1)
        paper.write(72, 100, "Berths let")

    assert "[" not in document_of(draw).markdown


def test_a_leader_is_known_by_its_dots_whatever_its_font_calls_them():
    pdf = drawn(lambda paper: paper.write(72, 100, f"Tides{'.' * 60}12"))
    assert texts(read_page(remapped(pdf, {".": "\u0358"}), ocr="off")) == ["Tides 12"]


def test_a_long_row_of_other_signs_is_kept():
    pdf = drawn(lambda paper: paper.write(72, 100, f"Card {'x' * 16} 12"))
    assert texts(read_page(pdf, ocr="off")) == [f"Card {'x' * 16} 12"]
