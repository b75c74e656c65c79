"""Leaving out the text that a reader cannot see.

What is clipped away is known from the facts. For the rest, the facts only name the suspects, and
pictures of the page tell which of them show.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from pdfmill.converter.page.visible.clips import is_cut, within_clips
from pdfmill.converter.page.visible.pixels import on_blank_paper, without_effect
from pdfmill.converter.pdf.page import Reading
from pdfmill.converter.text.scripts import has_word
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import (
    RECTANGLE,
    SCAN,
    WHITE,
    Colour,
    Facts,
    Look,
    Shape,
    Word,
    lightness,
    text_of,
)
from pdfmill.model.geometry import area, meet

_MOST_LAYERS = 6
"""Each costs a picture of the page, or two. Further layers share theirs."""

_PRODUCERS_MARK = re.compile(r"^Vol[.:]{2}\(\d{10}\)$|^Powered by TCPDF \S+$|\.(?:indd|qxd|qxp)\b")
"""What Springer and TCPDF hide on each page, and the file's name in a printer's trimmed margin."""

_CLEAR = 60
"""A difference in colour, of 255, that shows without any need to look."""
_DARK = 0.4
"""The lightness, from 0 to 1, of type that is sure to show when it is drawn alone on white."""
_THINNEST_COVER = 0.5
"""Ems. A thinner shape is a line, and leaves a word legible."""
_OVERHANG = 0.1
"""Ems by which a word may stick out of a shape that holds all of it."""
_ORNATE = 20
"""Segments. A box with round corners has fewer."""
_MOST_COVERS = 16
"""Only so many, the topmost, are kept for one word."""


class Cause(Enum):
    COVERED = auto()
    PALE = auto()
    LAYER = auto()
    """It shows unless its layer is off."""
    UNPAINTED = auto()
    UNDER_SCAN = auto()
    WHITE_ON_PAPER = auto()


class Suspect(NamedTuple):
    cause: Cause
    covers: Sequence[Box] = ()
    """What may hide a part of it."""


class Visibility(NamedTuple):
    facts: Facts
    """With only the words that show."""
    hidden: list[Word]

    def hidden_text(self) -> str:
        """Return the hidden text, less what a printer driver paints again in another band."""
        if not self.hidden:
            return ""
        shown = self.facts.places
        text = text_of(
            word
            for word in self.hidden
            if not any(word.text in twin.text for twin in shown.meeting(self.facts.box_of(word)))
        )
        return text if any(map(str.isalnum, text)) else ""

    def hides_only_scraps(self, page_number: int) -> bool:
        """Tell whether a reader would learn nothing from the hidden text."""
        shown = _letters(self.facts.words)
        lines: dict[tuple[int, int], list[Word]] = defaultdict(list)
        for word in self.hidden:
            lines[word.look.angle, round(word.baseline)].append(word)
        others = (line for line in lines.values() if _letters(line) != str(page_number))
        return all(_is_scrap(line, shown) for line in others)


def _is_scrap(line: list[Word], shown: str) -> bool:
    """A scrap is a stray letter, a copy of words that show, or a producer's mark.

    A number by itself is none, since the same digits may mean something else in another place.
    """
    letters = _letters(line)
    if has_word(letters):
        return letters in shown or bool(_PRODUCERS_MARK.search(text_of(line)))
    return not any(map(str.isdecimal, letters)) and all(
        len(word) < 2 for word in re.findall(r"\w+", text_of(line))
    )


def _letters(words: list[Word]) -> str:
    return "".join([word.text for word in words]).replace(" ", "")


def visibility_of(reading: Reading) -> Visibility:
    words, clipped = within_clips(reading.facts)
    for word in clipped:
        word.drop(Reason.CLIPPED)
    facts = reading.facts.with_words(words)
    if not (suspects := _suspects_in(facts)):
        return Visibility(facts, clipped)
    parts = {word: _parts(word, suspect, facts) for word, suspect in suspects.items()}
    layers = list(dict.fromkeys(word.look.layer for word in suspects))[:_MOST_LAYERS]
    groups: dict[tuple[Cause, int], list[Word]] = defaultdict(list)
    for word, suspect in suspects.items():
        groups[suspect.cause, word.look.layer if word.look.layer in layers else 0] += parts[word]
    unseen = {word for (cause, _), own in groups.items() for word in _unseen(cause, own, reading)}
    words = [part for word in words for part in parts.get(word, [word])]
    shown = [word for word in words if word not in unseen]
    hidden = [word for word in words if word in unseen]
    for word in hidden:
        word.drop(Reason.UNSEEN)
    return Visibility(facts.with_words(shown), clipped + hidden)


def _parts(word: Word, suspect: Suspect, facts: Facts) -> list[Word]:
    """Return what must be looked for by itself: each word, and each letter at a cover's edge."""
    if suspect.cause in (Cause.WHITE_ON_PAPER, Cause.LAYER):
        return [word]
    return facts.cut(
        word,
        lambda part: " " in part.text or any(is_cut(facts, box, part) for box in suspect.covers),
    )


def _unseen(cause: Cause, words: list[Word], reading: Reading) -> list[Word]:
    match cause:
        case Cause.UNDER_SCAN | Cause.UNPAINTED:
            # They stand for writing that is there in another form, unless that is other text.
            with reading.without(word for word in reading.facts.words if word.look.painted):
                blank = on_blank_paper(words, reading)
            # A picture over them may also be a watermark or a stamp, which they show through.
            return without_effect(blank, reading) if blank and cause is Cause.UNDER_SCAN else blank
        case Cause.LAYER | Cause.WHITE_ON_PAPER:  # PDFium calls a gradient white.
            with reading.only(words):
                return on_blank_paper(words, reading, annotated=False)
        case _:
            return without_effect(words, reading)


def _suspects_in(facts: Facts) -> dict[Word, Suspect]:
    looks = {word.look for word in facts.words}
    doubtful = {look for look in looks if look.layer or not look.painted or _is_like(look, WHITE)}
    shapes: dict[Word, list[Shape]] = defaultdict(list)
    for shape, word in _meetings(facts):
        shapes[word].append(shape)
    if not (doubtful or shapes):
        return {}
    return {
        word: suspect
        for word in facts.words
        if (word in shapes or word.look in doubtful)
        and (suspect := _suspect(word, shapes[word], facts))
    }


def _meetings(facts: Facts) -> Iterator[tuple[Shape, Word]]:
    """Yield each fill and picture in the order of painting, with each word that it meets."""
    if not (solid := [shape for shape in facts.shapes if shape.fill or shape.picture]):
        return
    thinnest = _THINNEST_COVER * min([word.look.size for word in facts.words], default=0)
    turned = [(word, facts.box_of(word)) for word in facts.words if word.look.angle]
    upright = facts.turned(0).places if turned else facts.places
    for shape in solid:
        if shape.height <= thinnest:
            continue
        for word in upright.meeting(shape.box):
            if shape.height > _THINNEST_COVER * word.look.size:
                yield shape, word
        thickness = min(shape.width, shape.height) if turned else 0
        for word, box in turned:
            if thickness > _THINNEST_COVER * word.look.size and meet(shape.box, box):
                yield shape, word


def _suspect(word: Word, shapes: list[Shape], facts: Facts) -> Suspect | None:
    """Say why the word may not show, if it may not. `shapes` are those that it meets."""
    look, ground, cause, covers = word.look, None, None, []
    for shape in shapes:
        if shape.order < word.order and (shape.picture or _holds(shape, word, facts)):
            ground = shape
        elif own := _cause(shape, word, facts):
            cause = own
            if shape.segments < _ORNATE:  # A stamp may blot a letter, but the word still reads.
                covers.append(shape.box)
    if not look.painted:
        is_layer_of_scan = ground and _is_scan(ground, facts)
        return None if is_layer_of_scan else Suspect(Cause.UNPAINTED)
    if cause:
        return Suspect(cause, covers[-_MOST_COVERS:])
    if look.layer and lightness(look.colour) > _DARK:
        return Suspect(Cause.PALE)
    # A browser draws a frame by filling the whole box for each side, with all else clipped away.
    is_frame = ground and _is_like(look, WHITE) and sum(s.box == ground.box for s in shapes) > 2
    if not (is_frame or _may_blend_in(look, ground)):
        return Suspect(Cause.LAYER) if look.layer else None
    is_bare = look.colour == WHITE and not shapes and not _is_on_stroke(word, facts)
    return Suspect(Cause.WHITE_ON_PAPER if is_bare else Cause.PALE)


def _holds(shape: Shape, word: Word, facts: Facts) -> bool:
    slack = _OVERHANG * word.look.size
    left, _, right, _ = facts.box_of(word)
    return shape.box[0] <= left + slack and right - slack <= shape.box[2]


def _cause(shape: Shape, word: Word, facts: Facts) -> Cause | None:
    """Say why this shape may hide some of the word, if it may."""
    if shape.order < word.order:  # A bar of its own colour may lie behind some of it.
        return Cause.PALE if shape.fill and _is_like(word.look, shape.fill) else None
    if _is_scan(shape, facts):
        return Cause.UNDER_SCAN
    # A small curved shape is a letter or a marker, which words show around.
    is_marker = shape.segments > RECTANGLE and shape.height <= word.look.size
    return None if is_marker and not _holds(shape, word, facts) else Cause.COVERED


def _is_scan(shape: Shape, facts: Facts) -> bool:
    return shape.picture and area(shape.box) > SCAN * facts.width * facts.height


def _is_on_stroke(word: Word, facts: Facts) -> bool:
    """A thick line makes a band as well as a fill does."""
    box = facts.box_of(word)
    return any(shape.stroked and meet(shape.box, box) for shape in facts.shapes)


def _may_blend_in(look: Look, ground: Shape | None) -> bool:
    if ground is None:
        return _is_like(look, WHITE)
    if ground.fill is None:
        return look.colour[3] < _CLEAR
    # Only a rectangle is sure to lie under all of its box.
    return _is_like(look, ground.fill) or (ground.segments > RECTANGLE and _is_like(look, WHITE))


def _is_like(look: Look, ground: Colour) -> bool:
    if ground[3] < 255:
        return abs(lightness(look.colour) - lightness(ground)) * 255 < _CLEAR
    red, green, blue, opacity = look.colour
    difference = max(abs(red - ground[0]), abs(green - ground[1]), abs(blue - ground[2]))
    return difference * opacity / 255 < _CLEAR
