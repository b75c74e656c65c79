"""A PowerPoint deck. A slide is a page."""

from copy import deepcopy

from lxml import etree

from pdfmill.converter.office.blocks import NEW_PAGE, pages_of
from pdfmill.converter.office.look import Look
from pdfmill.converter.office.package import Element, Package, attribute, relations_of, remove
from pdfmill.converter.parts import Read

_SPACER = f"""\
<sld xmlns="http://schemas.openxmlformats.org/presentationml/2006/main"
     xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><cSld><spTree>
  <sp><txBody><a:p><a:r><a:t>{NEW_PAGE}</a:t></a:r></a:p></txBody></sp>
</spTree></cSld></sld>"""


def read_pptx(package: Package, read: Read) -> None:
    main = package.main
    relations = package.relations(main)
    hidden = []
    for page, entry in enumerate(list(package.xml(main).iterfind("{*}sldIdLst/{*}sldId")), 1):
        name = relations[attribute(entry, "id")].target
        if package.xml(name).get("show") in ("0", "false") and read.hides(page, "A hidden slide"):
            hidden.append(page)
        for part in (name, *package.related(name, "notesSlide")):
            _correct(package.xml(part), read, page)
        if page > 1:
            _add_spacer(package, entry, page)
    pages = pages_of(package.rewritten(), "pptx", read)
    read.pages = [() if page in hidden else blocks for page, blocks in enumerate(pages, 1)]


def _correct(slide: Element, read: Read, page: int) -> None:
    for mark in slide.findall(".//*/*/{*}cNvPr[@hidden]"):
        _, shape, *_ = mark.iterancestors()
        has_text = any(text.text for text in shape.iter("{*}t"))
        if mark.get("hidden") in ("1", "true") and has_text and read.hides(page):
            remove(shape)
    for properties in slide.iterfind(".//{*}r/{*}rPr[@baseline]"):
        look = Look(shift=float(properties.get("baseline", "0").rstrip("%")))
        for text in properties.itersiblings("{*}t"):
            text.text = look.applied(text.text or "", read, page)


def _add_spacer(package: Package, entry: Element, page: int) -> None:
    """A slide in front of `entry`'s."""
    name = f"spacer{page}.xml"
    package.add(name, etree.fromstring(_SPACER))
    listing = package.xml(relations_of(package.main))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide"
    etree.SubElement(listing, str(listing[0].tag), Id=name, Type=kind, Target=f"/{name}")
    entry.addprevious(spacer := deepcopy(entry))
    for key in spacer.attrib:
        spacer.set(key, name)
