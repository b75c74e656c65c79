"""Leaving out the text that a reader cannot see.

The facts name the suspects: text that is pale, covered, clipped, unpainted or on a layer. A picture
of the page with them, held against one without them, then tells which of them show.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple, cast

from pdfmill.model import Box
from pdfmill.reading.facts import Colour, Facts, Look, Shape, Word, area, lightness, overlap
from pdfmill.reading.pdf.page import Reading
from pdfmill.reading.places import Places

if TYPE_CHECKING:
    from PIL.Image import Image

_SMALLEST = 1.0
"""Points. Smaller type is a speck."""
_CLEAR = 60
"""A difference in colour, of 255, that shows without any need to look."""
_FAINTEST = 10
"""The least difference between two pictures, of 255, that a reader would notice."""
_INK = 60
"""The least difference between grey levels that is writing, and not blank paper."""
_WHOLE = 0.98
"""The share of a word that is as good as all of it."""
_SCAN = 0.3
"""A picture that covers this share of the page may be a scan, with its words stored under it."""
_SCALE = 1.5
_MOST_LOOKS = 6
"""Pictures to draw of one page. Further suspects share the last."""
_MOST_COVERS = 16
_COVERED, _PALE, _UNPAINTED, _UNDER_SCAN = "covered", "pale", "unpainted", "under a scan"
_ON_PAPER = "white on bare paper"
_WHITE = (255, 255, 255, 255)


class Sight(NamedTuple):
    facts: Facts
    """With only the words that show."""
    hidden: list[Word]


class _Suspect(NamedTuple):
    cause: str
    """Suspects with one cause are looked for together."""
    covers: tuple[Box, ...] = ()
    """What may hide a part of it."""


def visible(reading: Reading) -> Sight:
    words, hidden = _within_clips(reading.facts)
    facts = replace(reading.facts, words=words)
    if not (suspects := _suspects(facts)):
        return Sight(facts, hidden)
    parts: dict[Word, list[Word]] = {}
    groups: dict[str, list[Word]] = defaultdict(list)
    for word, (cause, covers) in suspects.items():
        parts[word] = [word] if cause == _ON_PAPER else _pieces(word, covers, facts)
        is_room = (
            cause in (*groups, _UNPAINTED, _UNDER_SCAN, _ON_PAPER) or len(groups) < _MOST_LOOKS
        )
        groups[cause if is_room else _COVERED] += parts[word]
    unseen = {word for cause, own in groups.items() for word in _unseen(cause, own, reading)}
    words = [part for word in words for part in parts.get(word, [word])]
    hidden += [word for word in words if word in unseen]
    return Sight(replace(facts, words=[word for word in words if word not in unseen]), hidden)


def _within_clips(facts: Facts) -> tuple[list[Word], list[Word]]:
    """The words inside the page and their clips, and those outside."""
    shown: list[Word] = []
    hidden: list[Word] = []
    page = 0, 0, facts.width, facts.height
    last = None
    for word in facts.words:
        if word.look is not last:
            last = word.look
            left, top, right, bottom = clip = overlap(last.clip, page) if last.clip else page
            is_plain = not last.angle and last.size >= _SMALLEST
            top += last.size / 2
        if is_plain and left <= word.left and word.right <= right and top < word.baseline < bottom:
            shown.append(word)
            continue
        for part in facts.cut(word, partial(_is_cut, facts, clip)):
            shows = last.size >= _SMALLEST and _shows_in(clip, facts.box_of(part))
            (shown if shows else hidden).append(part)
    return shown, hidden


def _is_cut(facts: Facts, box: Box, word: Word) -> bool:
    own = facts.box_of(word)
    return 0 < area(overlap(box, own)) < _WHOLE * area(own)


def _pieces(word: Word, covers: tuple[Box, ...], facts: Facts) -> list[Word]:
    """Each is looked for by itself: every word, and every letter at the edge of a cover."""
    return facts.cut(
        word, lambda part: " " in part.text or any(_is_cut(facts, box, part) for box in covers)
    )


def _shows_in(clip: Box, box: Box) -> bool:
    """Whether enough of a glyph is left to read it by."""
    left, top, right, bottom = overlap(clip, box)
    return right - left >= (box[2] - box[0]) / 2 and bottom - top >= (box[3] - box[1]) / 3


def _suspects(facts: Facts) -> dict[Word, _Suspect]:
    """The words that may not show."""
    grounds: dict[Word, Shape] = {}
    suspects: dict[Word, _Suspect] = {}
    painted_near = set()
    solid = sorted((s for s in facts.shapes if s.fill or s.picture), key=lambda s: s.order)
    for shape, word, whole in _meetings(solid, facts):
        painted_near.add(word)
        if shape.order < word.order and (whole or shape.picture):
            grounds[word] = shape
        elif cause := _cause(shape, word, facts, whole=whole):
            covers = suspects[word].covers if word in suspects else ()
            suspects[word] = _Suspect(cause, (*covers[-_MOST_COVERS:], shape.box))
    looks = {word.look for word in facts.words}
    doubtful = {look for look in looks if look.layer or not look.painted or _is_like(look, _WHITE)}
    for word in facts.words if doubtful else grounds:
        look, ground = word.look, grounds.get(word)
        if look not in doubtful and not ground:
            continue
        if not look.painted and ground and _is_scan(ground, facts):  # The layer that OCR left.
            suspects.pop(word, None)
        elif not look.painted:
            suspects[word] = _Suspect(_UNPAINTED)
        elif look.layer:
            suspects[word] = suspects.get(word, _Suspect(""))._replace(cause=look.layer)
        elif word not in suspects and _may_blend_in(look, ground):
            is_bare = (
                lightness(look.colour) > 0.99
                and word not in painted_near
                and not _is_stroked_near(word, facts)
            )
            suspects[word] = _Suspect(_ON_PAPER if is_bare else _PALE)
    return suspects


def _cause(shape: Shape, word: Word, facts: Facts, *, whole: bool) -> str:
    """Why this shape may hide the word, if it may."""
    if shape.order < word.order:  # A bar of its own colour may lie behind some of it.
        return _PALE if shape.fill and _is_like(word.look, shape.fill) else ""
    if _is_scan(shape, facts):
        return _UNDER_SCAN
    # A small curved shape is a letter or a marker, which words show around.
    is_large = whole or shape.segments <= 5 or shape.box[3] - shape.box[1] > word.look.size
    return _COVERED if is_large else ""


def _is_scan(shape: Shape, facts: Facts) -> bool:
    return shape.picture and area(shape.box) > _SCAN * facts.width * facts.height


def _is_stroked_near(word: Word, facts: Facts) -> bool:
    """A thick line makes a band as well as a fill does."""
    box = facts.box_of(word)
    return any(shape.stroked and area(overlap(shape.box, box)) for shape in facts.shapes)


def _meetings(shapes: list[Shape], facts: Facts) -> Iterable[tuple[Shape, Word, bool]]:
    """Each shape with each word that it meets, and whether it takes in the whole word."""
    if not shapes:
        return
    turned = [(word, facts.box_of(word)) for word in facts.words if word.look.angle]
    places = Places([word for word in facts.words if not word.look.angle])
    for shape in shapes:
        left, top, right, bottom = box = shape.box
        for word in places.meeting(box):
            if bottom - top > word.look.size / 2:
                yield shape, word, left <= word.left + 1 and word.right - 1 <= right
        for word, own in turned if min(right - left, bottom - top) > 4 else ():
            if (shared := area(overlap(box, own))) > area(own) / 4:
                yield shape, word, shared > 0.9 * area(own)


def _may_blend_in(look: Look, ground: Shape | None) -> bool:
    if ground is None:
        return _is_like(look, _WHITE)
    if ground.fill is None:
        return look.colour[3] < _CLEAR
    # Only a rectangle is sure to lie under all of its box.
    return _is_like(look, ground.fill) or (ground.segments > 5 and _is_like(look, _WHITE))


def _is_like(look: Look, ground: Colour) -> bool:
    if ground[3] < 255:
        return abs(lightness(look.colour) - lightness(ground)) * 255 < _CLEAR
    red, green, blue, opacity = look.colour
    difference = max(abs(red - ground[0]), abs(green - ground[1]), abs(blue - ground[2]))
    return difference * opacity / 255 < _CLEAR


def _unseen(cause: str, words: list[Word], reading: Reading) -> list[Word]:
    if cause == _ON_PAPER:
        return words
    from PIL import ImageChops

    boxes = [reading.facts.box_of(word) for word in words]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    part = overlap(
        (min(lefts) - 2, min(tops) - 2, max(rights) + 2, max(bottoms) + 2), reading.view.box
    )
    scale = max(_SCALE, 12 / max(3, min(word.look.size for word in words)))
    if cause in (_UNPAINTED, _UNDER_SCAN):
        # Such words stand for writing that is there in another form, unless it is other text.
        others = [w for w in reading.facts.words if w.look.painted and cause == _UNPAINTED]
        with reading.without(others):
            picture = reading.view.render(scale, part)
        ranges = (_range(picture, part, box) for box in boxes)
        return [w for w, (low, high) in zip(words, ranges, strict=True) if high - low < _INK]
    shown = reading.view.render(scale, part, grey=False)
    with reading.without(words):
        bands = ImageChops.difference(shown, reading.view.render(scale, part, grey=False)).split()
    change = reduce(ImageChops.lighter, bands)
    return [
        w
        for w, box in zip(words, boxes, strict=True)
        if _range(change, part, _core(box, w))[1] < _FAINTEST
    ]


def _core(box: Box, word: Word) -> Box:
    """Less its edges, where its neighbours reach in and a tail may stick out from under a bar."""
    if word.look.angle or not any(map(str.isalnum, word.text)):
        return box
    left, top, right, bottom = box
    margin = min(0.15 * word.look.size, (right - left) / 4)
    return left + margin, top + 0.3 * (bottom - top), right - margin, bottom - 0.3 * (bottom - top)


def _range(picture: "Image", part: Box, box: Box) -> tuple[int, int]:
    """The darkest and lightest pixel in a box. `part` is what the picture shows."""
    scale = picture.width / max(part[2] - part[0], 1)
    left, top, right, bottom = (round((at - part[i % 2]) * scale) for i, at in enumerate(box))
    left, top = min(max(left, 0), picture.width - 1), min(max(top, 0), picture.height - 1)
    size = max(left + 1, min(right, picture.width)), max(top + 1, min(bottom, picture.height))
    return cast(tuple[int, int], picture.crop((left, top, *size)).getextrema())


def greys_in(box: Box, reading: Reading) -> tuple[int, int]:
    """The darkest and the lightest grey, from 0 to 255, that the page shows in a box."""
    picture = reading.view.render(_SCALE, box)
    return cast(tuple[int, int], picture.getextrema())
