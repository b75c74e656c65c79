"""A page's words. Each costs three calls, and only a doubtful one is read letter by letter."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from pypdfium2 import raw

from pdfmill.reading.facts import PHRASE_GAP, TIGHT_GAP, Look, Word
from pdfmill.reading.geometry import Matrix, frame, then
from pdfmill.reading.pdf.characters import BREAK, SPACES, Characters
from pdfmill.reading.pdf.looks import Looks
from pdfmill.reading.pdf.native import Handle
from pdfmill.reading.pdf.objects import Objects
from pdfmill.reading.pdf.symbols import SPELLINGS
from pdfmill.reading.pdf.view import View
from pdfmill.reading.scripts import ACCENTS, CLUSTERED, RTL, UNSPACED

_WORD = re.compile(rf"[^{SPACES}{BREAK}]+{BREAK}?|{BREAK}")
_LETTER = re.compile(rf"[\ud800-\udbff][\udc00-\udfff]|[^{SPACES}]")
_SPACED_OUT = re.compile(r"(?<!\S)(?:\S\S? ){3,}\S\S?(?!\S)")
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_ACCENTED = re.compile(rf"(?<!\S)\S*?{_ACCENT.pattern}\S*")
_RTL_LINE = re.compile(rf"^[^\n]*?{RTL.pattern}.*", re.MULTILINE)
_WIDEST_LETTER = 0.8
"""Ems. A word with more room for each letter may be several cells that were set as one."""
_TOUCH = 0.1
"""Ems. A narrower gap lies within a word."""
_CLUSTER_GAP = 0.2
"""Ems between the ink of two clusters, beyond which a space stands between them."""

Place = tuple[int, int]
"""A stretch of the page's characters."""
_Measured = tuple[int, int, Handle, Look, float, float, float, bool]
"""A place, its run and look, its left, right and baseline, and whether those make sense."""


class Text:
    def __init__(self, view: View, objects: Objects) -> None:
        self.characters = Characters(view)
        self._view, self._objects = view, objects
        self._looks = Looks(view, objects, self.characters.handle)
        self._resized: dict[Look, Look] = {}
        self._clustered: dict[Word, list[Word]] = {}

    def words(self) -> list[Word]:
        """In PDFium's order, which keeps to the order of painting from line to line."""
        text = self.characters.text
        apart, loose = _special(text)
        if not text.isascii() and CLUSTERED.search(text):
            return self._in_clusters(loose if RTL.search(text) else ())
        places, runs = self._in_runs([found.span() for found in _WORD.finditer(text)])
        words = self._spelled(self._joined(self._measured(places, runs), apart, loose))
        self._mend_sizes(words)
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
            part.look = self._resized.get(part.look, part.look)
            part.after = part.after if has_spaces else ""
        parts[-1].after = word.after
        return parts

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
            if last and is_one_glyph and not _ACCENT.search(text, last.start, after):
                last.end = after  # The letters of a ligature.
            else:
                words.append(Word("", left, right, baseline, look, order[run], None, first, after))
        return self._spelled(words)

    def _in_runs(self, places: list[Place]) -> tuple[list[Place], list[Handle]]:
        """The words, cut wherever they pass into a run that is set in another way."""
        characters, looks, order = self.characters, self._looks, self._objects.order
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
            # A browser paints each letter by itself. Letters that are set alike are one word.
            if run != last and not (
                looks.get(run) is looks.get(last)
                and characters.text[start:end].isalpha()
                and order[last] - order[run] < end - start
            ):
                own = characters.runs(range(start, end))
                cuts |= {start + at: own[at] for at in range(1, len(own)) if own[at] != own[at - 1]}
        if not cuts:
            return places, runs
        looks.learn(cuts.values(), cuts)
        starts = dict(sorted([*zip(firsts, runs, strict=True), *cuts.items()]))
        ends = sorted([*(end for _, end in places), *cuts])
        return list(zip(starts, ends, strict=True)), list(starts.values())

    def _measured(self, places: Sequence[Place], runs: Sequence[Handle]) -> Iterator[_Measured]:
        origins = self.characters.origins([start for start, _ in places])
        boxes = self.characters.boxes([end - 1 for _, end in places])
        looks, angle, (a, b, c, d, e, f) = self._looks, 0, self._view.matrix
        for (start, end), run, (x, y), (x1, y1, x2, y2) in zip(
            places, runs, origins, boxes, strict=True
        ):
            if not run:
                continue
            look = looks[run]
            if look.angle != angle:
                a, b, c, d, e, f = self._frame(angle := look.angle)
            left, baseline = a * x + c * y + e, b * x + d * y + f
            right = a * (x2 if a > 0 else x1) + c * (y1 if c > 0 else y2) + e
            # Its last letter must be neither far off, nor to the left, nor lines further down.
            is_whole = end - start == 1 or (
                0 < right - left < _WIDEST_LETTER * look.size * (end - start)
                and b * x1 + d * y1 + f - baseline < look.size
            )
            yield start, end, run, look, left, right if right > left else left, baseline, is_whole

    def _joined(
        self, measured: Iterator[_Measured], apart: Container[int], loose: set[int]
    ) -> list[Word]:
        """Words that plainly read on become one, so that later stages have a tenth as many.

        The start of each that is not of one piece is added to `loose`.
        """
        text, order = self.characters.text, self._objects.order
        words: list[Word] = []
        last: Word | None = None
        for start, end, run, look, left, right, baseline, is_whole in measured:
            if not is_whole:
                loose.add(start)
            may_join = is_whole and start not in apart
            if last and may_join and last.look is look and last.baseline == baseline:
                gap, spaces = (left - last.right) / look.size, start - last.end
                if (
                    -_TOUCH < gap < _TOUCH
                    if spaces == 0
                    else spaces == 1
                    and _TOUCH < gap < PHRASE_GAP
                    and (gap < TIGHT_GAP or (text[start].isalpha() and text[start - 2].isalpha()))
                ):
                    last.right, last.end = right, end
                    if order[run] < last.order:
                        last.order = order[run]
                    continue
            words.append(Word("", left, right, baseline, look, order[run], None, start, end))
            last = words[-1] if may_join else None
        return words

    def _spelled(self, words: list[Word]) -> list[Word]:
        """The same words, each with its text and what follows it."""
        characters = self.characters
        for word, following in zip(words, [*words[1:], None], strict=False):
            word.text = characters.spelled(word.start, end := word.end)
            if word.look.symbols:
                word.text = word.text.translate(SPELLINGS[word.look.symbols])
            if following and following.start == end:
                is_spaced = self._is_painted_space(end, following.order - 1)
                word.after = None if characters.text[end - 1] == BREAK else " " * is_spaced
            elif (following and self._is_spaced(word, following)) or characters.is_typed(end):
                word.after = " "
        return [word for word in words if word.text]

    def _is_spaced(self, word: Word, following: Word) -> bool:
        """Whether to believe a space that PDFium inferred, whatever the gap."""
        if following.order == word.order:
            return not RTL.search(word.text)
        # A slanted letter's box reaches over the space, which PDFium measures from its advance.
        is_narrow = 0 < following.left - word.right < 2 * _TOUCH * word.look.size
        in_line = self.characters.text[word.end] == " " and following.baseline == word.baseline
        if is_narrow and in_line and following.look is not word.look and word.text[-1:].isalpha():
            return not RTL.search(word.text)
        return self._is_painted_space(word.end, following.order - 1)

    def _is_painted_space(self, at: int, order: int) -> bool:
        """A browser paints each space by itself, and PDFium passes over what has no ink."""
        handles = self._objects.handles
        return (
            order > 0
            and self.characters.text[at] not in "\r\n"
            and handles[order] not in self._looks
            and self._objects.kinds[order] == raw.FPDF_PAGEOBJ_TEXT
            and self.characters.runs([at - 1]) == [handles[order - 1]]
        )

    def _frame(self, angle: int) -> Matrix:
        return then(self._view.matrix, frame(angle, self._view.width, self._view.height))

    def _mend_sizes(self, words: list[Word]) -> None:
        """A font of bitmaps has a scale of its own, so the room that its letters take must tell."""
        tiny: dict[Look, list[Word]] = defaultdict(list)
        for word in words:
            if word.look.size < 2:
                tiny[word.look].append(word)
        for look, own in tiny.items():
            pitch = sum(w.right - w.left for w in own) / sum(len(w.text) for w in own)
            if pitch > 1.5 * look.size:
                self._resized[look] = replace(look, size=max(1, round(2 * pitch)))
                for word in own:
                    word.look = self._resized[look]

    def _in_clusters(self, loose: Container[int]) -> list[Word]:
        """For scripts whose glyphs stack and change places, as those of India and Thailand do."""
        groups: list[list[Word]] = []
        right = 0.0
        for glyph in self._cluster_glyphs():
            last, size = groups[-1][-1] if groups else None, glyph.look.size
            if not (
                last
                and glyph.start not in loose
                and not self.characters.is_typed(last.end)
                and last.look.size == size
                and (last.look is glyph.look or CLUSTERED.match(glyph.text))
                and abs(glyph.baseline - groups[-1][0].baseline)
                < size * (0.6 if CLUSTERED.match(glyph.text) else 0.1)
                and last.left - size < glyph.left < right + _CLUSTER_GAP * size
            ):
                groups.append([])
                right = glyph.right
            groups[-1].append(glyph)
            right = max(right, glyph.right)
        for glyphs in groups:
            text, right = "".join(glyph.text for glyph in glyphs), max(g.right for g in glyphs)
            after = " " if self.characters.is_typed(glyphs[-1].end) else None
            self._clustered[replace(glyphs[0], text=text, right=right, after=after)] = glyphs
        return list(self._clustered)

    def _cluster_glyphs(self) -> Iterator[Word]:
        """Only the order of painting is the order of reading, and a cluster has its text in a mark,
        which PDFium may repeat for each of its glyphs.
        """
        runs = self._objects.of_kind(raw.FPDF_PAGEOBJ_TEXT)
        marks = {self._objects.order[run]: self._looks.cluster(run) for run in runs}
        rights: dict[Handle | None, float] = defaultdict(float)
        for mark, box in zip(marks.values(), self._objects.boxes(runs), strict=True):
            rights[mark] = max(rights[mark], box[2])
        speakers: dict[Handle, int] = {}
        glyphs = self._each(_LETTER, 0, len(self.characters.text))
        for glyph in sorted(glyphs, key=lambda glyph: glyph.order):
            if mark := marks[glyph.order]:
                if speakers.setdefault(mark, glyph.order) != glyph.order:
                    continue
                glyph.right = glyph.right if glyph.look.angle else max(glyph.right, rights[mark])
            yield glyph


def _special(text: str) -> tuple[Container[int], set[int]]:
    """The places whose words must stay apart, and those that must be read letter by letter."""
    loose = [found.span() for found in _ACCENTED.finditer(text)] if _ACCENT.search(text) else []
    if not text.isascii() and RTL.search(text):
        loose += [found.span() for found in _RTL_LINE.finditer(text)]
    short = [found.span() for found in _SPACED_OUT.finditer(text)]
    lines = {
        (text.rfind("\n", 0, start) + 1, f"{text}\n".find("\n", end))
        for start, end in short
        if text[start:end].replace(" ", "").isalpha()
    }
    loose += [
        (start, end) for start, end in lines if text.count(" ", start, end) > (end - start) / 4
    ]
    letters = {at for place in loose for at in range(*place)}
    if not text.isascii() and len(UNSPACED.findall(text)) > len(text) / 4:
        return range(len(text)), letters  # It may run down the page.
    spaced = {at for place in short for at in range(*place)}
    return letters | spaced, letters
