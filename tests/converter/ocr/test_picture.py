"""Letters are drawn as squares."""

import numpy as np
import pytest

from pdfmill.converter.ocr.paper.flatten import as_it_lies, levelled
from pdfmill.converter.ocr.picture import ink, rules
from tests.support.typeset import limit


def page(degrees=0, side=12, letters=200):
    picture = np.full((900, 900), 255, np.uint8)
    for at in range(letters):
        x = 100 + 17 * (at % 40) + at // 40 * 5
        y = round(300 + 60 * (at // 40) + (x - 450) * np.tan(np.radians(degrees)))
        picture[y : y + side, x : x + side] = 0
    return picture


@pytest.mark.parametrize("degrees", [0, 0.6, -3.1, 14])
@pytest.mark.parametrize("sideways", [False, True])
def test_the_lean_of_the_lines_is_measured(degrees, sideways):
    found = as_it_lies(np.ascontiguousarray(np.rot90(page(degrees), int(sideways)))).letters
    assert found == (12, pytest.approx(degrees, abs=0.11), sideways)


@limit(holds=[(8, 200), (12, 25)], fails=[(5, 200), (12, 15)])
def test_specks_or_a_few_letters_tell_no_size(value, expected):
    side, letters = value
    assert as_it_lies(page(0, side, letters)).letters.height == (side if expected else 30)


@limit(holds=[0.3], fails=[0.15])
def test_a_slight_lean_is_left(value, expected):
    lying = as_it_lies(page())
    leaning = lying._replace(letters=lying.letters._replace(skew=value))
    assert bool(levelled(leaning).steps) == expected


@limit(holds=[215], fails=[240])
def test_ink_is_clearly_darker_than_its_paper(value, expected):
    assert ink(np.maximum(page(letters=1), value)).any() == expected


@limit(holds=[(70, 5)], fails=[(50, 2), (200, 9)])
def test_a_rule_is_long_and_thin_beside_a_letter(value, expected):
    length, width = value
    inked = np.zeros((300, 300), np.uint8)
    inked[100 : 100 + width, 50 : 50 + length] = 255
    assert len(rules(inked, 20, 1).horizontal) == len(rules(inked.T, 20, 1).vertical) == expected
