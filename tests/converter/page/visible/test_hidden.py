import pytest
from PIL import Image
from pypdf.annotations import Rectangle
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject
from reportlab.lib.utils import ImageReader

from tests.support.drawn import TIDES, document_of, drawn, pdf_dict, photographed

SECRET = "The fee is 9,400"


def secret(paper, y=200, size=10):
    paper.write(72, y, SECRET, size)


def white(paper):
    paper.setFillGray(1)
    secret(paper)


def nearly_white(paper):
    paper.setFillGray(0.975)
    secret(paper)


def transparent(paper):
    paper.setFillAlpha(0)
    secret(paper)


def unpainted(paper):
    text = paper.beginText(72, paper.height - 200)
    text.setTextRenderMode(3)
    text.textOut(SECRET)
    paper.drawText(text)


def under_white(paper):
    secret(paper)
    paper.box(70, 188, 200, 16, grey=1)


def under_a_picture(paper):
    secret(paper)
    paper.picture(Image.new("RGB", (8, 8), "teal"), 60, 180, 200, 40)


def like_its_band(paper):
    paper.box(60, 180, 300, 40, grey=0.5)
    paper.setFillGray(0.5)
    secret(paper)


def clipped(paper):
    window = paper.beginPath()
    window.rect(0, 0, 10, 10)
    paper.clipPath(window, stroke=0)
    secret(paper)


def off_the_page(paper):
    secret(paper, y=900)


def a_speck(paper):
    secret(paper, size=0.7)


def on_a_dark_band(paper):
    paper.box(60, 180, 300, 40, grey=0.2)
    white(paper)


def on_a_thick_line(paper):
    paper.setLineWidth(30)
    paper.rule(60, 196, 300)
    white(paper)


def on_a_picture(paper):
    paper.picture(Image.new("RGB", (8, 8), "navy"), 60, 180, 200, 40)
    white(paper)


def pale_grey(paper):
    paper.setFillGray(0.92)
    secret(paper)


def under_a_highlight(paper):
    secret(paper)
    paper.setFillColorRGB(1, 1, 0, alpha=0.4)
    paper.rect(70, paper.height - 204, 200, 16, stroke=0, fill=1)


def under_a_clear_picture(paper):
    secret(paper)
    clear = ImageReader(Image.new("RGBA", (8, 8), (0, 0, 0, 0)))
    paper.drawImage(clear, 60, paper.height - 220, 200, 40, mask="auto")


def small_print(paper):
    secret(paper, size=1.5)


def with_prose(draw):
    return lambda paper: (paper.write(72, 100, TIDES, width=400), draw(paper))


def codes(document):
    return [warning.code for warning in document.warnings]


@pytest.mark.parametrize(
    "draw",
    [
        *(white, nearly_white, transparent, unpainted, under_white, under_a_picture),
        *(like_its_band, clipped, off_the_page, a_speck),
    ],
)
def test_what_cannot_be_seen_is_left_out_with_a_warning_that_does_not_quote_it(draw):
    document = document_of(with_prose(draw))
    assert (document.markdown, codes(document)) == (TIDES, ["hidden_text"])
    assert "9,400" not in document.warnings[0].message


@pytest.mark.parametrize(
    "draw",
    [
        *(on_a_dark_band, on_a_thick_line, on_a_picture, pale_grey),
        *(under_a_highlight, under_a_clear_picture, small_print),
    ],
)
def test_what_only_seems_hidden_is_kept(draw):
    document = document_of(with_prose(draw))
    assert (document.markdown, codes(document)) == (f"{TIDES}\n\n{SECRET}", [])


def test_hidden_text_is_kept_when_asked_for():
    document = document_of(with_prose(under_white), keep_hidden=True)
    assert (document.markdown, codes(document)) == (f"{TIDES}\n\n{SECRET}", [])


@pytest.mark.parametrize("in_form", [False, True], ids=["marked", "a form"])
def test_of_two_layers_in_one_place_only_the_one_that_is_on_is_read(in_form):
    def draw(paper):
        for name, text in (("off", "Preis 90 Euro"), ("on", "Price 80 pounds")):
            if in_form:
                paper.beginForm(name)
                paper.write(72, 200, text)
                paper.endForm()
                paper.doForm(name)
            else:
                paper.addLiteral(f"/OC /{name} BDC")
                paper.write(72, 200, text)
                paper.addLiteral("EMC")

    def edit(writer):
        resources, layers = writer.pages[0]["/Resources"], DictionaryObject()
        for name in ("on", "off"):
            layer = {"/Type": NameObject("/OCG"), "/Name": TextStringObject(name)}
            layers[NameObject(f"/{name}")] = reference = writer._add_object(pdf_dict(layer))
            if in_form:
                resources["/XObject"][f"/FormXob.{name}"][NameObject("/OC")] = reference
        resources[NameObject("/Properties")] = layers
        view = pdf_dict({"/OFF": ArrayObject([layers.raw_get("/off")])})
        every = ArrayObject(layers.values())
        writer.root_object[NameObject("/OCProperties")] = pdf_dict({"/OCGs": every, "/D": view})

    document = document_of(draw, edit)
    assert (document.markdown, codes(document)) == ("Price 80 pounds", ["hidden_text"])


@pytest.mark.parametrize("under", [False, True], ids=["unpainted over it", "painted under it"])
def test_the_layer_of_a_scan_is_not_hidden_text(under):
    scan = photographed(drawn(lambda paper: secret(paper)), dpi=72)

    def draw(paper):
        if under:
            secret(paper)
        paper.picture(scan, 0, 0, 595, 842)
        if not under:
            unpainted(paper)

    document = document_of(draw)
    assert (document.markdown, codes(document)) == (SECRET, [])


LINE = "It was paid by Ann Lee on the day"


@pytest.mark.parametrize("how", ["over", "behind", "annotation", "picture"])
def test_words_that_a_bar_hides_are_redacted(how):
    left, width = 137, 38

    def draw(paper):
        if how == "behind":
            paper.box(left, 90, width, 13)
        paper.write(72, 100, LINE)
        if how == "over":
            paper.box(left, 90, width, 13)
        if how == "picture":
            paper.picture(Image.new("L", (4, 4)), left, 90, width, 13)

    def edit(writer):
        if how == "annotation":
            bar = Rectangle((left, 739, left + width, 752), interior_color="000000")
            writer.add_annotation(0, bar)

    document = document_of(draw, edit)
    assert document.markdown == "It was paid by [redacted] on the day"
    assert codes(document) == ["hidden_text"]


def test_a_bar_over_half_a_number_leaves_no_shorter_number_that_reads_well():
    def draw(paper):
        paper.write(72, 100, "Card 41116789 was used")
        paper.box(96.5, 90, 22.2, 13)

    assert document_of(draw).markdown == "Card [redacted] 6789 was used"


def test_text_that_was_whited_out_and_typed_again_reads_as_it_shows():
    def draw(paper):
        paper.write(72, 100, "The sum is 1,200 pounds")
        paper.box(122, 90, 27, 13, grey=1)
        paper.write(122.9, 100, "7,500")

    assert document_of(draw).markdown == "The sum is 7,500 pounds"


def test_transparent_text_over_its_own_picture_is_what_shows():
    """A browser prints text that is filled with a gradient so."""
    letters = photographed(drawn(lambda paper: secret(paper, 20), size=(200, 30)), dpi=72)

    def draw(paper):
        paper.picture(letters, 0, 180, 200, 30)
        transparent(paper)

    assert document_of(with_prose(draw)).markdown == f"{TIDES}\n\n{SECRET}"


def test_text_that_a_mark_gives_is_found_in_a_form_that_is_scaled_and_moved():
    def draw(paper):
        paper.beginForm("page", 0, 0, 4000, 4000)
        paper.addLiteral(
            "BT /F1 40 Tf 200 3000 Td (The pro) Tj /Span <</ActualText (fi)>> BDC (h) Tj EMC"
            " (t was 120) Tj ET"
        )
        paper.endForm()
        paper.transform(0.25, 0, 0, 0.25, 30, -40)
        paper.doForm("page")

    document = document_of(draw)
    assert (document.markdown, codes(document)) == ("The profit was 120", [])


def test_a_slides_masked_template_does_not_show_through_the_words_over_its_picture():
    def draw(paper):
        paper.write(72, 100, "Click to add a title")
        paper.picture(Image.new("L", (10, 10), 255), 0, 0, 595, 842)
        paper.write(72, 101, "The dues for May have gone up")

    assert document_of(draw).markdown == "The dues for May have gone up"


def test_text_shows_through_a_large_picture_that_is_mostly_clear():
    def draw(paper):
        secret(paper)
        clear = ImageReader(Image.new("RGBA", (8, 8), (200, 0, 0, 20)))
        paper.drawImage(clear, 0, 200, 595, 600, mask="auto")

    document = document_of(with_prose(draw))
    assert (document.markdown, codes(document)) == (f"{TIDES}\n\n{SECRET}", [])


@pytest.mark.parametrize(
    ("text", "matters"),
    [
        *(("comes in twice a day", False), ("x", False), ("Vol.:(0123456789)", False)),
        *(("comes in once a day", True), ("no", True), ("7", True)),
    ],
)
def test_hidden_text_that_says_nothing_new_gets_no_warning(text, matters):
    def draw(paper):
        paper.setFillGray(1)
        paper.write(72, 200, text)

    document = document_of(with_prose(draw))
    assert (document.markdown, codes(document)) == (TIDES, ["hidden_text"] * matters)


@pytest.mark.parametrize("windows", [[(0, 134)], [(0, 134), (134, 400)]], ids=["box", "tiles"])
def test_a_number_that_is_a_little_too_long_for_its_clip_is_whole(windows):
    def draw(paper):
        for left, width in windows:
            paper.saveState()
            window = paper.beginPath()
            window.rect(left, 0, width, 842)
            paper.clipPath(window, stroke=0)
            paper.write(72, 200, "The fee is 9400")
            paper.restoreState()

    document = document_of(draw)
    assert (document.markdown, codes(document)) == ("The fee is 9400", [])


def test_white_words_inside_a_browsers_frame_are_hidden():
    def draw(paper):
        for corners in ([(60, 662), (360, 662), (358, 660)], [(60, 662), (60, 622), (62, 624)]) * 2:
            paper.saveState()
            side = paper.beginPath()
            side.moveTo(*corners[0])
            for corner in (*corners[1:], (62, 660)):
                side.lineTo(*corner)
            paper.clipPath(side, stroke=0)
            paper.box(60, 180, 300, 40, grey=0.3)
            paper.restoreState()
        white(paper)

    assert document_of(with_prose(draw)).markdown == TIDES


def test_the_black_patch_of_a_key_is_no_redaction():
    def draw(paper):
        for at, colour in enumerate(("black", "red", "blue")):
            paper.setFillColor(colour)
            paper.rect(72, 740 - 20 * at, 20, 10, stroke=0, fill=1)
            paper.write(100, 101 + 20 * at, f"Seats of the {colour} party")

    assert "redacted" not in document_of(draw).markdown
