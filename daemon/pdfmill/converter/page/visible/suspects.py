"""The words that may not show. Only these are worth a picture of the page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from pdfmill.model import Box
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
)
from pdfmill.model.geometry import area, overlap

_CLEAR = 60
"""A difference in colour, of 255, that shows without any need to look."""
_DARK = 0.4
"""The lightness, from 0 to 1, of type that is sure to show when it is drawn alone on white."""
_THINNEST_COVER = 0.5
"""Ems. A thinner shape is a line, and leaves a word legible."""
_OVERHANG = 0.1
"""Ems by which a word may stick out of a shape that holds all of it."""
_MOST_COVERS = 16
"""Kept for one word, the topmost."""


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


def suspects_in(facts: Facts) -> dict[Word, Suspect]:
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
    """Each fill and picture, in the order of painting, with each word that it meets."""
    if not (solid := [shape for shape in facts.shapes if shape.fill or shape.picture]):
        return
    turned = [(word, facts.box_of(word)) for word in facts.words if word.look.angle]
    upright = facts.turned(0).places
    for shape in sorted(solid, key=lambda shape: shape.order):
        for word in upright.meeting(shape.box):
            if shape.height > _THINNEST_COVER * word.look.size:
                yield shape, word
        thickness = min(shape.width, shape.height) if turned else 0
        for word, box in turned:
            if thickness > _THINNEST_COVER * word.look.size and area(overlap(shape.box, box)):
                yield shape, word


def _suspect(word: Word, shapes: list[Shape], facts: Facts) -> Suspect | None:
    """`shapes` are those that it meets."""
    look, ground, cause, covers = word.look, None, None, []
    for shape in shapes:
        if shape.order < word.order and (shape.picture or _holds(shape, word, facts)):
            ground = shape
        elif own := _cause(shape, word, facts):
            cause = own
            covers.append(shape.box)
    if not look.painted:
        is_layer_of_scan = ground and _is_scan(ground, facts)
        return None if is_layer_of_scan else Suspect(Cause.UNPAINTED)
    if cause:
        return Suspect(cause, covers[-_MOST_COVERS:])
    if look.layer and lightness(look.colour) > _DARK:
        return Suspect(Cause.PALE)
    if not _may_blend_in(look, ground):
        return Suspect(Cause.LAYER) if look.layer else None
    is_bare = look.colour == WHITE and not shapes and not _is_on_stroke(word, facts)
    return Suspect(Cause.WHITE_ON_PAPER if is_bare else Cause.PALE)


def _holds(shape: Shape, word: Word, facts: Facts) -> bool:
    slack = _OVERHANG * word.look.size
    left, _, right, _ = facts.box_of(word)
    return shape.box[0] <= left + slack and right - slack <= shape.box[2]


def _cause(shape: Shape, word: Word, facts: Facts) -> Cause | None:
    """Why this shape may hide some of the word, if it may."""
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
    return any(shape.stroked and area(overlap(shape.box, box)) for shape in facts.shapes)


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
