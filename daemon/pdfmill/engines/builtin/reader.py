"""Reading the pages of a request, from their text layers or by OCR, in a child process."""

from dataclasses import replace
from functools import partial

from pdfmill.converter.check import missing_text
from pdfmill.converter.document.quality import doubt
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, bounds, is_entered
from pdfmill.converter.page.unread import foreign_lines, unread_words, unsure_lines
from pdfmill.converter.pdf.annotations import hidden
from pdfmill.converter.pdf.images import with_images
from pdfmill.converter.pdf.view import View, views
from pdfmill.converter.reader import Layer, laid_out, page_of, read_layer
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.ticks import TICK_BOXES
from pdfmill.engines.protocol import Request
from pdfmill.model import Box, Notice, Page, PrintedLine
from pdfmill.model.changes import recording
from pdfmill.model.places import Places, among

_ASKEW = 0.01
"""A page that grows by this share when it is set straight no longer lies under its text."""
_SURE_OF_LOGO = 0.96
"""A logo that is read with less confidence is lettered too fancifully, and is left out."""
_CONTRADICTED = (
    "The scan's text is from an earlier OCR. Some of it differs from the scan, and reading the "
    "page again gave no sure result."
)


def read(request: Request) -> list[Page]:
    if request.options.get("ocr_engine") == "rapidocr":
        # Its one model needs no language. Those that count are Tesseract's, for other scripts.
        request = replace(request, languages=tuple(request.options.get("scripts", ())))
    return [_page(view, request) for view in views(request.path, request.pages, request.password)]


def _page(view: View, request: Request) -> Page:
    is_auto = request.ocr == "auto"
    read_box = partial(_read_box, view, request) if is_auto else None
    layer = read_layer(view, keep_hidden=request.keep_hidden, read_box=read_box)
    if request.ocr == "force":
        page = _by_ocr(layer, request, known=[])
    elif is_auto and layer.survey.needs_ocr:
        page = _by_ocr(layer, request, known=[] if layer.turns else layer.sheet.spans)
    elif is_auto and layer.survey.old_ocr:
        page = _with_old_ocr_tested(layer, request)
    elif is_auto and layer.survey.backdrop:
        page = _with_backdrop_read(layer, request)
    elif is_auto and (layer.survey.pictures or layer.survey.logos):
        page = _with_pictures_read(layer, request)
    else:
        page = page_of(layer)
    return replace(page, blocks=with_images(page, view)) if request.images else page


# The functions below import OCR only when they are called, since it brings in numpy and OpenCV.


def _read_box(view: View, request: Request, box: Box, turns: int) -> str | None:
    from pdfmill.converter.ocr.lines import read_box

    return read_box(view, request.options["ocr_engine"], request.languages, box, turns)


def _by_ocr(layer: Layer, request: Request, known: list[Span]) -> Page:
    """Read the page from its picture. What is `known` stands unless OCR is sure otherwise."""
    from pdfmill.converter.ocr import scan

    # Text that is drawn in the stand-in font means nothing to OCR, so it is kept as it is.
    kept = [s for s in layer.sheet.spans if s.look and s.look.stand_in and s.look.painted]
    # So is what was entered with a viewer, but for ticks, whose boxes OCR reads.
    entered = _typed(layer)
    kept += [span for span in layer.sheet.spans if entered and is_entered(span)]
    known = [span for span in known if span not in kept and span.text.strip() not in TICK_BOXES]
    stand_ins = (word for word in layer.reading.facts.words if word.look.stand_in)
    with layer.reading.without(stand_ins), hidden(layer.view, entered):
        found = scan(layer.view, request.options["ocr_engine"], request.languages, known)
    if entered and found.turns != layer.turns:
        return _by_ocr(replace(layer, entered=()), request, known)
    sheet, number = replace(found.sheet, spans=found.sheet.spans + kept), layer.view.number
    with recording() as changes:
        pieces = [found.pieces[0] + kept, *found.pieces[1:]]
        blocks = [block for spans in pieces for block in laid_out(replace(sheet, spans=spans))]
    words = " ".join([span.text for span in sheet.spans])
    lost = missing_text(number, words, changes, sheet.spans, blocks)
    blocks = among(blocks, found.pictures)
    # A photograph in which OCR finds no writing has no text to miss.
    inked = bool(blocks or found.unread or found.foreign or layer.survey.characters)
    page = Page(
        number,
        tuple(blocks),
        sheet.width,
        sheet.height,
        ocr=True,
        confidence=found.confidence,
        survey=replace(layer.survey, inked=inked),
        warnings=lost + foreign_lines(number, found.foreign),
        turns=found.turns,
        words=found.words,
        entered=entered,
    )
    return _with_doubts(page, found.unsure, found.unread)


def _typed(layer: Layer) -> tuple[int, ...]:
    """Return the indexes of the annotations whose words are on the main sheet."""
    angle = 90 * layer.turns
    return tuple(e.index for e in layer.entered if e.words and e.words[0].look.angle == angle)


def _with_doubts(page: Page, unsure: list[Box], unread: list[Box]) -> Page:
    """Name the places that OCR failed at, unless the whole page is in doubt."""
    doubts = unsure_lines(page.number, unsure) + unread_words(page.number, unread)
    return page if doubt(page) else replace(page, warnings=page.warnings + doubts)


def _with_old_ocr_tested(layer: Layer, request: Request) -> Page:
    """Keep an earlier OCR's text if a few of its lines read the same again."""
    from pdfmill.converter.ocr.lines import is_contradicted

    engine, kept = request.options["ocr_engine"], page_of(layer)
    if not is_contradicted(layer.sheet.spans, layer.view, layer.turns, engine, request.languages):
        return kept
    again = _by_ocr(layer, request, known=[])
    if not doubt(again):
        return again
    notice = Notice(kept.number, "low_confidence", _CONTRADICTED)
    return replace(kept, warnings=(*kept.warnings, notice))


def _with_backdrop_read(layer: Layer, request: Request) -> Page:
    """Lay out the typed words together with those of the picture under them."""
    from pdfmill.converter.ocr import scan

    with layer.reading.without(layer.reading.facts.words), hidden(layer.view, _typed(layer)):
        found = scan(layer.view, request.options["ocr_engine"], request.languages, [])
    sheet, page = layer.sheet, found.sheet
    typed = Places(sheet.spans)
    # A lone letter is likelier a bullet or an ornament of the picture.
    added = [s for s in page.spans if len(s.text) > 1 and not typed.meeting(bounds([s]))]
    growth = max(abs(page.width - sheet.width), abs(page.height - sheet.height))
    if found.turns != layer.turns or growth > _ASKEW * max(sheet.width, sheet.height):
        return _by_ocr(layer, request, known=[])
    both = replace(sheet, spans=sheet.spans + added, rules=page.rules)
    whole = page_of(replace(layer, sheet=both))
    whole = replace(whole, blocks=tuple(among(whole.blocks, found.pictures)), ocr=True)
    whole = replace(whole, warnings=whole.warnings + foreign_lines(whole.number, found.foreign))
    return _with_doubts(replace(whole, words=found.words), found.unsure, found.unread)


def _with_pictures_read(layer: Layer, request: Request) -> Page:
    """Return the text layer's own blocks, and between them what OCR reads in its pictures."""
    from pdfmill.converter.ocr import scan
    from pdfmill.converter.ocr.sheet.figures import picture_blocks

    page, logos = page_of(layer), layer.survey.logos
    blocks, unsure, unread, foreign, confidences = [], [], [], [], []
    words: tuple[PrintedLine, ...] = ()
    for box in layer.survey.pictures + logos:
        with layer.reading.without(layer.reading.facts.words), hidden(layer.view, _typed(layer)):
            found = scan(layer.view, request.options["ocr_engine"], request.languages, [], box)
        sheet, place = found.sheet, layer.onto_sheet(box)
        if box in logos:
            is_unsure = found.foreign or (found.confidence or 0) < _SURE_OF_LOGO
            if is_unsure or not _has_news(sheet, place, page):
                continue
        else:
            unsure += [place] * bool(found.unsure)
            unread += [place] * bool(found.unread)
            foreign += [(place, script) for _, script in found.foreign]
            confidences += [found.confidence] if found.confidence else []
        words += found.words
        blocks += picture_blocks(sheet, place, is_drawing=found.is_drawing or box in logos)
    if not (blocks or layer.survey.pictures):
        return page
    whole, confidence = tuple(among(page.blocks, blocks)), min(confidences, default=None)
    warnings = page.warnings + foreign_lines(page.number, foreign)
    page = replace(page, blocks=whole, ocr=True, confidence=confidence, warnings=warnings)
    return _with_doubts(replace(page, words=words), unsure, unread)


def _has_news(logo: Sheet, box: Box, page: Page) -> bool:
    """Tell whether the logo has words that the page does not have in type as well.

    At the foot of a page only an address or a number is worth having.
    """
    if box[1] > page.height / 2 and not any(c.isdecimal() for s in logo.spans for c in s.text):
        return False
    typeset = _letters("".join([block.all_text for block in page.blocks]))
    return any(has_word(span.text) and _letters(span.text) not in typeset for span in logo.spans)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
