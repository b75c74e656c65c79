"""A page's words. Each costs a few calls, and only a doubtful one is read letter by letter."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from itertools import repeat

from pypdfium2 import raw

from pdfmill.markdown.styles import RAISE
from pdfmill.reading.facts import PHRASE_GAP, TIGHT_GAP, Look, Matrix, Word, frame, then
from pdfmill.reading.glyphs import SINGLES
from pdfmill.reading.pdf.looks import Looks
from pdfmill.reading.pdf.native import Handle, fetch, handle_of, pdfium
from pdfmill.reading.pdf.objects import Objects
from pdfmill.reading.pdf.view import View
from pdfmill.reading.scripts import ACCENTS, CLUSTERED, RTL, UNSPACED

_BREAK = "\ufffe"
"""What PDFium puts for a hyphen at the end of a line, and for the end of that line too."""
_SPACES = " \t\r\n\xa0\u2000-\u200b\u202f\u3000\ufeff"
_SPACE = re.compile(f"[{_SPACES}]")
_WORD = re.compile(rf"[^{_SPACES}{_BREAK}]+{_BREAK}?|{_BREAK}")
_LETTER = re.compile(rf"[\ud800-\udbff][\udc00-\udfff]|[^{_SPACES}]")
_LEADER = re.compile(r"\.(?: ?\.){4,}|_{20,}")
"""Dots that lead the eye along a line are a gap, and a row of underscores is a blank."""
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_ACCENTED = re.compile(rf"(?<!\S)\S*?{_ACCENT.pattern}\S*")
_RTL_LINE = re.compile(rf"^[^\n]*?{RTL.pattern}.*", re.MULTILINE)
_SPELLINGS = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("‘’‚′", "'")
    | dict.fromkeys("“”„″", '"')
    | dict.fromkeys(f"−‐‑{_BREAK}", "-")
)
_WIDEST_LETTER = 0.8
"""Ems. A word with more room for each letter may be several cells that were set as one."""
_FIGURES = re.compile("[0-9]+")
_LIFT = 0.45
"""How far above the line a raised figure begins, in its own heights."""
_WORD_GAP = 0.2
"""Ems between the ink of two clusters, beyond which a space stands between them."""
_TOUCH = 0.1
"""Ems. A narrower gap lies within a word."""

Place = tuple[int, int]
"""A stretch of the page's text."""


class Text:
    """The text layer. It must be closed before its page is."""

    def __init__(self, view: View, objects: Objects) -> None:
        self._view, self._objects = view, objects
        self._page = view.page.get_textpage()
        self._layer = handle_of(self._page.raw)
        self._looks = Looks(view, objects, self._layer)
        self._frames: dict[int, Matrix] = {0: view.matrix}
        self._run_at: dict[int, Handle] = {}
        self._resized: dict[Look, Look] = {}
        self._text = _LEADER.sub(
            lambda leader: " " * len(leader[0]), self._with_raised_forms(self._characters())
        )

    def words(self) -> list[Word]:
        """In PDFium's order, which keeps to the order of painting from line to line."""
        text = self._text
        is_ascii = text.isascii()
        if not is_ascii and CLUSTERED.search(text):
            return self._clusters()
        # Stretches whose words must stay apart, and those that only their letters make sense of.
        apart = [found.span() for found in SINGLES.finditer(text)]
        loose = [found.span() for found in _ACCENTED.finditer(text)] if _ACCENT.search(text) else []
        if not is_ascii and RTL.search(text):
            loose += [found.span() for found in _RTL_LINE.finditer(text)]
        if not is_ascii and len(UNSPACED.findall(text)) > len(text) / 4:
            apart = [(0, len(text))]  # It may run down the page.
        alone = {at for span in apart + loose for at in range(*span)}
        doubtful = {at for span in loose for at in range(*span)}
        places = [found.span() for found in _WORD.finditer(text)]
        words = self._words(self._in_runs(places), alone, doubtful)
        self._mend_sizes(words)
        if not doubtful:
            return words
        return [part for w in words for part in (self.parts(w) if w.start in doubtful else [w])]

    def parts(self, word: Word) -> list[Word]:
        """Several words one by one, or one word letter by letter."""
        has_spaces = " " in word.text
        pattern = _WORD if has_spaces else _LETTER
        places = [found.span() for found in pattern.finditer(self._text, word.start, word.end)]
        parts: list[Word] = []
        for part in self._words(places) if len(places) > 1 else ():
            part.struck, part.link = word.struck, word.link
            part.look = self._resized.get(part.look, part.look)
            part.after = part.after if has_spaces else ""
            if parts and _is_one_ligature(parts[-1], part):
                parts[-1].text, parts[-1].end = parts[-1].text + part.text, part.end
            else:
                parts.append(part)
        if not parts or parts[0].look.angle != word.look.angle:
            return [word]
        is_rtl = RTL.search(word.text)
        parts[-1].after = (" " if self.is_typed(word.end) else None) if is_rtl else word.after
        return parts

    def orders(self, word: Word) -> set[int]:
        """Of every run that it has a letter of."""
        runs = self._runs(range(word.start, word.end))
        return {word.order, *(self._objects.order[run] for run in runs if run)}

    def is_typed(self, at: int) -> bool:
        """Whether this character is a space of the file's own, and not one that PDFium inferred."""
        return self._text[at : at + 1].isspace() and not pdfium.FPDFText_IsGenerated(
            self._layer, at
        )

    def _characters(self) -> str:
        """One for each of PDFium's, so that a place in the text names a character."""
        count = max(0, pdfium.FPDFText_CountChars(self._layer))
        units = ctypes.create_string_buffer(2 * count + 2)
        written = pdfium.FPDFText_GetText(self._layer, 0, count, units)
        text = units.raw[: 2 * count].decode("utf-16-le", "surrogatepass")
        if not written - 1 == len(text) == count:
            codes = map(pdfium.FPDFText_GetUnicode, repeat(self._layer), range(count))
            text = "".join([chr(min(code, 0x10FFFF)) for code in codes])

        def mark(found: re.Match[str]) -> str:
            return _BREAK if pdfium.FPDFText_IsHyphen(self._layer, found.start()) else "\x02"

        return re.sub(f"[\x02{_BREAK}]", mark, text)

    def _with_raised_forms(self, text: str) -> str:
        """A font may have figures that are drawn raised, though they are set on the line."""
        ends = [found.end() - 1 for found in _FIGURES.finditer(text)]
        if not (lifted := self._lifted(ends)):
            return text
        letters = list(text)
        while lifted:
            for at in lifted:
                letters[at] = letters[at].translate(RAISE)
            lifted = self._lifted([at - 1 for at in lifted if at and text[at - 1].isdecimal()])
        return "".join(letters)

    def _lifted(self, places: list[int]) -> list[int]:
        layer, count = repeat(self._layer), len(places)
        inks = fetch(pdfium.FPDFText_GetCharBox, count, "d d d d", layer, places)
        origins = fetch(pdfium.FPDFText_GetCharOrigin, count, "d d", layer, places)
        return [
            at
            for at, (_, _, bottom, top), (_, baseline) in zip(places, inks, origins, strict=True)
            if bottom - baseline > _LIFT * (top - bottom) > 0
            and math.cos(pdfium.FPDFText_GetCharAngle(self._layer, at)) > 0.99
        ]

    def _runs(self, places: Iterable[int]) -> list[Handle]:
        return list(map(pdfium.FPDFText_GetTextObject, repeat(self._layer), places))

    def _in_runs(self, places: list[Place]) -> list[Place]:
        """The words, cut wherever they pass into a run that is set in another way."""
        text, firsts = self._text, [start for start, _ in places]
        runs = self._runs(firsts)
        # A run's characters follow one another, so a word ends in its run if the next begins there.
        turning = [
            p
            for p, run, following in zip(places, runs, [*runs[1:], 0], strict=False)
            if run != following and p[1] - p[0] > 1
        ]
        self._run_at.update(zip(firsts, runs, strict=True))
        lasts = [end - 1 for _, end in turning]
        mixed = [
            (p, run)
            for p, run in zip(turning, self._runs(lasts), strict=True)
            if run != self._run_at[p[0]]
        ]
        self._looks.learn(runs + [run for _, run in mixed], firsts + [p[1] - 1 for p, _ in mixed])
        cuts = []
        for (start, end), last in mixed:
            # A browser paints each letter by itself. Letters that are set alike are one word.
            if (
                self._looks.get(last) is not self._looks.get(self._run_at[start])
                or not text[start:end].isalpha()
            ):
                own = self._runs(range(start, end))
                self._run_at.update(zip(range(start, end), own, strict=True))
                cuts += [
                    at for at in range(start + 1, end) if own[at - start] != own[at - start - 1]
                ]
        if not cuts:
            return places
        self._looks.learn([self._run_at[at] for at in cuts], cuts)
        return list(
            zip(sorted(firsts + cuts), sorted([end for _, end in places] + cuts), strict=True)
        )

    def _words(
        self,
        places: Sequence[Place],
        alone: Container[int] | None = None,
        doubtful: set[int] | None = None,
    ) -> list[Word]:
        """Those stretches of the text. Given `alone`, the rest are joined where they read on.

        The start of each that may not be of one piece is added to `doubtful`.
        """
        layer, count, text, looks = repeat(self._layer), len(places), self._text, self._looks
        firsts, lasts = [start for start, _ in places], [end - 1 for _, end in places]
        if alone is None:
            looks.learn(runs := self._runs(firsts), firsts)
        else:
            runs = list(map(self._run_at.__getitem__, firsts))
        order = self._objects.order
        words: list[Word] = []
        word: Word | None = None
        look = Look(0)
        angle, size, (a, b, c, d, e, f) = 0, 0.0, self._frames[0]
        for (start, end), run, (x, y), (x1, y1, x2, y2) in zip(
            places,
            runs,
            fetch(pdfium.FPDFText_GetCharOrigin, count, "d d", layer, firsts),
            fetch(pdfium.FPDFText_GetLooseCharBox, count, "ffff", layer, lasts),
            strict=True,
        ):
            if not run:
                continue
            if looks[run] is not look:
                word, look = None, looks[run]
                size = look.size
                if look.angle != angle:
                    a, b, c, d, e, f = self._frame(angle := look.angle)
            left, baseline = a * x + c * y + e, b * x + d * y + f
            right = a * (x2 if a > 0 else x1) + c * (y1 if c > 0 else y2) + e
            drop = b * x1 + d * y1 + f - baseline  # Of its last letter, in vertical writing.
            is_sound = 0 < right - left < _WIDEST_LETTER * size * (end - start) and drop < size
            if not is_sound and end - start > 1 and doubtful is not None:
                doubtful.add(start)
            elif word and word.baseline == baseline and start not in alone:  # type: ignore[operator]
                gap, skipped = (left - word.right) / size, start - word.end
                if (
                    -_TOUCH < gap < _TOUCH
                    if not skipped
                    else skipped == 1
                    and gap > _TOUCH
                    and (
                        gap < TIGHT_GAP
                        or (
                            gap < PHRASE_GAP and text[start].isalpha() and text[start - 2].isalpha()
                        )
                    )
                ):
                    word.right, word.end = right, end
                    continue
            word = Word(
                "", left, max(left, right), baseline, look, order.get(run, 0), None, start, end
            )
            words.append(word)
            if alone is None or not is_sound or start in alone:
                word = None
        self._spell(words)
        return words

    def _spell(self, words: list[Word]) -> None:
        text = self._text
        for word, following in zip(words, [*words[1:], None], strict=False):
            own, end = text[word.start : word.end], word.end
            word.text = own if own.isascii() and own.isprintable() else _spelled(own)
            if following and following.start == end:
                word.after = None if text[end - 1] == _BREAK else ""
            elif following and following.order == word.order:
                word.after = " "
            else:
                word.after = (
                    " " if self.is_typed(end) or self._is_painted_space(end, following) else None
                )

    def _is_painted_space(self, at: int, following: Word | None) -> bool:
        """A browser paints each space by itself, and PDFium passes over what has no ink."""
        if not following or self._text[at] != " " or following.order < 2:
            return False
        between, objects = following.order - 1, self._objects
        is_text = objects.kinds[between] == raw.FPDF_PAGEOBJ_TEXT
        return is_text and self._runs([at - 1]) == [objects.handles[between - 1]]

    def _frame(self, angle: int) -> Matrix:
        if angle not in self._frames:
            view = self._view
            self._frames[angle] = then(view.matrix, frame(angle, view.width, view.height))
        return self._frames[angle]

    def _mend_sizes(self, words: list[Word]) -> None:
        """A font of bitmaps has a scale of its own, so the room that its letters take must tell."""
        tiny: dict[Look, list[Word]] = defaultdict(list)
        for word in words:
            if word.look.size < 2:
                tiny[word.look].append(word)
        for look, own in tiny.items():
            pitch = sum(word.right - word.left for word in own) / sum(
                len(word.text) for word in own
            )
            if pitch > 1.5 * look.size:
                self._resized[look] = replace(look, size=round(2 * pitch))
                for word in own:
                    word.look = self._resized[look]

    def _clusters(self) -> list[Word]:
        """For scripts whose glyphs stack and change places, as those of India and Thailand do.

        Only the order of painting is the order of reading, and each cluster of glyphs has its text
        in a mark, which PDFium may repeat for every glyph.
        """
        glyphs = self._words([found.span() for found in _LETTER.finditer(self._text)])
        runs = self._objects.of_kind(raw.FPDF_PAGEOBJ_TEXT)
        marks = {self._objects.order[run]: self._looks.cluster(run) for run in runs}
        rights: dict[Handle | None, float] = defaultdict(float)
        for mark, box in zip(marks.values(), self._objects.boxes(runs), strict=True):
            rights[mark] = max(rights[mark], box[2])
        speakers: dict[Handle, int] = {}
        words: list[Word] = []
        for glyph in sorted(glyphs, key=lambda glyph: glyph.order):
            if mark := marks.get(glyph.order):
                if speakers.setdefault(mark, glyph.order) != glyph.order:
                    continue
                glyph.right = glyph.right if glyph.look.angle else max(glyph.right, rights[mark])
            glyph.after = " " if self.is_typed(glyph.end) else None
            last, size = words[-1] if words else None, glyph.look.size
            if (
                last
                and not last.after
                and last.look.size == size
                and (last.look is glyph.look or CLUSTERED.match(glyph.text))
                and abs(glyph.baseline - last.baseline) < 0.6 * size
                and last.left - size < glyph.left < last.right + _WORD_GAP * size
            ):
                last.text, last.after = last.text + glyph.text, glyph.after
                last.right, last.end = max(last.right, glyph.right), last.start
            else:
                words.append(glyph)
        return words


def _is_one_ligature(a: Word, b: Word) -> bool:
    is_one_glyph = (a.left, a.right, a.order) == (b.left, b.right, b.order)
    return is_one_glyph and a.text not in ACCENTS and b.text not in ACCENTS


def _spelled(text: str) -> str:
    """Ligatures as their letters, and quotes and the minus sign as a keyboard has them."""
    whole = _SPACE.sub(" ", text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.translate(_SPELLINGS)
