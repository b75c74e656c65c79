"""Tying each footnote to the mark that cites it, under a name that is unique in the document."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pdfmill.converter.document.notes.marks import Mark, marks_in, new_name, with_citations
from pdfmill.converter.output.writer import Note, cited_notes
from pdfmill.converter.text.hyphens import Spelling, continued
from pdfmill.converter.text.raised import RAISE
from pdfmill.converter.text.sentences import ends_sentence
from pdfmill.model import Block, Page
from pdfmill.model.runs import Text, concatenated


def tied(
    pages: Sequence[Page], used: Counter[str], spelling: Spelling
) -> tuple[list[Page], list[Note]]:
    """Return the pages with each mark tied to its note, and the footnotes taken out of them."""
    bodies, notes = [], []
    for page in _with_notes_whole(pages, spelling):
        body = [block for block in page.blocks if block.kind != "footnote"]
        own = [block for block in page.blocks if block.kind == "footnote"]
        if not own and not any(map(cited_notes, body)):
            bodies.append(page)
            continue
        marks = [marks_in(block) for block in body]
        cited = {mark.text for each in marks for mark in each}
        names: dict[str, str] = {}
        for note in own:
            if note.marker in cited and note.marker not in names:
                names[note.marker] = new_name(note.marker, used)
                note = replace(note, marker=names[note.marker])
            else:
                text = concatenated([Text(note.marker.translate(RAISE)), note])
                note = replace(note, marker="").with_text(text)
            notes.append(Note(note, page))
        bodies.append(replace(page, blocks=_citing(body, marks, names)))
    return bodies, notes


def _citing(
    blocks: Sequence[Block], marks: Sequence[list[Mark]], names: dict[str, str]
) -> tuple[Block, ...]:
    """What may be a power is taken for a mark only if the note has no other."""
    certain = {mark.text for own in marks for mark in own if not mark.may_be_power}

    def name_of(mark: Mark) -> str:
        if mark.text not in names or (mark.may_be_power and mark.text in certain):
            return ""
        certain.add(mark.text)
        return names[mark.text]

    pairs = zip(blocks, marks, strict=True)
    return tuple(with_citations(block, name_of) if own else block for block, own in pairs)


def _with_notes_whole(pages: Sequence[Page], spelling: Spelling) -> list[Page]:
    """A note that runs over to the foot of the next page is given its rest."""
    pages = list(pages)
    for at in reversed(range(1, len(pages))):
        before, after = list(pages[at - 1].blocks), list(pages[at].blocks)
        if before and before[-1].kind == "footnote" and (rest := _rest_of(before[-1], after)):
            whole = spelling.settled(continued(before[-1], concatenated(after[rest])))
            before[-1] = before[-1].with_text(whole)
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
    alike = "footnote", note.font_size
    while start and (blocks[start - 1].kind, blocks[start - 1].font_size) == alike:
        start -= 1
    if start < end:
        return slice(start, end) if note.font_size else None
    # With no rule above it, it must be small print that ends the note's sentence.
    if not (end > 1 and note.font_size) or ends_sentence(note.text, or_colon=True):
        return None
    body, rest = max(blocks[: end - 1], key=lambda block: len(block.text)), blocks[end - 1]
    is_small = rest.font_size == note.font_size < (body.font_size or 0)
    goes_on = rest.kind == "paragraph" and (rest.text[0].islower() or note.runs_on)
    return slice(end - 1, end) if is_small and goes_on else None
