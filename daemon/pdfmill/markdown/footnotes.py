"""Tying each footnote to the mark that cites it, under a name that is unique in the document."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pdfmill.markdown.inline import escape, words_of
from pdfmill.markdown.joins import ENDS_SENTENCE, keeps_hyphen
from pdfmill.markdown.styles import RAISE
from pdfmill.model import Block, Page

CITATION = re.compile(r"(?<!\\)\[\^([^\s\[\]]+)\]")

_FIGURES = r"⁽[⁰¹²³⁴-⁹]+⁾|(?<![⁻⁽⁺⁰¹²³⁴-⁹])[⁰¹²³⁴-⁹]++(?!⁄)⁾?"
_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏ"
NOTE_MARK = rf"{_FIGURES}|[{_LETTERS}]|[*†‡§¶]+"
"""In plain text."""

NOTE_SIGNS = f"⁽⁰¹²³⁴-⁹{_LETTERS}*†‡§¶"
"""What a mark begins with. It is far quicker to look for these than for a mark."""

_MAYBE_MARK = re.compile(rf"[\[{NOTE_SIGNS}]")
_MARK = re.compile(
    rf"(?=[`\[\\{NOTE_SIGNS}])"
    rf"(?:(?P<code>`[^`]*`)|{CITATION.pattern}|{_FIGURES}|[{_LETTERS}]|(?<=\S)(?:\\\*|[†‡§¶])+)"
)
_POWER_BASE = re.compile(r"(?<![\w.,])(?:10|[a-zA-Z]|[cdkm]m|ft|in|yd|mi)$")
"""What a raised figure follows when it is a power, as in 10⁶ or km²."""


class Note(NamedTuple):
    block: Block
    """Its marker is its name in the document, or empty if nothing cites it."""
    page: Page


def as_printed(mark: str) -> str:
    """A raised mark as it would be on the line, without its brackets."""
    return unicodedata.normalize("NFKC", mark).strip("()")


def tied(pages: Sequence[Page], used: Counter[str]) -> tuple[list[Page], list[Note]]:
    """The pages with `[^name]` for each mark, and their footnotes taken out.

    `used` counts the names that the document has given so far, and is added to.
    """
    bodies, notes = [], []
    for page in _with_notes_whole(pages):
        body = [block for block in page.blocks if block.kind != "footnote"]
        own = [block for block in page.blocks if block.kind == "footnote"]
        if not own and not any("[^" in text for block in body for text in _texts(block)):
            bodies.append(page)
            continue
        marks = [list(_marks(block)) for block in body]
        cited = {found.mark for each in marks for found in each}
        names: dict[str, str] = {}
        for note in own:
            if note.marker in cited and note.marker not in names:
                stem = note.marker if note.marker.isalnum() else "note"
                used[stem] += 1
                names[note.marker] = stem if used[stem] == 1 else f"{stem}-{used[stem]}"
                note = replace(note, marker=names[note.marker])
            else:
                text = f"{escape(note.marker.translate(RAISE))} {note.text}".strip()
                note = replace(note, marker="", text=text)
            notes.append(Note(note, page))
        bodies.append(replace(page, blocks=_cite(body, marks, names)))
    return bodies, notes


def _with_notes_whole(pages: Sequence[Page]) -> list[Page]:
    """A note that runs over to the foot of the next page is given its rest."""
    pages = list(pages)
    for at in reversed(range(1, len(pages))):
        before, after = list(pages[at - 1].blocks), list(pages[at].blocks)
        if before and before[-1].kind == "footnote" and (rest := _rest_of(before[-1], after)):
            note, first = before[-1], after[rest.start]
            start = f"{note.text} "
            if note.text.endswith("-") and first.text[0].islower():
                start = note.text if keeps_hyphen(note, first, before + after) else note.text[:-1]
            before[-1] = replace(note, text=start + " ".join(block.text for block in after[rest]))
            del after[rest]
            pages[at - 1] = replace(pages[at - 1], blocks=tuple(before))
            pages[at] = replace(pages[at], blocks=tuple(after))
    return pages


def _rest_of(note: Block, blocks: Sequence[Block]) -> slice | None:
    """What stands in the note's type, with no mark, between the next page's body and its notes."""
    end = next(
        (at for at, b in enumerate(blocks) if b.kind == "footnote" and b.marker), len(blocks)
    )
    start = end
    while start and (blocks[start - 1].kind, blocks[start - 1].font_size) == (
        "footnote",
        note.font_size,
    ):
        start -= 1
    if start < end:
        return slice(start, end) if note.font_size else None
    # With no rule above it, it must be small print that ends the note's sentence.
    if not (end > 1 and note.font_size) or ENDS_SENTENCE.search(words_of(note.text)):
        return None
    body, rest = max(blocks[: end - 1], key=lambda block: len(block.text)), blocks[end - 1]
    is_small = rest.font_size == note.font_size < (body.font_size or 0)
    goes_on = rest.kind == "paragraph" and (rest.text[0].islower() or note.runs_on)
    return slice(end - 1, end) if is_small and goes_on else None


class _Mark(NamedTuple):
    mark: str
    maybe_power: bool


def _marks(block: Block) -> Iterator[_Mark]:
    for text in filter(_MAYBE_MARK.search, _texts(block)):
        yield from (_mark(found) for found in _MARK.finditer(text) if not found["code"])


def _mark(found: re.Match[str]) -> _Mark:
    before = found.string[found.string.rfind(" ", 0, found.start()) + 1 : found.start()]
    mark = found[2] or as_printed(found[0]).replace("\\", "")
    return _Mark(mark, not found[2] and mark.isdigit() and bool(_POWER_BASE.search(before)))


def _cite(
    blocks: Sequence[Block], marks: Sequence[list[_Mark]], names: dict[str, str]
) -> tuple[Block, ...]:
    """What may be a power is taken for a mark only if the note has no other."""
    certain = {found.mark for own in marks for found in own if not found.maybe_power}

    def cite(found: re.Match[str]) -> str:
        mark, maybe_power = _mark(found)
        if found["code"] or (maybe_power and mark in certain):
            return found[0]
        if mark not in names:
            return escape(mark.translate(RAISE)) if found[2] else found[0]
        certain.add(mark)
        # A bracket straight after it would make a link of it.
        return f"[^{names[mark]}]" + " " * found.string.startswith("(", found.end())

    return tuple(
        replace(
            block,
            text=_MARK.sub(cite, block.text),
            rows=tuple(tuple(_MARK.sub(cite, cell) for cell in row) for row in block.rows),
        )
        if own
        else block
        for block, own in zip(blocks, marks, strict=True)
    )


def _texts(block: Block) -> list[str]:
    if block.kind in ("code", "formula"):
        return []
    return [block.text, *(cell for row in block.rows for cell in row)]
