"""Where the words of a line that OCR read are printed."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from pdfmill.converter.ocr.picture import ink
from pdfmill.converter.ocr.sheet.words import printed_lines
from pdfmill.converter.page.spans import Span
from pdfmill.model.facts import DESCENT


@pytest.mark.parametrize("space", [9, 14, 40])
def test_each_word_runs_from_its_first_letter_to_its_last(space):
    words = ["I", "will", "pay", "WWW", "Mammoth", "a", "little", "bill", "of", "1,111.10"]
    page, font = Image.new("L", (1200, 100), 255), ImageFont.load_default(30)
    x, ends = 20, []
    for word in words:
        ImageDraw.Draw(page).text((x, 60), word, 0, font, anchor="ls")
        ends += [x / 2, (x + font.getlength(word)) / 2]
        x += font.getlength(word) + space
    span = Span(" ".join(words), ends[0], 18, ends[-1], 30 + DESCENT * 15, 15)
    [line] = printed_lines([span], ink(np.asarray(page)), 2, lambda points: points[:, ::-1])
    assert [word.text for word in line.words] == words
    assert [y for word in line.words for _, y in word[1:]] == pytest.approx(ends, abs=2.5)
    assert (line.size, line.words[0].start[0]) == (15, 30)
