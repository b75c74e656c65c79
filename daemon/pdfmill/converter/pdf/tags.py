"""The structure tree that a word processor or a browser may write into its PDF."""

import ctypes
from typing import Any

from pypdfium2 import raw

from pdfmill.converter.pdf.native import string
from pdfmill.converter.pdf.view import View
from pdfmill.model.facts import Tag

_DEEPEST = 64
_MOST_ELEMENTS = 50_000
"""On one page. A damaged tree can list the same elements over and over."""


def read_tags(view: View) -> dict[int, Tag]:
    """Return the element that holds each piece of the page's marked content, by its number."""
    tree = raw.FPDF_StructTree_GetForPage(view.page.raw)
    if not tree:
        return {}
    tags: dict[int, Tag] = {}
    count = 0

    def visit(element: Any, parent: Tag | None, depth: int) -> None:
        nonlocal count
        count += 1
        if not element or depth > _DEEPEST or count > _MOST_ELEMENTS:
            return
        name = string(raw.FPDF_StructElement_GetType, element)
        tag = Tag(name, parent, count, _columns(element) if name in ("TD", "TH") else 1)
        for at in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, at):
                visit(child, tag, depth + 1)
            elif (content := raw.FPDF_StructElement_GetChildMarkedContentID(element, at)) >= 0:
                tags[content] = tag

    try:
        for at in range(raw.FPDF_StructTree_CountChildren(tree)):
            visit(raw.FPDF_StructTree_GetChildAtIndex(tree, at), None, 0)
    finally:
        raw.FPDF_StructTree_Close(tree)
    return tags


def _columns(cell: Any) -> int:
    """Return how many columns a cell spans."""
    for at in range(raw.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(cell, at)
        if value := raw.FPDF_StructElement_Attr_GetValue(attributes, b"ColSpan"):
            raw.FPDF_StructElement_Attr_GetNumberValue(value, number := ctypes.c_float())
            return int(min(max(1, number.value), 1000))
    return 1
