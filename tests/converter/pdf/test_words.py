from string import ascii_lowercase

import pytest
from pypdf.generic import ArrayObject, FloatObject, NameObject, StreamObject
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.support.drawn import document_of, drawn, pdf_dict, read_page, remapped, texts


def spaced(paper, text, tracking):
    line = paper.beginText(72, 700)
    line.setCharSpace(tracking)
    line.textOut(text)
    paper.drawText(line)


def one_by_one(paper, text, tracking):
    x = 72
    for letter in text:
        paper.setFont("Helvetica", 10)
        paper.drawString(x, 700, letter)
        x += paper.stringWidth(letter) + tracking


@pytest.mark.parametrize("place", [spaced, one_by_one])
@pytest.mark.parametrize("tracking", [1.5, 3, 6])
def test_letters_that_are_spaced_out_are_words(place, tracking):
    title = "ANNUAL REVIEW 2026"
    assert document_of(lambda paper: place(paper, title, tracking)).markdown == title


@pytest.mark.parametrize(
    "text", ["The rows are marked K B X D on the map", "4 0 6 2 7", "M T W T F"]
)
def test_single_letters_and_figures_stay_apart(text):
    assert document_of(lambda paper: paper.write(72, 100, text)).markdown == text


@pytest.mark.parametrize(("tracking", "is_number"), [(1.5, True), (3, True), (4, False)])
def test_figures_that_are_spaced_out_a_little_are_a_number(tracking, is_number):
    text = document_of(lambda paper: one_by_one(paper, "4021 7788", tracking)).markdown
    assert (text == "4021 7788") is is_number


def test_figures_stay_apart_where_no_space_is_ever_typed():
    assert document_of(lambda paper: one_by_one(paper, "40627", 3)).markdown == "4 0 6 2 7"


def test_a_loose_accent_goes_onto_its_letter_and_no_further():
    def draw(paper):
        for x, text in ((72, "Poincar"), (106.5, "´"), (105.4, "e said `so`")):
            paper.write(x, 100, text)

    assert texts(read_page(drawn(draw))) == ["Poincaré said `so`"]


def test_one_hebrew_letter_changes_nothing_else_on_its_line():
    def draw(paper):
        line = paper.beginText(72, 700)
        line.textOut("Grade # holds 10")
        line.setFont("Helvetica", 7)
        line.setRise(4)
        line.textOut("6")
        paper.drawText(line)

    assert texts(read_page(remapped(drawn(draw), {"#": "א"}))) == ["Grade א holds 10⁶"]


def test_columns_of_japanese_are_read_down_and_from_the_right():
    def draw(paper):
        for x, column in ((300, "abcdefgh"), (284, "hgfe")):
            for at, letter in enumerate(column):
                paper.write(x, 100 + 10 * at, letter)

    kana = dict(zip("abcdefgh", "あいうえおかきく", strict=True))
    assert "".join(texts(read_page(remapped(drawn(draw), kana)))) == "あいうえおかきくくきかお"


def test_a_page_that_is_painted_twice_is_read_once():
    def draw(paper):
        for shift in (0, 0.4):
            for at in range(8):
                paper.write(72 + shift, 100 + 30 * at, f"Berth {at} costs 1100")

    assert texts(read_page(drawn(draw))) == [f"Berth {at} costs 1100" for at in range(8)]


@pytest.mark.parametrize(
    ("printed", "text"),
    [("Con#rmed, and confirmed", "Confirmed, and confirmed"), ("Con#rmed", "Con\ufffdrmed")],
)
def test_a_ligature_with_no_name_is_never_dropped_in_silence(printed, text):
    pdf = remapped(drawn(lambda paper: paper.write(72, 100, printed)), {"#": "\x1f"})
    assert texts(read_page(pdf, ocr="off")) == [text]


def test_the_stroke_of_texs_unequal_sign_is_no_six():
    def draw(paper):
        for x, text, font in (
            (72, "x", "Helvetica"),
            (80, "6", "Times-Roman"),
            (80, "= y", "Helvetica"),
        ):
            paper.write(x, 100, text, font=font)

    assert texts(read_page(drawn(draw).replace(b"/Times-Roman", b"/CMSY10     "))) == ["x ≠ y"]


@pytest.mark.parametrize(("printed", "text"), [("In #% or #", "In 19 or 1"), ("Go #", "Go \uf731")])
def test_old_style_figures_with_private_codes_are_figures_but_an_icon_is_none(printed, text):
    pdf = drawn(lambda paper: paper.write(72, 100, printed))
    assert texts(read_page(remapped(pdf, {"#": "\uf731", "%": "\uf739"}), ocr="off")) == [text]


def test_small_gaps_do_not_shatter_arabic_words_that_have_spaces_between_them():
    def draw(paper):
        line = paper.beginText(72, 700)
        line.setFont("Helvetica", 10)
        line.setCharSpace(1)
        line.textOut("abc cab bca acb")
        paper.drawText(line)

    pdf = remapped(drawn(draw), dict(zip("abc", "بتر", strict=True)))
    assert texts(read_page(pdf)) == ["ترب برت تبر رتب"]


def test_columns_of_japanese_are_read_on_a_page_that_is_turned_too():
    def draw(paper):
        paper.translate(595, 0)
        paper.rotate(90)
        for x, column in ((300, "abcdefgh"), (284, "hgfe")):
            for at, letter in enumerate(column):
                paper.write(x, 400 + 10 * at, letter)

    kana = dict(zip("abcdefgh", "あいうえおかきく", strict=True))
    assert "".join(texts(read_page(remapped(drawn(draw), kana)))) == "あいうえおかきくくきかお"


def test_the_stroke_that_pads_an_arabic_word_is_left_out_though_it_has_no_name():
    pdf = drawn(lambda paper: paper.write(72, 100, "ab_c"))
    assert texts(read_page(remapped(pdf, dict(zip("abc_", "بتر\x03", strict=True))))) == ["رتب"]


@pytest.mark.parametrize(("second", "codes"), [("ت", []), (" ", ["garbled"])])
def test_arabic_whose_font_calls_a_letter_a_space_is_warned_of(second, codes):
    pdf = drawn(lambda paper: paper.write(72, 100, "abc cba " * 8))
    page = read_page(remapped(pdf, {"a": "ب", "b": second, "c": "ر"}))
    assert [warning.code for warning in page.warnings] == codes


@pytest.mark.parametrize(("step", "is_word"), [(3.5, True), (5, False)])
def test_letters_that_are_stacked_closer_than_lines_are_one_word(step, is_word):
    def draw(paper):
        paper.write(72, 80, "The amount that was paid stands below.")
        paper.setFont("Helvetica", 4)
        for at, letter in enumerate("Code"):
            paper.drawCentredString(74, paper.height - 100 - step * at, letter)
        paper.write(80, 108, "D 120.50")

    found = texts(read_page(drawn(draw), ocr="off"))
    assert ({"Code", "D 120.50"} <= set(found)) == is_word


@pytest.mark.parametrize(("word", "codes"), [("abXca", ["garbled"]), ("abc(a)", [])])
def test_hindi_with_latin_letters_in_its_words_is_garbled(word, codes):
    pdf = drawn(lambda paper: paper.write(72, 100, f"{word} cab " * 7))
    page = read_page(remapped(pdf, dict(zip("abc", "कमल", strict=True))), ocr="off")
    assert [warning.code for warning in page.warnings] == codes


def test_closely_set_latin_words_stay_apart_on_a_page_that_also_has_hindi():
    def draw(paper):
        paper.write(72, 100, "cab")
        paper.addLiteral("BT /F1 10 Tf 72 500 Td [(the) -180 (tide) -180 (turns)] TJ ET")

    page = read_page(remapped(drawn(draw), dict(zip("abc", "कमल", strict=True))), ocr="off")
    assert page.blocks[-1].text == "the tide turns"


def as_type_3(writer, like):
    """Give the page's text a font with no name, whose letters are as wide as those of another."""

    def numbers(*values):
        return ArrayObject(map(FloatObject, values))

    (glyph := StreamObject()).set_data(b"600 0 0 0 300 700 d1 0 0 300 700 re f")
    font = {
        "/Type": NameObject("/Font"),
        "/Subtype": NameObject("/Type3"),
        "/FontMatrix": numbers(0.001, 0, 0, 0.001, 0, 0),
        "/FontBBox": numbers(0, -200, 1000, 800),
        "/Encoding": NameObject("/WinAnsiEncoding"),
        "/CharProcs": pdf_dict({f"/{c}": writer._add_object(glyph) for c in ascii_lowercase}),
        "/Widths": numbers(*(stringWidth(chr(code), like, 1000) for code in range(128))),
    }
    fonts = writer.pages[0]["/Resources"]["/Font"]
    fonts.update(dict.fromkeys(fonts, writer._add_object(pdf_dict(font))))


@pytest.mark.parametrize(("like", "kind"), [("Courier", "code"), ("Helvetica", "paragraph")])
def test_a_font_with_no_name_is_typewriter_type_if_its_letters_are_equally_wide(like, kind):
    lines = ["mill = open(race)", "wheel.turn(fill=mill)", "if mill.is_idle:", "mill.shut()"]

    def draw(paper):
        paper.cells([72], 100, [[line] for line in [*lines, "sum(flow[mill])"]], step=12)

    document = document_of(draw, lambda writer: as_type_3(writer, like))
    assert {block.kind for block in document.blocks} == {kind}
