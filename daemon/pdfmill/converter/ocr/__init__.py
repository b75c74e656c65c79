"""Reading a page from its picture. Runs in a child, and is imported only when a page needs it.

paper         cleans the picture and sets it flat
recognition   finds the lines of text and reads them
sheet         makes spans of the lines, for the same layout as a text layer's
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from itertools import compress, islice
from typing import NamedTuple

import cv2
import numpy as np

from pdfmill.converter.ocr.bands import drawn, read_in_bands
from pdfmill.converter.ocr.lines import read_crop
from pdfmill.converter.ocr.paper.blank import is_blank, without_halftone, without_show_through
from pdfmill.converter.ocr.paper.flatten import Flat, as_it_lies, flattened, levelled
from pdfmill.converter.ocr.paper.outlines import inside
from pdfmill.converter.ocr.paper.stamps import Stamp, stuck_stamps, without_stamps
from pdfmill.converter.ocr.paper.ticks import without_ticks
from pdfmill.converter.ocr.picture import (
    Lettering,
    Phrase,
    Picture,
    Read,
    patch,
    rules,
)
from pdfmill.converter.ocr.sheet.cells import (
    is_in_grid,
    is_shaded_cell,
    with_heads_parted,
    with_sideways_heads_joined,
    without_smears,
)
from pdfmill.converter.ocr.sheet.figures import is_drawing, without_notes, without_pictures
from pdfmill.converter.ocr.sheet.marks import (
    dark_grain,
    frames_on,
    lone_marks,
    missed_lines,
    other_ink,
    pictures_on,
)
from pdfmill.converter.ocr.sheet.measures import ems, spans_of
from pdfmill.converter.ocr.sheet.receipts import receipts_in
from pdfmill.converter.ocr.sheet.signatures import signatures_among, with_handwriting_plain
from pdfmill.converter.ocr.sheet.slopes import with_level_rows
from pdfmill.converter.ocr.sheet.specks import SHORT, with_tiny_print_unread, without_specks
from pdfmill.converter.ocr.sheet.ticks import with_ticks
from pdfmill.converter.ocr.sheet.words import printed_lines, spread_over
from pdfmill.converter.ocr.wiping import without_rules
from pdfmill.converter.page.sheet import Sheet
from pdfmill.converter.page.spans import Span, level
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.garbled import UNREADABLE, is_garbled, is_misread
from pdfmill.converter.text.languages import tesseract_languages
from pdfmill.model import Block, Box, PrintedLine
from pdfmill.model.geometry import frame, holds_centre, moved, then
from pdfmill.model.places import Places

_DPI = {"rapidocr": 200, "tesseract": 300}
_SMALLEST_PAGE = 720
"""A page of fewer points is often a full sheet with the wrong size, so it gets as many pixels."""
_SMALLEST_PART = 200
"""Points. A smaller picture has small print, and is drawn as large as this."""
_FILLED = 0.6
"""The share of its box that a line's text should fill, unless the box is short."""
_SPARSE = 0.6
"""A line with less sureness has lost some of its words."""
_FEW_MARKS = 40
"""A page with more marks like letters is not blank."""
_MOST_MISSED = 50
"""So many lines that were missed at first are read, which bounds a page's time."""
_AGREES = 0.9
"""How alike OCR's reading and the layer's are if they agree, and how sure OCR must be otherwise."""
_COVERS = 0.8
"""The share of a line's width that the layer's words must have, to stand for it."""

cv2.setNumThreads(1)


class Scan(NamedTuple):
    """What OCR made of a page, or of a part. Its boxes are on the sheet."""

    sheet: Sheet
    """Set upright, and without the words in `pictures`."""
    turns: int
    confidence: float | None
    pictures: list[Block]
    """The words in the photographs and screenshots on a page, its stamps and margin notes."""
    unsure: list[Box]
    """The lines that may be misread."""
    unread: list[Box]
    """The writing that was not read at all."""
    is_drawing: bool
    """Whether much of its ink is neither words nor rules."""
    pieces: list[list[Span]]
    """The sheet's spans, by the receipt or other piece of paper that they are on."""
    foreign: list[tuple[Box, str]]
    """The lines with words that no installed model reads, and their script where it shows."""
    words: tuple[PrintedLine, ...]
    """All that was read, on the page as it is shown."""


def scan(
    view: View, engine: str, languages: tuple[str, ...], known: list[Span], part: Box | None = None
) -> Scan:
    """Read the page, or the picture that is a `part` of it. The text layer has what is `known`."""
    left, top, right, bottom = part or view.box
    enlarge = max(1, (_SMALLEST_PART if part else _SMALLEST_PAGE) / max(right - left, bottom - top))
    colours = drawn(view, _DPI[engine] / 72 * enlarge, part)
    shown, scale = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), colours.shape[1] / (right - left)
    read = partial(_recognise, engine=engine, languages=languages)
    flat, stamps = (
        (levelled(as_it_lies(shown)), []) if part else _paper(colours, shown, scale, read)
    )
    letters = flat.letters
    flat, ticks = without_ticks(flat)
    is_empty = not part and len(flat.marks) < _FEW_MARKS and is_blank(flat.picture, scale)
    turns, phrases = (0, []) if is_empty else read_in_bands(flat.picture, letters, read)
    upright = frame(90 * turns, *flat.picture.shape[::-1])
    flat = flat.turned(turns)
    page, inked, boxes = flat.picture, flat.inked, [phrase.box for phrase in phrases]
    ruled = rules(inked, letters.height, scale)
    pictures = [] if part else list(pictures_on(page, scale, boxes))
    rest = other_ink(inked, boxes, ruled, scale)
    read_again = partial(read_crop, engine=engine, languages=languages)
    unruled = without_rules(page, inked, letters.height, boxes)
    phrases += list(
        _overlooked(flat._replace(picture=unruled), rest, phrases, pictures, read_again)
    )
    phrases = with_tiny_print_unread(without_specks(phrases, page, pictures))
    signatures = signatures_among(phrases, unruled, letters.height)
    phrases = [phrase for phrase in phrases if phrase not in signatures]

    found = spans_of([phrase for phrase in phrases if phrase.is_legible], unruled, scale)
    found = with_handwriting_plain(found, unruled, letters.height)
    spans = list(found.values())
    if not flat.steps and not _is_unsound(" ".join(s.text for s in known)):
        spans = _with_known(found, known)
    to_points = 1 / scale, 0, 0, 1 / scale, 0, 0
    spans = with_ticks(spans, ticks, then(upright, to_points))
    places = Places([span for span in spans if span.look])
    doubts = {p: moved(p.box, to_points) for p in phrases if p.doubted or _sureness(p) < _SPARSE}
    doubts = {p: box for p, box in doubts.items() if p.unknown is None and not places.meeting(box)}
    foreign = [(moved(p.box, to_points), p.unknown) for p in phrases if p.unknown is not None]
    frames = list(frames_on(inked, scale))
    sheet = Sheet(page.shape[1] / scale, page.shape[0] / scale, spans, ruled, frames)
    drawings = {
        moved(box, to_points): is_drawing(patch(rest, box), patch(inked, box)) for box in pictures
    }
    drawings = {box: own for box, own in drawings.items() if not is_shaded_cell(box, ruled)}
    sheet, blocks = without_pictures(sheet, drawings)
    sheet, notes = without_notes(sheet, found, scale)
    parted = with_heads_parted(with_sideways_heads_joined(sheet.spans, found), inked, scale)
    sheet = replace(sheet, spans=parted, rules=without_smears(sheet.rules, parted))
    sheet = with_level_rows(sheet, list(found), scale)
    notes += [Block("header" if s.is_watermark else "figure", s.text) for s in stamps if s.text]
    covered = [
        *stuck_stamps(inked, letters.height, boxes),
        *(s.box for s in stamps if s.covers_text),
    ]
    illegible = [stamp.box for stamp in stamps if not (stamp.text or stamp.is_watermark)]
    illegible += [phrase.box for phrase in signatures]
    grain = dark_grain(page, boxes) if ruled.vertical else ()
    illegible += [box for box in grain if is_in_grid(moved(box, to_points), ruled)]

    def to_page(points: Picture) -> Picture:
        return np.asarray(flat.back(points * scale) / scale + (left, top))

    return Scan(
        sheet,
        turns,
        _confidence(phrases),
        blocks + notes,
        unsure=[box for phrase, box in doubts.items() if phrase.is_legible]
        + [moved(box, to_points) for box in covered],
        unread=[box for phrase, box in doubts.items() if not phrase.is_legible]
        + [moved(box, to_points) for box in illegible],
        is_drawing=is_drawing(rest, inked),
        pieces=_pieces(sheet.spans, flat, scale),
        foreign=[(box, script) for box, script in foreign if not places.meeting(box)],
        words=printed_lines(found.values(), inked, scale, to_page)
        + tuple(spread_over(moved(s.box, to_points), s.text) for s in stamps if s.text),
    )


def _paper(colours: Picture, grey: Picture, scale: float, read: Read) -> tuple[Flat, list[Stamp]]:
    """Return the page flat and with only its own text, and the stamps that were lifted off it."""
    page = as_it_lies(without_show_through(without_halftone(grey), scale))
    clean, stamps = without_stamps(colours, page.picture, page.letters, read)
    return flattened(as_it_lies(clean) if stamps else page, colours), stamps


def _overlooked(
    page: Flat,
    rest: Picture,
    found: list[Phrase],
    pictures: list[Box],
    read: Callable[[Picture], str | None],
) -> Iterator[Phrase]:
    """Read the lines, and the lone digits, that are still in the `rest` of the ink."""
    lines = list(islice(missed_lines(page.picture, rest, page.letters.height), _MOST_MISSED))
    for box in lines:
        text = read(patch(page.picture, box)) or ""
        yield Phrase(text, box, _AGREES * bool(text))
    marks = lone_marks(page.picture, page.inked, rest, lines + [phrase.box for phrase in found])
    on_paper = (box for box in marks if not any(holds_centre(own, box) for own in pictures))
    for box in islice(on_paper, _MOST_MISSED):
        if (text := read(patch(page.picture, box)) or "").isdecimal():
            yield Phrase(text, box, _AGREES)


def _pieces(spans: list[Span], flat: Flat, scale: float) -> list[list[Span]]:
    """Sort the words by the piece of paper that they are on."""
    if len(flat.outlines) < 2 or not spans:
        return receipts_in(spans, flat.inked, scale)
    centres = flat.back(np.array([(span.centre, span.middle) for span in spans]) * scale)
    own = np.argmax([inside(corners, centres) for corners in flat.outlines], axis=0)
    return [list(compress(spans, own == at)) for at in np.unique(own)]


def _recognise(
    picture: Picture, letters: Lettering, engine: str, languages: tuple[str, ...]
) -> tuple[int, list[Phrase]]:
    if engine == "tesseract":
        from pdfmill.converter.ocr.recognition import tesseract

        return tesseract.read(picture, letters, "+".join(tesseract_languages(languages)))
    from pdfmill.converter.ocr.recognition import rapid

    return rapid.read(picture, letters, languages)


def _is_unsound(layer: str) -> bool:
    return is_garbled(layer) or is_misread(layer)


def _confidence(phrases: list[Phrase]) -> float | None:
    # The lines that no model reads have a warning of their own.
    phrases = [phrase for phrase in phrases if phrase.unknown is None]
    if not any(phrase.text.strip() for phrase in phrases):
        return None
    weights = [phrase.length for phrase in phrases]
    return round(float(np.average(list(map(_sureness, phrases)), weights=weights)), 3)


def _sureness(phrase: Phrase) -> float:
    """Of a script that it does not know, OCR reads only the punctuation, and is sure of it.

    So a line counts less if its text cannot fill its box.
    """
    if (length := phrase.length) <= SHORT:
        return phrase.confidence
    return phrase.confidence * min(1, sum(map(ems, phrase.text)) / (_FILLED * length))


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
