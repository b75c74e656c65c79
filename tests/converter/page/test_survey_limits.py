"""What a page is taken to hold, from a little within each limit and a little beyond."""

from PIL import Image, ImageDraw

from pdfmill.converter.page.ink import has_unread_ink
from pdfmill.converter.page.survey import survey_of
from pdfmill.converter.page.text_pictures import has_figures, pictures_of_text
from pdfmill.model.facts import Rule
from pdfmill.model.places import among
from tests.support.blocks import make_block
from tests.support.facts import facts, shape, word
from tests.support.typeset import at, limit


class Shown:
    """In place of a View: a page that shows these marks, each a box and its grey."""

    width, height, box = 600, 800, (0, 0, 600, 800)

    def __init__(self, marks=(), paper=255):
        self.marks, self.paper = marks, paper

    def render(self, scale, part=box):
        size = round((part[2] - part[0]) * scale), round((part[3] - part[1]) * scale)
        pen = ImageDraw.Draw(image := Image.new("L", size, self.paper))
        for box, level in self.marks:
            left, top, right, bottom = (round((x - part[n % 2]) * scale) for n, x in enumerate(box))
            pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), level)
        return image


def strokes(count=25, y=300, height=7, level=0, step=4):
    return [((100 + step * n, y, 101 + step * n, y + height), level) for n in range(count)]


def writing(lines=2, y=300, **look):
    return [mark for n in range(lines) for mark in strokes(y=y + 45 * n, **look)]


def picture(x=95, y=290, width=300, height=100):
    return shape(x, y, width, height, None, picture=True)


def is_text(marks, *things):
    return pictures_of_text(facts(*things or [picture()]), Shown(marks)) != ()


def has_ink(marks, *things, paper=255, on_paper=False):
    return has_unread_ink(Shown(marks, paper), facts(picture(), *things), on_paper=on_paper)


def surveyed(text, *things, marks=()):
    return survey_of(facts(word(text, y=20), *things), [at(12, text)], Shown(marks))


def letters(count=80, kinds=20, height=8):
    return [shape(100, 100, 2 + n % kinds, height, segments=20) for n in range(count)]


@limit(holds=[(125, 17)], fails=[(103, 17), (125, 12)])
def test_a_small_picture_is_a_logo(value, expected):
    assert (is_text(strokes(45, 291, 5, step=2.4), picture(99, 290, *value))) is expected


@limit(holds=[120], fails=[90])
def test_a_picture_at_the_head_of_the_page_is_a_logo(value, expected):
    assert (is_text(writing(y=value - 70), picture(y=value - 80, height=80))) is expected


@limit(holds=[12], fails=[18])
def test_a_picture_under_typeset_words_is_a_background(value, expected):
    assert (is_text(writing(), picture(), word("a" * value, y=320))) is expected


@limit(holds=[23], fails=[17])
def test_a_picture_of_text_has_many_strokes(value, expected):
    assert (is_text(writing(count=value))) is expected


@limit(holds=[190], fails=[215])
def test_the_strokes_of_pictured_text_stand_out(value, expected):
    assert (is_text(writing(level=value))) is expected


@limit(holds=[5], fails=[2.5])
def test_the_lines_of_pictured_text_are_not_too_low(value, expected):
    assert (is_text(writing(height=value))) is expected


@limit(holds=[6], fails=[4])
def test_each_line_of_pictured_text_has_several_strokes(value, expected):
    assert (
        is_text([m for n in range(12) for m in strokes(value, 300 + 25 * n)], picture(height=350))
    ) is expected


@limit(holds=[30], fails=[45])
def test_a_picture_of_text_is_mostly_background(value, expected):
    assert (is_text([((0, 390 - value, 600, 390), 220), *strokes(45)])) is expected


@limit(holds=[15], fails=[28])
def test_the_background_of_pictured_text_is_even(value, expected):
    assert (is_text([((0, 345, 600, 390), 255 - value), *strokes(45)])) is expected


@limit(holds=[1], fails=[4])
def test_most_strokes_of_pictured_text_stand_in_lines(value, expected):
    specks = [m for n in range(value) for m in strokes(45, 322 + 13 * n, 1.6)]
    assert (is_text(strokes(45, height=5) + specks)) is expected


@limit(holds=[12], fails=[13])
def test_the_largest_pictures_of_a_page_are_looked_at(value, expected):
    pictures = [picture(95, 110 + 30 * n, 300, 20) for n in range(value)]
    marks = [m for n in range(value) for m in strokes(45, 115 + 30 * n)]
    assert (len(pictures_of_text(facts(*pictures), Shown(marks))) == value) is expected


@limit(holds=[60], fails=[40])
def test_a_large_picture_is_a_figure(value, expected):
    assert (has_figures(facts(picture(height=value)))) is expected


@limit(holds=[25], fails=[15])
def test_many_curves_are_a_figure(value, expected):
    assert (has_figures(facts(*letters(value)))) is expected


@limit(holds=[215], fails=[235])
def test_ink_is_sharp(value, expected):
    assert (has_ink(writing(level=value))) is expected


@limit(holds=[20], fails=[11])
def test_a_few_specks_are_dust(value, expected):
    assert (
        has_ink([((100 + 8 * n, 304, 103.5 + 8 * n, 307.5), 0) for n in range(value)])
    ) is expected


@limit(holds=[220], fails=[180])
def test_writing_is_on_light_paper(value, expected):
    assert (has_ink(writing(), paper=value, on_paper=True)) is expected


@limit(holds=[120], fails=[200])
def test_a_page_of_writing_is_mostly_paper(value, expected):
    assert (has_ink([*writing(), ((0, 800 - value, 600, 800), 90)], on_paper=True)) is expected


@limit(holds=[7], fails=[3])
def test_ink_close_to_a_word_is_its_own(value, expected):
    assert (has_ink(strokes(90, 300 + value, 2), word("a" * 90, y=300))) is expected


@limit(holds=[10], fails=[14])
def test_ink_on_short_strokes_is_no_rule(value, expected):
    assert (
        has_ink(strokes(90, height=4), *(Rule(302, x, x + value) for x in range(100, 460, 10)))
    ) is expected


@limit(holds=[20], fails=[30])
def test_a_stamp_says_nothing_of_the_rest_of_its_page(value, expected):
    assert (surveyed("a" * value, shape(100, 300, 9, 9), marks=writing()).needs_ocr) is expected


@limit(holds=[(170, 280)], fails=[(230, 280), (170, 200)])
def test_a_header_and_a_footer_may_stand_around_a_scan(value, expected):
    assert (
        surveyed("a" * value[0], picture(0, 100, 600, value[1]), marks=writing()).needs_ocr
    ) is expected


@limit(holds=[740], fails=[620])
def test_a_whole_page_may_be_a_scan_on_dark_paper(value, expected):
    assert (
        surveyed(
            "a" * 50, picture(0, 0, 600, value), marks=[((0, 0, 600, 800), 150), *writing()]
        ).needs_ocr
    ) is expected


@limit(holds=[70], fails=[50])
def test_many_outlines_are_letters(value, expected):
    assert (surveyed("a" * 30, *letters(value)).needs_ocr) is expected


@limit(holds=[15], fails=[10])
def test_outlines_that_are_letters_differ(value, expected):
    assert (surveyed("a" * 30, *letters(kinds=value)).needs_ocr) is expected


@limit(holds=[4, 17], fails=[2.5, 24])
def test_outlines_that_are_letters_are_as_tall_as_letters(value, expected):
    assert (surveyed("a" * 30, *letters(height=value)).needs_ocr) is expected


@limit(holds=[5], fails=[4])
def test_formulas_have_several_signs(value, expected):
    assert (surveyed("x ∈ A " * value).formulas) is expected


@limit(holds=[150], fails=[250])
def test_labels_are_placed_unless_they_are_very_many(value, expected):
    labels = [make_block("caption", "km", box=(100, 100, 110, 150))] * value
    assert (
        among([make_block("paragraph", "Dues", box=(90, 200, 300, 210))], labels)[0].kind
        == "caption"
    ) is expected


@limit(holds=[4], fails=[6])
def test_the_lines_of_pictured_text_are_not_too_tall(value, expected):
    bands = [strokes(60, 295 + 6 * n, 6, step=4 + n / 3) for n in range(value)]
    assert is_text([mark for band in bands for mark in band]) is expected
