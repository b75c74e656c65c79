"""What each page holds, whatever an engine makes of it. Runs in a child."""

from pathlib import Path

from liteparse import ParsedPage

from pdfmill.model import Survey
from pdfmill.pdf.textlayer import parse


def survey(path: Path, pages: tuple[int, ...], password: str | None) -> list[Survey]:
    return [survey_page(page) for page in parse(path, pages, password)]


def survey_page(page: ParsedPage) -> Survey:
    signals = page.complexity
    assert signals and signals.layout
    text = "".join(page.text.split())
    cover = 1.0 if signals.full_page_image else signals.image_coverage
    outlines = (signals.uncovered_vector_area or 0) > 400
    return Survey(
        characters=len(text),
        unreadable=text.count("\ufffd"),
        image_cover=cover,
        inked=bool(text or cover or outlines),
        needs_ocr=signals.is_garbled or (len(text) < 20 and (cover > 0 or outlines)),
        tables=any(block.kind == "table" for block in page.blocks or ()),
    )
