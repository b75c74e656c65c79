"""Runs of styled text as inline Markdown that every parser reads back the same way."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from pdfmill.converter.output.inline import escape, escape_part, fence_for, one_line
from pdfmill.converter.text.numerals import NUMERALS


class Style(NamedTuple):
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    link: str = ""


Run = tuple[str, Style]
"""Plain text, and how it is set."""

PLAIN = Style()

_FIGURES, _RAISED_FIGURES = "0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"
RAISE = str.maketrans(_FIGURES, _RAISED_FIGURES)
LOWER = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_RAISE_LETTERS = str.maketrans("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")
_LONE_LETTER = re.compile(r"(?<![^\W\d])[a-z](?![^\W\d])")
UNRAISE = str.maketrans(_RAISED_FIGURES[:10], _FIGURES[:10])

_LINKABLE = re.compile(r"(?i)(?:https?://|mailto:)\S")
_LEADING_SIGNS = re.compile(r"[\W_]*")
_FIRST_WORD = re.compile(r"\S*")
_BRACKETS = re.compile(r"\\.|([\[\]])")


def styled(runs: Iterable[Run]) -> str:
    """The runs as one line. A link is kept only if it leads to the web or to a mailbox."""
    runs = _tidied(runs)
    if len(runs) == 1 and runs[0][1] == PLAIN:
        return escape(runs[0][0]).strip()
    if not any(style.struck or style.link for _, style in runs):
        return one_line(_emphasised(runs, "", escape_part)).strip()
    parts = []
    for struck, group in groupby(runs, lambda run: run[1].struck):
        text = _linked(list(group))
        # Spaces part it from its neighbours, so that 30 struck beside 45 is never 3045.
        parts.append(f" ~~{text.strip()}~~ " if struck and text.strip() else text)
    return one_line("".join(parts)).strip()


@lru_cache(maxsize=256)
def raised(text: str) -> str:
    """Numbers and lone letters in their raised forms. An ending, as in 1st, stays as it is."""
    if not any(map(str.isalnum, text)) and text.strip() not in ("+", "-"):
        return text
    if text.strip() in NUMERALS:  # The mark of an endnote.
        return text.translate(_RAISE_LETTERS)
    return _LONE_LETTER.sub(lambda m: m[0].translate(_RAISE_LETTERS), text).translate(RAISE)


@lru_cache(maxsize=256)
def lowered(text: str) -> str:
    return text.translate(LOWER) if any(map(str.isdigit, text)) or len(text) < 3 else text


def _tidied(runs: Iterable[Run]) -> list[Run]:
    """Neighbours of one style joined, across the spaces between them."""
    tidied: list[Run] = []
    for text, style in runs:
        if style.link and not _LINKABLE.match(style.link):
            style = style._replace(link="")
        if style.code and (style.bold or style.italic):
            style = style._replace(bold=False, italic=False)
        if tidied and (style == tidied[-1][1] or not text.strip()):
            tidied[-1] = tidied[-1][0] + text, tidied[-1][1]
        elif text.strip():
            tidied.append((text, style))
    return [(one_line(text), style) for text, style in tidied]


def _linked(runs: Sequence[Run]) -> str:
    text = ""
    for link, group in groupby(runs, lambda run: run[1].link):
        own = list(group)
        words = "".join(part for part, _ in own).strip()
        if not link or link.rstrip("/") in (words.rstrip("/"), f"mailto:{words}"):
            text += _emphasised(own, text[-1:], escape_part)
            continue
        before, label, after = _spaces_apart(_emphasised(own, "", _escape_label))
        if text.endswith("!") and not before:  # Or it would be a picture.
            text = f"{text[:-1]}\\!"
        address = quote(link, safe="%/:?#@!$&'+,;=", errors="replace").replace(";", "%3B")
        text += f"{before}[{label}]({address}){after}"
    return text


def _escape_label(text: str) -> str:
    return _BRACKETS.sub(lambda m: f"\\{m[1]}" if m[1] else m[0], escape_part(text))


def _emphasised(runs: Sequence[Run], last: str, escaped: Callable[[str], str]) -> str:
    """`last` is the character written before them."""
    written = ""
    for at, (text, style) in enumerate(runs):
        if style.code:
            before, inner, after = _spaces_apart(text)
            written += before + _code(inner) + after
        elif style.bold or style.italic:
            stars = "*" * (2 * style.bold + style.italic)
            following = runs[at + 1][0][:1] if at + 1 < len(runs) else ""
            before, inner, after = _markable(text, written[-1:] or last, following)
            written += before and escaped(before)
            written += inner and stars + escaped(inner) + stars
            written += after and escaped(after)
        else:
            written += escaped(text)
    return written


def _markable(text: str, last: str, following: str) -> tuple[str, str, str]:
    """The part that stars can mark, between what must stay outside them.

    Stars between a letter and a sign are only stars, and two sets of them must not touch.
    """
    start, end = 0, len(text.rstrip())
    if last == "*":
        start = _length(_FIRST_WORD, text)
    if not start and last.strip():
        start = _length(_LEADING_SIGNS, text) if _is_letter(last) else 0
    start += len(text[start:]) - len(text[start:].lstrip())
    if end == len(text) and _is_letter(following):
        end -= _length(_LEADING_SIGNS, text[::-1])
    return (text[:start], text[start:end], text[end:]) if start < end else (text, "", "")


def _is_letter(character: str) -> bool:
    """Parsers differ on which signs beyond ASCII are punctuation, so those count as letters."""
    return character.isalnum() or not character.isascii()


def _length(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _code(text: str) -> str:
    fence = fence_for(text)
    space = " " * ("`" in text[0] + text[-1])
    # A program that splits at page markers knows nothing of code.
    return f"{fence}{space}{text.replace('<!-- page:', '<!--page:')}{space}{fence}"


def _spaces_apart(text: str) -> tuple[str, str, str]:
    return " " * text[0].isspace(), text.strip(), " " * text[-1].isspace()
