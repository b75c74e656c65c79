"""The styles and lists of a Word document, and what they make of a paragraph and a run."""

import re
from collections import defaultdict

from pdfmill.converter.office.drawing import theme_of
from pdfmill.converter.office.look import DEEPEST_STYLE, SHIFTS, WHITE, Colour, Look, colour_of
from pdfmill.converter.office.numbering import Count, Level
from pdfmill.converter.office.package import Element, Package, attribute, children, local_name
from pdfmill.converter.office.roles import CODE, QUOTES, form_of
from pdfmill.model import Block

Properties = dict[str, Element]
"""By their local names."""

_OFF = ("0", "false", "off")
_FIRSTS = {
    "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i",
    "upperRoman": "I", "russianLower": "а", "russianUpper": "А", "decimalEnclosedCircle": "①",
    "decimalEnclosedCircleChinese": "①", "chineseCounting": "一", "chineseCountingThousand": "一",
    "japaneseCounting": "一", "taiwaneseCountingThousand": "一", "ideographDigital": "一",
    "ideographTraditional": "甲", "ganada": "가", "aiueoFullWidth": "ア", "none": "",
}  # fmt: skip
_BODY_TEXT = "9"
_MEASURE = re.compile(r"(-?\d+(?:\.\d+)?)(pt)?")


class Styles:
    """A run's own properties overrule those of its style, and those its paragraph's."""

    def __init__(self, package: Package) -> None:
        sheets = map(package.xml, package.related(package.main, "styles"))
        self._styles = {attribute(each, "styleId"): each for sheet in sheets for each in sheet}
        self._inherited: dict[str, Properties] = {}
        self.theme = theme_of(package, package.main)
        lists = [e for n in package.related(package.main, "numbering") for e in package.xml(n)]
        self._nums = {attribute(each, "numId"): each for each in lists}
        self._abstracts = {attribute(each, "abstractNumId"): each for each in lists}
        self._lists: dict[str, tuple[str, dict[int, Level], dict[int, int]]] = {}
        self._counts = defaultdict[str, Count](Count)

    def of(self, element: Element, tag: str) -> Properties:
        """Return the properties of a paragraph (`p`), a run (`r`) or a table (`tbl`)."""
        own = _by_name(element.find(f"{{*}}{tag}Pr"))
        return self._of_style(own.get(f"{tag}Style")) | own

    def _of_style(self, reference: Element | None, depth: int = 0) -> Properties:
        name = attribute(reference, "val")
        if not name or name not in self._styles or depth > DEEPEST_STYLE:
            return {}
        if name not in self._inherited:
            style = self._styles[name]
            base = self._of_style(style.find("{*}basedOn"), depth + 1)
            own = base | _by_name(style)
            if attribute(base.get("name"), "val").lower() in (*QUOTES, *CODE):
                own["name"] = base["name"]
            for part in style.iterchildren("{*}pPr", "{*}rPr", "{*}tblPr", "{*}tcPr"):
                own |= _by_name(part)
            self._inherited[name] = own
        return self._inherited[name]

    def look(self, found: Properties, look: Look) -> Look:
        """Return `look` with what these properties change."""
        if not found:
            return look
        style = look.style._replace(
            bold=is_on(found.get("b"), look.style.bold),
            italic=is_on(found.get("i"), look.style.italic),
            struck=look.style.struck or is_on(found.get("strike")) or is_on(found.get("dstrike")),
            code=look.style.code or attribute(found.get("name"), "val").lower() in CODE,
        )
        rise = _MEASURE.fullmatch(attribute(found.get("position"), "val"))
        is_marked = attribute(found.get("highlight"), "val", "none") not in ("none", "white")
        is_traced = any(name in found for name in ("outline", "shadow", "textOutline", "glow"))
        own = colour_of(attribute(found["color"], "val")) if "color" in found else look.colour
        return Look(
            style,
            is_on(found.get("vanish"), look.hidden),
            SHIFTS.get(attribute(found["vertAlign"], "val"), 0)
            if "vertAlign" in found
            else look.shift,
            float(rise[1]) / (1 if rise[2] else 2) if rise else look.rise,
            attribute(found.get("rFonts"), "ascii", look.font),
            None if is_traced else own,
            None if is_marked else shaded(found.get("shd"), look.ground),
        )

    def form(self, found: Properties) -> Block:
        """Count the paragraph if it is in a list."""
        own, inherited = found.get("numPr"), self._of_style(found.get("pStyle")).get("numPr")
        numbering = _by_name(inherited) | _by_name(own)
        depth = int(attribute(numbering.get("ilvl"), "val", "0"))
        outline = int(attribute(found.get("outlineLvl"), "val", _BODY_TEXT))
        label = None
        if (name := attribute(numbering.get("numId"), "val", "0")) != "0" and name in self._nums:
            counted_with, levels, restarts = self._list(name)
            depth = min(max(depth, 0), 8)
            label = self._counts[counted_with].label(levels, depth, restarts.pop(depth, None))
        return form_of(attribute(found.get("name"), "val"), outline, depth, label)

    def _list(self, name: str) -> tuple[str, dict[int, Level], dict[int, int]]:
        """Lists of one definition count together, and each restarts it only at its first item."""
        if name not in self._lists:
            self._lists[name] = "", {}, {}  # In case its style leads back to it.
            num = self._nums[name]
            shared = attribute(num.find("{*}abstractNumId"), "val")
            abstract = self._abstracts.get(shared, num)
            linked = self._of_style(abstract.find("{*}numStyleLink")).get("numPr")
            levels: dict[int, Level] = {}
            if (other := attribute(_by_name(linked).get("numId"), "val")) and other in self._nums:
                shared, levels, _ = self._list(other)
            own = (*abstract.iter("{*}lvl"), *num.iter("{*}lvl"))
            levels = levels | {int(attribute(each, "ilvl", "0")): _level(each) for each in own}
            restarts = {
                int(attribute(each.getparent(), "ilvl", "0")): int(attribute(each, "val", "1"))
                for each in num.iter("{*}startOverride")
            }
            self._lists[name] = shared, levels, restarts
        return self._lists[name]

    def table_ground(self, table: Element, ground: Colour) -> Colour:
        """A table's style may colour some of its rows, and which ones is not worked out."""
        found = self.of(table, "tbl")
        parts = found["tblStylePr"].getparent() if "tblStylePr" in found else None
        if parts is not None and any(shaded(e, WHITE) != WHITE for e in parts.iter("{*}shd")):
            return None
        return shaded(found.get("shd"), ground)


def _level(element: Element) -> Level:
    found = _by_name(element)
    kind = attribute(found.get("numFmt"), "val", "decimal")
    return Level(
        "" if kind == "bullet" else attribute(found.get("lvlText"), "val"),
        _FIRSTS.get(kind, "1"),
        int(attribute(found.get("start"), "val", "0")),
        is_on(found.get("isLgl")),
        attribute(found.get("lvlRestart"), "val") != "0",
    )


def shaded(shading: Element | None, ground: Colour) -> Colour:
    if shading is None:
        return ground
    if attribute(shading, "val", "clear") not in ("clear", "nil"):
        return None
    fill = colour_of(attribute(shading, "fill"))
    return (None if attribute(shading, "themeFill") else ground) if fill is None else fill


def is_on(switch: Element | None, otherwise: bool = False) -> bool:
    return otherwise if switch is None else attribute(switch, "val") not in _OFF


def _by_name(parent: Element | None) -> Properties:
    return {} if parent is None else {local_name(each): each for each in children(parent)}
