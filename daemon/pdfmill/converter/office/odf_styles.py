"""The styles of an OpenDocument file, and what they make of its text."""

from pdfmill.converter.office.look import DEEPEST_STYLE, Colour, Look, colour_of
from pdfmill.converter.office.numbering import Level
from pdfmill.converter.office.package import Element, Package, attribute, local_name

Properties = dict[str, str]
"""By their local names."""

_SHIFTS = {"super": "1", "sub": "-1"}
_NAMES = ("Title", "Quotations", "Preformatted_20_Text")


class Styles:
    """Those that the file names, and the automatic ones of one of its parts."""

    def __init__(self, package: Package, automatic: list[Element]) -> None:
        named = in_styles(package, "{*}styles")
        every = [style for root in (*named, *automatic) for style in root]
        self._styles = {attribute(e, "name"): e for e in every if local_name(e) == "style"}
        self._lists = {attribute(e, "name"): e for e in every if local_name(e) == "list-style"}
        self.outline = _levels(next((e for e in every if local_name(e) == "outline-style"), None))
        self._properties: dict[str, Properties] = {"": {}}

    def of(self, name: str, depth: int = 0) -> Properties:
        if name not in self._properties and name in self._styles and depth < DEEPEST_STYLE:
            style = self._styles[name]
            parts = (style, *style)
            own = {key.rpartition("}")[2]: value for part in parts for key, value in part.items()}
            own |= {"known-as": name.replace("_20_", " ")} if name in _NAMES else {}
            self._properties[name] = self.of(attribute(style, "parent-style-name"), depth + 1) | own
        return self._properties.get(name, {})

    def levels(self, name: str) -> dict[int, Level]:
        return _levels(self._lists.get(name))


def in_styles(package: Package, path: str) -> list[Element]:
    return package.xml("styles.xml").findall(path) if "styles.xml" in package else []


def look_of(found: Properties, look: Look) -> Look:
    """Return `look` with what these properties change."""
    if not found:
        return look
    style = look.style
    weight = found.get("font-weight", "bold" * style.bold)
    position = (found.get("text-position", "").split() or [str(look.shift)])[0].rstrip("%")
    is_plain = all(
        found.get(n) in (None, "false", "none")
        for n in ("use-window-font-color", "text-outline", "text-shadow")
    )
    return look._replace(
        style=style._replace(
            bold=weight in ("bold", "600", "700", "800", "900"),
            italic=found.get("font-style", "italic" * style.italic) in ("italic", "oblique"),
            struck=style.struck or found.get("text-line-through-style", "none") != "none",
        ),
        hidden=look.hidden or found.get("display") == "none",
        shift=float(_SHIFTS.get(position, position)),
        font=found.get("font-name") or found.get("font-family", look.font),
        colour=(colour_of(found.get("color")) if "color" in found else look.colour)
        if is_plain
        else None,
        ground=ground_of(found, look.ground),
    )


def ground_of(found: Properties, ground: Colour) -> Colour:
    if found.get("href") or found.get("condition"):  # A picture, or a style that a value chooses.
        return None
    if (fill := found.get("fill", "none")) != "none":
        is_opaque = fill == "solid" and found.get("opacity", "100%") == "100%"
        return colour_of(found.get("fill-color")) if is_opaque else None
    own = colour_of(found.get("background-color"))
    return ground if own is None else own


def _levels(style: Element | None) -> dict[int, Level]:
    levels = {}
    for each in () if style is None else style:
        own, first = int(attribute(each, "level", "1")), attribute(each, "num-format")[:1]
        shown = range(max(own - int(attribute(each, "display-levels", "1")), 0), own)
        numbers = ".".join(f"%{depth + 1}" for depth in shown) * bool(first)
        pattern = attribute(each, "num-prefix") + numbers + attribute(each, "num-suffix")
        start = int(attribute(each, "start-value", "1"))
        levels[own - 1] = Level(pattern * (not attribute(each, "bullet-char")), first, start)
    return levels
