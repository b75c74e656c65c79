"""A Rich Text document, as many a `.doc` is too."""

import re
from collections.abc import Iterator
from pathlib import Path

from pdfmill.converter.office.blocks import pages_of
from pdfmill.converter.office.look import Look
from pdfmill.converter.parts import Read
from pdfmill.errors import DocumentError

_TOKEN = re.compile(
    r"(?P<text>\\'..|\\u-?\d+ ?|\\[\\{}]|[^\\{}]+)|\\(?P<word>[a-z]+|\*)(?P<value>-?\d*) ?|\\?.",
    re.DOTALL,
)
_SHIFTS = {"super": 1, "sub": -1, "nosupersub": 0}
_SHIFTED = re.compile("[¹²³⁰-₎]")
_NOT_TEXT = {"*", "pict", "stylesheet", "xe", "tc"}


def read_rtf(path: Path, read: Read) -> None:
    read.format = "rtf"
    corrected = "".join(_corrected(path.read_bytes().decode("latin-1"), read))
    read.pages += pages_of(corrected.encode("latin-1"), "rtf", read)


def _corrected(source: str, read: Read) -> Iterator[str]:
    looks: list[Look | None] = [Look()]
    """One for each open group. None where the group is no text of the document's."""
    for token in _TOKEN.finditer(source):
        text, word, look = token[0], token["word"], looks[-1]
        if text == "{":
            looks.append(look)
        elif text == "}" and len(looks) > 1:
            looks.pop()
        elif word in ("deleted", "v"):
            text = text.replace("deleted", "strike") if word == "deleted" else ""
        elif look and token["text"]:
            # The digits of an escaped character are no figures.
            look_here = look._replace(shift=0) if text.startswith("\\") else look
            text = look_here.applied(text, read, 1)
            text = _SHIFTED.sub(_escaped, text) if look_here.shift else text
        if look and word:
            looks[-1] = _after(word, token["value"] != "0", look)
        yield text
    if len(looks) > 1:
        raise DocumentError("truncated", "it is only the start of an RTF document")


def _after(word: str, on: bool, look: Look) -> Look | None:
    if word in _NOT_TEXT:
        return None
    if word in _SHIFTS:
        return look._replace(shift=_SHIFTS[word] * on)
    return {"plain": Look(), "v": look._replace(hidden=on)}.get(word, look)


def _escaped(figure: re.Match[str]) -> str:
    return f"{{\\uc0\\u{ord(figure[0])} }}"
