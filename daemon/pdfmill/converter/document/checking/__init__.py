"""Holding each page against its survey: what is hidden, what is unread, and what an engine lost.

For another engine, the survey has our own reading of the text layer.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pdfmill.converter.document.checking.losses import count, losses, tokens, tokens_of
from pdfmill.converter.document.checking.raised import with_raised
from pdfmill.converter.document.quality import is_doubtful
from pdfmill.model import Block, Notice, Page, Survey
from pdfmill.model.geometry import holds_centre

_HIDDEN = "Text that a reader cannot see was left out. --hidden-text keep keeps it."
_DOUBTFUL = "The order or grouping of some text could not be made out, so it is kept as printed."
_UNRESOLVED = "Numbers stand in columns that could not be made out."
_UNREAD = "A picture on the page has text in it, which only OCR can read."
_NO_FONT = (
    "Some text is set in a font that the file lacks, so neither its letters nor their picture "
    "can be read. Export the document again with its fonts embedded."
)
_FILLED = "The engine left part of the page empty. The built-in engine read that part."
_LOST = 'The engine left out or changed text that the page shows, such as "{}".'
_PICTURE_KINDS = ("image", "description")


def checked(page: Page) -> Page:
    """Return the page with its warnings, repaired from our reading if that is plainly better."""
    survey = page.survey or Survey()
    is_all_hidden = survey.hidden and not (survey.characters or survey.needs_ocr or page.ocr)
    if survey.blocks or is_all_hidden:
        page = _without_hidden_blocks(page, survey)
        if _gives_hidden_text(page, survey) or _gives_struck_text(page, survey):
            pictures = (block for block in page.blocks if block.kind in _PICTURE_KINDS)
            page = replace(
                page, blocks=_among(survey.blocks, pictures), engine="builtin", ocr=False
            )
        else:
            page = _accounted(with_raised(page), survey)
    notices = [("hidden_text", _HIDDEN)] * bool(survey.hidden and not survey.hides_only_scraps)
    notices += [("unread_picture", _UNREAD)] * _is_unread(page, survey)
    notices += [("garbled", _NO_FONT)] * survey.lacks_font
    notices += [("doubtful_layout", _DOUBTFUL)] * is_doubtful(page)
    notices += [("unresolved_columns", _UNRESOLVED)] * any(b.unresolved for b in page.blocks)
    own = (Notice(page.number, code, message) for code, message in notices)
    return replace(page, warnings=(*page.warnings, *own)) if notices else page


def _without_hidden_blocks(page: Page, survey: Survey) -> Page:
    """A block that holds nothing but hidden text can go alone, and the engine's others stay."""
    if not survey.hidden:
        return page
    unseen, kept = _unseen(page, survey), []
    for block in page.blocks:
        words = Counter(tokens_of(block))
        # Two blocks may say the same, and then it is the one in a place where we read nothing.
        if words and words <= unseen and not _is_shown(block, survey):
            unseen -= words
        else:
            kept.append(block)
    return replace(page, blocks=tuple(kept))


def _is_shown(block: Block, survey: Survey) -> bool:
    return not block.box or any(
        own.box and holds_centre(own.box, block.box) for own in survey.blocks
    )


def _unseen(page: Page, survey: Survey) -> Counter[str]:
    """The hidden words that the engine has more often than the page shows them."""
    given = count(block for block in page.blocks if block.kind != "description")
    return (given - count(survey.blocks)) & Counter(tokens(survey.hidden))


def _gives_hidden_text(page: Page, survey: Survey) -> bool:
    """A stray letter or digit may match by chance, unless it is most of what is hidden."""
    if not survey.hidden:
        return False
    unseen = _unseen(page, survey)
    is_most = unseen.total() > len(tokens(survey.hidden)) / 2
    return is_most or any(len(word) > (1 if word[0].isdigit() else 3) for word in unseen)


def _gives_struck_text(page: Page, survey: Survey) -> bool:
    return any(map(_is_struck, survey.blocks)) and not any(map(_is_struck, page.blocks))


def _is_struck(block: Block) -> bool:
    return any(style.struck for text in block.texts for _, style in text.runs)


def _is_unread(page: Page, survey: Survey) -> bool:
    if not survey.pictures:  # Of a backdrop, nothing tells whether another engine has read it.
        return survey.backdrop and not (page.ocr or survey.blocks)
    boxes = [b.box for b in page.blocks if b.box and b.kind not in _PICTURE_KINDS]
    return not page.ocr and not all(
        any(holds_centre(p, box) for box in boxes) for p in survey.pictures
    )


def _accounted(page: Page, survey: Survey) -> Page:
    lost = losses(page, survey)
    messages = [_LOST.format(words) for words in lost.words[:1]] + [_FILLED] * bool(lost.blocks)
    notices = (Notice(page.number, "missing_text", message) for message in messages)
    blocks = _among(page.blocks, lost.blocks)
    return replace(page, blocks=blocks, warnings=(*page.warnings, *notices))


def _among(blocks: Sequence[Block], more: Iterable[Block]) -> tuple[Block, ...]:
    """`more` keep their order where several belong in one place."""
    places = [*((_place_for(block, blocks), block) for block in more), *enumerate(blocks)]
    return tuple(block for _, block in sorted(places, key=lambda place: place[0]))


def _place_for(block: Block, blocks: Sequence[Block]) -> int:
    """After the last block that stands above it, in its column. With no boxes, at the end."""
    placed = [(at, other.box) for at, other in enumerate(blocks) if other.box]
    if not block.box or not placed:
        return len(blocks)
    left, top, right, _ = block.box
    above = [at for at, box in placed if box[1] <= top and box[0] < right and left < box[2]]
    above = above or [at for at, box in placed if box[1] <= top]
    return above[-1] + 1 if above else 0
