"""A copy of a PDF in which the words that OCR read can be found and selected. Runs in a child.

All that shows is copied as it is encoded. Only text that cannot be seen changes.
"""

from collections.abc import Sequence
from pathlib import Path

import pypdfium2
from pypdf import PageObject, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, PdfObject

from pdfmill.converter.opening.pdf_objects import dictionary_of, unlocked
from pdfmill.converter.pdf.view import View, views
from pdfmill.converter.searchable.font import Font
from pdfmill.converter.searchable.layer import layer, lines_in
from pdfmill.converter.searchable.objects import added
from pdfmill.converter.searchable.old_text import Unseen, hide_unseen, not_in_layer, remove_text
from pdfmill.model import Page, PrintedLine

_GROWTH, _FONT = 1.1, 2000
"""A copy may be so many times as large as its original, and so many bytes more."""


def write_searchable(
    source: Path, password: str | None, pages: Sequence[Page], target: Path
) -> None:
    """`pages` are those that OCR read. The copy is locked with the `password`, if there is one."""
    font, layers, stale = Font(), {}, dict[int, Unseen]()
    for page, view in zip(pages, views(source, [p.number for p in pages], password), strict=True):
        if _replaces_layer(page) and (unseen := hide_unseen(view)):
            stale[page.number] = unseen
        if lines := not_in_layer(_words(page), view):
            layers[page.number] = layer(lines, view.matrix, font)
        is_sound = _is_sound(view)

    def write(*, appending: bool) -> bool:
        """Return whether the original can be appended to."""
        with source.open("rb") as file, target.open("wb") as out:
            reader = unlocked(file, password)
            writer = PdfWriter(reader, incremental=appending, keep_initial_header=True)
            _add_layers(writer, stale, layers, font)
            if stale and not appending:
                writer.compress_identical_objects(remove_duplicates=False)
            if password:
                writer.encrypt(password, algorithm="AES-256")
            writer.write(out)
            return is_sound and not reader.is_encrypted

    # pypdf unpacks streams of objects, of which a typeset file has many. Appending spares them.
    if write(appending=False) and target.stat().st_size > _GROWTH * source.stat().st_size + _FONT:
        write(appending=True)


def _add_layers(
    writer: PdfWriter, stale: dict[int, Unseen], layers: dict[int, bytes], font: Font
) -> None:
    for number, unseen in stale.items():
        remove_text(writer.pages[number - 1], unseen, writer)
    fonts = {NameObject(font.name): font.add_to(writer)}
    for number, content in layers.items():
        _put_first(writer.pages[number - 1], added(writer, content), fonts)


def _words(page: Page) -> Sequence[PrintedLine]:
    """The built-in engine places all that its OCR reads, so its other blocks are typeset."""
    return page.words if page.words or page.engine == "builtin" else lines_in(page)


def _replaces_layer(page: Page) -> bool:
    """Where only a page's pictures were read, its own text stands."""
    survey = page.survey
    return not survey or survey.needs_ocr or survey.old_ocr or not (survey.pictures or survey.logos)


def _is_sound(view: View) -> bool:
    return bool(pypdfium2.raw.FPDF_DocumentHasValidCrossReferenceTable(view.page.pdf))


def _put_first(page: PageObject, content: PdfObject, fonts: dict[NameObject, PdfObject]) -> None:
    """At the start, nothing that the page's own content leaves set can move the words."""
    own = page.get("/Contents")
    others = list(own.get_object()) if own and isinstance(own.get_object(), list) else [own]
    page[NameObject("/Contents")] = ArrayObject([content, *(e for e in others if e is not None)])
    resources = DictionaryObject(dictionary_of(page, "/Resources"))
    resources[NameObject("/Font")] = DictionaryObject(dictionary_of(resources, "/Font") | fonts)
    page[NameObject("/Resources")] = resources
