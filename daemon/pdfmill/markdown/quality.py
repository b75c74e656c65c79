"""Judging a page's text against what the page holds, whichever engine read it."""

from pdfmill.model import Notice, Page, Survey


def doubt(page: Page) -> Notice | None:
    """Why this reading cannot be trusted. None if it is sound, or the page is blank."""
    survey = page.survey or Survey()
    text = _text(page)
    if not text and survey.inked:
        return Notice(page.number, "no_text", "The page is not blank, but no text came out.")
    if text.count("\ufffd") > 0.1 * len(text):
        return Notice(page.number, "garbled", "Much of the page's text is garbled.")
    if not page.ocr and (survey.needs_ocr or len(text) < 0.3 * survey.characters):
        return Notice(page.number, "little_text", "The page shows more text than came out.")
    if page.confidence is not None and page.confidence < 0.8:
        return Notice(page.number, "low_confidence", "OCR was unsure of the page's text.")
    return None


def better(first: Page, second: Page) -> Page:
    """The better of a first reading and one by forced OCR. A tie keeps the first."""
    return max(first, second, key=lambda page: (doubt(page) is None, len(_text(page))))


def is_hard(page: Page, *, formulas: bool) -> bool:
    """Whether the hybrid engine should hand this page to its hard engine."""
    survey = page.survey or Survey()
    return survey.tables or survey.needs_ocr or (formulas and survey.formulas) or bool(doubt(page))


def _text(page: Page) -> str:
    parts = (part for b in page.blocks for part in (b.text, *(c for row in b.rows for c in row)))
    return "".join("".join(parts).split())
