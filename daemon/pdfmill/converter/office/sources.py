"""Every text node of an OOXML or OpenDocument file, for the check.

This knows nothing of paragraphs, tables or shapes. It takes all but what is named here, so a
structure that no reader knows is missed aloud.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from pdfmill.converter.office.check import Piece
from pdfmill.converter.office.package import Element, Package, attribute, local_name

_NEVER_SHOWN = {
    "slide", "slideLayout", "slideMaster", "notesMaster", "handoutMaster", "theme", "customXml",
    "glossaryDocument", "styles", "stylesWithEffects", "diagramDrawing", "diagramLayout",
    "externalLink", "pivotCacheDefinition", "pivotTable", "sharedStrings", "calcChain",
    "revisionHeaders", "sheetMetadata", "rdRichValue", "volatileDependencies", "vmlDrawing",
}  # fmt: skip
"""Templates and copies of what is elsewhere. A slide counts where the deck lists it."""
_TEXTS = (
    "t", "delText", "instrText", "delInstrText", "v", "pt", "text", "oddHeader", "oddFooter",
    "evenHeader", "evenFooter", "firstHeader", "firstFooter",
)  # fmt: skip
_SIGNS = ("sym", "noBreakHyphen", "textpath", "listEntry")
_WANTED = [f"{{*}}{name}" for name in (*_TEXTS, *_SIGNS)]
_PLOTS = ("Area", "Bar", "Bubble", "Line", "Pie", "Radar", "Scatter", "Surface")
_TWINS = [
    "{*}Fallback", "{*}rPh", "{*}filteredSeriesTitle", "{*}filteredCategoryTitle",
    *(f"{{*}}filtered{kind}Series" for kind in _PLOTS),
]  # fmt: skip
"""A second form of the same thing, a cell's pronunciation, and what a chart leaves out."""
_ESCAPED = re.compile(r"_x[0-9A-Fa-f]{4}_")
_ODF_UNSHOWN = {
    "title", "desc", "creator", "date", "creator-initials", "date-string", "binary-data",
    "change-info", "note-citation", "number", "forms", "content-validations", "page-number",
    "script", "index-title-template", "index-entry-span", "header-decl", "footer-decl",
    "date-time-decl",
}  # fmt: skip
"""Descriptions, authors, templates, and numbers that are counted anew."""


def ooxml_pieces(package: Package) -> Iterator[Piece]:
    main, relations = package.main, package.relations(package.main)
    pages = package.xml(main).iter("{*}sheet", "{*}sldId")
    parts = [relations.get(name) for each in pages if (name := attribute(each, "id"))]
    tables = package.related(main, "sharedStrings")
    strings = ["".join(_texts(item)) for name in tables for item in package.stream(name, "si")]
    seen: set[str] = set()
    for page, part in enumerate(parts, 1):
        yield from _part(package, part.target if part else "", page, strings, seen)
    yield from _part(package, main, None if parts else 1, strings, seen)


def _part(
    package: Package, name: str, page: int | None, strings: list[str], seen: set[str]
) -> Iterator[Piece]:
    if name in seen or name not in package or not name.endswith(".xml"):
        return
    seen.add(name)
    if name in package.streamed:
        for element in package.stream(name, "row", "headerFooter"):
            texts = _cells(element, strings) if local_name(element) == "row" else _texts(element)
            yield Piece(page, name, " ".join(texts))
    else:
        with suppress(etree.XMLSyntaxError):  # A reader that needed it has failed already.
            yield from (Piece(page, name, text) for text in _texts(package.xml(name)))
    for kind, target in package.relations(name).values():
        if kind not in _NEVER_SHOWN:
            yield from _part(package, target, page, strings, seen)


def _cells(row: Element, strings: list[str]) -> Iterator[str]:
    for cell in row:
        for node in cell:
            if not str(node.tag).endswith("}v"):
                yield from _texts(node)
            elif node.text:
                yield (
                    strings[int(node.text)] if cell.get("t") == "s" else _ESCAPED.sub("", node.text)
                )


def _texts(root: Element) -> Iterator[str]:
    twins = {node for twin in root.iter(*_TWINS) for node in twin.iter(*_WANTED)}
    for node in root.iter(*_WANTED):
        if node not in twins:
            yield _sign(node) if local_name(node) in _SIGNS else _ESCAPED.sub("", node.text or "")


def _sign(node: Element) -> str:
    code = attribute(node, "char")
    stored = chr(int(code, 16)) if code else node.get("string") or attribute(node, "val")
    return "-" if local_name(node) == "noBreakHyphen" else stored


def odf_pieces(package: Package) -> Iterator[Piece]:
    page, ends = 1, {"ods": "table", "odp": "page"}.get(package.format() or "")
    for element in package.stream("content.xml", "table-row", "table", "page", "body"):
        yield from (Piece(page, "content.xml", text) for text in _odf_texts(element))
        page += local_name(element) == ends
    if package.format() == "odt" and "styles.xml" in package:
        for element in package.xml("styles.xml").iter("{*}master-page"):
            yield from (Piece(1, "styles.xml", text) for text in _odf_texts(element))


def _odf_texts(element: Element) -> Iterator[str]:
    if element.text:
        yield element.text
    for child in element:
        if local_name(child) not in _ODF_UNSHOWN:
            yield from _odf_texts(child)
        if child.tail:
            yield child.tail
