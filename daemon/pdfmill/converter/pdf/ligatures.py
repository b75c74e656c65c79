"""Ligatures that their font misnames, read from their strokes.

Calibri and Aptos join ti, tt, ft and others for which Unicode has no code. macOS then leaves the
glyph any name, as in "effec1ve" and "oWering", and Word may give it none.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pdfmill.converter.pdf.glyphs import Glyphs
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.scripts import UNNAMED
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import Look

if TYPE_CHECKING:
    from PIL.Image import Image

_EM = 80
"""Pixels, at which a glyph is drawn. The measures below are in ems."""
_HEIGHT, _WIDTH = (0.54, 0.85), (0.42, 1.1)
"""Of a ligature's ink above the baseline, and across."""
_WIDEST_TALL = 0.47
"""A small letter that is as tall as a ligature is narrower than this."""
_BAR = 0.39, 0.55
"""Above the baseline, where the crossbar of an f or a t lies."""
_WAIST = 0.15, 0.33
"""Above the baseline, where a ligature is nothing but its stems."""
_FOOT = 0.04
"""The height at which a t curls to the right."""
_ARM = 0.045
"""How far a crossbar or a curl reaches beyond its stem, at least."""
_LIGATURE = re.compile("f?f[ftijl]|[ft]?t[fti]")

_NO_LETTER = "\x00-\x08\x0e-\x1f\x7f-\x9f\u0180-\u01ff\ue000-\uf8ff\ufffd"
"""No name at all, or the glyph's number taken for a code, as Ɵ is for Calibri's ti."""
_BESIDE = "(?:(?<=[a-z].)|(?=[a-z]))"
_UNNAMED = re.compile(f"[{_NO_LETTER}]{_BESIDE}")
_STRANGER = re.compile(r"[!-`{-~](?<=[a-z].)(?=[a-z])")
_ANY = re.compile(f"[!-~]{_BESIDE}")
_LAST_F = re.compile("f(?![a-z])")
_F_STEP = 0.18, 0.35
"""From one italic f to the next."""

_Stem = tuple[float, float]
"""Its left and right edge."""


def spell_ligatures(glyphs: Glyphs, objects: Objects, view: View, foreign: str) -> None:
    """Respell each glyph within a word whose picture is that of a ligature."""
    read: dict[tuple[int, str, int], str] = {}
    for at in _suspects(glyphs, objects, foreign):
        look, name = glyphs.look(at), glyphs.text[at]
        if not look or look.angle or look.symbols or not (look.embedded and look.painted):
            continue
        ink, baseline = glyphs.ink(at), glyphs.baseline(at)
        if glyphs.letters[at] not in (name, UNNAMED) or not _fits(name, ink, baseline, look):
            continue
        # The letter itself may go by the same name.
        key = look.font, name, round(_EM * (ink[2] - ink[0]) / look.size)
        if key not in read:
            if glyphs.ink(max(0, at - 1)) == ink or glyphs.ink(at + 1) == ink:
                continue  # It has all its letters already.
            scale = _EM / look.size
            with objects.only(glyphs.runs(at, at + 1)):
                picture = view.render(scale, ink, annotated=False)
            read[key] = ligature_in(picture, scale * (baseline - ink[1]))
        if read[key]:
            glyphs.respell(at, read[key], Reason.LIGATURE_STROKES)


def restore_double_f(glyphs: Glyphs, objects: Objects) -> None:
    """PDFium takes an italic f that is painted by itself for a copy of the f that it overhangs."""
    if not any(look.italic for look in objects.looks):
        return
    for at in map(re.Match.start, _LAST_F.finditer(glyphs.text)):
        if not ((look := glyphs.look(at)) and look.italic and not look.angle):
            continue
        kept = glyphs.runs(at, min(at + 3, len(glyphs.text)))
        for run in glyphs.runs(at, at + 1):
            if run + 1 not in kept and run + 1 in objects.runs:
                shifts = [
                    b - a for a, b in zip(glyphs.ink(at), objects.ink_of(run + 1), strict=True)
                ]
                if _is_next_f(*(shift / look.size for shift in shifts)):
                    glyphs.respell(at, "ff", Reason.DOUBLE_F)


def _is_next_f(left: float, top: float, right: float, bottom: float) -> bool:
    """Tell whether ink whose edges are shifted by so much is the same letter, one step on."""
    is_same_shape = max(abs(right - left), abs(top), abs(bottom)) < _ARM
    return is_same_shape and _F_STEP[0] < left < _F_STEP[1]


def _suspects(glyphs: Glyphs, objects: Objects, foreign: str) -> Iterator[int]:
    text = glyphs.text
    if glyphs.controls or (foreign and re.search(f"[{_NO_LETTER}]", foreign)):
        yield from map(re.Match.start, _UNNAMED.finditer(text))
    if not any(look.ligatures for look in objects.looks):
        return
    if "ti" in text:
        # A name that stands within one word may begin another.
        names = re.escape("".join(set(_STRANGER.findall(text))))
        found = re.finditer(f"[{names}]{_BESIDE}", text) if names else ()
    else:  # The commonest of them is missing, and may go by the name of a small letter.
        found = _ANY.finditer(text)
    for at in map(re.Match.start, found):
        if (look := glyphs.look(at)) and look.ligatures:
            yield at


def _fits(name: str, ink: Box, baseline: float, look: Look) -> bool:
    height, width = (baseline - ink[1]) / look.size, (ink[2] - ink[0]) / look.size
    is_itself = name in "bdfhklt" and width < _WIDEST_TALL
    return _HEIGHT[0] < height < _HEIGHT[1] and _WIDTH[0] < width < _WIDTH[1] and not is_itself


def ligature_in(picture: "Image", baseline: float) -> str:
    """Return the letters of a glyph that is two or three stems and a crossbar, or nothing.

    `baseline` is in pixels from the top of the picture, which shows just the glyph's ink.
    """
    pixels, width = picture.tobytes(), picture.width
    middle = (min(pixels) + 255) // 2
    ink = pixels.translate(bytes(level < middle for level in range(256)))

    def strokes(height: float) -> list[_Stem]:
        row = round(baseline - height * _EM)
        found = re.finditer(b"\x01+", ink[row * width : (row + 1) * width] if row >= 0 else b"")
        return [(stroke.start() / _EM, stroke.end() / _EM) for stroke in found]

    waist = [strokes(height) for height in _heights(_WAIST)]
    stems = waist[0]
    if {len(row) for row in waist} not in ({2}, {3}):
        return ""
    slant = (sum(waist[-1][0]) - sum(stems[0])) / 2 / (_WAIST[1] - _WAIST[0])

    def arms(stem: _Stem, height: float) -> tuple[float, float] | None:
        """Return how far the ink at a height reaches to the left and the right of the stem."""
        left, right = (edge + slant * (height - _WAIST[0]) for edge in stem)
        met = (s for s in strokes(height) if s[0] < (left + right) / 2 < s[1])
        return next(((left - start, end - right) for start, end in met), None)

    # The bar crosses the first stem, as that of an H or a P does not.
    crossings = ((height, arms(stems[0], height)) for height in _heights(_BAR))
    if not (bar := [h for h, own in crossings if own and own[0] > _ARM / 2 and own[1] > _ARM]):
        return ""

    def letter(stem: _Stem) -> str:
        crossed, foot = arms(stem, bar[len(bar) // 2]), arms(stem, _FOOT)
        is_tall = arms(stem, bar[-1] + _ARM)
        if not (crossed and foot):
            return "?"
        if crossed[1] < _ARM:
            return "l" if is_tall else "j" if arms(stem, -2 * _FOOT) else "i"
        return "?" if not is_tall else "t" if foot[1] - max(foot[0], 0) > _ARM else "f"

    letters = "".join(map(letter, stems))
    return letters if _LIGATURE.fullmatch(letters) else ""


def _heights(between: tuple[float, float]) -> list[float]:
    """Return the height of each row of pixels."""
    return [row / _EM for row in range(round(between[0] * _EM), round(between[1] * _EM))]
