"""Some pages of a PDF as a file that the built-in engine reads exactly as it reads the original.

Unlike `cut`, this keeps each page's number, label, tags and annotations. Objects keep their numbers
too, so one is left out simply by not writing it: a reference to a missing object means null.
It runs in a child process of its own.
"""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any

import pypdfium2
from pypdf import PdfReader
from pypdf.generic import IndirectObject, NameObject, PdfObject, StreamObject, TextStringObject

from pdfmill.converter.opening.pdf_objects import cached_reader
from pdfmill.converter.opening.resources import Pruner
from pdfmill.converter.pdf.objects import names_layer
from pdfmill.converter.pdf.stand_in import keep_out_system_fonts
from pdfmill.errors import AttemptError

_PAGE_KEYS = (
    "/MediaBox", "/CropBox", "/Rotate", "/UserUnit", "/Group", "/Contents", "/Annots",
    "/StructParents",
)  # fmt: skip
_LEADS_AWAY = (
    "/AA", "/AF", "/FS", "/IRT", "/Kids", "/Metadata", "/Next", "/PieceInfo", "/Reference",
)  # fmt: skip
"""The keys that can lead to other pages, to attachments or to an editor's private data."""
_NEVER_FOLLOWED = ("/Catalog", "/Page", "/Pages", "/StructElem")
_IRREGULAR = re.compile(r"^O(?=C$)|[^!-~]|[#/\[\]<>(){}%]")
"""What is escaped in a name. That includes /OC, for which `names_layer` searches the file."""
_BLANKS_IN_A_NODE = 100

keep_out_system_fonts()


def excerpt(source: Path, pages: Sequence[int], password: str | None, most: int) -> bytes:
    """Return the pages, unencrypted, in `most` bytes. Raises AttemptError if it cannot."""
    charsets = NameObject.CHARSETS
    NameObject.CHARSETS = ("latin1", "latin1", "latin1")  # So that names keep their bytes.
    try:
        with closing(pypdfium2.PdfDocument(source, password)) as original:
            if not pypdfium2.raw.FPDF_DocumentHasValidCrossReferenceTable(original):
                raise AttemptError("corrupt", "pypdf and PDFium would each repair it their own way")
            labels = {number: original.get_page_label(number - 1) for number in pages}
            with cached_reader(source, password) as reader:
                data = _Excerpt(reader).write(labels)
            if b"/BBox" in data and names_layer(source):
                data += b"% /OC \n"  # So that `names_layer` says the same of the excerpt.
            if len(data) > most:
                raise AttemptError("too_large")
            with closing(pypdfium2.PdfDocument(data)) as copy:
                if any(_outline(original, number) != _outline(copy, number) for number in pages):
                    raise AttemptError("corrupt", "pypdf and PDFium see different pages")
            return data
    finally:
        NameObject.CHARSETS = charsets


def _outline(document: Any, number: int) -> tuple[object, ...]:
    """Return enough of what PDFium sees on a page to tell whether a copy lacks something."""
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as text:
        objects = pypdfium2.raw.FPDFPage_CountObjects(page)
        return page.get_bbox(), page.get_rotation(), objects, text.get_text_range()


class _Excerpt:
    """Plain dictionaries, lists, names and integers stand beside pypdf's objects here."""

    def __init__(self, reader: PdfReader) -> None:
        self._reader = reader
        tables = (*reader.xref.values(), reader.xref_objStm)
        self._spare = count(max(max(table, default=0) for table in tables) + 1)
        self._objects: dict[int, tuple[int, Any]] = {}
        """By number, the generation and the value of each object to be written."""
        self._pruner = Pruner()

    def write(self, labels: dict[int, str]) -> bytes:
        """Return a PDF of the pages that have these numbers and labels."""
        root, tree = self._reader.root_object, self._add({})
        pages = {number: self._reader.pages[number - 1] for number in labels}
        catalog = _only(root, "/MarkInfo", "/OCProperties", "/URI")
        catalog |= {"/Type": "/Catalog", "/Pages": tree}
        own = []
        for page in pages.values():
            kept = _only(page, *_PAGE_KEYS) | {"/Resources": self._pruner.resources_of(page)}
            own.append(kept)
            self._put(page.indirect_reference, kept | {"/Type": "/Page", "/Parent": tree})
        kids = list(self._kids({n: page.indirect_reference for n, page in pages.items()}))
        self._put(tree, {"/Type": "/Pages", "/Count": max(pages), "/Kids": kids})
        if any(labels.values()):
            ranges = ((n - 1, {"/P": label.encode("utf-16")}) for n, label in labels.items())
            catalog["/PageLabels"] = {"/Nums": [each for pair in ranges for each in pair]}
        if form := _get(root, "/AcroForm"):
            fonts = {"/DR": _only(_get(form, "/DR"), "/Font", "/Encoding")} if "/DR" in form else {}
            catalog["/AcroForm"] = _only(form, "/DA", "/NeedAppearances", "/Q") | fonts
        if tags := _get(root, "/StructTreeRoot"):
            keys = [_get(page, "/StructParents") for page in pages.values()]
            catalog["/StructTreeRoot"] = self._tags(tags, {k for k in keys if isinstance(k, int)})
        self._follow([own, catalog])
        return self._file(self._add(catalog))

    def _kids(self, pages: dict[int, Any]) -> Iterator[Any]:
        """Yield the page tree's kids. One blank page stands in for each that is left out."""
        blank = self._add({"/Type": "/Page", "/MediaBox": [0, 0, 1, 1]})
        many = [blank] * _BLANKS_IN_A_NODE
        node, last = self._add({"/Type": "/Pages", "/Count": len(many), "/Kids": many}), 0
        for number, page in pages.items():
            nodes, blanks = divmod(number - last - 1, len(many))
            yield from [node] * nodes + [blank] * blanks + [page]
            last = number

    def _tags(self, root: Any, keys: set[int]) -> Any:
        """Keep the elements that hold the pages' content, and those above them, with no text."""
        owners = dict(_numbered(_get(root, "/ParentTree"), keys))
        references = [each for owner in owners.values() for each in _listed(owner)]
        elements: dict[int, Any] = {}
        while references:
            each = references.pop()
            if isinstance(each, IndirectObject) and each.idnum not in elements:
                elements[each.idnum] = each
                references += _only(each, "/P").values()
        leaves = {getattr(each, "idnum", 0) for owner in owners.values() for each in _listed(owner)}

        def kids_of(element: Any, is_leaf: bool) -> list[Any]:
            kids = _listed(_only(element, "/K").get("/K"))
            content = [_resolved(kid) for kid in kids if is_leaf and not _get(kid, "/S")]
            return [kid for kid in kids if getattr(kid, "idnum", None) in elements] + content

        for number, reference in elements.items():
            element = reference.get_object()
            copy = _only(element, "/Type", "/S", "/P", "/Pg")
            copy["/K"] = kids_of(element, number in leaves)
            attributes = _listed(_only(element, "/A").get("/A"))
            copy["/A"] = [_only(each, "/ColSpan") for each in attributes]
            self._put(reference, copy)
        numbers = [each for key in sorted(owners) for each in (key, _listed(owners[key]))]
        own = {"/K": kids_of(root, False), "/ParentTree": {"/Nums": numbers}}
        return _only(root, "/Type", "/RoleMap") | own

    def _follow(self, start: Any) -> None:
        """Keep every object that can be reached from this one, and that the pages need."""
        pending = [("", start)]
        while pending:
            pending += self._visit(*pending.pop())

    def _visit(self, key: str, value: Any) -> list[tuple[str, Any]]:
        """Return what the value leads to, each with the key that says what kind of thing it is."""
        if isinstance(value, IndirectObject):
            if value.idnum in self._objects or _get(value, "/Type") in _NEVER_FOLLOWED:
                return []
            self._put(value, value := value.get_object())
        if isinstance(value, list):
            return [(key, each) for each in value]
        if not isinstance(value, dict):
            return []
        if "/Resources" in value and key:  # Such as a button's icon, which no page draws by name.
            self._pruner.prune(value)
        if key in ("/XObject", "/Pattern", "/CharProcs") and not isinstance(value, StreamObject):
            return [("/Resources", each) for each in value.values()]  # These names are not keys.
        if key == "/A" and "/S" in value and "/URI" not in value:  # An action may list any field.
            return []
        return [(name, each) for name, each in value.items() if name not in _LEADS_AWAY]

    def _add(self, value: Any) -> IndirectObject:
        self._put(reference := IndirectObject(next(self._spare), 0, self._reader), value)
        return reference

    def _put(self, reference: Any, value: Any) -> None:
        self._objects[reference.idnum] = reference.generation, value

    def _file(self, catalog: IndirectObject) -> bytes:
        file, table = io.BytesIO(), [b"xref\n0 1\n0000000000 65535 f \n"]
        file.write(b"%PDF-1.7\n")
        for number, (generation, value) in sorted(self._objects.items()):
            table.append(b"%d 1\n%010d %05d n \n" % (number, file.tell(), generation))
            file.write(b"%d %d obj\n%b\nendobj\n" % (number, generation, _spelled(value)))
        trailer = _spelled({"/Size": next(self._spare), "/Root": catalog})
        file.writelines([*table, b"trailer\n%b\nstartxref\n%d\n%%%%EOF\n" % (trailer, file.tell())])
        return file.getvalue()


def _spelled(value: Any) -> bytes:
    """Return a value in PDF's syntax. pypdf would round its numbers and recode its names."""
    if isinstance(value, StreamObject):
        data = StreamObject.get_data(value)  # As it is stored, still compressed.
        head = _spelled(dict(value.items()) | {"/Length": len(data)})
        return b"%b\nstream\n%b\nendstream" % (head, data)
    if isinstance(value, dict):
        return b"<<%b>>" % b" ".join([_spelled(each) for pair in value.items() for each in pair])
    if isinstance(value, list):
        return b"[%b]" % b" ".join(map(_spelled, value))
    if type(value) in (str, NameObject):
        return b"/" + _IRREGULAR.sub(lambda sign: f"#{ord(sign[0]):02X}", value[1:]).encode()
    if isinstance(value, TextStringObject | bytes):
        return (
            b"<%b>" % (value if isinstance(value, bytes) else value.original_bytes).hex().encode()
        )
    if isinstance(value, float):
        return format(Decimal(repr(float(value))), "f").encode()
    if isinstance(value, int):
        return b"%d" % value
    if isinstance(value, PdfObject):
        value.write_to_stream(spelled := io.BytesIO())
        return spelled.getvalue()
    return b"null"


def _numbered(node: Any, keys: set[int]) -> Iterator[tuple[int, Any]]:
    """Yield the entries of a number tree that have these keys."""
    limits = _get(node, "/Limits")
    if limits and not any(limits[0] <= key <= limits[1] for key in keys):
        return
    entries = _get(node, "/Nums") or []
    yield from (pair for pair in zip(entries[::2], entries[1::2], strict=False) if pair[0] in keys)
    for kid in _get(node, "/Kids") or ():
        yield from _numbered(kid, keys)


def _resolved(value: Any) -> Any:
    return value.get_object() if isinstance(value, IndirectObject) else value


def _get(dictionary: Any, key: str) -> Any:
    return _resolved(_only(dictionary, key).get(key))


def _only(dictionary: Any, *keys: str) -> dict[str, Any]:
    """Return these entries, unresolved. Anything but a dictionary has none."""
    dictionary = _resolved(dictionary)
    if not isinstance(dictionary, dict):
        return {}
    return {key: dict.__getitem__(dictionary, key) for key in keys if key in dictionary}


def _listed(value: Any) -> list[Any]:
    """Return an array's items. Where PDF allows an array, one item may stand alone."""
    items = _resolved(value)
    return items if isinstance(items, list) else [value] * (value is not None)
