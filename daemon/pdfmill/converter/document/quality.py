"""Judging a page's text against what the page holds, whichever engine read it."""

from collections.abc import Iterable
from dataclasses import replace

from pdfmill.converter.text.garbled import GLYPH_CODE, is_garbled
from pdfmill.model import Block, Notice, Page, Survey
from pdfmill.model.geometry import holds_centre

_SURE = 0.9
"""Below this confidence, OCR has misread a good part of the words."""


def doubt(page: Page) -> Notice | None:
    """Why this reading cannot be trusted. None if it is sound, or the page is blank."""
    survey = page.survey or Survey()
    text = _text(page.blocks)
    length = len(text) - text.count(" ")
    if not length:
        # An engine may rightly drop a page number that stands alone.
        if not survey.inked or (0 < survey.characters <= 3 and not survey.needs_ocr):
            return None
        code, message = "no_text", "The page is not blank, but no text came out of it."
    elif is_garbled(text) or (not page.ocr and survey.unreadable > 0.2 * survey.characters):
        code, message = "garbled", "Much of the page's text is garbled."
    elif page.confidence is not None and page.confidence < _SURE:
        code = "low_confidence"
        message = f"OCR was only {page.confidence:.0%} sure of the page's text."
    elif _falls_short(page, survey, length):
        code, message = "little_text", "The page seems to show more text than came out of it."
    else:
        return None
    return Notice(page.number, code, message)


def _falls_short(page: Page, survey: Survey, length: int) -> bool:
    if survey.needs_ocr:
        # An engine may have used OCR without saying so. Then it found more than the layer has.
        return not page.ocr and length < 1.2 * survey.characters + 20
    # Engines drop headers and footers, which may be most of a sparse page, and figures' labels.
    figures = [block.box for block in page.blocks if block.kind == "image" and block.box]
    labels = [
        b for b in survey.blocks if b.box and any(holds_centre(box, b.box) for box in figures)
    ]
    in_figures = len(_text(labels).replace(" ", ""))
    return length < 0.4 * (survey.characters - in_figures) - 60


def better(first: Page, second: Page) -> Page:
    """The better of a first reading and one by forced OCR. A tie keeps the first."""
    judged = second if second.survey else replace(second, survey=first.survey)
    before, after = _worth(first), _worth(judged)
    is_fixed = doubt(first) and not doubt(judged) and after > 0.5 * before
    return second if is_fixed or after > 1.1 * before else first


def _worth(page: Page) -> float:
    """About how many letters and digits were read right."""
    text = _text(page.blocks)
    sure = 1 if page.confidence is None else page.confidence
    return sum(map(str.isalnum, GLYPH_CODE.sub("", text))) * (0.1 if is_garbled(text) else sure)


def is_doubtful(page: Page) -> bool:
    """Tell whether some of the page is kept as printed, since its layout was not made out."""
    return any(block.kind == "printed" for block in page.blocks)


def is_hard(page: Page, *, formulas: bool) -> bool:
    """Tell whether the hybrid engine should hand this page to its hard engine."""
    survey = page.survey or Survey()
    is_beyond_us = survey.needs_ocr or (formulas and survey.formulas)
    return is_beyond_us or is_doubtful(page) or bool(doubt(page))


def _text(blocks: Iterable[Block]) -> str:
    own = (block for block in blocks if block.kind not in ("image", "description"))
    return " ".join(filter(None, [block.all_text for block in own])).replace("\n", " ")
