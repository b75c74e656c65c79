"""Letters are drawn as bars, so no OCR runs. An em is 40 pixels, and a pixel is a point."""

from itertools import accumulate, cycle, islice

import numpy as np
import pytest

from pdfmill.converter.ocr.picture import Phrase
from pdfmill.converter.ocr.sheet.measures import spans_of
from tests.support.typeset import limit


def measured(text="Hill", height=29, stroke=4, dot=None, steps=(20, 31, 14), first=29):
    """The span of a line above a body of text. `dot` is its distance, width and grey."""
    picture = np.full((600, 900), 255, np.uint8)
    lines = [(text, height, stroke), *[("HILL" * 2, 29, 4)] * 4]
    phrases = []
    for n, (words, tall, wide) in enumerate(lines, 1):
        own = steps if n == 1 else (20, 31, 14)
        lefts = list(accumulate(islice(cycle(own), len(words) - 1), initial=300))
        for left in lefts:
            picture[100 * n - tall : 100 * n, left : left + wide] = 0
        box = 295, 100 * n - tall - 5, lefts[-1] + 25, 100 * n + 5
        phrases.append(Phrase(words, box, 1))
    if first < 29:
        picture[71 : 100 - first, 300:330] = 255
    if dot:
        away, side, grey = dot
        picture[86 - side // 2 : 86 + side // 2, 300 - away : 300 - away + side] = grey
    return spans_of(phrases, picture, 1)[phrases[0]]


@pytest.mark.parametrize(("text", "height"), [("Hill", 44), ("ocean", 31), ("潮汐潮汐", 54)])
def test_a_lines_size_is_measured_by_the_letters_that_it_has(text, height):
    assert measured(text, height).size == pytest.approx(60, abs=1)


def test_a_line_with_no_letters_is_as_large_as_its_box():
    assert measured("?!?!", 65).size == 60


@limit(holds=[31], fails=[33])
def test_sizes_close_to_the_bodys_are_the_bodys(value, expected):
    assert (measured(height=value).size == 39.7) == expected


@limit(holds=[6], fails=[4])
def test_thick_strokes_are_bold(value, expected):
    assert measured(stroke=value).bold == expected


@limit(
    holds=[(40, 8, 0), (50, 20, 0), (90, 12, 0), (40, 12, 160)],
    fails=[(40, 4, 0), (50, 32, 0), (130, 12, 0), (40, 12, 210)],
)
def test_a_dot_alone_before_a_line_is_its_bullet(value, expected):
    assert (measured(dot=value).text == "• Hill") == expected


def test_a_piece_of_the_first_letter_is_no_bullet():
    assert measured(dot=(7, 8, 150)).text == "Hill"


def test_a_dot_before_a_figure_is_none():
    assert measured("1250", dot=(40, 12, 0)).text == "1250"


@pytest.mark.parametrize("read", ["0 Hill", "。Hill"])
def test_a_ring_that_was_read_as_a_sign_is_a_bullet(read):
    assert measured(read, first=20, stroke=18, steps=(60, 25, 31, 22)).text == "• Hill"


def test_a_real_nought_stays():
    assert measured("0 Hill", stroke=18, steps=(60, 25, 31, 22)).text == "0 Hill"


@limit(holds=[(14, [24])], fails=[(8, [24]), (14, [24, 24, 33, 15])])
def test_enough_letters_in_step_are_code(value, expected):
    letters, steps = value
    span = measured("h" * letters, steps=steps)
    assert (span.mono and span.size == pytest.approx(40, abs=1)) == expected


def test_a_title_in_capitals_that_keeps_step_by_chance_is_no_code():
    assert not measured("H" * 14, steps=[24]).mono


@limit(holds=[100], fails=[160])
def test_a_short_line_is_code_next_to_a_long_one(value, expected):
    picture = np.full((400, 900), 255, np.uint8)
    phrases = [
        Phrase("h" * n, (295, y - 34, 300 + 24 * n, y + 5), 1)
        for n, y in ((14, 100), (3, 100 + value))
    ]
    for text, (_, top, _, bottom), *_ in phrases:
        for at in range(len(text)):
            picture[top + 5 : bottom - 5, 300 + 24 * at : 304 + 24 * at] = 0
    assert spans_of(phrases, picture, 1)[phrases[1]].mono == expected


def test_a_line_that_runs_up_the_page_has_the_size_of_its_width():
    picture = np.full((400, 200), 255, np.uint8)
    picture[60:340, 105:120] = 0
    title = Phrase("Total energy", (100, 50, 125, 350), 1)
    assert spans_of([title], picture, 1)[title].size == 20
