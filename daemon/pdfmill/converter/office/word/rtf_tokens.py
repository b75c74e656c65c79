"""RTF as braces, control words and decoded text, less the groups that show nothing."""

import codecs
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pdfmill.converter.office.check import Piece
from pdfmill.converter.text.scripts import paired
from pdfmill.converter.text.signs import is_font_of_signs
from pdfmill.errors import DocumentError

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]+)(?P<value>-?\d{1,10})? ?|\\'(?P<hex>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CHARACTERS = {
    "tab": "\t", "line": "\n", "page": "\n", "column": "\n", "emdash": "—", "endash": "–",
    "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "emspace": " ",
    "enspace": " ", "qmspace": " ", "~": " ", "_": "-", "zwj": "\u200d", "zwnj": "\u200c",
}  # fmt: skip
_CODE_PAGES = {
    77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
    177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
"""By a font's character set."""
_UNSHOWN = {
    "xe", "tc", "nonshppict", "nonesttables", "shprslt", "listtable", "listoverridetable",
    "revtbl", "filetbl", "pn", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc", "mmathPict",
}  # fmt: skip
_KNOWN = {
    "fldinst", "shpinst", "shppict", "footnote", "annotation", "nesttableprops", "formfield", "ffl",
    "background", "do", "htmltag", "cs", "ts", "listtext", "shpgrp", "shptxt", "moMath",
}  # fmt: skip
"""Of the groups that a star allows a reader to skip, those that are read."""
_NO_TEXT = {"colortbl", "stylesheet", "info", "pict", "formfield", "background"}


class Token(NamedTuple):
    """A brace, a control word or some text."""

    word: str = ""
    value: int = 1
    text: str = ""
    font: str = ""


class _State(NamedTuple):
    font: int | None = None
    fallback: int = 1
    """How many bytes follow each Unicode character, for readers that know none."""
    within: str = ""
    """`fonttbl`, `sp` for a shape's property, or `*` where all is skipped."""


def tokens(content: bytes) -> Iterator[Token]:
    """Join each stretch of text, since one character may take two escapes."""
    for (word, font), group in groupby(_Scanner().scan(content), lambda t: (t.word, t.font)):
        if word not in ("", "sp"):
            yield from group
        else:
            yield Token(word, text=paired("".join(token.text for token in group)), font=font)


class _Scanner:
    def __init__(self) -> None:
        self._states = [_State()]
        self._names: dict[int | None, str] = {}
        self._pages: dict[int | None, int] = {None: 1252}
        self._usual_font: int | None = None
        self._bytes = bytearray()
        self._skip = 0
        self._is_starred = False

    def scan(self, content: bytes) -> Iterator[Token]:
        at = 0
        while found := _TOKEN.search(content, at):
            at = found.end()
            if found["hex"] or found["text"] or found["sign"] in (b"\\", b"{", b"}"):
                text = (
                    bytes([int(found["hex"], 16)]) if found["hex"] else found[found.lastgroup or 0]
                )
                self._bytes += text[self._skip :]
                self._skip = max(0, self._skip - len(text))
                continue
            yield from self._text()
            word = (found["word"] or found["sign"] or found["brace"]).decode("latin-1")
            value, self._skip = int(found["value"] or 1), 0
            at += max(value, 0) * (word == "bin")
            yield from self._brace(word) if found["brace"] else self._word(word, value)
            if len(self._states) == 1:
                return
        raise DocumentError("truncated", "it is only the start of an RTF document")

    def _brace(self, brace: str) -> Iterator[Token]:
        self._states[-1:] = self._states[-1:] * 2 if brace == "{" else []
        yield Token(brace)

    def _word(self, word: str, value: int) -> Iterator[Token]:
        state, is_starred, self._is_starred = self._states[-1], self._is_starred, word == "*"
        if word in _UNSHOWN or (is_starred and word not in _KNOWN) or state.within == "*":
            state = state._replace(within="*")
        elif word in ("fonttbl", "sp"):
            state = state._replace(within=word)
        elif word in ("f", "plain"):
            state = state._replace(font=value if word == "f" else self._usual_font)
        elif word == "uc":
            state = state._replace(fallback=value)
        elif word == "deff":
            state, self._usual_font = state._replace(font=value), value
        elif word in ("ansicpg", "mac", "pc"):
            self._pages[None] = {"mac": 10000, "pc": 437}.get(word, value)
        elif word == "fcharset" and value in _CODE_PAGES:
            self._pages[state.font] = _CODE_PAGES[value]
        self._states[-1] = state
        if word == "u" or word in _CHARACTERS:
            self._skip = max(state.fallback, 0) * (word == "u")
            yield from self._shown(_CHARACTERS.get(word) or chr(value % 2**16))
        elif state.within == "sp" and word == "pict":
            self._states[-1] = state._replace(within="")
            yield Token(word)
        elif not state.within and word not in ("*", "-", "f", "uc"):
            yield Token("par" if word in "\r\n" else word, value)

    def _text(self) -> Iterator[Token]:
        if self._bytes:
            font = self._states[-1].font
            page = self._pages.get(font, self._pages[None])
            is_signs = is_font_of_signs(self._names.get(font, ""))
            yield from self._shown(
                self._bytes.decode("latin-1" if is_signs else codec(page), "replace")
            )
            self._bytes = bytearray()

    def _shown(self, text: str) -> Iterator[Token]:
        font, _, within = self._states[-1]
        if within == "fonttbl":
            self._names[font] = (self._names.get(font, "") + text).rstrip(";")
        elif within == "sp":
            yield Token("sp", text=text)
        elif not within:
            yield Token(text=text, font=self._names.get(font, ""))


def codec(page: int) -> str:
    """Return Python's name for a code page of Windows."""
    names = {
        10000: "mac-roman",
        20127: "cp1252",
        28591: "cp1252",
        20866: "koi8-r",
        54936: "gb18030",
    }
    try:
        return codecs.lookup(names.get(page, f"cp{page}")).name
    except LookupError:
        return "cp1252"


def rtf_pieces(content: bytes) -> Iterator[Piece]:
    """Yield all text for the check, but that of the tables which describe the document."""
    is_text = [True]
    for token in tokens(content):
        if token.word in ("{", "}"):
            is_text[-1:] = is_text[-1:] * 2 if token.word == "{" else []
        elif token.word in _NO_TEXT:
            is_text[-1] = False
        elif is_text[-1] and not token.word:
            yield Piece(1, "the text", token.text)
