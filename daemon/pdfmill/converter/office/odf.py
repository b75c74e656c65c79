"""OpenDocument text and slides, and the styles that its sheets have too."""

from lxml import etree

from pdfmill.converter.office.blocks import NEW_PAGE, pages_of
from pdfmill.converter.office.look import DEEPEST_STYLE, Look
from pdfmill.converter.office.package import Element, Package, attribute, local_name, remove
from pdfmill.converter.parts import Read

TEXT, STYLE, DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "style", "drawing")
)
_SHIFTS = {"super": "1", "sub": "-1"}
_STRUCK = "pdfmill-struck"


class Styles:
    """Each style's properties by their local names, with those that it inherits."""

    def __init__(self, *roots: Element) -> None:
        self._styles: dict[str, Element] = {
            attribute(style, "name"): style
            for root in roots
            for style in root.iter(f"{STYLE}style")
        }
        self._properties: dict[str, dict[str, str]] = {"": {}}

    def of(self, name: str, depth: int = 0) -> dict[str, str]:
        if name not in self._properties and name in self._styles and depth < DEEPEST_STYLE:
            style = self._styles[name]
            own = {key.rpartition("}")[2]: value for part in style for key, value in part.items()}
            if name == "Title":
                own["is-title"] = "true"
            self._properties[name] = self.of(attribute(style, "parent-style-name"), depth + 1) | own
        return self._properties.get(name, {})


def look_of(properties: dict[str, str], *, on_paper: bool) -> Look:
    """Unless it is `on_paper`, white text may lie over something and be seen."""
    position = properties.get("text-position", "0").split()[0].rstrip("%")
    is_white = properties.get("color", "").lower() == "#ffffff" and on_paper
    is_shaded = properties.get("background-color", "transparent") not in ("transparent", "#ffffff")
    return Look(
        hidden=properties.get("display") == "none" or (is_white and not is_shaded),
        struck=properties.get("text-line-through-style", "none") != "none",
        shift=float(_SHIFTS.get(position, position)),
    )


def named_styles(package: Package) -> list[Element]:
    return _in_styles(package, "{*}styles")


def _in_styles(package: Package, path: str) -> list[Element]:
    return package.xml("styles.xml").findall(path) if "styles.xml" in package else []


def read_odt(package: Package, read: Read) -> None:
    content = package.xml("content.xml")
    _strike_deletions(content)
    styles = Styles(*named_styles(package), content)
    on_paper = all(
        attribute(shape, "anchor-type") == "as-char" for shape in content.iter(f"{DRAW}frame")
    ) and not content.findall(f".//{DRAW}custom-shape")
    for body in content.iterfind("{*}body"):
        _Corrector(styles, read, 1).correct(body, {}, on_paper=on_paper)
    read.pages += pages_of(package.rewritten(), "odt", read)
    _add_margins(package, read)


def read_odp(package: Package, read: Read) -> None:
    content = package.xml("content.xml")
    styles = Styles(*named_styles(package), content)
    for page, slide in enumerate(list(content.iter(f"{DRAW}page")), 1):
        is_hidden = styles.of(attribute(slide, "style-name")).get("visibility") == "hidden"
        if is_hidden and read.hides(page, "A hidden slide"):
            slide.clear()
        _Corrector(styles, read, page).correct(slide, {}, on_paper=False)
        if page > 1:
            slide.addprevious(spacer := etree.Element(f"{DRAW}page"))
            for tag in (f"{DRAW}frame", f"{DRAW}text-box", f"{TEXT}p"):
                spacer = etree.SubElement(spacer, tag)
            spacer.text = NEW_PAGE
    read.pages += pages_of(package.rewritten(), "odp", read)


class _Corrector:
    def __init__(self, styles: Styles, read: Read, page: int) -> None:
        self._styles = styles
        self._read = read
        self._page = page

    def correct(self, element: Element, inherited: dict[str, str], *, on_paper: bool) -> None:
        name = local_name(element)
        properties = {} if name == "note" else inherited
        if name in ("p", "h", "span"):
            properties = properties | self._styles.of(attribute(element, "style-name"))
        if attribute(element, "display") == "none" or attribute(element, "is-hidden") == "true":
            properties = properties | {"display": "none"}
        if name == "p" and "is-title" in self._styles.of(attribute(element, "style-name")):
            element.tag = f"{TEXT}h"
            element.set(f"{TEXT}outline-level", "1")
        on_paper &= name not in ("table", "frame", "section")
        look = look_of(properties, on_paper=on_paper)
        element.text = element.text and look.applied(element.text, self._read, self._page)
        for child in list(element):
            child.tail = child.tail and look.applied(child.tail, self._read, self._page)
            is_preview = local_name(child) == "image" and element.find("{*}table") is not None
            if is_preview or local_name(child) in ("annotation", "page-number"):
                remove(child)
            else:
                self.correct(child, properties, on_paper=on_paper)


def _strike_deletions(content: Element) -> None:
    """Their text is kept apart from the body. It goes back in its place, as struck text."""
    deleted = {
        attribute(region, "id"): " ".join(map(_words, region.iterfind(f"{TEXT}deletion/{TEXT}*")))
        for region in content.iter(f"{TEXT}changed-region")
    }
    etree.strip_elements(content, f"{TEXT}tracked-changes", with_tail=False)
    for styles in content.iterfind("{*}automatic-styles"):
        names = {f"{STYLE}name": _STRUCK, f"{STYLE}family": "text"}
        style = etree.SubElement(styles, f"{STYLE}style", names)
        etree.SubElement(
            style, f"{STYLE}text-properties", {f"{STYLE}text-line-through-style": "solid"}
        )
    for mark in list(content.iter(f"{TEXT}change")):
        text = deleted.get(attribute(mark, "change-id"))
        if next(mark.iterancestors(f"{TEXT}p", f"{TEXT}h"), None) is None:
            mark.tag, mark = f"{TEXT}p", etree.SubElement(mark, f"{TEXT}span")
        mark.tag, mark.text = f"{TEXT}span", text
        mark.set(f"{TEXT}style-name", _STRUCK)


def _add_margins(package: Package, read: Read) -> None:
    for margin in _in_styles(package, ".//{*}master-page/*"):
        for paragraph in margin.iter(f"{TEXT}p"):
            is_header = local_name(margin).startswith("header")
            read.add_margin("headers" if is_header else "footers", _words(paragraph))


def _words(element: Element) -> str:
    for gap in element.iter(f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
        gap.text = " "
    return "".join(element.itertext())
