"""The formats, fonts and fills of an Excel workbook's cells."""

from typing import NamedTuple

from pdfmill.converter.office.drawing import theme_of
from pdfmill.converter.office.look import SHIFTS, WHITE, Colour, Look, colour_of
from pdfmill.converter.office.number_formats import BUILT_IN
from pdfmill.converter.office.package import TRUE, Element, Package, children, local_name
from pdfmill.converter.text.signs import is_font_of_signs
from pdfmill.model.runs import Style

_THEME = ("lt1", "dk1", "lt2", "dk2", *(f"accent{number}" for number in range(1, 7)))
_INDEXED = {0: 0, 1: WHITE, 8: 0, 9: WHITE}
"""Of the colours that have a number unless the workbook lists its own."""


class CellStyle(NamedTuple):
    format: str = "General"
    look: Look = Look(ground=WHITE)


class Styles:
    def __init__(self, package: Package) -> None:
        self.theme = {"lt1": WHITE, "dk1": 0} | theme_of(package, package.main)
        self.cells: dict[str, CellStyle] = {}
        """By their number, as a cell gives it."""
        self._indexed: dict[int, Colour] = dict(_INDEXED)
        for root in map(package.xml, package.related(package.main, "styles")):
            listed = root.iterfind("{*}colors/{*}indexedColors/*")
            self._indexed |= dict(enumerate(colour_of(each.get("rgb")) for each in listed))
            own = root.iterfind("{*}numFmts/*")
            formats = BUILT_IN | {int(e.get("numFmtId", 0)): e.get("formatCode", "") for e in own}
            fonts = dict(enumerate(map(self.look, _listed(root, "fonts"))))
            fills = dict(enumerate(map(self._fill, _listed(root, "fills"))))
            fills[0] = WHITE  # Excel takes the first for none, whatever it says.
            for number, style in enumerate(_listed(root, "cellXfs")):
                font, fill, format = (
                    int(style.get(f"{n}Id", 0)) for n in ("font", "fill", "numFmt")
                )
                look = fonts.get(font, Look())._replace(ground=fills.get(fill))
                self.cells[str(number)] = CellStyle(formats.get(format, "General"), look)

    def look(self, font: Element) -> Look:
        found = {local_name(each): each.get("val", "1") for each in font}
        name = found.get("name") or found.get("rFont", "")
        return Look(
            Style(struck=found.get("strike") in TRUE),
            shift=SHIFTS.get(found.get("vertAlign", ""), 0),
            font=name * is_font_of_signs(name),
            colour=self._colour(font.find("{*}color")),
        )

    def _fill(self, fill: Element) -> Colour:
        pattern = fill.find("{*}patternFill")
        kind = "gradient" if pattern is None else pattern.get("patternType", "none")
        return {"none": WHITE, "solid": self._colour(fill.find("*/{*}fgColor"))}.get(kind)

    def _colour(self, colour: Element | None) -> Colour:
        if colour is None or float(colour.get("tint", 0)):
            return None
        if number := colour.get("theme"):
            return self.theme.get("".join(_THEME[int(number) :][:1]))
        return (
            colour_of(colour.get("rgb"))
            if colour.get("rgb")
            else self._indexed.get(int(colour.get("indexed", -1)))
        )


def _listed(root: Element, name: str) -> list[Element]:
    return [each for listing in root.iterfind(f"{{*}}{name}") for each in children(listing)]
