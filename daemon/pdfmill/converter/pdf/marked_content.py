"""The marks around a page's runs: layers, artifacts, and places in the structure tree."""

import ctypes
from itertools import repeat
from typing import Any, NamedTuple

from pypdfium2 import raw

from pdfmill.converter.pdf.native import Handle, pdfium, string
from pdfmill.converter.pdf.objects import Objects

Marking = tuple[str, str, int]
"""An object's layer, its kind of artifact, and its number in the structure tree."""


class _Mark(NamedTuple):
    layer: str = ""
    artifact: str = ""
    replaces_text: bool = False


class MarkedContent:
    """Reads each of a page's marks once, however many objects it holds."""

    def __init__(self, objects: Objects, *, tagged: bool) -> None:
        self._objects, self._tagged = objects, tagged
        self._marks: dict[Handle | None, _Mark] = {None: _Mark()}
        self._forms: dict[tuple[Handle, ...], Marking] = {}

    def of(self, handles: list[Handle]) -> list[Marking]:
        """With what each takes from the forms around it."""
        found = self._own(handles)
        for at, handle in enumerate(handles if self._objects.has_forms else ()):
            if forms := self._objects.context(handle).forms:
                own, outer = found[at], self._of_forms(forms)
                found[at] = own[0] or outer[0], own[1] or outer[1], outer[2]
        return found

    def cluster(self, run: Handle) -> Handle | None:
        """The mark that gives one text for this object and its neighbours, if there is one."""
        count = pdfium.FPDFPageObj_CountMarks(run)
        marks = map(pdfium.FPDFPageObj_GetMark, repeat(run), range(count))
        return next((mark for mark in marks if self._mark(mark).replaces_text), None)

    def _of_forms(self, forms: tuple[Handle, ...]) -> Marking:
        if forms not in self._forms:
            layers, artifacts, contents = zip(*self._own(list(forms)), strict=True)
            layer = max(layers) or f"form {forms[-1]}" * self._objects.may_have_layered_forms()
            self._forms[forms] = layer, max(artifacts), contents[0]
        return self._forms[forms]

    def _own(self, handles: list[Handle]) -> list[Marking]:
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
        tagged = depth and self._tagged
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
