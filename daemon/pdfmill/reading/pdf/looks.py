"""How each run of text is set: its font, size, colour, direction, clip, layer and tag."""

import ctypes
import math
import re
import struct
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from pdfmill.model import Box
from pdfmill.reading.facts import Look
from pdfmill.reading.pdf.native import Handle, fetch, pdfium, string
from pdfmill.reading.pdf.objects import Objects
from pdfmill.reading.pdf.tags import read_tags
from pdfmill.reading.pdf.view import View

_BOLD = re.compile(
    r"(?i)bold|black|heavy|demi(?!light)|-medi(ital)?$|[-.,]bd?i?t?$|(cm|sf|ec)(ss|s)?bx?(ti|sl)?\d"
)
_ITALIC = re.compile(
    r"(?i)ital|obli|kursiv|slant|[-.,](bd?|bold)?it?$|(cm|sf|ec)(bx)?(ti|sl|bi|si)\d"
)
_MONO = re.compile(
    r"(?i)mono(?!type)|lettergothic|courier|consol|menlo|monaco|typewriter|code(pro|\b)|monl"
    r"|(cm|sf|ec|tx)s?l?tt"
)
_MATHS = re.compile(r"(?i)math|symbol|cm(mi|sy|ex)|ms[ab]m|(tx|px|mt)(mi|sy)")
_SYMBOLS = re.compile(r"(?i)(symbol|wingdings(?![ -]?[23])|cmsy|cmex)")
_FIXED_PITCH, _SLANTED, _FORCE_BOLD = 1, 1 << 6, 1 << 18
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_SKEW = 6
"""Degrees. Text that leans less is upright, as on a scan that was fed askew."""
_SHEAR = 0.12
"""A font that is sheared by more than this is made italic."""


class _Font(NamedTuple):
    bold: bool
    italic: bool
    mono: bool
    symbols: str


class _Mark(NamedTuple):
    layer: str = ""
    artifact: str = ""
    replaces_text: bool = False


class Looks(dict[Handle, Look]):
    """By text object. Runs that are set alike share one Look."""

    def __init__(self, view: View, objects: Objects, layer: Handle) -> None:
        super().__init__()
        self._view, self._objects, self._layer = view, objects, layer
        self._tags = read_tags(view)
        self._known: dict[tuple[Any, ...], Look] = {}
        self._fonts: dict[Handle, _Font] = {}
        self._marks: dict[Handle | None, _Mark] = {None: _Mark()}
        self._form_marks: dict[tuple[Handle, ...], tuple[str, str, int]] = {(): ("", "", -1)}

    def learn(self, runs: Iterable[Handle | None], characters: Iterable[int]) -> None:
        """Each text object comes with one of its characters."""
        new = {run: at for run, at in zip(runs, characters, strict=True) if run and run not in self}
        if not new:
            return
        handles, count = list(new), len(new)
        # As bytes, which are quicker to compare than numbers. The shift is left out.
        matrices = fetch(
            "FPDFText_GetMatrix", count, "ffffff", repeat(self._layer), new.values(), read="16s8x"
        )
        keys = zip(
            map(pdfium.FPDFTextObj_GetFont, handles),
            map(pdfium.FPDFText_GetFontSize, repeat(self._layer), new.values()),
            matrices,
            fetch("FPDFPageObj_GetFillColor", count, "I I I I", handles, read="16s"),
            map(pdfium.FPDFTextObj_GetTextRenderMode, handles),
            self._objects.clips(handles),
            self._marked(handles),
            strict=True,
        )
        known = self._known
        for handle, key in zip(handles, keys, strict=True):
            self[handle] = known.get(key) or known.setdefault(key, self._look(*key))

    def cluster(self, run: Handle) -> Handle | None:
        """The mark that gives one text for this object and its neighbours, if there is one."""
        count = pdfium.FPDFPageObj_CountMarks(run)
        marks = map(pdfium.FPDFPageObj_GetMark, repeat(run), range(count))
        return next((mark for mark in marks if self._mark(mark).replaces_text), None)

    def _look(
        self,
        font: Handle,
        size: float,
        matrix: tuple[bytes],
        fill: tuple[bytes],
        mode: int,
        clip: Box | None,
        marked: tuple[str, str, int],
    ) -> Look:
        if font not in self._fonts:
            name = string(pdfium.FPDFFont_GetBaseFontName, font, encoding="latin-1")
            self._fonts[font] = _font(name, pdfium.FPDFFont_GetFlags(font))
        bold, italic, mono, symbols = self._fonts[font]
        (a, b, c, d), (layer, artifact, content) = struct.unpack("4f", *matrix), marked
        along, page = math.hypot(a, b) or 1, self._view.matrix
        sign = math.copysign(1, size)
        heading = math.atan2(sign * (a * page[1] + b * page[3]), sign * (a * page[0] + b * page[2]))
        angle = round(math.degrees(heading))
        square = 90 * round(angle / 90)
        height = abs(a * d - b * c) / along
        painted = mode not in _UNPAINTED
        return Look(
            max(0.1, round(abs(size) * height, 1)),
            bold=painted and (bold or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE),
            italic=painted and (italic or abs(a * c + b * d) / along > _SHEAR * height),
            mono=painted and mono,
            colour=(0, 0, 0, 255) if mode in _OUTLINED else struct.unpack("4I", *fill),
            painted=painted,
            angle=(square if abs(angle - square) < _SKEW else angle) % 360,
            layer=layer,
            clip=clip,
            tag=self._tags.get(content),
            artifact=artifact,
            symbols=symbols,
        )

    def _marked(self, handles: list[Handle]) -> list[tuple[str, str, int]]:
        """Each object's layer, its kind of artifact, and its number in the structure tree."""
        found = self._own_marks(handles)
        for at, handle in enumerate(handles if self._objects.has_forms else ()):
            forms = self._objects.context(handle).forms
            if forms not in self._form_marks:
                layers, artifacts, contents = zip(*self._own_marks(list(forms)), strict=True)
                layer = max(layers) or f"form {forms[-1]}" * self._objects.may_have_layered_forms()
                self._form_marks[forms] = layer, max(artifacts), contents[0]
            own, outer = found[at], self._form_marks[forms]
            found[at] = own[0] or outer[0], own[1] or outer[1], outer[2] if forms else own[2]
        return found

    def _own_marks(self, handles: list[Handle]) -> list[tuple[str, str, int]]:
        depth = max(map(pdfium.FPDFPageObj_CountMarks, handles), default=0)
        layers, artifacts = [""] * len(handles), [""] * len(handles)
        for level in range(depth):
            marks = list(map(pdfium.FPDFPageObj_GetMark, handles, repeat(level)))
            telling = {
                m: mark for m in set(marks) if (mark := self._mark(m)).layer or mark.artifact
            }
            for at, handle in enumerate(marks if telling else ()):
                if handle in telling:
                    layers[at] += telling[handle].layer
                    artifacts[at] = telling[handle].artifact or artifacts[at]
        tagged = depth and self._tags
        contents = map(pdfium.FPDFPageObj_GetMarkedContentID, handles) if tagged else repeat(-1)
        return list(zip(layers, artifacts, contents, strict=False))

    def _mark(self, handle: Handle | None) -> _Mark:
        if handle not in self._marks:
            name = _mark_string(pdfium.FPDFPageObjMark_GetName, handle)
            value = pdfium.FPDFPageObjMark_GetParamStringValue
            if name == "OC":
                mark = _Mark(layer=f"layer {_mark_string(value, handle, b'Name')}")
            elif name == "Artifact":
                mark = _Mark(artifact=_mark_string(value, handle, b"Subtype") or name)
            else:
                kind = pdfium.FPDFPageObjMark_GetParamValueType(handle, b"ActualText")
                mark = _Mark(replaces_text=kind == raw.FPDF_OBJECT_STRING)
            self._marks[handle] = mark
        return self._marks[handle]


def _mark_string(function: Any, *arguments: Any) -> str:
    def sized(*all_but_length: Any) -> int:
        length = ctypes.c_ulong()
        return length.value if function(*all_but_length, ctypes.byref(length)) else 0

    return string(sized, *arguments)


@lru_cache(maxsize=256)
def _font(name: str, flags: int) -> _Font:
    name, flags = name.rpartition("+")[2], max(flags, 0)
    symbols = found[1].lower() if (found := _SYMBOLS.match(name)) else ""
    if symbols or _MATHS.search(name):  # A variable's slant is no emphasis.
        return _Font(bold=False, italic=False, mono=False, symbols=symbols)
    return _Font(
        bool(_BOLD.search(name) or flags & _FORCE_BOLD),
        bool(_ITALIC.search(name) or flags & _SLANTED),
        bool(_MONO.search(name) or flags & _FIXED_PITCH),
        symbols,
    )
