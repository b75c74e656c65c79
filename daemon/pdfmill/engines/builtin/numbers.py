"""The numbers that liteparse leaves out or runs together, read again with PDFium."""

import re

from liteparse import TextItem

from pdfmill.engines.builtin.layout.spans import RAISE, Span, level, usual_size
from pdfmill.pdf.pixels import View, Viewer
from pdfmill.pdf.textlayer import Layer

_SHORT_NUMBER = re.compile(r"(?<!\S)\d\d?(?!\S)")
_NUMBER = re.compile(r"(?<![^ (])[0-9]{2,5}(?=[.,;)]?(?: |$))")
_DIGIT = re.compile("[0-9]")


def with_powers(text: str, item: TextItem, layer: Layer, viewer: Viewer) -> str:
    """2¹²⁸ comes as 2128, and only its box, which rises above the line, gives it away."""
    if " " not in text or not _NUMBER.search(text):
        return text
    words, texts = item.words, text.split()
    if len(words) != len(texts):
        return text
    usual = sorted(words, key=lambda word: word.y)[len(words) // 2]
    for at, word in enumerate(words):
        rises = min(usual.y - word.y, word.height - usual.height) > 0.08 * word.height
        if rises and (number := _NUMBER.search(texts[at])):
            with viewer.view(layer.number, layer.turns) as view:
                feet = [
                    bottom
                    for _, (left, top, right, bottom) in view.find(_DIGIT)
                    if 0 < (left + right) / 2 - word.x < word.width
                    and 0 < (top + bottom) / 2 - word.y < word.height
                ]
            raised = [n for n, foot in enumerate(feet) if foot < feet[0] - 0.2 * word.height]
            if raised and len(feet) == len(number[0]):
                cut = number.start() + raised[0]
                texts[at] = texts[at][:cut] + texts[at][cut:].translate(RAISE)
                text = " ".join(texts) + " " * text.endswith(" ")
    return text


def lacks_numbers(layer: Layer) -> bool:
    """Whether liteparse's plain reading has digits that its items lack, bar a page number."""
    placed = "".join([item.text for item in layer.items])
    missing = sum(layer.text.count(digit) - placed.count(digit) for digit in "0123456789")
    last = layer.text.rstrip().rpartition("\n")[2].strip()
    full = missing and any(item.y > 0.8 * layer.height for item in layer.items)
    return missing > (len(last) if full and _SHORT_NUMBER.fullmatch(last) else 0)


def dropped_numbers(view: View, spans: list[Span]) -> list[Span]:
    """The numbers that liteparse left out.

    It takes a short number near the middle of the page for a line number in the gutter, unless
    other text has just the same top. A quantity beside a wrapped description has no such luck.
    """
    size = usual_size(spans)
    found = [Span(text, *box, size) for text, box in view.find(_SHORT_NUMBER)]
    return [
        number
        for number in found
        if -6 < number.centre - view.width / 2 < 21
        and not any(s.left < number.centre < s.right and level(s, number) for s in spans)
    ]
