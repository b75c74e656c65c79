"""The text that a page has already: an earlier OCR's goes, and what is typeset stays."""

from collections.abc import Sequence
from enum import Enum
from typing import Any

from pypdf import PageObject, PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject
from pypdfium2 import raw

from pdfmill.converter.opening.pdf_objects import dictionary_of
from pdfmill.converter.pdf.view import View
from pdfmill.converter.searchable.objects import added
from pdfmill.converter.text.garbled import is_garbled, is_misread
from pdfmill.model import PrintedLine, PrintedWord
from pdfmill.model.geometry import around, inverse, moved_point

_INVISIBLE = 3
"""The mode of rendering text."""
_SHOW = (b"Tj", b"TJ", b"'", b'"')
_DEEPEST_FORM = 8
_SCALE = 1.5
"""Pixels to the point, at which a page is compared with and without some text."""


class Unseen(Enum):
    """How much of a page's text cannot be seen. Each takes in those after it."""

    ALL = "all of it"
    UNDER = "what is painted before its last picture"
    INVISIBLE = "what is not painted"


def hide_unseen(view: View) -> Unseen | None:
    """Turn off, for PDFium, as much text as leaves the page's look the same, and say how much."""
    kinds = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE
    objects = list(view.page.get_objects(kinds, max_depth=_DEEPEST_FORM + 1))
    texts = {at: each for at, each in enumerate(objects) if each.type == raw.FPDF_PAGEOBJ_TEXT}
    if not texts:
        return None
    last_picture = max(set(range(len(objects))) - texts.keys(), default=0)
    invisible = {at for at in texts if raw.FPDFTextObj_GetTextRenderMode(texts[at]) == _INVISIBLE}
    under = invisible | {at for at in texts if at < last_picture}
    look = view.render(_SCALE)
    for unseen, hidden in zip(Unseen, (set(texts), under, invisible), strict=True):
        for at, text in texts.items():
            raw.FPDFPageObj_SetIsActive(text, at not in hidden)
        if hidden and (hidden == invisible or view.render(_SCALE) == look):
            return unseen
    return None


def not_in_layer(lines: Sequence[PrintedLine], view: View) -> list[PrintedLine]:
    """Leave out the words that lie on sound text, which would then be found twice."""
    layer, back = view.page.get_textpage(), inverse(view.matrix)
    text = layer.get_text_range()
    is_sound = text.strip() and not is_garbled(text) and not is_misread(text)

    def is_new(word: PrintedWord, size: float) -> bool:
        start, end = (complex(*moved_point(each, back)) for each in (word.start, word.end))
        rise = (end - start) / (abs(end - start) or 1) * 0.5j * size
        corners = (start + rise / 2, end + rise, start + rise, end + rise / 2)
        under = layer.get_text_bounded(*around((c.real, c.imag, c.real, c.imag) for c in corners))
        return 2 * len(under.strip()) <= len(word.text)

    kept = (
        line._replace(words=tuple(w for w in line.words if not is_sound or is_new(w, line.size)))
        for line in lines
    )
    return [line for line in kept if line.words]


def remove_text(page: PageObject, unseen: Unseen, writer: PdfWriter) -> None:
    """Do to the file what `hide_unseen` did for PDFium."""
    contents, resources = page.get_contents(), dictionary_of(page, "/Resources")
    assert contents is not None
    pictures = _pictures(contents, resources, writer) if unseen is Unseen.UNDER else 0
    data, page[NameObject("/Resources")] = _Remover(unseen, pictures, writer).run(
        contents, resources
    )
    page[NameObject("/Contents")] = added(writer, data)


class _Remover:
    """Goes through one page. A form is copied before it is changed, as other pages may share it."""

    def __init__(self, unseen: Unseen, pictures: int, writer: PdfWriter) -> None:
        self._unseen, self._writer = unseen, writer
        self._pictures_to_come = pictures

    def run(
        self, content: ContentStream, resources: DictionaryObject, mode: int = 0, depth: int = 0
    ) -> tuple[bytes, DictionaryObject]:
        """Return the content without that text, and the resources that it then needs."""
        drawn, saved = DictionaryObject(dictionary_of(resources, "/XObject")), []
        kept: list[tuple[Any, bytes]] = []
        for operands, operator in content.operations:
            if operator == b"q":
                saved.append(mode)
            elif operator == b"Q" and saved:
                mode = saved.pop()
            elif operator == b"Tr":
                mode = int(operands[0])
            elif operator == b"Tf" and self._unseen is Unseen.ALL:
                continue
            elif operator in _SHOW and self._is_unseen(mode):
                kept += [([], b"T*")] * (operator in (b"'", b'"'))
                continue
            elif _is_picture(operator, operands, resources):
                self._pictures_to_come -= 1
            elif (form := _form(operator, operands, resources)) and depth < _DEEPEST_FORM:
                inner = dictionary_of(form, "/Resources") or resources
                data, inner = self.run(ContentStream(form, self._writer), inner, mode, depth + 1)
                entries = DictionaryObject({**form, NameObject("/Resources"): inner})
                drawn[operands[0]] = added(self._writer, data, entries)
            kept.append((operands, operator))
        content.operations = kept
        needed = DictionaryObject({**resources, NameObject("/XObject"): drawn})
        if self._unseen is Unseen.ALL:
            needed.pop("/Font", None)
        return content.get_data(), needed

    def _is_unseen(self, mode: int) -> bool:
        return self._unseen is Unseen.ALL or mode == _INVISIBLE or self._pictures_to_come > 0


def _pictures(
    content: ContentStream, resources: DictionaryObject, writer: PdfWriter, depth: int = 0
) -> int:
    count = 0
    for operands, operator in content.operations:
        count += _is_picture(operator, operands, resources)
        if (form := _form(operator, operands, resources)) and depth < _DEEPEST_FORM:
            inner = dictionary_of(form, "/Resources") or resources
            count += _pictures(ContentStream(form, writer), inner, writer, depth + 1)
    return count


def _drawn(operator: bytes, operands: Any, resources: DictionaryObject) -> DictionaryObject:
    is_drawn = operator == b"Do" and operands
    return (
        dictionary_of(dictionary_of(resources, "/XObject"), operands[0])
        if is_drawn
        else DictionaryObject()
    )


def _is_picture(operator: bytes, operands: Any, resources: DictionaryObject) -> bool:
    kind = _drawn(operator, operands, resources).get("/Subtype")
    return operator == b"INLINE IMAGE" or kind == "/Image"


def _form(operator: bytes, operands: Any, resources: DictionaryObject) -> Any:
    drawn = _drawn(operator, operands, resources)
    return drawn if drawn.get("/Subtype") == "/Form" else None
