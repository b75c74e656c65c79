"""Some pages of a PDF as a PDF of their own, with nothing of the other pages in it."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from pypdf import PageObject, PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject

from pdfmill.converter.opening.pdf_objects import cached_reader, dictionary_of, value_of
from pdfmill.converter.opening.resources import Pruner

# Only what shapes a page's looks. Its other keys, and an annotation's, lead on to other pages.
_PAGE_KEYS = ("/Type", "/MediaBox", "/CropBox", "/Rotate", "/UserUnit", "/Group", "/Contents")
_ANNOTATION_KEYS = ("/Type", "/Subtype", "/Rect", "/QuadPoints", "/F", "/AP", "/AS", "/OC")
_VALUE_KEYS = ("/Contents", "/C", "/InkList", "/DA", "/FT", "/Ff", "/T", "/TU", "/V", "/Opt")
_DEEPEST_FIELD = 8


def cut(
    source: Path,
    pages: Sequence[int],
    password: str | None,
    target: BinaryIO,
    *,
    to_keep: bool = False,
) -> None:
    """Write those pages to `target`.

    Only a file `to_keep` has the password, the values of form fields and the text of notes.
    """
    with cached_reader(source, password) as reader:
        writer, pruner = PdfWriter(), Pruner()
        writer.pdf_header = "%PDF-1.7"
        for number in pages:
            writer.add_page(_alone(reader.pages[number - 1], pruner, to_keep))
        if layers := reader.root_object.get("/OCProperties"):  # Or hidden ones would show.
            writer.root_object[NameObject("/OCProperties")] = layers.clone(writer)
        if to_keep:
            _list_fields(writer)
            if password:
                writer.encrypt(password, algorithm="AES-256")
        writer.write(target)


def _alone(page: PageObject, pruner: Pruner, with_values: bool) -> PageObject:
    copy = PageObject(page.pdf)
    copy.update(_only(page, _PAGE_KEYS))
    copy[NameObject("/Resources")] = pruner.resources_of(page)
    annotations = value_of(page, "/Annots")
    if isinstance(annotations, ArrayObject):
        kept = (_annotation(each.get_object(), with_values) for each in annotations)
        copy[NameObject("/Annots")] = ArrayObject(filter(None, kept))
    return copy


def _annotation(annotation: object, with_values: bool) -> DictionaryObject | None:
    if not isinstance(annotation, DictionaryObject):
        return None
    copy = _only(annotation, _ANNOTATION_KEYS)
    if "/URI" in (action := dictionary_of(annotation, "/A")):
        copy[NameObject("/A")] = _only(action, ("/S", "/URI"))
    if not with_values:
        return copy if "/A" in copy or "/AP" in copy else None
    field = annotation
    for _ in range(_DEEPEST_FIELD):  # A field inherits from its parents, which lead to other pages.
        copy = DictionaryObject(_only(field, _VALUE_KEYS) | copy)
        field = dictionary_of(field, "/Parent")
    if copy.get("/FT") == "/Sig":  # It signs the whole file, and would be broken in a part of it.
        copy.pop("/V", None)
    return None if copy.get("/Subtype") == "/Popup" else copy


def _list_fields(writer: PdfWriter) -> None:
    annotations = (each for page in writer.pages for each in page.get("/Annots", ()))
    if fields := ArrayObject(each for each in annotations if "/FT" in each.get_object()):
        form = DictionaryObject({NameObject("/Fields"): fields})
        writer.root_object[NameObject("/AcroForm")] = form


def _only(dictionary: DictionaryObject, keys: Sequence[str]) -> DictionaryObject:
    wanted = set(keys)
    return DictionaryObject({key: value for key, value in dictionary.items() if key in wanted})
