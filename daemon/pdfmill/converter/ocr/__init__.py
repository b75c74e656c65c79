"""Reading a page from its picture. Runs in a child, and is imported only when a page needs it."""

from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.layout import lay_out
from pdfmill.converter.ocr import picture as pictures
from pdfmill.converter.ocr.measures import ems, spans_of
from pdfmill.converter.ocr.picture import Phrase, Picture
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, level
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.garbled import UNREADABLE, is_garbled, is_misread
from pdfmill.converter.text.languages import tesseract_languages
from pdfmill.converter.text.scripts import UNSPACED
from pdfmill.model import Block, Box
from pdfmill.model.geometry import frame, inverse, moved, then

_DPI = {"rapidocr": 200, "tesseract": 300}
_SMALLEST_PAGE = 720
"""A page of fewer points is often a full sheet with the wrong size, so it gets as many pixels."""
_NOISE = 0.5
"""What is read with less confidence is left out."""
_FILLED, _SHORT = 0.6, 3
"""The share of its box that a line's text should fill, if it is more than so many heights long."""
_AGREES = 0.9
"""How alike OCR's reading and the layer's are if they agree, and how sure OCR must be otherwise."""
_COVERS = 0.8
"""The share of a line's width that the layer's words must have, to stand for it."""

cv2.setNumThreads(1)


class Scan(NamedTuple):
    sheet: Sheet
    """Set upright."""
    turns: int
    confidence: float | None


def scan(view: View, engine: str, languages: tuple[str, ...], known: list[Span]) -> Scan:
    """`known` is what the page's text layer has."""
    enlarge = max(1, _SMALLEST_PAGE / max(view.width, view.height))
    shown = np.asarray(view.render(_DPI[engine] / 72 * enlarge))
    return _scan(shown, shown.shape[1] / view.width, engine, languages, known)


def picture_blocks(
    view: View, box: Box, engine: str, languages: tuple[str, ...]
) -> tuple[list[Block], float | None]:
    """What a picture on the page says, placed on the page, and how sure OCR is of it."""
    shown = np.asarray(view.render(_DPI[engine] / 72, box))
    sheet, turns, confidence = _scan(
        shown, shown.shape[1] / (box[2] - box[0]), engine, languages, []
    )
    back = then(
        inverse(frame(90 * turns, box[2] - box[0], box[3] - box[1])), (1, 0, 0, 1, *box[:2])
    )
    blocks = [replace(block, box=block.box and moved(block.box, back)) for block in lay_out(sheet)]
    # What stands out within a picture heads no part of the document.
    return [replace(b, kind="paragraph") if b.kind == "heading" else b for b in blocks], confidence


def _scan(
    shown: Picture, scale: float, engine: str, languages: tuple[str, ...], known: list[Span]
) -> Scan:
    letters = pictures.lettering(shown)
    straight = pictures.straightened(shown, letters.skew)
    if engine == "tesseract":
        from pdfmill.converter.ocr import tesseract

        turns, phrases = tesseract.read(straight, letters, "+".join(tesseract_languages(languages)))
    else:
        from pdfmill.converter.ocr import rapid

        turns, phrases = rapid.read(straight, letters)
    upright = pictures.turned(straight, turns)
    inked = pictures.ink(upright)
    phrases = _without_icons(phrases)
    legible = [p for p in phrases if p.confidence >= _NOISE and p.text.strip()]
    found = spans_of(legible, upright, scale)
    spans = list(found.values())
    if np.array_equal(upright, shown) and not _is_unsound(" ".join(s.text for s in known)):
        spans = _with_known(found, known)
    height, width = upright.shape
    rules = pictures.rules(inked, letters.height, scale)
    return Scan(Sheet(width / scale, height / scale, spans, rules), turns, _confidence(phrases))


def _without_icons(phrases: list[Phrase]) -> list[Phrase]:
    """An icon looks much like a Chinese character, which never stands alone in another script."""
    lone = [p for p in phrases if len(p.text.strip()) == 1 and UNSPACED.search(p.text)]
    others = [phrase for phrase in phrases if phrase not in lone]
    return others if others and not any(UNSPACED.search(p.text) for p in others) else phrases


def _is_unsound(layer: str) -> bool:
    return is_garbled(layer) or is_misread(layer)


def _confidence(phrases: list[Phrase]) -> float | None:
    """Weighed by length on the page. Of a script that it does not know, OCR reads only the
    punctuation, and is sure of it. So a line counts less if its text cannot fill its box.
    """
    if not any(phrase.text.strip() for phrase in phrases):
        return None
    lengths = [max(1, (p.box[2] - p.box[0]) / max(1, p.box[3] - p.box[1])) for p in phrases]
    sure = [
        p.confidence * min(1, sum(map(ems, p.text)) / (_FILLED * length) if length > _SHORT else 1)
        for p, length in zip(phrases, lengths, strict=True)
    ]
    return round(float(np.average(sure, weights=lengths)), 3)


def _with_known(found: dict[Phrase, Span], known: list[Span]) -> list[Span]:
    """The text layer's own words are exact, so they stand unless OCR is sure that they differ."""
    known = [s for s in known if sum(map(str.isalnum, s.text)) and not UNREADABLE.search(s.text)]
    kept = []
    for phrase, span in found.items():
        under = [s for s in known if level(s, span) and s.left < span.right and span.left < s.right]
        text = " ".join(s.text for s in sorted(under, key=lambda s: s.left))
        alike = SequenceMatcher(None, text, span.text).ratio() > _AGREES
        covered = sum(s.width for s in under) > _COVERS * span.width
        if not (covered and (alike or phrase.confidence < _AGREES)):
            kept.append(span)
            known = [s for s in known if s not in under]
    return kept + known
