"""The HTML of a mail as blocks. anydoc reads it as the one chapter of a book, and loads nothing."""

import io
import re
from zipfile import ZipFile

from lxml import etree

from pdfmill.converter.office.blocks import pages_of
from pdfmill.converter.office.look import Look
from pdfmill.converter.office.package import Element
from pdfmill.converter.parts import Read
from pdfmill.converter.text.lines import printable
from pdfmill.model import Block

_HIDDEN = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_SHIFTS = {"sup": 1, "sub": -1}
_ATTRIBUTES = {"href", "colspan", "rowspan", "start", "type", "style"}
_BOXES = {"div", "center", "section", "article", "header", "footer", "address", "dt", "dd"}
_OWN_PARTS = ". | * | */tr | tr/* | */tr/*"
_BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": (
        '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    ),
    "book.opf": (
        '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        '<item id="mail" href="mail.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="mail"/></spine></package>'
    ),
}


def html_blocks(html: str, read: Read) -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # Mail programs add text after the closing tags, which a browser shows all the same.
    html = re.sub(r"(?i)</(?:body|html)\s*>|[\v\f\x1c-\x1f]", " ", printable(html))
    root = etree.fromstring(f"{html}<p>".encode(), parser)
    etree.strip_elements(
        root, "head", "script", "style", etree.ProcessingInstruction, with_tail=False
    )
    _correct(root, Look(), read)
    root.set("xmlns", "http://www.w3.org/1999/xhtml")
    book = io.BytesIO()
    with ZipFile(book, "w") as file:
        for name, content in _BOOK.items():
            file.writestr(name, content)
        file.writestr("mail.xhtml", etree.tostring(root, encoding="utf-8"))
    return pages_of(book.getvalue(), "epub", read)[0]


def _only_lays_out(table: Element) -> bool:
    return next(table.iterdescendants("table", "h1", "h2", "h3"), None) is not None


def _correct(element: Element, look: Look, read: Read) -> None:
    tag, style = str(element.tag), element.get("style", "")
    is_hidden = look.hidden or "hidden" in element.attrib or bool(_HIDDEN.search(style))
    look = Look(is_hidden, shift=_SHIFTS.get(tag, look.shift))
    kept = {key: _HIDDEN.sub("", printable(v)) for key, v in element.items() if key in _ATTRIBUTES}
    element.attrib.clear()
    element.attrib.update(kept)
    if not (tag.isascii() and tag.isalnum()):  # Outlook's `o:p` is no name in XML.
        element.tag = "span"
    elif tag == "table" and _only_lays_out(element):
        for part in element.xpath(_OWN_PARTS):
            part.tag = "div"
    if element.tag in _BOXES:  # anydoc would run their words, and their figures, together.
        element.addprevious(etree.Element("br"))
        element.append(etree.Element("br"))
    element.text = look.applied(printable(element.text or ""), read, 1)
    for child in list(element):
        _correct(child, look, read)
        child.tail = look.applied(printable(child.tail or ""), read, 1)
