"""A page's words. Each costs three calls, and only a doubtful one is read letter by letter."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from pdfmill.converter.pdf.characters import BREAK, SPACES, Characters, Stretch
from pdfmill.converter.pdf.clusters import as_painted, in_words
from pdfmill.converter.pdf.doubts import Doubts, doubts_in
from pdfmill.converter.pdf.looks import Looks
from pdfmill.converter.pdf.native import Handle
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.positions import Positions
from pdfmill.converter.pdf.spaces import Spaces
from pdfmill.converter.pdf.symbols import LARGE, SPELLINGS, UNMAPPED
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.scripts import ACCENT, CLUSTERED, RTL, beyond_ascii
from pdfmill.model import Box
from pdfmill.model.facts import PHRASE_GAP, TIGHT_GAP, TOUCH, Look, Word
from pdfmill.model.geometry import FAR, centre, frame, moved, then

_WORD = re.compile(rf"[^{SPACES}{BREAK}]+{BREAK}?|{BREAK}")
_LETTER = re.compile(rf"[\ud800-\udbff][\udc00-\udfff]|[^{SPACES}]")
_WIDEST_LETTER = 0.8
"""Ems. A word with more room for each letter may be several cells that were set as one."""
_TINY = 2
"""Points. Smaller type may be a font of bitmaps, which has a scale of its own."""
_WIDEST_PITCH = 1.5
"""Ems. Letters that take more room are larger than their font says."""
_AXIS = 0.25
"""Ems from the baseline up to the middle of a minus, a sum or a bracket."""

_Measured = tuple[int, int, Handle, Look, float, float, float, bool]
"""A place, its run and look, its left, right and baseline, and whether those make sense."""


class Text:
    """Cuts a page's characters into words, and places them."""

    def __init__(self, view: View, objects: Objects, *, upside_down: bool = False) -> None:
        with view.upside_down() if upside_down else nullcontext():
            self.characters = Characters(view)
        self._view, self._objects = view, objects
        self._looks = Looks(view, objects, self.characters.page)
        self._positions = Positions(view, self.characters, objects, self._looks.marks)
        self._spaces = Spaces(self.characters, objects, self._looks)
        self._clustered: dict[Word, list[Word]] = {}
        self.words = self._words()
        """In PDFium's order, which keeps to the order of painting from line to line."""

    def _words(self) -> list[Word]:
        text = self.characters.text
        _, loose = doubts = doubts_in(text)
        if CLUSTERED.search(beyond_ascii(text)):
            letters = self._each(_LETTER, 0, len(text))
            glyphs = as_painted(letters, self._view, self._objects, self._looks.marks)
            loose = loose if RTL.search(text) else set()
            self._clustered = in_words(glyphs, loose, self.characters.is_typed)
            return list(self._clustered)
        places, runs = self._in_runs(list(map(re.Match.span, _WORD.finditer(text))))
        words = self._spelled(self._joined(self._measured(places, runs), doubts))
        _mend_sizes(words)
        if not loose:
            return words
        return [part for w in words for part in (self.parts(w) if w.start in loose else [w])]

    def parts(self, word: Word) -> list[Word]:
        """Several words one by one, or one word letter by letter."""
        has_spaces = " " in word.text
        parts = self._clustered.get(word) or self._each(
            _WORD if has_spaces else _LETTER, word.start, word.end
        )
        if len(parts) < 2 or parts[0].look.angle != word.look.angle:
            return [word]
        for part in parts:
            part.struck, part.link = word.struck, word.link
            part.after = part.after if has_spaces else ""
        parts[-1].after = word.after
        return parts

    def is_typed(self, word: Word) -> bool:
        """Whether the file has a space at its end."""
        return self.characters.is_typed(word.end)

    def is_unmapped(self, word: Word) -> bool:
        """Whether its font names neither its first letter nor its last."""
        return all(map(self.characters.is_unmapped, (word.start, word.end - 1)))

    def ink(self, word: Word) -> Box:
        """Of its first glyph."""
        [(left, right, bottom, top)] = self.characters.inks([word.start])
        view = self._view
        turn = then(view.matrix, frame(word.look.angle, view.width, view.height))
        return moved((left, bottom, right, top), turn)

    def runs_of(self, word: Word) -> set[Handle]:
        """Every run that it has a letter of."""
        glyphs = self._clustered.get(word, [word])
        places = (at for glyph in glyphs for at in range(glyph.start, glyph.end))
        return {self._objects.handles[word.order], *filter(None, self.characters.runs(places))}

    def _each(self, pattern: re.Pattern[str], start: int, end: int) -> list[Word]:
        places = [found.span() for found in pattern.finditer(self.characters.text, start, end)]
        firsts = [first for first, _ in places]
        self._looks.learn(runs := self.characters.runs(firsts), firsts)
        words: list[Word] = []
        text, order = self.characters.text, self._objects.order
        for first, after, run, look, left, right, baseline, _ in self._measured(places, runs):
            last = words[-1] if words else None
            is_one_glyph = last and (last.left, last.right, last.order) == (left, right, order[run])
            if last and is_one_glyph and not ACCENT.search(text, last.start, after):
                last.end = after  # The letters of a ligature.
            else:
                words.append(Word("", left, right, baseline, look, order[run], None, first, after))
        return self._spelled(words)

    def _in_runs(self, places: list[Stretch]) -> tuple[list[Stretch], list[Handle]]:
        """The words, cut wherever they pass into a run that is set in another way."""
        characters, looks = self.characters, self._looks
        firsts = [start for start, _ in places]
        runs = characters.runs(firsts)
        # A run's characters follow one another, so a word ends in its run if the next begins there.
        turning = [
            (start, end, run)
            for (start, end), run, following in zip(places, runs, [*runs[1:], 0], strict=False)
            if run != following and end - start > 1
        ]
        lasts = [end - 1 for _, end, _ in turning]
        last_runs = characters.runs(lasts)
        looks.learn(runs + last_runs, firsts + lasts)
        cuts: dict[int, Handle] = {}
        for (start, end, run), last in zip(turning, last_runs, strict=True):
            if run != last and not self._is_one_word(start, end, run, last):
                own = characters.runs(range(start, end))
                cuts |= {start + at: own[at] for at in range(1, len(own)) if own[at] != own[at - 1]}
        if not cuts:
            return places, runs
        looks.learn(cuts.values(), cuts)
        starts = dict(sorted([*zip(firsts, runs, strict=True), *cuts.items()]))
        ends = sorted([*(end for _, end in places), *cuts])
        return list(zip(starts, ends, strict=True)), list(starts.values())

    def _is_one_word(self, start: int, end: int, first: Handle, last: Handle) -> bool:
        """A browser paints each letter by itself. Letters that are set alike are one word."""
        return (
            self._looks.get(first) is self._looks.get(last)
            and self.characters.text[start:end].isalpha()
            and self._objects.order[last] - self._objects.order[first] < end - start
        )

    def _measured(self, places: Sequence[Stretch], runs: Sequence[Handle]) -> Iterator[_Measured]:
        origins, boxes = self._positions.of(places, runs)
        looks, view = self._looks, self._view
        angle, (a, b, c, d, e, f) = 0, view.matrix
        for (start, end), run, (x, y), (x1, y1, x2, y2) in zip(
            places, runs, origins, boxes, strict=True
        ):
            if not run:
                continue
            look = looks[run]
            if look.angle != angle:
                angle = look.angle
                a, b, c, d, e, f = then(view.matrix, frame(angle, view.width, view.height))
            left, baseline = a * x + c * y + e, b * x + d * y + f
            right = a * (x2 if a > 0 else x1) + c * (y1 if c > 0 else y2) + e
            # Its last letter must be neither far off, nor to the left, nor lines further down.
            is_whole = end - start == 1 or (
                0 < right - left < _WIDEST_LETTER * look.size * (end - start)
                and b * x1 + d * y1 + f - baseline < look.size
            )
            yield start, end, run, look, left, right if right > left else left, baseline, is_whole

    def _joined(self, measured: Iterator[_Measured], doubts: Doubts) -> list[Word]:
        """Words that plainly read on become one, so that later stages have a tenth as many.

        Each that is not of one piece is added to the doubts.
        """
        text, order, apart = self.characters.text, self._objects.order, doubts.apart
        words: list[Word] = []
        last: Word | None = None
        for start, end, run, look, left, right, baseline, is_whole in measured:
            if not is_whole:
                doubts.loose.add(start)
            may_join = is_whole and start not in apart
            if last and may_join and last.look is look and last.baseline == baseline:
                gap = (left - last.right) / look.size
                if start != last.end + 1:
                    reads_on = start == last.end and -TOUCH < gap < TOUCH
                elif gap < TIGHT_GAP:
                    reads_on = gap > TOUCH
                else:  # A wide space between figures may part two cells.
                    reads_on = gap < PHRASE_GAP and (text[start - 2] + text[start]).isalpha()
                if reads_on:
                    last.right, last.end = right, end
                    if order[run] < last.order:
                        last.order = order[run]
                    continue
            words.append(Word("", left, right, baseline, look, order[run], None, start, end))
            last = words[-1] if may_join else None
        return words

    def _spelled(self, words: list[Word]) -> list[Word]:
        """The same words, each with its text and what follows it."""
        for word, following in zip(words, [*words[1:], None], strict=False):
            word.text = self.characters.spelled(word.start, word.end)
            if word.look.symbols:
                self._spell_signs(word)
            word.after = self._spaces.after(word, following)
        return [w for w in words if w.text and abs(w.left) + abs(w.right) + abs(w.baseline) < FAR]

    def _spell_signs(self, word: Word) -> None:
        family = word.look.symbols
        if family in UNMAPPED and self.characters.is_unmapped(word.start):
            word.text = word.text.translate(UNMAPPED[family] | SPELLINGS[family])
        else:
            word.text = word.text.translate(SPELLINGS[family])
        if family == LARGE and word.text != "√":
            word.baseline = centre(self.ink(word))[1] + _AXIS * word.look.size


def _mend_sizes(words: list[Word]) -> None:
    """For a font of bitmaps, the room that its letters take must tell: half an em each."""
    tiny: dict[Look, list[Word]] = defaultdict(list)
    for word in words:
        if word.look.size < _TINY:
            tiny[word.look].append(word)
    for look, own in tiny.items():
        pitch = sum(w.right - w.left for w in own) / sum(len(w.text) for w in own)
        if pitch > _WIDEST_PITCH * look.size:
            look.size = max(1, round(2 * pitch))
