"""How some text is set, and what that changes about its meaning."""

import re
from functools import lru_cache
from typing import Any, NamedTuple, Self

from pdfmill.converter.members import Read
from pdfmill.converter.text.hyphens import SOFT_HYPHEN
from pdfmill.converter.text.raised import lowered, raised
from pdfmill.converter.text.signs import spelled
from pdfmill.model.changes import Reason, record
from pdfmill.model.runs import PLAIN, Style

Colour = int | None
"""As 0xRRGGBB. None where it is automatic, mixed or not known, and text on or in that is seen."""

WHITE = 0xFFFFFF
SHIFTS: dict[str | int, int] = {"superscript": 1, "subscript": -1, 1: 1, 2: -1}
"""A `Look.shift` by its name in OOXML, or its code in the older Word and Excel files."""
DEEPEST_STYLE = 20
"""Styles that inherit from one another may form a loop."""

_ALIKE = 8  # Of 255, in each of red, green and blue.
_HEX = re.compile(r"#?(?:[0-9A-Fa-f]{2})?([0-9A-Fa-f]{6})")


class Look(NamedTuple):
    style: Style = PLAIN
    hidden: bool = False
    shift: float = 0
    """Above 0 in a superscript, and below in a subscript."""
    rise: float = 0
    """Points above the line, of text that was moved there by hand."""
    font: str = ""
    colour: Colour = None
    ground: Colour = None
    """What lies behind the text."""

    def styled(self, **changes: Any) -> Self:
        return self._replace(style=self.style._replace(**changes))

    @property
    def is_unseen(self) -> bool:
        return self.hidden or (self.colour is not None and alike(self.colour, self.ground))

    def applied(self, text: str, read: Read) -> str:
        """Return what a reader sees of `text`, and record how that differs."""
        if self.is_unseen and text.strip() and read.hides():
            record(Reason.HIDDEN, text, "")
            return "" if self.hidden else " "
        if self.font and (signs := spelled(text, self.font)) != text:
            record(Reason.FONT_OF_SIGNS, text, text := signs)
        if self.shift and not self.style.note:
            record(Reason.SHIFTED, text, text := (raised if self.shift > 0 else lowered)(text))
        return text.replace(SOFT_HYPHEN, "")


@lru_cache(maxsize=256)
def alike(one: Colour, other: Colour) -> bool:
    if one is None or other is None:
        return False
    return all(
        abs(a - b) <= _ALIKE for a, b in zip(one.to_bytes(3), other.to_bytes(3), strict=True)
    )


def colour_of(text: str | None) -> Colour:
    """Read `RRGGBB`, which may follow a `#` or Excel's two digits of opacity."""
    found = _HEX.fullmatch(text or "")
    return int(found[1], 16) if found else None
