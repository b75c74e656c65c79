"""What OCR reads besides whole scans: pictures, logos, drawn words, and an earlier OCR's layer."""

import pymupdf
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfbase.pdfmetrics import stringWidth

from pdfmill.converter.document.quality import doubt
from pdfmill.converter.ocr.lines import is_contradicted
from pdfmill.converter.ocr.picture import Phrase
from pdfmill.converter.ocr.recognition import rapid
from pdfmill.converter.pdf.view import View
from pdfmill.converter.reader import read_layer
from tests.converter.pdf.test_unmapped_font import VERA
from tests.support.drawn import TIDES, drawn, photographed, read_page, scanned, tables, texts

SMALL = (300, 120)
DUES = "The dues for May came to 9,500 pounds in all"


@pytest.fixture(autouse=True)
def _one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


def picture(draw, size=SMALL):
    return photographed(drawn(draw, size=size))


def a_word(paper):
    """A page with nothing on it is not handed to OCR."""
    paper.write(140, 112, "on", size=5)


def kinds(page):
    return [block.kind for block in page.blocks]


def codes(page):
    return [notice.code for notice in (*page.warnings, doubt(page)) if notice]


@pytest.fixture
def ocr_gives(monkeypatch):
    """OCR finds these phrases, in boxes of points, on a page of the SMALL size."""

    def gives(*phrases):
        def read(page, letters, languages):
            scale = page.shape[1] / SMALL[0]
            return 0, [p._replace(box=tuple(scale * edge for edge in p.box)) for p in phrases]

        monkeypatch.setattr(rapid, "read", read)

    return gives


@pytest.mark.parametrize(
    ("layer", "is_read_again"), [(DUES, False), (DUES.replace("9", "3"), True)]
)
def test_an_earlier_ocrs_layer_stands_only_if_the_scan_bears_it_out(layer, is_read_again):
    def unpainted(paper):
        text = paper.beginText(20, paper.height - 40)
        text.setFont("Helvetica", 10)
        text.setTextRenderMode(3)
        text.textOut(layer)
        paper.drawText(text)

    page = read_page(scanned(picture(lambda paper: paper.write(20, 40, DUES)), unpainted))
    assert (texts(page), page.ocr, codes(page)) == ([DUES], is_read_again, [])


def test_words_that_are_drawn_as_outlines_are_read_in_their_place():
    line = pymupdf.open(stream=drawn(lambda paper: paper.write(20, 90, DUES), size=SMALL))[0]
    outlines = pymupdf.open("svg", line.get_svg_image().encode()).convert_to_pdf()
    typeset = pymupdf.open(stream=drawn(lambda p: p.write(20, 30, TIDES, width=260), size=SMALL))
    typeset[0].show_pdf_page(line.rect, pymupdf.open(stream=outlines))
    page = read_page(typeset.tobytes())
    assert (texts(page), codes(page)) == ([TIDES, DUES], [])
    assert codes(read_page(typeset.tobytes(), ocr="off")) == ["missing_text"]


def test_cells_that_nearly_touch_are_parted_at_their_rules():
    rows = [["Harbour", "Landings", "Tonnage"], ["Westport", "1,204,500", "7,310,000"]]
    xs = [20, 67, 117, 167]

    def draw(paper):
        paper.cells([x - 1 for x in xs[:-1]], 15, rows)
        paper.rules(xs, [15, 31, 47])

    assert tables(read_page(scanned(picture(draw, (200, 60))))) == [rows]


def test_a_line_that_ocr_did_not_find_is_read_after_all(ocr_gives):
    ocr_gives()
    assert texts(read_page(scanned(picture(lambda paper: paper.write(20, 40, DUES))))) == [DUES]


@pytest.mark.parametrize(
    ("phrase", "code"),
    [
        (Phrase("Pard in fnll", (20, 70, 80, 82), 0.8, doubted=True), "low_confidence"),
        (Phrase("", (20, 70, 60, 82), 0), "missing_text"),
    ],
)
def test_one_bad_line_on_a_sound_scan_is_warned_of_at_its_place(ocr_gives, phrase, code):
    ocr_gives(*(Phrase(DUES, (20, y, 230, y + 12), 1) for y in (10, 25, 40)), phrase)
    page = read_page(scanned(picture(a_word)), ocr="force")
    assert codes(page) == [code]
    assert "(20, 70)" in page.warnings[0].message


def test_an_icon_is_no_character(ocr_gives):
    ocr_gives(Phrase("品", (20, 10, 40, 30), 0.95), Phrase(DUES, (50, 14, 260, 26), 1))
    page = read_page(scanned(picture(a_word)), ocr="force")
    assert (texts(page), codes(page)) == ([DUES], [])


def test_a_photograph_with_no_words_gets_no_warning(ocr_gives):
    ocr_gives(Phrase("2", (20, 10, 40, 30), 0.2))
    page = read_page(scanned(Image.effect_mandelbrot((625, 250), (-2, -1, 1, 1), 60)))
    assert (page.ocr, page.blocks, codes(page)) == (True, (), [])


def test_the_words_in_a_scanned_photograph_stay_out_of_the_sentence_beside_it(ocr_gives):
    lines = ["The boats that lie in the mud", "at noon are afloat again by", "the evening."]
    beside = [
        Phrase(text, (20, 20 + 13 * at, 160, 33 + 13 * at), 1) for at, text in enumerate(lines)
    ]
    ocr_gives(*beside, Phrase("Petrel", (170, 33, 205, 46), 1))
    photograph = Image.effect_noise((24, 24), 60).resize((200, 200)).point(lambda grey: grey * 0.7)
    page = read_page(scanned(picture(lambda paper: paper.picture(photograph, 165, 15, 90, 90))))
    assert (texts(page), kinds(page)) == ([" ".join(lines), "Petrel"], ["paragraph", "figure"])


def test_a_note_in_the_margin_of_a_scan_stays_out_of_the_sentence(ocr_gives):
    ocr_gives(
        *(Phrase(DUES, (20, 5 + 12 * at, 230, 17 + 12 * at), 1) for at in range(9)),
        Phrase("14a", (236, 41, 256, 53), 1),
    )
    page = read_page(scanned(picture(a_word)), ocr="force")
    assert texts(page) == [" ".join([DUES] * 9), "14a"]


def test_a_pasted_chart_is_one_figure_and_a_pasted_table_is_a_table():
    rows = [["Harbour", "Landings"], ["Westport", "1,204"], ["Eastport", "7,310"], ["Quay", "95"]]

    def chart(paper):
        paper.write(20, 15, "Landings by harbour in the spring of the year")
        for at, (name, value) in enumerate(rows[1:]):
            paper.write(20 + 70 * at, 110, f"{name} {value}")
            paper.box(30 + 70 * at, 40 + 15 * at, 30, 55 - 15 * at)

    def table(paper):
        paper.cells([20, 120], 15, rows, step=20)
        paper.rules([20, 120, 220], [15, 35, 55, 75, 95])

    def draw(paper):
        paper.write(72, 200, TIDES, width=400)
        paper.picture(picture(chart), 72, 240, *SMALL)
        paper.picture(picture(table), 72, 400, *SMALL)

    page = read_page(drawn(draw))
    assert (kinds(page), tables(page)) == (["paragraph", "figure", "table"], [rows])
    assert "Eastport 7,310" in page.blocks[1].text
    starts = {word.text: word.start for line in page.words for word in line.words}
    assert starts["Quay"] == pytest.approx((95, 485), abs=8)


@pytest.mark.parametrize(("name", "is_news"), [("Quayside Chandlers", True), ("The tide", False)])
def test_a_logo_on_the_first_page_is_read_unless_the_page_says_the_same(name, is_news):
    logo = Image.new("L", (round(5 * stringWidth(name, "Helvetica", 12)), 90), 255)
    ImageDraw.Draw(logo).text((10, 15), name, 0, ImageFont.load_default(50))

    def draw(paper):
        paper.picture(logo, 72, 30, logo.width / 3, 30)
        paper.write(72, 200, TIDES, width=400)

    assert texts(read_page(drawn(draw))) == [name] * is_news + [TIDES]
    assert not read_page(drawn(draw, draw), pages=(2,)).survey.has_work_for_ocr


@pytest.mark.parametrize("first", [1, 33], ids=["as control codes", "as signs"])
def test_a_line_whose_font_numbers_its_glyphs_is_read_from_its_looks(first):
    page = (document := pymupdf.open()).new_page()
    page.insert_textbox((72, 72, 400, 200), TIDES)
    page.insert_text((72, 220), DUES, fontname="vera", fontfile=str(VERA))
    font = pymupdf.Font(fontfile=str(VERA))
    codes_by_glyph = enumerate(dict.fromkeys(map(font.has_glyph, map(ord, DUES))), first)
    pairs = [f"<{glyph:04x}> <{code:04x}>" for code, glyph in codes_by_glyph]
    [number] = [own[0] for own in page.get_fonts() if own[4] == "vera"]
    document.update_stream(
        int(document.xref_get_key(number, "ToUnicode")[1].split()[0]),
        f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap".encode(),
    )
    found = read_page(document.tobytes())
    assert (texts(found), codes(found)) == ([TIDES, DUES], [])
    assert "missing_text" in codes(read_page(document.tobytes(), ocr="off"))


def test_letters_that_are_each_a_small_picture_are_read():
    font = ImageFont.load_default(40)

    def draw(paper):
        paper.write(20, 20, "Notice to all the berth holders")
        for y in (40, 55):
            for at, letter in enumerate(DUES):
                left, top, right, bottom = font.getbbox(letter)
                if letter != " ":
                    glyph = Image.new("L", (right - left, bottom - top), 255)
                    ImageDraw.Draw(glyph).text((-left, -top), letter, 0, font)
                    x = 20 + (font.getlength(DUES[:at]) + left) / 4
                    paper.picture(glyph, x, y + top / 4, glyph.width / 4, glyph.height / 4)

    assert " ".join(texts(read_page(drawn(draw, size=SMALL)))).count(DUES) == 2


def test_what_is_typed_onto_a_scanned_form_stands_with_the_forms_own_words():
    def form(paper):
        paper.write(20, 20, "Amount that is due from the berth holder:")
        paper.write(20, 50, "Remarks of the harbour master")

    def typed(paper):
        paper.write(208, 20, "1,204.50")
        paper.write(20, 75, f"{TIDES} {TIDES}", size=7, width=260)

    text = " ".join(texts(read_page(scanned(picture(form), typed))))
    assert text.startswith("Amount that is due from the berth holder: 1,204.50 Remarks of the")
    assert text.endswith(f"{TIDES} {TIDES}")


def test_an_earlier_ocrs_layer_that_lacks_lines_of_the_scan_is_not_kept():
    def unpainted(paper):
        text = paper.beginText(20, paper.height - 20)
        text.setFont("Helvetica", 10)
        text.setTextRenderMode(3)
        text.textOut(DUES)
        paper.drawText(text)

    def draw(paper):
        paper.write(20, 20, DUES)
        paper.write(20, 50, TIDES, width=260)

    view = View(pypdfium2.PdfDocument(scanned(picture(draw), unpainted))[0])
    layer = read_layer(view, keep_hidden=False).sheet.spans
    assert is_contradicted(layer, view, 0, "rapidocr", ())
