"""What a mail's style sheets say of each element, as far as it bears on whether text is seen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import RGBA, parse_color

from pdfmill.converter.office.look import Colour

Declarations = dict[str, str]

_WANTED = {
    "display", "visibility", "opacity", "font-size", "color", "background", "background-color",
    "background-image", "height", "max-height", "width", "max-width", "overflow", "overflow-y",
    "position", "left", "top", "text-indent", "font-weight", "font-style", "text-decoration",
    "vertical-align", "white-space", "font-family", "text-shadow", "font",
}  # fmt: skip
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_SIZE_IN_FONT = re.compile(r"(?<!\S)(?:[\d.]+(?:px|pt|r?em|%)|0\b)")
_PIXELS = {"pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16, "in": 96, "cm": 38, "mm": 3.8}
_WIDE_SCREEN = re.compile(r"(?:\s|only|screen|all|and|,|\(\s*min-(?:device-)?width[^)]*\))*")
_FAINTEST = 0.05
_SMALLEST, _FAR_OFF = 2, -500  # Pixels.
_OPAQUE = 0.9


class StyleSheet:
    """The rules that hold on a wide screen."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._matched = defaultdict[int, list[tuple[Any, ...]]](list)
        source = "\n".join(style.text() for style in page.css("style"))
        for order, (selector, content) in enumerate(_rules(tinycss2.parse_stylesheet(source))):
            weight = (
                selector.count("#"),
                selector.count(".") + selector.count("["),
                len(selector.split()),
            )
            if found := _declarations(content):
                with suppress(SelectolaxError):
                    for node in page.css(selector):
                        self._matched[node.mem_id] += (
                            (important, weight, order, name, value)
                            for important, name, value in found
                        )

    def of(self, node: LexborNode) -> Declarations:
        own = _declarations(node.attributes.get("style") or "")
        every = list(self._matched.get(node.mem_id, ()))
        every += (
            (important, (99,), n, name, value) for n, (important, name, value) in enumerate(own)
        )
        found = {}
        for *_, name, value in sorted(every):
            if name == "font":  # Of all that it sets, only the size can hide text.
                name, value = "font-size", "".join(_SIZE_IN_FONT.findall(value)[:1]) or "inherit"
            found[name] = value
        return found


def _rules(rules: Iterable[Any]) -> Iterator[tuple[str, str]]:
    for rule in rules:
        if rule.type == "qualified-rule":
            for selector in tinycss2.serialize(rule.prelude).split(","):
                yield selector.strip(), tinycss2.serialize(rule.content)
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media":
            is_wide = _WIDE_SCREEN.fullmatch(tinycss2.serialize(rule.prelude).lower())
            yield from _rules(tinycss2.parse_rule_list(rule.content or []) if is_wide else ())


@lru_cache(maxsize=1024)
def _declarations(source: str) -> list[tuple[bool, str, str]]:
    return [
        (each.important, each.lower_name, tinycss2.serialize(each.value).strip().lower())
        for each in tinycss2.parse_blocks_contents(source, skip_comments=True)
        if each.type == "declaration" and each.lower_name in _WANTED
    ]


def pixels(length: str | None) -> float | None:
    found = _LENGTH.fullmatch(length or "")
    return float(found[1]) * _PIXELS.get(found[2], 1) if found else None


def hides_all(found: Declarations) -> bool:
    """Whether the element is unseen, whatever its descendants say."""

    def least(*names: str) -> float:
        return min((n for n in map(pixels, map(found.get, names)) if n is not None), default=1e9)

    is_clipped = "hidden" in (found.get("overflow"), found.get("overflow-y"))
    is_moved = found.get("position") in ("absolute", "fixed", "relative")
    return (
        found.get("display") == "none"
        or least("opacity") < _FAINTEST
        or (is_clipped and least("height", "max-height", "width", "max-width") < _SMALLEST)
        or least("text-indent", *(("left", "top") if is_moved else ())) < _FAR_OFF
    )


def is_tiny(size: str, inherited: bool) -> bool:
    is_relative = size.endswith(("%", "em", "inherit")) and not size.endswith("rem")
    length = pixels(size)
    return (inherited and is_relative) or (length is not None and length < _SMALLEST)


def paint(value: str) -> tuple[Colour, bool]:
    """Return the colour in a value, and whether it is clear."""
    colours = map(parse_color, tinycss2.parse_component_value_list(value))
    if not isinstance(found := next(filter(None, colours), None), RGBA):
        return None, False
    channels = (min(max(round(255 * each), 0), 255) for each in found[:3])
    colour = int.from_bytes(bytes(channels)) if found.alpha > _OPAQUE else None
    return colour, found.alpha < _FAINTEST
