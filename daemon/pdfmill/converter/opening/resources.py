"""Leaving out the resources that a page does not draw. Runs in a child process.

Some writers list all of a document's pictures on every page, and in every form and pattern.
"""

from collections.abc import Iterable
from typing import Any

from pypdf import PageObject
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, StreamObject

from pdfmill.converter.opening.pdf_objects import dictionary_of, names_in, value_of

_USED_BY_NAME = ("/XObject", "/Pattern", "/Shading", "/ExtGState", "/Font", "/Properties")
_NEVER_DRAWN = ("/AF", "/Metadata", "/PieceInfo")
"""Attachments and an editor's private data, which may hold the whole document."""


class Pruner:
    """Forms, patterns and Type 3 fonts are pruned in place: all pages need the same of them.

    Pages, and lists of resources, which may be shared, are left as they are.
    """

    def __init__(self) -> None:
        self._seen: dict[int, tuple[object, set[str]]] = {}
        """By identity, each object and the names that it borrows."""

    def resources_of(self, page: PageObject) -> DictionaryObject:
        """Return those that the page and its annotations draw."""
        names = _names_in(_listed(value_of(page, "/Contents")))
        for annotation in _listed(value_of(page, "/Annots")):
            names |= self.prune(value_of(annotation, "/AP"))
        return self._used(dictionary_of(page, "/Resources"), names)[0]

    def prune(self, value: object) -> set[str]:
        """Return the names that it uses and lacks, which it borrows from whatever draws it."""
        if not isinstance(value, DictionaryObject):
            return set()
        if id(value) not in self._seen:
            self._seen[id(value)] = value, set()  # A form may draw itself.
            self._seen[id(value)] = value, self._prune(value)
        return self._seen[id(value)][1]

    def _prune(self, value: DictionaryObject) -> set[str]:
        for key in _NEVER_DRAWN:
            value.pop(key, None)
        if glyphs := dictionary_of(value, "/CharProcs"):
            names = _names_in(value_of(glyphs, name) for name in glyphs)
        elif isinstance(value, StreamObject):
            is_content = "/BBox" in value or value_of(value, "/Subtype") == "/Form"
            names = _names_in([value] if is_content else [])
        elif value_of(value, "/Type") in ("/Page", "/Pages"):
            return set()
        else:  # It may lead to a form, as a soft mask does.
            return set().union(*(self.prune(value_of(value, key)) for key in value))
        if "/Resources" in value:
            used, names = self._used(dictionary_of(value, "/Resources"), names)
            value[NameObject("/Resources")] = used
        return names

    def _used(self, listed: DictionaryObject, names: set[str]) -> tuple[DictionaryObject, set[str]]:
        """Return the resources that these names lead to, and the names that are not among them."""
        kinds = {kind: dictionary_of(listed, kind) for kind in _USED_BY_NAME if kind in listed}
        kept = {kind: DictionaryObject() for kind in kinds}
        tried, lacking, pending = set(names), set(), sorted(names)
        while pending:
            spellings = _spellings(name := pending.pop())
            found = [(kind, key) for kind in kinds for key in spellings if key in kinds[kind]]
            if not found:
                lacking.add(name)
            for kind, key in found:
                kept[kind][NameObject(key)] = kinds[kind].raw_get(key)
                borrowed = self.prune(value_of(kinds[kind], key)) - tried
                tried |= borrowed
                pending += sorted(borrowed)
        used = DictionaryObject(listed)
        used.update({NameObject(kind): each for kind, each in kept.items()})
        return used, lacking


def _spellings(name: str) -> list[str]:
    """pypdf guesses at the encoding of a name that is not ASCII."""
    data = name.encode("latin1")
    return sorted({data.decode(charset, "replace") for charset in NameObject.CHARSETS} | {name})


def _names_in(streams: Iterable[object]) -> set[str]:
    return names_in(b"\n".join(s.get_data() for s in streams if isinstance(s, StreamObject)))


def _listed(value: Any) -> list[Any]:
    return [each.get_object() for each in value] if isinstance(value, ArrayObject) else [value]
