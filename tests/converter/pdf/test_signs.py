"""Signs that change a number, each beside a lookalike that must stay as it is printed."""

import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, NameObject, NumberObject

from tests.support.drawn import document_of, drawn, read_page, remapped, texts


def set_in_line(paper, *parts, x=72, y=100):
    """Write each part in its own style, and return where each begins and ends."""
    edges = []
    for text, style in ((part, {}) if isinstance(part, str) else part for part in parts):
        size, font = style.get("size", 10), style.get("font", "Helvetica")
        x += style.get("shift", 0)
        paper.setFont(font, size)
        paper.drawString(x, paper.height - y + style.get("rise", 0), text)
        edges.append((x, x := x + paper.stringWidth(text, font, size)))
    return edges


def read(*parts, meanings=None, over=None):
    def draw(paper):
        edges = set_in_line(paper, *parts)
        if over:
            over(paper, edges)

    pdf = drawn(draw)
    return " ".join(texts(read_page(remapped(pdf, meanings) if meanings else pdf, ocr="off")))


OTHER_FONT = {"font": "Times-Roman"}


@pytest.mark.parametrize(
    ("under", "rest", "text"),
    [("x+12", " m", "√(x+12) m"), ("2", "x", "√(2)x"), ("1.5", ";", "√1.5;")],
)
def test_brackets_say_how_far_the_bar_of_a_root_reaches(under, rest, text):
    def bar(paper, edges):
        paper.rule(edges[2][0], 91.5, edges[2][1])

    parts = "It is ", ("√", {"font": "Symbol"}), under, rest
    assert read(*parts, over=bar) == f"It is {text}"
    assert read(*parts) == f"It is √{under}{rest}"


@pytest.mark.parametrize("sign", "+<>")
def test_an_underlined_sign_stays_what_it_is(sign):
    def underline(paper, edges):
        paper.rule(edges[1][0], 101.3, edges[1][1])

    assert read("Group A", sign, " it is", over=underline) == f"Group A{sign} it is"


def test_a_line_over_the_cents_of_a_total_changes_nothing():
    def overline(paper, edges):
        paper.rule(edges[1][0], 92, edges[1][1])

    assert read("Total 10.", "45", over=overline) == "Total 10.45"


@pytest.mark.parametrize("name", ["2", "\x03", "À", ")", "\uf02d"])
def test_a_minus_is_known_by_its_ink_whatever_its_font_calls_it(name):
    assert read("r = ", ("–", OTHER_FONT), "0.45", meanings={"\x96": name}) == "r = -0.45"


def test_a_digit_in_another_font_is_still_a_digit():
    assert (
        read("It is ", ("2", OTHER_FONT), "0.45 or ", ("6", OTHER_FONT), "1") == "It is 20.45 or 61"
    )


def test_a_squat_sign_that_its_font_calls_a_digit_is_no_digit():
    assert read("By ", ("×", OTHER_FONT), "0.45", meanings={"\xd7": "6"}) == "By \ufffd0.45"


@pytest.mark.parametrize(
    ("printed", "text"),
    [("It is 25 # 3 m", "It is 25 \ufffd 3 m"), ("At 20#, so", "At 20\ufffd, so")],
)
def test_a_sign_with_no_name_beside_a_number_is_shown_and_warned_of(printed, text):
    page = read_page(remapped(drawn(lambda paper: paper.write(72, 100, printed)), {"#": "\x01"}))
    assert (texts(page), [warning.code for warning in page.warnings]) == ([text], ["missing_text"])


@pytest.mark.parametrize(
    ("font", "code", "sign"),
    [
        ("MSAM10", "6", "⩽"),
        ("CMSY10", "k", "∥"),
        ("txsy", "1", "∞"),
        ("CMMI10", "%", "ϱ"),
        ("txsyc", ",", "≠"),
    ],
)
def test_the_bare_codes_of_texs_fonts_are_their_signs(font, code, sign):
    def draw(paper):
        for x, text, own in ((72, "x", "Helvetica"), (80, code, "Times-Roman")):
            paper.write(x, 100, text, font=own)

    pdf = drawn(draw).replace(b"/Times-Roman", f"/{font:11}".encode())
    assert texts(read_page(pdf)) == [f"x {sign}"]


def test_a_large_sign_that_hangs_from_its_origin_is_put_on_its_line():
    def draw(paper):
        paper.write(72, 100, "Let S =")
        paper.write(108, 101, "P", font="Times-Roman")
        paper.write(118, 100, "k be the sum.")

    pdf = drawn(draw).replace(b"/Times-Roman", b"/CMEX10     ")
    assert texts(read_page(pdf)) == ["Let S = ∑ k be the sum."]


def test_a_bullet_with_no_name_is_a_bullet():
    def draw(paper):
        set_in_line(paper, ("•", OTHER_FONT), ("12 oak planks", {"shift": 6}))

    page = read_page(remapped(drawn(draw), {"\x7f": "\x01", "\x95": "\x01"}))
    assert ([b.kind for b in page.blocks], texts(page)) == (["list_item"], ["12 oak planks"])
    assert not page.warnings


@pytest.mark.parametrize(("shift", "text"), [(-4, "x ∉ y"), (0, "x ∈/ y")])
def test_two_glyphs_in_one_place_are_one_sign(shift, text):
    assert (
        read(
            "x ", ("∈", {"font": "Symbol"}), ("/", {"shift": shift}), (" y", {"shift": -shift / 2})
        )
        == text
    )


@pytest.mark.parametrize(("rise", "text"), [(4, "45°"), (0, "45◦")])
def test_a_ring_after_a_number_is_degrees_only_if_it_is_raised(rise, text):
    assert read("45", ("#", {"rise": rise, "size": 7}), meanings={"#": "◦"}) == text


@pytest.mark.parametrize(
    ("printed", "text"),
    [
        ("Rate " + "." * 30 + " .75", "Rate .75"),
        ("Rate" + " ." * 20 + "75", "Rate 75"),
        ("Card 4111........1111 was charged.", "Card 4111........1111 was charged."),
        ("He waited..... and left.", "He waited..... and left."),
    ],
)
def test_a_leader_is_a_gap_but_a_few_dots_are_text(printed, text):
    assert " ".join(read(printed).split()) == text


def test_a_hyphen_that_its_font_calls_soft_stays_between_two_years():
    assert read("In 2019-2020 it rose", meanings={"-": "\xad"}) == "In 2019-2020 it rose"


@pytest.mark.parametrize(
    ("size", "drop", "text"),
    [(7, 0, "$12 50"), (9, 0, "$1250"), (7, 0.9, "$12₅₀"), (7, 0.4, "$12 50")],
)
def test_smaller_figures_on_the_line_are_a_number_of_their_own(size, drop, text):
    def draw(paper):
        paper.write(72, 100, "$12")
        paper.write(88.7, 100 + drop, "50", size)

    assert document_of(draw).markdown == text


def test_a_smaller_last_decimal_stays_in_its_number():
    def draw(paper):
        paper.write(72, 100, "1.0845")
        paper.write(102.6, 100, "7", 7)

    assert document_of(draw).markdown == "1.08457"


@pytest.mark.parametrize(
    ("small", "large", "text"),
    [
        ("1.08", "45", "1.08457"),
        ("149.", "52", "149.527"),
        ("$1,", "250", "$1,250 7"),
        ("Fr.", "12", "Fr.12 7"),
    ],
)
def test_a_figure_after_enlarged_ones_joins_them_only_if_they_are_decimals(small, large, text):
    def draw(paper):
        x = 72
        for part, size in ((small, 10), (large, 14), ("7", 10)):
            paper.write(x, 100, part, size)
            x += paper.stringWidth(part, "Helvetica", size)

    assert document_of(draw).markdown == text


@pytest.mark.parametrize("radius", [0, 0.3])
def test_a_minus_that_is_drawn_is_read_but_an_axiss_tick_is_not(radius):
    def minus(paper, edges):
        paper.roundRect(edges[0][0] - 5.5, paper.height - 97.4, 5, 0.8, radius, stroke=0, fill=1)

    def tick(paper, edges):
        minus(paper, edges)
        paper.line(edges[0][0] - 5.5, paper.height - 60, edges[0][0] - 5.5, paper.height - 140)

    assert (read("1.5", over=minus), read("1.5", over=tick)) == ("-1.5", "1.5")


def test_a_decimal_point_that_is_drawn_is_read():
    def point(paper, edges):
        paper.circle(edges[0][1] + 1.4, paper.height - 99.4, 0.6, stroke=0, fill=1)

    assert read("It is 1", ("5 m", {"shift": 2.8}), over=point) == "It is 1.5 m"


def test_an_equals_sign_that_its_font_calls_a_quarter_is_known_by_its_ink():
    assert read("n ", ("=", OTHER_FONT), " 12", meanings={"=": "¼"}) == "n = 12"
    assert read("add ", ("¼", OTHER_FONT), " cup") == "add ¼ cup"


def test_a_persian_zero_is_a_dot_above_the_line_and_no_raised_digit():
    assert read("In 139·", meanings={"\xb7": "0"}) == "In 1390"
    assert read("In 139²", meanings={"\xb2": "2"}) == "In 139²"


@pytest.mark.parametrize(("font", "text"), [("Webdings", "Call • 120"), ("Lexicon", "Call é 120")])
def test_an_icon_is_no_letter(font, text):
    pdf = drawn(lambda paper: set_in_line(paper, "Call ", ("é", OTHER_FONT), " 120"))
    assert texts(read_page(pdf.replace(b"Times-Roman", font.ljust(11).encode()))) == [text]


def test_a_letter_of_maths_that_word_names_twice_comes_once():
    assert read("Top-", ("K", OTHER_FONT), meanings={"K": "𝐾𝐾"}) == "Top-𝐾"
    assert read("Top-", ("KK", OTHER_FONT), meanings={"K": "𝐾"}) == "Top-𝐾𝐾"


@pytest.mark.parametrize(
    ("font", "text"),
    [
        ("CMR10", "An efficient effort, off and baffled"),
        ("Other", "An e�cient e↵ort, o↵ and ba✏ed"),
    ],
)
@pytest.mark.parametrize("ffi", ["\x0e", "\x00"])
def test_ligatures_are_known_by_their_codes_in_the_fonts_of_tex(font, text, ffi):
    pdf = drawn(lambda paper: paper.write(72, 100, "An eWcient eXort, oX and baYed"))
    writer = PdfWriter(io.BytesIO(remapped(pdf, {"W": ffi, "X": "↵", "Y": "✏"})))
    for each in writer.pages[0]["/Resources"]["/Font"].values():
        each.get_object()[NameObject("/BaseFont")] = NameObject(f"/{font}")
        each.get_object()[NameObject("/FirstChar")] = NumberObject(0)
        each.get_object()[NameObject("/Widths")] = ArrayObject([NumberObject(550)] * 128)
    writer.write(buffer := io.BytesIO())
    assert texts(read_page(buffer.getvalue(), ocr="off")) == [text]


@pytest.mark.parametrize(
    ("starts", "gap", "text"),
    [
        ([0.6], 3.6, "Ask ann_lee now"),
        ([0.6, 4.2], 7.2, "Ask ann__lee now"),
        ([0.6], 7, "Ask ann_ lee now"),
        ([-4], 3.6, "Ask ann lee now"),
        ([-9.4, -4.4, 0.6], 3.6, "Ask ann lee now"),
    ],
)
def test_a_short_rule_in_a_gap_of_the_line_is_an_underscore(starts, gap, text):
    def rules(paper, edges):
        paper.setLineWidth(0.4)
        for start in starts:
            paper.rule(edges[0][1] + start, 99.8, edges[0][1] + start + 3)

    assert read("Ask ann", ("lee now", {"shift": gap}), over=rules) == text


def test_large_brackets_are_read_where_their_font_repeats_its_control_codes():
    def draw(paper):
        paper.write(72, 100, "Let S =")
        paper.write(108, 101, "¡", font="Times-Roman")
        paper.write(112, 100, "a + b")
        paper.write(135, 101, "¢", font="Times-Roman")

    [text] = texts(read_page(drawn(draw).replace(b"/Times-Roman", b"/CMEX10     ")))
    assert text.replace(" ", "") == "LetS=(a+b)"
