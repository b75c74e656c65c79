"""Letters are drawn as bars, so no OCR runs. An em is 40 pixels, and a pixel is a point."""

import numpy as np
import pytest

from pdfmill.reading.ocr.measures import spans_of
from pdfmill.reading.ocr.picture import Phrase
from tests.support.typeset import limit


def measured(text="Hill", height=29, stroke=4, dot=None):
    """The span of a line above a body of text. `dot` is its distance, width and grey."""
    picture = np.full((400, 900), 255, np.uint8)
    lines = [(text, height, stroke), *[("HILL" * 5, 29, 4)] * 2]
    phrases = []
    for n, (words, tall, wide) in enumerate(lines, 1):
        for at in range(len(words)):
            picture[100 * n - tall : 100 * n, 300 + 20 * at : 300 + 20 * at + wide] = 0
        box = 295, 100 * n - tall - 5, 305 + 20 * len(words), 100 * n + 5
        phrases.append(Phrase(words, box, 1))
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
    fails=[(40, 4, 0), (50, 30, 0), (130, 12, 0), (40, 12, 210)],
)
def test_a_dot_alone_before_a_line_is_its_bullet(value, expected):
    assert (measured(dot=value).text == "• Hill") == expected


def test_a_dot_before_a_figure_is_none():
    assert measured("1250", dot=(40, 12, 0)).text == "1250"
