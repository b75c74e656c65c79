"""The structure tree that a word processor or a browser may write into its PDF."""

from pdfmill.converter.pdf.native import Handle, fetch, handle_of, pdfium, string
from pdfmill.converter.pdf.view import View
from pdfmill.model.facts import Tag

_DEEPEST = 64
_MOST_ELEMENTS = 50_000
"""On one page. A damaged tree can list the same elements over and over."""


def read_tags(view: View) -> dict[int, Tag]:
    """The element that holds each piece of the page's marked content, in the tree's order."""
    tree = pdfium.FPDF_StructTree_GetForPage(handle_of(view.page.raw))
    if not tree:
        return {}
    tags: dict[int, Tag] = {}
    count = 0

    def visit(element: Handle | None, parent: Tag | None, depth: int) -> None:
        nonlocal count
        count += 1
        if not element or depth > _DEEPEST or count > _MOST_ELEMENTS:
            return
        name = string(pdfium.FPDF_StructElement_GetType, element)
        tag = Tag(name, parent, count, _columns(element) if name in ("TD", "TH") else 1)
        for at in range(pdfium.FPDF_StructElement_CountChildren(element)):
            if child := pdfium.FPDF_StructElement_GetChildAtIndex(element, at):
                visit(child, tag, depth + 1)
            elif (content := pdfium.FPDF_StructElement_GetChildMarkedContentID(element, at)) >= 0:
                tags[content] = tag

    try:
        for at in range(pdfium.FPDF_StructTree_CountChildren(tree)):
            visit(pdfium.FPDF_StructTree_GetChildAtIndex(tree, at), None, 0)
    finally:
        pdfium.FPDF_StructTree_Close(tree)
    return tags


def _columns(cell: Handle) -> int:
    """How many a cell takes up."""
    for at in range(pdfium.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = pdfium.FPDF_StructElement_GetAttributeAtIndex(cell, at)
        if value := pdfium.FPDF_StructElement_Attr_GetValue(attributes, b"ColSpan"):
            [(number,)] = fetch("FPDF_StructElement_Attr_GetNumberValue", 1, "f", [value])
            return int(min(max(1, number), 1000))
    return 1
