"""Where text stops being visible, from a little within each limit and a little beyond."""

from pdfmill.converter.page.visible.clips import within_clips
from pdfmill.converter.page.visible.suspects import Cause, suspects_in
from pdfmill.model.facts import WHITE, Look
from tests.support.drawn import document_of
from tests.support.facts import facts, grey, shape, word
from tests.support.typeset import limit


def shown(*words):
    return "".join(each.text for each in within_clips(facts(*words))[0])


def cause(*things):
    return next((suspect.cause for suspect in suspects_in(facts(*things)).values()), None)


def reads(draw):
    return "94" in document_of(draw, size=(200, 100)).markdown


@limit(holds=[1.1], fails=[0.9])
def test_the_smallest_type_is_a_speck(value, expected):
    assert (shown(word("94", look=Look(value))) == "94") is expected


@limit(holds=[3], fails=[2])
def test_half_of_a_glyph_is_enough_to_read_it_by(value, expected):
    assert (shown(word("94", look=Look(10, clip=(0, 0, 105 + value, 800)))) == "94") is expected


@limit(holds=[4], fails=[3])
def test_the_top_third_of_a_line_is_enough_to_read_it_by(value, expected):
    assert (shown(word("94", look=Look(10, clip=(0, 0, 600, 92 + value)))) == "94") is expected


@limit(holds=[0.1], fails=[1])
def test_a_word_that_a_clip_only_grazes_stays_in_one_piece(value, expected):
    assert (
        len(within_clips(facts(word("94", look=Look(10, clip=(0, 0, 110 - value, 800)))))[0]) == 1
    ) is expected


@limit(holds=[50], fails=[70])
def test_type_near_the_colour_of_its_ground_is_looked_for(value, expected):
    assert (
        cause(shape(90, 80, 90, 40, grey(value), order=1), word("94")) is Cause.PALE
    ) is expected


@limit(holds=[90], fails=[120])
def test_only_dark_type_on_a_layer_is_drawn_alone(value, expected):
    assert (
        cause(word("94", look=Look(10, colour=grey(value), layer="notes"))) is Cause.LAYER
    ) is expected


@limit(holds=[300], fails=[200])
def test_a_large_picture_over_words_may_be_their_scan(value, expected):
    assert (
        cause(word("94"), shape(0, 0, 600, value, None, picture=True)) is Cause.UNDER_SCAN
    ) is expected


@limit(holds=[6], fails=[4])
def test_a_thin_shape_covers_nothing(value, expected):
    assert (cause(word("94"), shape(90, 97 - value / 2, 90, value)) is Cause.COVERED) is expected


@limit(holds=[0.8], fails=[1.2])
def test_white_type_may_stick_out_of_its_band_a_little(value, expected):
    assert (
        cause(shape(100 + value, 80, 90, 40, order=1), word("94", look=Look(10, colour=WHITE)))
        is None
    ) is expected


@limit(holds=[16], fails=[17])
def test_of_very_many_covers_the_topmost_are_kept(value, expected):
    covers = [shape(100 + n, 90, 5, 12, order=20 + n) for n in range(value)]
    [suspect] = suspects_in(facts(word("94" * 9), *covers)).values()
    assert (len(suspect.covers) == value) is expected


@limit(holds=[14], fails=[7])
def test_the_faintest_type_does_not_show(value, expected):
    assert (
        reads(lambda paper: (paper.setFillGray(1 - value / 255), paper.write(20, 60, "94", 40)))
    ) is expected


@limit(holds=[80], fails=[45])
def test_unpainted_words_need_writing_in_their_place(value, expected):
    def draw(paper):
        paper.box(20, 30, 10, 40, grey=1 - value / 255)
        paper.addLiteral("3 Tr")
        paper.write(20, 60, "94", 40)

    assert (reads(draw)) is expected


@limit(holds=[8.5], fails=[4.5])
def test_the_edge_of_a_glyph_beside_a_cover_is_not_the_glyph(value, expected):
    def draw(paper):
        paper.write(20, 60, "W", 40)
        paper.box(20 + value, 0, 150, 100, grey=1)

    assert ("W" in document_of(draw).markdown) is expected


@limit(holds=[7], fails=[2])
def test_the_top_of_a_glyph_above_a_cover_is_not_the_glyph(value, expected):
    def draw(paper):
        paper.write(20, 60, "94", 40)
        paper.box(0, 36 + value, 150, 60, grey=1)

    assert reads(draw) is expected
