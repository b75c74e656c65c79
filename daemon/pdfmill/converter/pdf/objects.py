"""The things that a page paints, in order, with forms opened up and clips worked out."""

import functools
import re
from collections.abc import Iterator, Set
from contextlib import AbstractContextManager, contextmanager
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from pypdfium2 import raw

from pdfmill.converter.pdf.native import Handle, fetch, handle_of, pdfium
from pdfmill.converter.pdf.view import View
from pdfmill.model import Box
from pdfmill.model.geometry import Matrix, moved, overlap, then, within_reach

_DEEPEST_FORM = 32
_LAYERED_FORM = re.compile(rb"/OC[\s<]")


class Context(NamedTuple):
    """What an object takes from the forms around it."""

    matrix: Matrix
    """To the page as it is shown."""
    clip: Box | None = None
    forms: tuple[Handle, ...] = ()


class Objects:
    """The runs of text, paths, pictures and forms of one open page."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._top = Context(view.matrix)
        self._contexts: dict[Handle, Context] = {}
        self._clips: dict[Handle, Box] = {}
        self.handles: list[Handle] = []
        """In the order of painting."""
        self.kinds: list[int] = []
        page = handle_of(view.page.raw)
        count = pdfium.FPDFPage_CountObjects(page)
        self._add(list(map(pdfium.FPDFPage_GetObject, repeat(page), range(count))), self._top)
        self.order = dict(zip(self.handles, range(len(self.handles)), strict=True))
        self.has_forms = bool(self._contexts)

    def of_kind(self, wanted: int) -> list[Handle]:
        if wanted not in self.kinds:
            return []
        return [h for h, kind in zip(self.handles, self.kinds, strict=True) if kind == wanted]

    def context(self, handle: Handle) -> Context:
        return self._contexts.get(handle, self._top)

    def boxes(self, handles: list[Handle]) -> list[Box]:
        """Of their ink, whatever clips it."""
        bounds = fetch("FPDFPageObj_GetBounds", len(handles), "f f f f", handles)
        contexts = map(self._contexts.get, handles, repeat(self._top))
        return [within_reach(moved(box, c.matrix)) for box, c in zip(bounds, contexts, strict=True)]

    def clips(self, handles: list[Handle]) -> list[Box | None]:
        """The box outside which each paints nothing."""
        clips = list(map(pdfium.FPDFPageObj_GetClipPath, handles))
        counts = list(map(pdfium.FPDFClipPath_CountPaths, clips))
        if not self._contexts and max(counts, default=0) <= 0:
            return [None] * len(handles)
        contexts = map(self._contexts.get, handles, repeat(self._top))
        return [
            self._clip(clip, count, context) if count > 0 else context.clip
            for clip, count, context in zip(clips, counts, contexts, strict=True)
        ]

    @contextmanager
    def without(self, handles: Set[Handle]) -> Iterator[None]:
        """Leave these out of the page's pictures and its text for a while."""
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, False)
        try:
            yield
        finally:
            for handle in handles:
                pdfium.FPDFPageObj_SetIsActive(handle, True)

    def only(self, handles: Set[Handle]) -> AbstractContextManager[None]:
        """Leave all else out."""
        return self.without(self.order.keys() - handles - {*self.of_kind(raw.FPDF_PAGEOBJ_FORM)})

    def may_have_layered_forms(self) -> bool:
        """PDFium does not tell which forms are on a layer, but the file shows whether any is."""
        return bool(self._view.path and _names_layer(self._view.path))

    def _add(self, handles: list[Handle], context: Context) -> None:
        kinds = list(map(pdfium.FPDFPageObj_GetType, handles))
        if context.forms:
            self._contexts.update(zip(handles, repeat(context)))
        if raw.FPDF_PAGEOBJ_FORM not in kinds or len(context.forms) > _DEEPEST_FORM:
            self.handles += handles
            self.kinds += kinds
            return
        for handle, kind in zip(handles, kinds, strict=True):
            self.handles.append(handle)
            self.kinds.append(kind)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                [matrix] = fetch("FPDFPageObj_GetMatrix", 1, "ffffff", [handle])
                [clip] = self.clips([handle])
                count = pdfium.FPDFFormObj_CountObjects(handle)
                self._add(
                    list(map(pdfium.FPDFFormObj_GetObject, repeat(handle), range(count))),
                    Context(then(matrix, context.matrix), clip, (*context.forms, handle)),
                )

    def _clip(self, clip: Handle, count: int, context: Context) -> Box | None:
        box = context.clip
        for path in range(count):
            # Objects under one clip share its points, so the first point names it.
            if (first := pdfium.FPDFClipPath_GetPathSegment(clip, path, 0)) is None:
                continue
            if first not in self._clips:
                size = pdfium.FPDFClipPath_CountPathSegments(clip, path)
                parts = map(
                    pdfium.FPDFClipPath_GetPathSegment, repeat(clip), repeat(path), range(size)
                )
                xs, ys = zip(*fetch("FPDFPathSegment_GetPoint", size, "f f", parts), strict=True)
                around = min(xs), min(ys), max(xs), max(ys)
                self._clips[first] = within_reach(moved(around, context.matrix))
            box = overlap(box, self._clips[first]) if box else self._clips[first]
        return box


def _names_layer(path: Path) -> bool:
    status = path.stat()
    return _search_for_layer(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@functools.lru_cache(maxsize=4)
def _search_for_layer(path: Path, version: object) -> bool:
    """A form is a stream, and a stream's dictionary is never compressed or encrypted."""
    with path.open("rb") as file:
        end = b""
        while block := file.read(2**20):
            if _LAYERED_FORM.search(end + block):
                return True
            end = block[-3:]
    return False
