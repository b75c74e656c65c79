"""Holding each page against its survey: what is hidden, what is unread, and what an engine lost.

For another engine, the survey has our own reading of the text layer. Engines differ in order, in
spacing and in hyphens, so a word is missing only if it is both too rare and gone from its place.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pdfmill.markdown.inline import words_of
from pdfmill.markdown.raised import with_raised
from pdfmill.model import Block, Box, Notice, Page, Survey

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_FORMULA = re.compile(r"[=∀-⋿⟨⟩⟶-⟿α-ω\U0001d400-\U0001d7ff]")
_MARGIN = 0.1
"""The share of the page's height, at its top and bottom, from which an engine may drop a line."""
_RUN = 4
"""This many words in a row are a loss. Fewer are often only spelled in another way."""
_EMPTY = 0.8
"""The share of a block's words that are missing when an engine left its place empty."""
_EXCUSED = ("image", "formula", "description")
_HIDDEN = "Text that a reader cannot see was left out. --hidden-text keep keeps it."
_UNRESOLVED = "Figures stand in columns that could not be made out. Each row is a line of its own."
_UNREAD = "A picture on the page has text in it, which only OCR can read."


def checked(page: Page) -> Page:
    """The page with its warnings, and mended from our own reading where that is plainly better."""
    survey = page.survey or Survey()
    if survey.blocks and _passes_off(page, survey):
        page = replace(page, blocks=survey.blocks, engine="builtin", ocr=False)
    elif survey.blocks:
        page = _accounted(with_raised(page), survey.blocks)
    notices = [("hidden_text", _HIDDEN)] * bool(survey.hidden)
    notices += [("unread_picture", _UNREAD)] * bool(survey.pictures and _is_unread(page, survey))
    notices += [("unresolved_columns", _UNRESOLVED)] * any(b.unresolved for b in page.blocks)
    own = (Notice(page.number, code, message) for code, message in notices)
    return replace(page, warnings=(*page.warnings, *own)) if notices else page


def _passes_off(page: Page, survey: Survey) -> bool:
    """Whether the engine gives hidden or struck text as if it stood on the page."""
    is_struck = ["~~" in _markdown(block) for block in survey.blocks]
    if any(is_struck) and not any("~~" in _markdown(block) for block in page.blocks):
        return True
    if not survey.hidden:
        return False
    surplus = _count(page.blocks) - _count(survey.blocks)
    hidden = _tokens(survey.hidden)
    return sum(token in surplus for token in hidden) > len(hidden) / 2 or any(
        token in surplus for token in hidden if token[0].isdigit() and len(token) > 1
    )


def _is_unread(page: Page, survey: Survey) -> bool:
    boxes = [b.box for b in page.blocks if b.box and b.kind != "image"]
    return not page.ocr and not all(any(_is_in(box, p) for box in boxes) for p in survey.pictures)


def _accounted(page: Page, own: Sequence[Block]) -> Page:
    given = [
        token for block in page.blocks if block.kind != "description" for token in _words(block)
    ]
    if not given:  # It has its own warning, and is read again by OCR.
        return page
    lacking, text = _count(own) - Counter(given), "".join(given)
    excused = [block.box for block in page.blocks if block.kind in _EXCUSED and block.box]
    blocks = list(page.blocks)
    lost: list[str] = []
    filled = False
    for block in own if lacking else ():
        if _is_excused(block, page, excused):
            continue
        words = _words(block)
        missing = [
            word in lacking and not _is_in_place(words, at, text) for at, word in enumerate(words)
        ]
        if len(words) >= _RUN and sum(missing) > _EMPTY * len(words):
            blocks.insert(_place_for(block, blocks), block)
            filled = True
        elif not _FORMULA.search(block.text):
            lost += _losses(words, missing)
    messages = [
        f'The engine left out or changed text that the page shows, such as "{x}".' for x in lost[:1]
    ]
    messages += [
        "The engine left part of the page empty. The built-in engine read that part."
    ] * filled
    notices = (Notice(page.number, "missing_text", message) for message in messages)
    return replace(page, blocks=tuple(blocks), warnings=(*page.warnings, *notices))


def _is_excused(block: Block, page: Page, figures: Sequence[Box]) -> bool:
    """Engines rightly drop margins and the labels of figures, and write formulas their own way."""
    if block.kind in ("header", "footer") or not block.box:
        return True
    if any(_is_in(block.box, figure) for figure in figures):
        return True
    _, top, _, bottom = block.box
    in_margin = bottom < _MARGIN * page.height or top > (1 - _MARGIN) * page.height > 0
    is_scrap = (
        bool(page.survey and page.survey.figures) and block.kind != "table" and len(block.text) < 40
    )
    return (in_margin and bottom - top < 30) or is_scrap or block.text.strip().isdecimal()


def _is_in_place(words: Sequence[str], at: int, text: str) -> bool:
    """Whether the engine has the word with its neighbours, however it spaced them."""
    if words[at][0].isdigit():  # A digit more or less leaves the number's start or end in place.
        return len(words) > 1 and "".join(words[max(0, at - 1) : at + 2]) in text
    starts = range(max(0, at - 2), min(at, max(0, len(words) - 3)) + 1)
    return any("".join(words[start : start + 3]) in text for start in starts)


def _losses(words: Sequence[str], missing: Sequence[bool]) -> Iterator[str]:
    run = 0
    for at, word in enumerate(words):
        run = run + 1 if missing[at] else 0
        if run == _RUN or (run and word[0].isdigit()):
            yield " ".join(words[at + 1 - run : at + 1])


def _place_for(block: Block, blocks: Sequence[Block]) -> int:
    """After the last block that stands above it, in its column."""
    assert block.box
    left, top, right, _ = block.box
    placed = [(at, other.box) for at, other in enumerate(blocks) if other.box]
    above = [at for at, box in placed if box[1] <= top and box[0] < right and left < box[2]]
    above = above or [at for at, box in placed if box[1] <= top]
    return above[-1] + 1 if above else 0 if placed else len(blocks)


def _is_in(box: Box, outer: Box) -> bool:
    return (
        outer[0] <= (box[0] + box[2]) / 2 <= outer[2]
        and outer[1] <= (box[1] + box[3]) / 2 <= outer[3]
    )


def _count(blocks: Sequence[Block]) -> Counter[str]:
    return Counter(token for block in blocks for token in _words(block))


def _words(block: Block) -> list[str]:
    # A heading that spans columns is repeated in each.
    cells = (c for row in block.rows[:2] for at, c in enumerate(row) if not at or c != row[at - 1])
    text = " ".join([block.text, *cells, *map(" ".join, block.rows[2:])])
    marker = "" if block.kind == "list_item" and block.marker[:-1].isdecimal() else block.marker
    return _tokens(f"{marker} {text if block.kind == 'code' else words_of(text, notes=True)}")


def _markdown(block: Block) -> str:
    return "" if block.kind == "code" else block.text + "".join(map("".join, block.rows))


def _tokens(text: str) -> list[str]:
    text = text.replace("[redacted]", "").replace("[x]", "")
    # A raised figure is parted from its number, whether or not the engine knows it for one.
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+|[₀-₉]+", r" \g<0> ", text)
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())
