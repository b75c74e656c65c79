"""A page's glyphs, fetched once, and what each of them spells."""

import ctypes
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, starmap
from string import ascii_lowercase, digits
from typing import Any

from pypdfium2 import raw

from pdfmill.converter.pdf import native
from pdfmill.converter.pdf.fonts import (
    BAKOMA,
    MAPPED_SPELLINGS,
    SPELLINGS,
    TEX_LIGATURES,
    UNMAPPED_SPELLINGS,
    is_tex_text,
)
from pdfmill.converter.pdf.leaders import leaders
from pdfmill.converter.pdf.native import array, library
from pdfmill.converter.pdf.objects import Objects
from pdfmill.converter.pdf.view import View
from pdfmill.converter.text.hyphens import SOFT_HYPHEN
from pdfmill.converter.text.raised import RAISE
from pdfmill.converter.text.scripts import ACCENT, KEYBOARD_FORMS, RTL, UNNAMED, paired
from pdfmill.model import Box
from pdfmill.model.changes import Reason, record
from pdfmill.model.facts import Look
from pdfmill.model.geometry import area, frame, moved

Stretch = tuple[int, int]
"""The index of a first glyph, and the one after the last."""

GENERATED, UNMAPPED, LIFTED, APART, LOOSE = 1, 2, 4, 8, 16
"""A glyph's flags, as in c/glyphs.c."""

_SPACES = "\t\r\n\xa0\u2000-\u200b\u202f\u3000\ufeff"
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_ODD = re.compile(f"[\t\xa0\u2000-\u200b\u202f\u3000\ufeff\ud800-\udfff{''.join(KEYBOARD_FORMS)}]")
_HALF_OR_EMOJI = re.compile("[\u2600-\u27bf\ud800-\udfff]")
_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_HALF_EMOJI = re.compile("[\ud83c-\ud83e](?![\udc00-\udfff])")
"""Some producers write only the first half of an emoji's code."""
_ECHO = re.compile(r"(\ud835.)(\1)|[\u2600-\u27bf\udc00-\udfff]( (\S+))(?=\s*\4)")
"""Word names a letter of its maths twice over, and Cairo adds the next word to an emoji's name."""
_SOFT_HYPHEN = re.compile(f"{SOFT_HYPHEN}(?! *[\r\n])")
_BARE = re.compile(b"[%s]+" % re.escape(bytes(f for f in range(32) if f & UNMAPPED)))
_LIFTED = re.compile(b"[%c%c]" % (LIFTED, LIFTED | UNMAPPED))
_WIDEST_DOT = 0.2
"""Ems."""
_THINNEST = 0.015
"""Ems. A minus is thicker."""
_ROUNDING = 0.06
"""Points by which a look's size may differ from the true one."""
_BROKEN_WORD = re.compile(rf"([A-Za-z]*+)([{_CONTROLS}])([a-z]{{2,}})")
_TEX_LIGATURE = re.compile(f"[{''.join(TEX_LIGATURES)}]")
_LIGATURES = "fi", "fl", "ff", "ffi", "ffl"
_EXPERT = {chr(0xF700 + ord(c)): c for c in f"${digits}{ascii_lowercase}"} | {"\uf6dc": "1"}
"""Adobe's private codes for old-style digits and small capitals."""
_EXPERT_CODE = re.compile(f"[{''.join(_EXPERT)}]")
_EXPERT_PAIR = re.compile(_EXPERT_CODE.pattern + "{2}")
"""Fonts of icons have those codes too, but an icon stands alone."""

RADICAL = re.compile("[\u2e80-\u2fd5]")
_RADICALS = dict(
    zip(
        "⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳",
        "民虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙亀龟",
        strict=True,
    )
)
"""The radicals that are whole characters, and that Unicode does not normalise."""


def _classes() -> bytes:
    """Return the classes of each code below 0x10000, as in c/glyphs.c."""
    plane = "".join(map(chr, range(0x10000)))
    classes = bytearray(map(str.isalpha, plane))
    for flag, pattern in ((2, r"\d"), (4, f"[ {_SPACES}]"), (8, RTL.pattern), (16, ACCENT.pattern)):
        for found in re.finditer(pattern, plane):
            classes[found.start()] |= flag
    return bytes(classes)


_CLASSES = _classes()


class Glyphs:
    """The glyphs of one page. `raw`, `text`, `letters` and `flags` each have an item for each."""

    def __init__(self, view: View, objects: Objects, stages: Sequence[Iterable[int]] = ()) -> None:
        """Each of the `stages`, if there are any, names objects that are read by themselves."""
        self._view, self._objects = view, objects
        with ExitStack() as open_pages:
            sources = [
                open_pages.enter_context(closing(s)) for s in _sources(view, objects, stages)
            ]
            self._fetch([source.raw for source in sources])
        self.raw = self.text = str(
            self._codes[: 4 * self.native.count], "utf-32-le", "surrogatepass"
        )
        self.controls = [found.start() for found in _CONTROL.finditer(self.raw)]
        """The indexes of the glyphs that come as control codes."""
        self.letters = list(self.raw)
        """What each glyph spells, which may be nothing or several letters."""
        self._spell_plain_forms()
        self._blank_gaps()

    def _fetch(self, sources: list[Any]) -> None:
        counts = [max(0, raw.FPDFText_CountChars(source)) for source in sources]
        total = sum(counts) + 2 * len(counts)  # A line break follows each.
        codes, flags = array(ctypes.c_uint32, total), array(ctypes.c_uint8, total)
        self._glyphs = array(native.Glyph, total)
        self._codes, self.flags = codes.memory, flags.memory
        page = ctypes.pointer(self._objects.page)
        self.native = native.Text(page, self._glyphs, codes, flags, _CLASSES, None, total)
        first = 0
        for source, count in zip(sources, counts, strict=True):
            library.read_glyphs(source, count, self.native, first)
            first += count + 2
            codes[first - 2] = codes[first - 1] = ord("\n")
            flags[first - 2] = flags[first - 1] = GENERATED

    def look(self, at: int) -> Look | None:
        run = self._glyphs[at].run
        return self._objects.looks[self._objects.page.objects[run].style] if run >= 0 else None

    def unnamed_looks(self) -> set[Look | None]:
        """Return the looks of the glyphs that have a bare code or a control code for a name."""
        bare = [found.start() for found in _BARE.finditer(self.flags)]
        return set(map(self.look, bare + self.controls))

    def ink(self, at: int) -> Box:
        """Return the box of a glyph's ink, on the page turned so that the glyph is upright."""
        angle = look.angle if (look := self.look(at)) else 0
        return moved(self._glyphs[at].ink, frame(angle, self._view.width, self._view.height))

    def baseline(self, at: int) -> float:
        angle = look.angle if (look := self.look(at)) else 0
        turn = frame(angle, self._view.width, self._view.height)
        return moved([*self._glyphs[at].origin] * 2, turn)[1]

    def runs(self, start: int, end: int) -> set[int]:
        return {self._glyphs[at].run for at in range(start, end)} - {-1}

    def is_typed_space(self, at: int) -> bool:
        """Tell whether this is a space of the file's own, and not one that PDFium inferred."""
        return self.text[at].isspace() and not self.flags[at] & GENERATED

    def flag(self, stretches: Iterable[Stretch], flag: int) -> None:
        for start, end in stretches:
            self.flags[start:end] = bytes([own | flag for own in self.flags[start:end]])

    def spell_signs(self, stretches: Iterable[Stretch], family: str) -> None:
        """Spell out the stretches that are set in one family of fonts of signs."""
        signs = SPELLINGS[family]
        mapped, unmapped = MAPPED_SPELLINGS.get(family, {}), UNMAPPED_SPELLINGS.get(family, {})
        reason = Reason.FONT_ENCODING if family == BAKOMA else Reason.FONT_OF_SIGNS
        for at in chain.from_iterable(starmap(range, stretches)):
            if (code := ord(self.text[at])) in signs:
                self.respell(at, signs[code], reason)
            elif code in (own := unmapped if self.flags[at] & UNMAPPED else mapped):
                self.respell(at, own[code], reason)

    def spell_tex_ligatures(self) -> None:
        """macOS gives no name to ffi, nor to Γ. But no small letter of a text font follows that."""
        text = self.text
        if not (self.controls or "↵" in text or "✏" in text):
            return
        for at in map(re.Match.start, _TEX_LIGATURE.finditer(text)):
            is_sure = text[at] != "\x00" or (text[at + 1].islower() and self._is_tex_text(at + 1))
            if is_sure and self._is_tex_text(at):
                self.respell(at, TEX_LIGATURES[text[at]], Reason.TEX_LIGATURE)

    def _is_tex_text(self, at: int) -> bool:
        look = self.look(at)
        return look is not None and is_tex_text(look.font)

    def spell_unnamed(self) -> None:
        """Spell the glyphs that come as control codes, since their font gives them no name.

        In the midst of a word one is likely a ligature, and the same word elsewhere on the page
        tells which. Any other becomes U+FFFD, so that its loss shows.
        """
        unnamed = [at for at in self.controls if self.letters[at] == self.raw[at]]
        known = _ligatures(self.text) if unnamed else {}
        for at in unnamed:
            code = self.raw[at]
            if code in known and self.text[at - 1 : at + 2].replace(code, "").strip().isalpha():
                self.respell(at, known[code], Reason.LIGATURE)
            else:
                self.respell(at, UNNAMED, Reason.UNNAMED)

    def spell_radicals(self) -> None:
        """A font with one glyph for a Chinese character and its radical may name the radical."""
        for found in RADICAL.finditer(self.text):
            whole = _RADICALS.get(found[0]) or unicodedata.normalize("NFKC", found[0])
            self.respell(found.start(), whole, Reason.RADICAL)

    def _has_ink(self, at: int) -> bool:
        """For a glyph with no outline, PDFium makes up a box that is flat or one em tall."""
        if not (look := self.look(at)) or not area(ink := self.ink(at)):
            return False
        if ink[3] - ink[1] < _THINNEST * look.size:
            return False
        baseline = self.baseline(at)
        return max(abs(ink[3] - baseline), abs(baseline - look.size - ink[1])) > _ROUNDING

    def respell(self, at: int, letters: str, reason: Reason) -> None:
        record(reason, self.letters[at], letters, self.ink(at))
        self.letters[at] = letters

    def _spell_plain_forms(self) -> None:
        text, letters = self.text, self.letters
        for found in _ODD.finditer(text):  # The check takes these forms for the same characters.
            is_half = "\ud800" <= found[0] <= "\udfff"
            letters[found.start()] = UNNAMED if is_half else KEYBOARD_FORMS.get(found[0], " ")
        if _HALF_OR_EMOJI.search(text):
            for found in _PAIR.finditer(text):
                letters[found.start() : found.end()] = paired(found[0]), ""
            for found in _HALF_EMOJI.finditer(text):
                record(Reason.BULLET, found[0], "•", self.ink(found.start()))
                letters[found.start()] = "•"
            for found in _ECHO.finditer(text):
                start, end = found.span(found.lastindex or 0)
                if self.ink(found.start()) == self.ink(end - 1):
                    record(Reason.OVERPRINT, text[start:end], "", self.ink(start))
                    letters[start:end] = [""] * (end - start)
        for found in _EXPERT_CODE.finditer(text) if _EXPERT_PAIR.search(text) else ():
            self.respell(found.start(), _EXPERT[found[0]], Reason.EXPERT_FORM)
        for found in _SOFT_HYPHEN.finditer(text):
            if self._has_ink(found.start()):
                self.respell(found.start(), "-", Reason.SHOWN_HYPHEN)
        for at in map(re.Match.start, _LIFTED.finditer(self.flags)):
            self.respell(at, text[at].translate(RAISE), Reason.RAISED_GLYPH)

    def _is_dot(self, at: int) -> bool:
        (left, top, right, bottom), look = self.ink(at), self.look(at)
        short, long = sorted((right - left, bottom - top))
        return look is not None and long < min(2 * short, _WIDEST_DOT * look.size)

    def _blank_gaps(self) -> None:
        """Make spaces of leaders and of inkless codes, before the glyphs are cut into words."""
        gaps = dict.fromkeys(leaders(self.text, self._is_dot), Reason.LEADER)
        gaps |= {(at, at + 1): Reason.NO_INK for at in self.controls if not self._has_ink(at)}
        pieces, done = [], 0
        for (start, end), reason in sorted(gaps.items()):
            (left, top, _, bottom), right = self.ink(start), self.ink(end - 1)[2]
            record(reason, self.text[start:end], "", (left, top, right, bottom))
            self.letters[start:end] = blank = " " * (end - start)
            self._codes[4 * start : 4 * end] = blank.encode("utf-32-le")
            pieces += [self.text[done:start], blank]
            done = end
        self.text = "".join(pieces) + self.text[done:]


def _sources(view: View, objects: Objects, stages: Sequence[Iterable[int]]) -> Iterator[Any]:
    """Yield PDFium's text page for each stage, or one for the whole page."""
    with ExitStack() as stack:
        if any(look.angle == 180 for look in objects.looks):
            angles = [objects.looks[run.style].angle for run in objects.runs.values()]
            if angles.count(180) > len(angles) / 2:
                # PDFium orders the runs of a line from the left, which here is from its end.
                stack.enter_context(view.upside_down())
        if not stages:
            yield view.page.get_textpage()
        for stage in stages:
            with objects.only(stage):
                yield view.page.get_textpage()


def _ligatures(text: str) -> dict[str, str]:
    """Return the control codes that the page shows to be ligatures, with their letters."""
    found, lower = {}, text.lower()
    for before, code, after in _BROKEN_WORD.findall(text):
        if len(before + after) > 3:
            known = [each for each in _LIGATURES if f"{before}{each}{after}".lower() in lower]
            if len(known) == 1:
                found[code] = known[0]
    return found
