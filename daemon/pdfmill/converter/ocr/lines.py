"""OCR of single lines whose places are known: to fill gaps in a text layer, or to test one."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from pdfmill.converter.ocr.picture import Picture, dark_on_light, ink, turned
from pdfmill.converter.ocr.recognition.letters import LINE_HEIGHT
from pdfmill.converter.ocr.sheet.marks import missed_lines, other_ink, pictures_on
from pdfmill.converter.page.spans import Span, bounds, phrases, rows_of, usual_size
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.languages import tesseract_languages
from pdfmill.model import Box
from pdfmill.model.facts import Rules
from pdfmill.model.geometry import frame, grown, inverse, moved, scaled

_MARGIN, _OVERHANG = 0.2, 0.05
"""What is kept above and below a line, and at its ends, as shares of its height."""
_SURE = 0.9
_SAMPLES = 8
"""So many lines of an old layer are read again."""
_SCALE = 2
"""Pixels to the point, at which a scan is searched for lines that its layer lacks."""
_LETTER = 0.6
"""Ems from the top of a usual letter to its bottom."""
_MOST_MISSED = 2
"""Lines that a sound layer may lack, such as a stamp and a signature."""
_ALIKE = 0.8
"""How alike two readings of a line's letters are if they agree, from 0 to 1."""
_GAVE_UP = re.compile(r"[a-z]{2}~")
"""Some OCR programs write a tilde for a letter that they cannot read."""
_NO_DIGIT = re.compile(r"[^\d.,]|(?<!\d)[.,]|[.,](?!\d)")
"""A point or a comma within a number counts as one of its digits."""


def read_box(
    view: View, engine: str, languages: tuple[str, ...], box: Box, turns: int
) -> str | None:
    """Read the line in a box of the page as it is shown. So many quarter turns set it upright."""
    height = max(1, box[2] - box[0] if turns % 2 else box[3] - box[1])
    margins = _OVERHANG * height, _MARGIN * height
    part = grown(box, *(margins[::-1] if turns % 2 else margins))
    crop = turned(np.asarray(view.render(LINE_HEIGHT / height, part)), turns)
    crop = np.pad(crop, ((0, 0), (LINE_HEIGHT // 4,) * 2), constant_values=np.median(crop))
    return read_crop(crop, engine, languages)


def read_crop(crop: Picture, engine: str, languages: tuple[str, ...]) -> str | None:
    """Read a picture of one line. None means that OCR is not sure."""
    crop = dark_on_light(crop)
    if engine == "tesseract":
        from pdfmill.converter.ocr.recognition import tesseract

        text, confidence = tesseract.read_line(crop, "+".join(tesseract_languages(languages)))
    else:
        from pdfmill.converter.ocr.recognition.models import read_line
        from pdfmill.converter.ocr.recognition.second_reading import settle

        [(text, confidence, doubted, unknown)] = settle([read_line(crop)], [crop], languages)
        confidence *= not doubted and unknown is None
    return text if confidence >= _SURE else None


def is_contradicted(
    layer: Sequence[Span], view: View, turns: int, engine: str, languages: tuple[str, ...]
) -> bool:
    """Read a few lines of an earlier OCR's layer again, and tell whether the scan says otherwise.

    Those with the most digits go first, since a wrong digit cannot be told from the text.
    """
    if any(_GAVE_UP.search(span.text) for span in layer) or _lacks_lines(layer, view, turns):
        return True
    lines = [line for row in rows_of(layer) for line in phrases(row) if len(line.text.strip()) > 3]
    lines.sort(key=lambda line: (len(_digits(line.text)), len(line.text)), reverse=True)
    back = inverse(frame(90 * turns, view.width, view.height))
    for line in lines[:_SAMPLES]:
        box = moved(grown(bounds([line]), _MARGIN * line.size, 0), back)
        seen = read_box(view, engine, languages, box, turns)
        if seen and _differs(line.text, seen):
            return True
    return False


def _lacks_lines(layer: Sequence[Span], view: View, turns: int) -> bool:
    """Tell whether the scan has writing where the layer has none."""
    shown = np.asarray(view.render(_SCALE))
    page, scale = turned(shown, turns), shown.shape[1] / view.width
    boxes = [grown(bounds([span]), span.size / 2, span.size / 4) for span in layer]
    boxes = [scaled(box, scale) for box in boxes]
    rest = other_ink(ink(page), [*boxes, *pictures_on(page, scale, boxes)], Rules(), scale)
    return len(list(missed_lines(page, rest, _LETTER * usual_size(layer) * scale))) > _MOST_MISSED


def _differs(layer: str, seen: str) -> bool:
    """Of a script that it does not know, OCR reads only the digits, so its letters may be few."""
    ours, theirs = ("".join(filter(str.isalpha, text.lower())) for text in (seen, layer))
    has_letters = len(ours) > len(theirs) / 2
    is_unlike = has_letters and SequenceMatcher(None, ours, theirs).ratio() < _ALIKE
    return is_unlike or _digits(layer) != _digits(seen)


def _digits(text: str) -> str:
    return _NO_DIGIT.sub("", unicodedata.normalize("NFKC", text))
