"""A Word document."""

from lxml import etree

from pdfmill.converter.office.blocks import pages_of
from pdfmill.converter.office.look import DEEPEST_STYLE, SHIFTS, Look
from pdfmill.converter.office.package import Element, Package, attribute, local_name, remove
from pdfmill.converter.parts import Read

_OFF = ("0", "false", "off")
_NO_FILL = ("", "auto", "FFFFFF")


def read_docx(package: Package, read: Read) -> None:
    main = package.main
    looks = _Looks(package)
    for name in (main, *package.related(main, "footnotes", "endnotes", "header", "footer")):
        _strike_deletions(package.xml(name))
        for run in package.xml(name).iter("{*}r"):
            if (look := looks.of(run)) != Look():
                for text in run.iterfind("{*}t"):
                    text.text = look.applied(text.text or "", read, 1)
    read.pages += pages_of(package.rewritten(), "docx", read)
    _add_margins(package, read)


def _strike_deletions(root: Element) -> None:
    """They become struck text, as Word shows them."""
    for deletion in list(root.iter("{*}del", "{*}moveFrom")):
        w = str(deletion.tag).removesuffix(local_name(deletion))
        if not len(deletion):  # It marks a row or a paragraph's end, whose text has its own mark.
            remove(deletion)
        deletion.tag = f"{w}ins"
        for run in deletion.iter(f"{w}r"):
            if (properties := run.find(f"{w}rPr")) is None:
                run.insert(0, properties := etree.Element(f"{w}rPr"))
            etree.strip_elements(properties, f"{w}strike")
            etree.SubElement(properties, f"{w}strike")
            for text in run.iter(f"{w}delText", f"{w}delInstrText"):
                text.tag = f"{w}t" if local_name(text) == "delText" else f"{w}instrText"


def _add_margins(package: Package, read: Read) -> None:
    for name in package.related(package.main, "header", "footer"):
        root = package.xml(name)
        for paragraph in root.iter("{*}p"):
            runs = (run for run in paragraph.iter("{*}r") if run.find("{*}rPr/{*}strike") is None)
            texts = (
                each.text or " " for run in runs for each in run.iterchildren("{*}t", "{*}tab")
            )
            read.add_margin("headers" if local_name(root) == "hdr" else "footers", "".join(texts))


class _Looks:
    """A run's own properties overrule those of its style, and those its paragraph's."""

    def __init__(self, package: Package) -> None:
        sheets = map(package.xml, package.related(package.main, "styles"))
        self._styles = {attribute(each, "styleId"): each for sheet in sheets for each in sheet}
        self._inherited: dict[str, dict[str, Element]] = {}
        # White text may be meant to be seen, over a shape or a coloured page.
        backdrops = package.xml(package.main).iter("{*}anchor", "{*}pict", "{*}background")
        self._is_on_paper = next(backdrops, None) is None

    def of(self, run: Element) -> Look:
        paragraph = next(run.iterancestors("{*}p"), run)
        own = _by_name(paragraph.find("{*}pPr")), _by_name(run.find("{*}rPr"))
        found = self._of_style(own[0].get("pStyle")) | self._of_style(own[1].get("rStyle"))
        found |= own[0] | own[1]
        is_hidden = "vanish" in found and attribute(found["vanish"], "val") not in _OFF
        if attribute(found.get("color"), "val").upper() == "FFFFFF" and self._is_on_paper:
            is_shaded = attribute(found.get("shd"), "fill") not in _NO_FILL or "highlight" in found
            is_hidden |= not is_shaded and next(run.iterancestors("{*}tc"), None) is None
        return Look(is_hidden, shift=SHIFTS.get(attribute(found.get("vertAlign"), "val"), 0))

    def _of_style(self, reference: Element | None, depth: int = 0) -> dict[str, Element]:
        name = attribute(reference, "val")
        if not name or name not in self._styles or depth > DEEPEST_STYLE:
            return {}
        if name not in self._inherited:
            style = self._styles[name]
            own = _by_name(style.find("{*}pPr")) | _by_name(style.find("{*}rPr"))
            self._inherited[name] = self._of_style(style.find("{*}basedOn"), depth + 1) | own
        return self._inherited[name]


def _by_name(properties: Element | None) -> dict[str, Element]:
    return {} if properties is None else {local_name(each): each for each in properties}
