"""What a page's number looks like, and which lone numbers are those of sections instead."""

import re
from collections.abc import Sequence

from pdfmill.converter.text.numerals import ROMAN, is_number
from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Block, Page

_CENTRED = 0.02
"""Of the page's width. Blocks whose centres are closer stand one under the other."""
_FAR_BELOW = 2
"""Lines of white space above a page number that stands where the text happens to end."""
_FIGURES_APART = 0.25
"""Of the page's height, between two figures of an axis or a column, at most."""

_PAGE_WORD = r"(?:page|pg\.?|p\.|seite|p[aá]gina|p[aá]g\.|sida|side|strona|стр\.|第)"
PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]*(?:{_PAGE_WORD} ?\d{{1,5}}|[1-9]\d{{0,2}}|(?-i:{ROMAN}))"
    r"(?: ?(?:/|of|von|de|sur|di|van) ?\d+)?[-–—\])页 ]*",
    re.IGNORECASE,
)
NAMES_PAGE = re.compile(rf"\b{_PAGE_WORD} ?\d", re.IGNORECASE)
NUMBER_AT_END = re.compile(r"^(\d{1,4})(?= )|(?<= )(\d{1,4})$")
_LABELLED = re.compile(rf"[-–—\[( ]*(?:{_PAGE_WORD} )?(\S+?)[-–—\]) ]*", re.IGNORECASE)
_LONE_NUMBER = re.compile(r"[-–—( ]*([1-9][0-9]{0,2})[-–—). ]*")
_PROSE = re.compile(r"(?:\S+ ){50}")


def is_label_of(text: str, page: Page) -> bool:
    """Whether it is the number that the file itself gives the page, such as `A-1`."""
    found = page.survey and page.survey.label and _LABELLED.fullmatch(text)
    return bool(page.survey and found and found[1] == page.survey.label)


def is_among_figures(page: Page, at: int) -> bool:
    """Whether another figure is set alike above or below it, as on the axis of a chart."""
    own = page.blocks[at]
    if not own.box:
        return False
    left, top, right, _ = own.box
    return any(
        box[0] < right and left < box[2] and abs(box[1] - top) < _FIGURES_APART * page.height
        for other in page.blocks
        if other is not own and (box := other.box) and is_number(other.text)
        if abs((other.font_size or 0) - (own.font_size or 0)) < 1
    )


def section_numbers(pages: Sequence[Page]) -> set[tuple[int, int]]:
    """The page and place of each lone number that counts on from one in the midst of the text."""
    found = [
        (int(number[1]), page, at)
        for page in pages
        for at, block in enumerate(page.blocks)
        if block.box and (number := _LONE_NUMBER.fullmatch(block.text))
    ]
    sections = {(page.number, at) for _, page, at in found if _is_amid_text(page, at)}
    for ordered, step in ((found, 1), (found[::-1], -1)):
        last: tuple[int, Block] | None = None
        for value, page, at in ordered:
            is_next = last and value == last[0] + step and _is_alike(page.blocks[at], last[1], page)
            if is_next and _has_text(page, at, below=True):
                sections.add((page.number, at))
            if (page.number, at) in sections:
                last = value, page.blocks[at]
    return sections


def is_number_under_text(page: Page) -> bool:
    """Whether it ends in a centred number far below its prose, as a printed web page may."""
    if len(page.blocks) < 2 or not _LONE_NUMBER.fullmatch(page.blocks[-1].text):
        return False
    *_, before, number = page.blocks
    if not (before.box and number.box and number.font_size):
        return False
    is_far = number.box[1] - before.box[3] > _FAR_BELOW * number.font_size
    is_centred = abs(_centre(number) - page.width / 2) < _CENTRED * page.width
    is_plain = number.font_size <= (before.font_size or 0) and not number.bold
    ends_prose = ends_sentence(before.text) and any(_PROSE.match(b.text) for b in page.blocks)
    return is_far and is_centred and is_plain and ends_prose


def _is_amid_text(page: Page, at: int) -> bool:
    return _has_text(page, at, below=True) and _has_text(page, at, below=False)


def _has_text(page: Page, at: int, *, below: bool) -> bool:
    """Whether a sentence stands next to it in the reading order, on that side of it."""
    place = at + 1 if below else at - 1
    if not 0 <= place < len(page.blocks):
        return False
    own, other = page.blocks[at].box, page.blocks[place].box
    is_sentence = page.blocks[place].kind in ("paragraph", "list_item", "heading")
    if not below:
        is_sentence = is_sentence and ends_sentence(page.blocks[place].text)
    return bool(own and other and is_sentence and (other[1] > own[1]) == below)


def _is_alike(a: Block, b: Block, page: Page) -> bool:
    is_under = abs(_centre(a) - _centre(b)) < _CENTRED * page.width
    return is_under and (a.font_size, a.bold) == (b.font_size, b.bold)


def _centre(block: Block) -> float:
    return (block.box[0] + block.box[2]) / 2 if block.box else 0
