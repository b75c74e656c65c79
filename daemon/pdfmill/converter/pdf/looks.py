"""How each run of text is set: its font, size, colour, direction, clip, layer and tag."""

import math
import struct
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from itertools import repeat

from pypdfium2 import raw

from pdfmill.converter.pdf.fonts import Font, font_named
from pdfmill.converter.pdf.marked_content import MarkedContent, Marking
from pdfmill.converter.pdf.native import Handle, TextPage, fetch, pdfium, string
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.tags import read_tags
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.facts import BLACK, Look, Tag
from pdfmill.model.geometry import FAR, Matrix

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_FILLED = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_CLIP)
_SKEW = 6
"""Degrees. Text that leans less is upright, as on a scan that was fed askew."""
_SHEAR = 0.12
"""A font that is sheared by more than this is made italic."""


class Looks(dict[Handle, Look]):
    """By text object. Runs that are set alike share one Look."""

    def __init__(self, view: View, objects: Objects, text_page: TextPage) -> None:
        super().__init__()
        self._objects, self._text_page = objects, text_page
        tags = read_tags(view)
        self.marks = MarkedContent(objects, tagged=bool(tags))
        self._look = cache(partial(_look, view.matrix, tags, cache(_font)))

    def learn(self, runs: Iterable[Handle], characters: Iterable[int]) -> None:
        """Each text object comes with one of its characters."""
        new = {run: at for run, at in zip(runs, characters, strict=True) if run and run not in self}
        if not new:
            return
        handles, places, count, page = list(new), new.values(), len(new), repeat(self._text_page)
        looks = map(
            self._look,
            map(pdfium.FPDFTextObj_GetFont, handles),
            map(pdfium.FPDFText_GetFontSize, page, places),
            # As bytes, which are quicker to compare than numbers. The shift is left out.
            fetch("FPDFText_GetMatrix", count, "ffffff", page, places, read="16s8x"),
            fetch("FPDFText_GetFillColor", count, "I I I I", page, places, read="16s"),
            map(pdfium.FPDFTextObj_GetTextRenderMode, handles),
            self._objects.clips(handles),
            self.marks.of(handles),
        )
        self.update(zip(handles, looks, strict=True))


def _look(
    page: Matrix,
    tags: Mapping[int, Tag],
    font_of: Callable[[Handle], tuple[Font, bool]],
    font: Handle,
    size: float,
    matrix: tuple[bytes],
    fill: tuple[bytes],
    mode: int,
    clip: Box | None,
    marked: Marking,
) -> Look:
    (bold, italic, mono, symbols), embedded = font_of(font)
    layer, artifact, content = marked
    em, angle, is_sheared = _setting(size, *matrix, page)
    colour = BLACK if mode in _OUTLINED else struct.unpack("4I", *fill)
    painted = mode not in _UNPAINTED and (colour[3] > 0 or mode not in _FILLED)
    return Look(
        em,
        bold=painted and (bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE),
        italic=painted and (italic or is_sheared),
        mono=painted and mono,
        colour=colour,
        painted=painted,
        angle=angle,
        layer=layer,
        clip=clip,
        tag=tags.get(content),
        artifact=artifact,
        symbols=symbols,
        embedded=embedded,
    )


def _font(font: Handle) -> tuple[Font, bool]:
    """And whether it is embedded."""
    name = string(pdfium.FPDFFont_GetBaseFontName, font, encoding="latin-1")
    is_embedded = bool(pdfium.FPDFFont_GetIsEmbedded(font))
    return font_named(name, pdfium.FPDFFont_GetFlags(font)), is_embedded


@lru_cache(maxsize=1024)
def _setting(size: float, matrix: bytes, page: Matrix) -> tuple[float, int, bool]:
    """The em and the angle of text as the page shows it, and whether it is sheared."""
    a, b, c, d = (size * number for number in struct.unpack("4f", matrix))
    along = math.hypot(a, b)
    em = abs(a * d - b * c) / along if along else 0
    if not 0 < em < FAR:  # It paints nothing legible, and is taken for a speck.
        return 0.1, 0, False
    angle = round(math.degrees(math.atan2(a * page[1] + b * page[3], a * page[0] + b * page[2])))
    square = 90 * round(angle / 90)
    angle = square if abs(angle - square) < _SKEW else angle
    return max(0.1, round(em, 1)), angle % 360, abs(a * c + b * d) / along > _SHEAR * em
