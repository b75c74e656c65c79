"""The numbers of lists and headings, which files do not store but count."""

import re
from collections.abc import Mapping
from string import ascii_lowercase
from typing import NamedTuple

_NUMERALS = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
    (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
_SERIES = (
    ascii_lowercase, "абвгдежзиклмнопрстуфхцчшщыэюя", "αβγδεζηθικλμνξοπρστυφχψω",
    "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", "甲乙丙丁戊己庚辛壬癸", "가나다라마바사아자차카타파하",
    "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
)  # fmt: skip
_CHINESE = " 一二三四五六七八九"
_PLACE = re.compile(r"%([1-9])")


class Level(NamedTuple):
    """The default is a bullet."""

    pattern: str = ""
    """Its label, in which `%1` is the number of the first level."""
    first: str = "1"
    """How it writes the number one: `1`, `01`, `a`, `I` and so on."""
    start: int = 1
    is_legal: bool = False
    """Whether the levels above it are written in digits too."""
    restarts: bool = True


class Count:
    """Where one list has got to."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def label(self, levels: Mapping[int, Level], depth: int, restart: int | None = None) -> str:
        """Count an item, and return its label."""
        own = levels.get(depth, Level())
        for above in range(depth):
            self._numbers.setdefault(above, levels.get(above, own).start)
        following = self._numbers.get(depth, own.start - 1) + 1
        self._numbers[depth] = following if restart is None else restart
        for below in list(self._numbers):
            if below > depth and levels.get(below, own).restarts:
                del self._numbers[below]

        def number(place: re.Match[str]) -> str:
            level = levels.get(at := int(place[1]) - 1, own)
            return numeral(self._numbers.get(at, level.start), "1" if own.is_legal else level.first)

        return " ".join(_PLACE.sub(number, own.pattern).split())


def numeral(number: int, first: str) -> str:
    """Write `number` in the series that starts with `first`, or else in digits."""
    text = str(number).zfill(2 if first == "01" else 1)
    series = next((each for each in _SERIES if each[0] == first.lower()), "")
    if series and 0 < number < 1000:
        times, at = divmod(number - 1, len(series))
        text = series[at] * (times + 1) if series[0].islower() or not times else text
    elif first in ("i", "I") and 0 < number < 4000:
        text = ""
        for value, letters in _NUMERALS:
            times, number = divmod(number, value)
            text += letters * times
    elif first == "一" and 0 < number < 100:
        tens, units = divmod(number, 10)
        text = (_CHINESE[tens] * (tens > 1) + "十" * (tens > 0) + _CHINESE[units]).strip()
    return text.upper() if first.isupper() else text * bool(first)
