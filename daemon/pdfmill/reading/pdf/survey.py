"""What each page holds, whatever an engine makes of it. Runs in a child."""

import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pdfmill.markdown.quality import UNREADABLE, is_garbled, odd_share
from pdfmill.model import Survey
from pdfmill.reading.pdf.pixels import View, Viewer
from pdfmill.reading.pdf.textlayer import Layer, layers

_STAMP = 25
"""So few characters are a page number or a stamp, and say nothing of the rest of the page."""
_SPARSE = 200
"""So few may be the header and footer around a scan."""
_GLANCE = 700
"""The long side, in pixels, of the picture in which ink is looked for."""
_SPECKS = 60
"""Up to this many pixels of sharp edge are dust. One short word has more."""
_RULE = 12
"""A straight stroke longer than this many points is no part of a letter."""
_LATEX = re.compile(r"\$[^$\\{\s]*(?:\\[A-Za-z]{2}|[_^]\{)[^$]*\$")
"""How liteparse writes a formula of TeX's."""
_LEADER = re.compile(r"[._]{5,}")
_MATHS = re.compile(r"[∀-⋿⟨⟩⟶-⟿\U0001d400-\U0001d7ff]")


def survey(path: Path, pages: tuple[int, ...], password: str | None) -> list[Survey]:
    """`tables` is left False: finding them is the built-in engine's work."""
    with closing(Viewer(path, password)) as viewer:
        return [survey_page(layer, viewer) for layer in layers(path, pages, password)]


def survey_page(layer: Layer, viewer: Viewer) -> Survey:
    with viewer.view(layer) as view:
        return replace(_survey(layer, view), typed=tuple(view.typed()))


def _survey(layer: Layer, view: View) -> Survey:
    text = " ".join([item.text for item in layer.items])
    latex = 0
    if "$" in text:
        text, latex = _LATEX.subn("x", text)
    if "....." in text or "_____" in text:
        text = _LEADER.sub(" ", text)
    characters = len(text) - text.count(" ")
    found = Survey(
        characters=characters,
        unreadable=len(UNREADABLE.findall(text)),
        inked=characters > 0,
        formulas=latex + (0 if text.isascii() else len(_MATHS.findall(text))) >= 5,
    )
    if is_garbled(text) or _has_outlines(layer, characters):
        return replace(found, inked=True, needs_ocr=True)
    # A layer that another OCR left on a scan is held to a higher standard than typeset text.
    shoddy = not latex and odd_share(text) > 0.25
    if characters >= _SPARSE and not shoddy:
        return found
    if not view.width or not view.height:  # Cropped to nothing.
        return found
    cover = _image_cover(view)
    if shoddy and cover > 0.8:
        return replace(found, needs_ocr=True)
    if characters >= _SPARSE or (characters >= _STAMP and cover < 0.3):
        return found
    unread = _has_unread_ink(view, layer, on_paper=characters >= _STAMP and cover < 0.9)
    return replace(found, inked=found.inked or unread, needs_ocr=unread)


def _has_outlines(layer: Layer, characters: int) -> bool:
    """Whether more letters are drawn as shapes than are written. A chart's dots are all alike."""
    shapes = layer.drawing.shapes
    least = max(characters, 100)
    if len(shapes) < least:
        return False
    boxes = [shape.bbox for shape in shapes if shape.fill and shape.has_curve and not shape.stroke]
    sizes = [(round(b.width, 1), round(b.height, 1)) for b in boxes if 3 < b.height < 20]
    return len(sizes) > 0.6 * least and len(set(sizes)) > 12


def _image_cover(view: View) -> float:
    area = sum((right - left) * (bottom - top) for _, (left, top, right, bottom) in view.pictures())
    return float(area / (view.width * view.height))


def _has_unread_ink(view: View, layer: Layer, *, on_paper: bool) -> bool:
    """Whether the page shows sharp marks, away from its text layer and its edges.

    With `on_paper`, a page that is largely photograph does not count.
    """
    from PIL import ImageChops

    image = view.render(_GLANCE / max(view.width, view.height))
    if on_paper and sum(image.histogram()[200:]) < 0.8 * image.width * image.height:
        return False
    # Only what is sharp both across and down counts, which leaves out rules and page edges.
    across = ImageChops.difference(image, ImageChops.offset(image, 2, 0))
    down = ImageChops.difference(image, ImageChops.offset(image, 0, 2))
    edges = ImageChops.darker(across, down)
    scale = image.width / view.width
    for item in layer.items:
        box = item.x - 2, item.y - 3, item.x + item.width + 4, item.y + item.height + 4
        edges.paste(0, tuple(round(at * scale) for at in box))
    for line in layer.drawing.lines:  # Where the rules of a table cross, they are sharp both ways.
        (left, right), (top, bottom) = sorted((line.x1, line.x2)), sorted((line.y1, line.y2))
        if line.stroke and max(right - left, bottom - top) > _RULE:
            edges.paste(
                0, tuple(round(at * scale) for at in (left - 4, top - 4, right + 5, bottom + 5))
            )
    return sum(edges.histogram()[28:]) > _SPECKS
