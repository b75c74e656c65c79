"""Taking page numbers, and running headers and footers, out of the body.

Running text that holds facts, as a letterhead does, or that is set as a title, stays once.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pdfmill.converter.document.margins.finder import FACT, IMPRINT, PAGE_NUMBER, Finder
from pdfmill.converter.document.margins.strips import MARGIN_KINDS, Edge, Strip
from pdfmill.converter.text.scripts import has_word
from pdfmill.converter.text.sentences import FIELD, ends_sentence
from pdfmill.model import Page

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def without_margins(pages: Sequence[Page]) -> tuple[list[Page], dict[str, list[str]]]:
    """Return the pages' bodies, and one copy of each of their `headers` and `footers`."""
    finder = Finder(pages)
    margins = {p.number: sorted(finder.margins(p), key=lambda strip: strip.places) for p in pages}
    copies: dict[tuple[Edge, str], list[Strip]] = defaultdict(list)
    texts: dict[str, list[str]] = defaultdict(list)
    for strip in (strip for own in margins.values() for strip in own):
        key, text = finder.wording(strip)
        if (strip.edge, key) not in copies:
            texts[f"{strip.edge}s"].append(text)
        copies[strip.edge, key].append(strip)
    bodies = [_without(page, margins[page.number]) for page in pages]
    breaks = _breaks(bodies)
    kept = {copy for own in copies.values() if (copy := _copy_to_keep(own, breaks, finder))}
    # A letterhead stays whole, since its other lines may be the labels of its facts.
    whole = {(strip.page.number, strip.edge) for strip in kept if FACT.search(strip.text)}
    for at, page in enumerate(pages):
        own = margins[page.number]
        labels = [s for s in own if (page.number, s.edge) in whole and has_word(s.text)]
        gone = [s for s in own if s not in kept and (s not in labels or _says_nothing(s))]
        if len(gone) < len(own):
            bodies[at] = _without(page, gone)
    return bodies, dict(texts)


def _copy_to_keep(copies: list[Strip], breaks: set[int], finder: Finder) -> Strip | None:
    """Return the first copy that interrupts nothing, if the strip is to stay."""
    first = copies[0]
    if _says_nothing(first):
        return None
    is_header = first.edge == "header"
    harmless = (s for s in copies if s.page.number + (not is_header) in breaks)
    if FACT.search(first.text):
        return first if is_header else next(harmless, copies[-1])
    if len(copies) < 2 or copies[1].text != first.text:
        return None  # It holds the page's number.
    is_title = finder.is_larger(first) or (
        is_header and any(block.kind == "heading" for block in first.blocks)
    )
    is_dated = is_header and FIELD.match(first.text) and _YEAR.search(first.text)
    return next(harmless, None) if is_title or is_dated else None


def _says_nothing(strip: Strip) -> bool:
    """A watermark has no box."""
    is_watermark = strip.is_declared and not strip.blocks[0].box and not FACT.search(strip.text)
    return bool(is_watermark or PAGE_NUMBER.fullmatch(strip.text) or IMPRINT.search(strip.text))


def _breaks(bodies: Sequence[Page]) -> set[int]:
    """Return the numbers of the pages that plainly carry nothing on from the page before."""
    found = {page.number for page in bodies[:1]} | {page.number + 1 for page in bodies[-1:]}
    for before, page in pairwise(bodies):
        if not (before.blocks and page.blocks):
            continue
        last, first = before.blocks[-1], page.blocks[0]
        is_new = first.kind == "paragraph" and first.text[:1].isupper() and not first.within
        if first.kind == "heading" or (is_new and (last.rows or ends_sentence(last.text))):
            found.add(page.number)
    return found


def _without(page: Page, strips: list[Strip]) -> Page:
    gone = {at for strip in strips for at in strip.places}
    body = [
        replace(block, kind="paragraph") if block.kind in MARGIN_KINDS else block
        for at, block in enumerate(page.blocks)
        if at not in gone
    ]
    return replace(page, blocks=tuple(body))
