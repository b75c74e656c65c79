"""Cutting a page's glyphs into words.

The C library cuts and measures them. This module tells it where PDFium's order and spaces cannot be
trusted, so that those stretches come letter by letter.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec import structs

from pdfmill.converter.pdf import native
from pdfmill.converter.pdf.fonts import BAKOMA, LARGE
from pdfmill.converter.pdf.glyphs import APART, LOOSE, RADICAL, UNMAPPED, Glyphs, Stretch
from pdfmill.converter.pdf.ligatures import restore_double_f, spell_ligatures
from pdfmill.converter.pdf.native import array, library, rows
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.scripts import ACCENT, CLUSTERED, KASHIDA, RTL, UNSPACED, beyond_ascii
from pdfmill.model import Box
from pdfmill.model.changes import Reason
from pdfmill.model.facts import TOUCH, Look, Word
from pdfmill.model.geometry import centre, frame, moved

_PHRASES, _WORDS, _LETTERS = range(3)
_AFTER = None, "", " "
"""These and the units above are numbered as in c/glyphs.c."""

_STYLE, _START, _STRETCH, _IS_LOOSE = 3, 5, slice(5, 7), 8
"""Where these fields stand in an unpacked `native.Word`."""

_USUAL = 2, 30
"""Points. Smaller or larger type may be a font of bitmaps, which has a scale of its own."""
_PITCH = 0.15, 1.5
"""Ems. Letters that take less room or more are not of the size that their font says."""
_AXIS = 0.25
"""Ems from the baseline up to the middle of a minus, a sum or a bracket."""
_CLUSTER_GAP = 0.2
"""Ems between the ink of two clusters, beyond which a space stands between them."""
_STACK = 0.6
"""Ems above or below the line, within which a glyph is stacked on it."""
_STROKE = 0.03, 0.2
"""Ems. The thickness of the stroke that stretches an Arabic word."""
_SPACED_OUT = 0.25
"""The share of a line that is spaces, beyond which its letters may be spaced out."""
_VERTICAL = 0.25
"""The share of a page in Chinese or Japanese, beyond which its text may run downwards."""

_AFTER_LIGATURE = re.compile("[ﬀ-ﬄ] |f[fil] [a-zà-ÿ]")
_FROM_ACCENT = re.compile(rf"{ACCENT.pattern}\S*")
_RTL_LINE = re.compile(rf"^[^\n]*?{RTL.pattern}.*", re.MULTILINE)
# Four short words or more. It begins at a space, which is much quicker to look for.
_SHORT_WORDS = re.compile(r" (?:\S\S? ){2,}\S\S?(?!\S)")
_SHORT_WORD_AT_END = re.compile(r"(?<!\S)\S\S?\Z")


class Words:
    """A page's words, and the means to take any of them apart. It never calls PDFium."""

    def __init__(self, view: View, objects: Objects, glyphs: Glyphs, cuts: Sequence[int]) -> None:
        self._view, self._objects, self._glyphs = view, objects, glyphs
        self._clustered: dict[Word, list[Word]] = {}
        self.oversized: set[Look] = set()
        """The looks whose size PDFium overrates, so that it takes a doubled letter for a copy."""
        self._has_large_signs = any(look.symbols == LARGE for look in objects.looks)
        self._room = array(native.Word, len(glyphs.text))
        self._set_frames()
        text, foreign = glyphs.text, beyond_ascii(glyphs.text)
        _flag_doubts(glyphs, foreign)
        phrases = self._cut(0, len(text), _PHRASES)
        self._spell(phrases, foreign)
        if CLUSTERED.search(foreign):
            self._clustered = self._in_clusters(self._words(self._cut(0, len(text), _LETTERS)))
            words = list(self._clustered)
        else:
            words = self._words(phrases)
            if self._correct_sizes(words):
                words = self._words(phrases := self._cut(0, len(text), _PHRASES))
            if _AFTER_LIGATURE.search(text) or any(x.symbols == BAKOMA for x in objects.looks):
                _close_ligatures(words)
            if loose := {phrase[_START] for phrase in phrases if phrase[_IS_LOOSE]}:
                words = [p for w in words for p in (self.parts(w) if w.start in loose else [w])]
        if RTL.search(foreign):
            words += self._unnamed_strokes()
        self.all = sorted(words, key=lambda word: bisect(cuts, word.order)) if cuts else words
        """In PDFium's order, which keeps to the order of painting from line to line."""

    def parts(self, word: Word) -> list[Word]:
        """Return several words one by one, or one word letter by letter."""
        has_spaces = " " in word.text
        parts = self._clustered.get(word) or self._words(
            self._cut(word.start, word.end, _WORDS if has_spaces else _LETTERS)
        )
        if len(parts) < 2 or parts[0].look.angle != word.look.angle:
            return [word]
        for part in parts:
            part.struck, part.link = word.struck, word.link
            part.after = part.after if has_spaces else ""
        parts[-1].after = word.after
        return parts

    def ends_in_space(self, word: Word) -> bool:
        """Tell whether the file has a space of its own after the word."""
        return self._glyphs.is_typed_space(word.end)

    def is_unmapped(self, word: Word) -> bool:
        """Tell whether the word has a glyph that its font does not name."""
        return any(flags & UNMAPPED for flags in self._glyphs.flags[word.start : word.end])

    def ink(self, word: Word) -> Box:
        """Return the box around the ink of the word's first glyph."""
        return self._glyphs.ink(word.start)

    def runs_of(self, word: Word) -> set[int]:
        """Return every run that the word has a letter of."""
        glyphs = self._clustered.get(word, [word])
        return {word.order}.union(*(self._glyphs.runs(g.start, g.end) for g in glyphs))

    def _set_frames(self) -> None:
        looks, (width, height) = self._objects.looks, self._view.box[2:]
        frames, pack = array(native.Frame, len(looks)), native.layout_of(native.Frame).pack
        packed = b"".join([pack(x.size, *frame(x.angle, width, height)) for x in looks])
        frames.memory[: len(packed)] = packed
        self._glyphs.native.frames = frames

    def _cut(self, start: int, end: int, unit: int) -> list[tuple[Any, ...]]:
        count = library.cut_words(self._glyphs.native, start, end, unit, self._room)
        return list(rows(self._room, count))

    def _spell(self, phrases: list[tuple[Any, ...]], foreign: str) -> None:
        families = [look.symbols for look in self._objects.looks]
        stretches: dict[str, list[Stretch]] = {family: [] for family in families if family}
        for phrase in phrases if stretches else ():
            if family := families[phrase[_STYLE]]:
                stretches[family].append(phrase[_STRETCH])
        for family, own in stretches.items():
            self._glyphs.spell_signs(own, family)
        self._glyphs.spell_tex_ligatures()
        self._glyphs.spell_unnamed()
        spell_ligatures(self._glyphs, self._objects, self._view, foreign)
        restore_double_f(self._glyphs, self._objects)
        if RADICAL.search(foreign):
            self._glyphs.spell_radicals()

    def _words(self, cut: list[tuple[Any, ...]]) -> list[Word]:
        looks, letters, join = self._objects.looks, self._glyphs.letters, "".join
        words = [
            Word(text, left, right, baseline, looks[style], order, _AFTER[after], start, end)
            for left, right, baseline, style, order, start, end, after, _ in cut
            if (text := join(letters[start:end]))
        ]
        for word in words if self._has_large_signs else ():
            if word.look.symbols == LARGE and word.text != "√":
                word.baseline = centre(self.ink(word))[1] + _AXIS * word.look.size
        return words

    def _correct_sizes(self, words: list[Word]) -> bool:
        """For a font of bitmaps, the room that its letters take must tell: half an em each."""
        odd: dict[Look, list[Word]] = {
            look: [] for look in self._objects.looks if not _USUAL[0] <= look.size <= _USUAL[1]
        }
        for word in words if odd else ():
            odd.get(word.look, []).append(word)
        is_corrected = False
        for look, own in odd.items():
            letters = sum(len(word.text) for word in own)
            pitch = sum(word.right - word.left for word in own) / (letters or 1)
            if letters > 3 and 1 < pitch < _PITCH[0] * look.size:
                self.oversized.add(look)
            if look in self.oversized or (
                look.size < _USUAL[0] and pitch > max(1, _PITCH[1] * look.size)
            ):
                look.size, is_corrected = max(1, round(2 * pitch)), True
        if is_corrected:
            self._set_frames()
        return is_corrected

    def _unnamed_strokes(self) -> Iterator[Word]:
        """InDesign marks the strokes that stretch an Arabic word as no text, which leaves a gap."""
        for order, run in self._objects.runs.items():
            if run.cluster and not run.has_letters:
                look, (left, top, right, bottom) = self._objects.looks[run.style], run.box
                if _STROKE[0] < (bottom - top) / look.size < _STROKE[1] and not look.angle:
                    yield Word(KASHIDA, left, right, bottom, look, order)

    def _in_clusters(self, letters: list[Word]) -> dict[Word, list[Word]]:
        """Return each word with its glyphs, for the scripts of India and South-East Asia.

        Their glyphs stack and change places, so only the order of painting is that of reading.
        """
        loose = LOOSE if RTL.search(self._glyphs.text) else 0
        words: dict[Word, list[Word]] = {}
        word = None
        for glyph in self._as_painted(letters):
            is_loose = self._glyphs.flags[glyph.start] & loose
            if word and not is_loose and _goes_on(word, words[word][-1], glyph):
                word.text, word.right = word.text + glyph.text, max(word.right, glyph.right)
                words[word].append(glyph)
            else:
                words[word := structs.replace(glyph)] = [glyph]
            word.after = " " if self.ends_in_space(glyph) else None
        return words

    def _as_painted(self, letters: list[Word]) -> Iterator[Word]:
        """A cluster has its text in a mark, which PDFium may repeat for each of its glyphs."""
        runs = self._objects.runs
        inks: dict[int | None, list[Box]] = defaultdict(list)
        for order, run in runs.items():
            inks[run.cluster].append(self._objects.ink_of(order))
        first_runs: dict[int, int] = {}
        for glyph in sorted(letters, key=lambda glyph: glyph.order):
            if not (cluster := runs[glyph.order].cluster):
                yield glyph
            elif first_runs.setdefault(cluster, glyph.order) == glyph.order:
                turn = frame(glyph.look.angle, self._view.width, self._view.height)
                glyph.right = max(glyph.right, *(moved(box, turn)[2] for box in inks[cluster]))
                yield glyph
            else:
                glyph.drop(Reason.OVERPRINT)


def _close_ligatures(words: list[Word]) -> None:
    """A space that takes no room after a ligature comes of its font's name or width for it."""
    for word, following in pairwise(words):
        if word.text.endswith(("fi", "fl", "ff")) and not word.look.italic:
            gap = (following.left - word.right) / word.look.size
            most = 0 if word.text.endswith("f") else TOUCH  # An f leans over a real space.
            if -1 / 2 < gap < most and following.text[0].islower():
                word.after = ""


def _goes_on(word: Word, last: Word, glyph: Word) -> bool:
    em, stacks = glyph.look.size, bool(CLUSTERED.match(glyph.text))
    is_alike = last.look is glyph.look or (stacks and last.look.size == em)
    is_level = abs(glyph.baseline - word.baseline) < (_STACK if stacks else TOUCH) * em
    # Latin words on the same page may be set closer than the glyphs of a cluster.
    is_parted = glyph.start > last.end and (last.text + glyph.text).isascii()
    reach = TOUCH if is_parted else _CLUSTER_GAP
    is_near = last.left - em < glyph.left < word.right + reach * em
    return not word.after and is_alike and is_level and is_near


def _flag_doubts(glyphs: Glyphs, foreign: str) -> None:
    """Flag the words that must stay APART from their neighbours, or come LOOSE in letters."""
    text = glyphs.text
    short = _short_words(text)
    loose = _spaced_lines(text, short)
    if "`" in text or ACCENT.search(foreign):
        loose += _accented_words(text)
    if RTL.search(foreign):
        loose += [found.span() for found in _RTL_LINE.finditer(text)]
    may_run_down = len(UNSPACED.findall(foreign)) > _VERTICAL * len(text)
    glyphs.flag([(0, len(text))] if may_run_down else short, APART)
    glyphs.flag(loose, LOOSE)


def _accented_words(text: str) -> Iterator[Stretch]:
    for found in _FROM_ACCENT.finditer(text):
        start, end = found.span()
        while start and not text[start - 1].isspace():
            start -= 1
        yield start, end


def _short_words(text: str) -> list[Stretch]:
    stretches = []
    for found in _SHORT_WORDS.finditer(text):
        start, end = found.span()
        if first := _SHORT_WORD_AT_END.search(text, max(0, start - 2), start):
            stretches.append((first.start(), end))
        elif found[0].count(" ") > 3:
            stretches.append((start + 1, end))
    return stretches


def _spaced_lines(text: str, short: list[Stretch]) -> list[Stretch]:
    lines = {
        (text.rfind("\n", 0, start) + 1, text.find("\n", end))
        for start, end in short
        if text[start:end].replace(" ", "").isalpha()
    }
    return [(a, b) for a, b in lines if text.count(" ", a, b) > _SPACED_OUT * (b - a)]
