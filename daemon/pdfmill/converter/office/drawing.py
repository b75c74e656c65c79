"""DrawingML, which all three OOXML formats share: colours, text, SmartArt and charts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pdfmill.converter.members import Read
from pdfmill.converter.office.charts import chart_tables
from pdfmill.converter.office.flow import PARAGRAPH, Flow
from pdfmill.converter.office.formulas import add_formula
from pdfmill.converter.office.look import Colour, Look, colour_of
from pdfmill.converter.office.numbering import Count, Level
from pdfmill.converter.office.package import TRUE, Element, Package, attribute, children, local_name
from pdfmill.converter.office.pictures import note_picture
from pdfmill.model import Block
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import Style

Theme = Mapping[str, Colour]

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_BULLETS = ("{*}buNone", "{*}buAutoNum", "{*}buChar", "{*}buBlip")
_FIRSTS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I", "circleN": "①"}
_PATTERNS = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_SIGNS = re.compile("([\uf000-\uf0ff]+)")
_LINE_BREAK = re.compile("_x000[BD]_")
_SHOWING = ("ln/{*}solidFill", "ln/{*}gradFill", "effectLst/*", "highlight")


def theme_of(package: Package, part: str) -> dict[str, Colour]:
    schemes = (package.xml(name).find(".//{*}clrScheme") for name in package.related(part, "theme"))
    return {local_name(each): colour(each, {}) for s in schemes if s is not None for each in s}


def colour(holder: Element | None, theme: Theme) -> Colour:
    """Return the colour within an element. One that is tinted or translucent is not known."""
    if holder is None or not len(holder) or len(holder[0]):
        return None
    value = holder[0].get("lastClr") or holder[0].get("val", "")
    return theme.get(value) if value in theme else colour_of({"white": "FFFFFF"}.get(value, value))


def fill_of(properties: Element | None) -> Element | None:
    found = () if properties is None else properties
    return next((each for each in found if local_name(each) in _FILLS), None)


class Drawing(NamedTuple):
    """Reads what is drawn in one part of a package."""

    package: Package
    part: str
    read: Read
    theme: Theme

    def graphic(self, element: Element) -> list[Block]:
        """Read what a `blip`, `imagedata`, `chart` or `relIds` element refers to."""
        name = attribute(element, "embed") or attribute(element, "dm") or attribute(element, "id")
        relation = self.package.relations(self.part).get(name)
        if not relation or relation.target not in self.package:
            return []
        inner = self._replace(part=relation.target)
        if relation.kind == "diagramData":
            return list(inner._diagram())
        if relation.kind in ("chart", "chartEx"):
            return inner._chart()
        note_picture(self.read, self.package.head(relation.target))
        return []

    def text(
        self, body: Element, look: Look, styles: Sequence[Element] = (), form: Block | None = None
    ) -> list[Block]:
        """`styles` are the lists of levels that it inherits from, the nearest first."""
        flow, count = Flow(self.read), Count()
        own = body.findall("{*}lstStyle")
        for paragraph in body.iterfind("{*}p"):
            properties = paragraph.findall("{*}pPr")
            depth = min(int(properties[0].get("lvl", 0)), 8) if properties else 0
            level = f"{{*}}lvl{depth + 1}pPr"
            defaults = (each for style in own for each in style.iterfind(f"{level}/{{*}}defRPr"))
            self._runs(paragraph, flow, self._look(next(defaults, None), look))
            properties += (each for style in (*own, *styles) for each in style.iterfind(level))
            bullet = next((b for each in properties for b in each.iterchildren(*_BULLETS)), None)
            is_empty = not any(text.text for text in paragraph.iter("{*}t"))
            if form or is_empty or bullet is None or local_name(bullet) == "buNone":
                count = Count() if not depth and not is_empty else count
                flow.end(form or PARAGRAPH)
            else:
                marker = count.label({depth: _level(bullet, depth)}, depth)
                flow.end(Block("list_item", level=depth, marker=marker))
        return flow.take()

    def _runs(self, parent: Element, flow: Flow, inherited: Look) -> None:
        for child in children(parent):
            name = local_name(child)
            if name in ("r", "fld"):
                self._run(child, flow, self._look(child.find("{*}rPr"), inherited))
            elif name == "br":
                flow.add("\n", inherited)
            elif name == "oMath":
                add_formula(flow, child, inherited)
            elif not name.endswith("Pr"):
                self._runs(child, flow, inherited)

    def _run(self, run: Element, flow: Flow, look: Look) -> None:
        text, kind = run.findtext("{*}t", ""), run.get("type")
        if kind == "slidenum" or (kind and text.startswith("[")):  # As in a chart's [VALUE].
            record(Reason.FIELD_CODE, text, "")
            return
        # A run has one font for its letters, and another for its signs.
        fonts = [run.find(f"{{*}}rPr/{{*}}{name}") for name in ("latin", "sym")]
        for at, part in enumerate(_SIGNS.split(_LINE_BREAK.sub("\n", text))):
            font = fonts[0] if fonts[1] is None else fonts[at % 2]
            flow.add(part, look if font is None else look._replace(font=font.get("typeface", "")))

    def _look(self, properties: Element | None, look: Look) -> Look:
        if properties is None:
            return look
        click = attribute(properties.find("{*}hlinkClick"), "id")
        link = self.package.relations(self.part).get(click)
        bold, italic = (properties.get(name) in TRUE for name in "bi")
        struck = properties.get("strike", "noStrike") != "noStrike"
        look = look._replace(
            style=Style(bold, italic, struck=struck, link=link.target if link else ""),
            shift=float(properties.get("baseline", "0").rstrip("%")),
        )
        # An outline, a shadow, a marker or a link's own colour shows text of any fill.
        if link or any(properties.find(f"{{*}}{path}") is not None for path in _SHOWING):
            return look._replace(colour=None)
        if (fill := fill_of(properties)) is None:
            return look
        is_clear = local_name(fill) == "noFill" or fill.find("*/{*}alpha[@val='0']") is not None
        return look._replace(colour=colour(fill, self.theme), hidden=look.hidden or is_clear)

    def _chart(self) -> list[Block]:
        root = self.package.xml(self.part)
        bodies = root.iter("{*}rich", "{*}txPr")
        blocks = [block for body in bodies for block in self.text(body, Look())]
        for name in self.package.related(self.part, "chartUserShapes"):
            blocks += self._replace(part=name).everything()
        return [*blocks, *chart_tables(root, in_workbook=self.read.format == "xlsx")]

    def _diagram(self) -> Iterator[Block]:
        """SmartArt is a tree of points, and becomes a list."""
        root = self.package.xml(self.part)
        points = {point.get("modelId"): point for point in root.iter("{*}pt")}
        below = defaultdict[str | None, list[str | None]](list)
        for link in sorted(root.iter("{*}cxn"), key=lambda link: int(link.get("srcOrd", 0))):
            if link.get("type", "parOf") == "parOf":
                below[link.get("srcId")] += map(link.get, ("parTransId", "destId", "sibTransId"))
        due = [(name, 0) for name in reversed(points)]
        while due:
            name, depth = due.pop()
            if (point := points.pop(name, None)) is not None:
                form = Block("list_item", level=depth)
                blocks = [b for t in point.iterfind("{*}t") for b in self.text(t, Look(), (), form)]
                yield from blocks
                due += ((each, depth + bool(blocks)) for each in reversed(below[name]))

    def everything(self, parent: Element | None = None) -> Iterator[Block]:
        """Read a part whose shapes have no order that matters, as on a sheet."""
        for child in children(self.package.xml(self.part) if parent is None else parent):
            if (name := local_name(child)) == "txBody":
                mark = child.find("../*/{*}cNvPr")
                yield from self.text(
                    child, Look(hidden=mark is not None and mark.get("hidden") in TRUE)
                )
            elif name in ("blip", "chart", "relIds"):
                yield from self.graphic(child)
            else:
                yield from self.everything(child)


def _level(bullet: Element, depth: int) -> Level:
    if not (kind := bullet.get("type", "")):
        return Level()
    pattern = next((each for end, each in _PATTERNS.items() if kind.endswith(end)), "{}")
    first = _FIRSTS.get(kind[:7], "1")
    return Level(pattern.format(f"%{depth + 1}"), first, int(bullet.get("startAt", 1)))
