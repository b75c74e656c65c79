"""Styled text as inline Markdown that every parser reads back the same way.

Text is escaped only where it could become markup.
"""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from urllib.parse import quote

from pdfmill.converter.text.lines import one_line
from pdfmill.model.runs import PLAIN, Run, Style, Styled, restyled

_STRUCK, _INSERTED = ("~~", "~~"), ("<ins>", "</ins>")
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_SUSPECT = re.compile(r"\\|`|\*|_|~|<|&|\^|\]\(")
_MARKUP = re.compile(
    rf"""(?=[\\`*_~(^<&]) (?:               # Quickly past all else.
      \\(?={_PUNCTUATION}|\Z)
    | `
    | (?<![ *])\*+ | (?<!\*)\*++(?![ ])     # With a space on both sides, stars are only stars.
    | (?<!\w)_++(?=\S)                      # Underscores and tildes take an opener and a closer,
    | (?<=[^\s~])~+ | ~~+                   # so it is enough to stop one of the two.
    | (?<=\])\(                             # Without it, brackets are no link.
    | (?<=\[)\^                             # Nor, without this, a footnote's mark.
    | <(?=[A-Za-z/!?]|[^\s<>@]{{1,64}}@|\Z)
    | &(?=\#?\w{{1,32}};)
    )""",
    re.VERBOSE,
)
# Not every reader of Markdown takes a backslash before these two.
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_AT_AN_END = re.compile(r"\A[~^]|(?<!\\)~\Z|(?<![\w\\])_+\Z")
_LINKABLE = re.compile(r"(?i)(?:https?://|mailto:)\S")
_LEADING_SIGNS = re.compile(r"[\W_]*")
_FIRST_WORD = re.compile(r"\S*")
_BRACKETS = re.compile(r"\\.|([\[\]])")
_MARKUP_IN_FORMULA = re.compile(r"<(?=\S)|\](?=[(:])")


def inline(text: Styled) -> str:
    """Write the text as one line, in which the author's line breaks are `<br>`."""
    if not text.runs and "\n" not in text.text:
        return escape(text.text).strip()
    if any(style.link or style.code for _, style in text.runs):
        text = restyled(text, _writable)
    lines: list[list[Run]] = [[]]
    for part, style in text.runs or [(text.text, PLAIN)]:
        for at, line in enumerate(part.split("\n")):
            if at:
                lines.append([])
            if line := one_line(line):
                lines[-1].append((line, style if line.strip() else PLAIN))
    return "<br>".join(filter(None, map(_line, lines)))


def plain(text: Styled, mark: Callable[[str], str] | None = None) -> str:
    """Write the text with no markup but that of struck and proposed text, which is not agreed.

    `mark` is given the name of each footnote that is cited, and returns what stands for its mark.
    """
    if not text.runs:
        return text.text
    parts = []
    for marks, runs in groupby(text.runs, _marks):
        part = "".join(
            mark(style.note) + words[len(words.rstrip()) :] if mark and style.note else words
            for words, style in runs
        )
        parts.append(part.replace(part.strip(), part.strip().join(marks)) if marks else part)
    return "".join(parts)


def escape(text: str) -> str:
    """Write plain text as one line of inline Markdown that reads as the same text.

    What is markup only at the start of a line, or in a table, is seen to when blocks are written.
    """
    text = one_line(text)
    return _MARKUP.sub(_disarm, text) if _SUSPECT.search(text) else text


def fence_for(code: str, shortest: int = 1) -> str:
    """Return more backticks than the code has in a row."""
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(shortest, longest + 1)


def latex(formula: str) -> str:
    """Add spaces, which LaTeX ignores, where a reader of Markdown would see a tag or a link."""
    return _MARKUP_IN_FORMULA.sub(r"\g<0> ", one_line(formula).strip())


def _writable(style: Style) -> Style:
    """Keep a link only if it leads to the web or to a mailbox. Code takes no emphasis."""
    if style.link and not _LINKABLE.match(style.link):
        style = style._replace(link="")
    return style._replace(bold=False, italic=False) if style.code else style


def _line(runs: Sequence[Run]) -> str:
    if not any(style.struck or style.inserted or style.link for _, style in runs):
        return one_line(_emphasised(runs, "", _escape_part)).strip()
    parts = []
    for marks, group in groupby(runs, _marks):
        text = _linked(list(group))
        if marks and text.strip():
            before, inner, after = _spaces_apart(f" {text} " if marks == _STRUCK else text)
            text = before + inner.join(marks) + after
        parts.append(text)
    return one_line("".join(parts)).strip()


def _marks(run: Run) -> tuple[str, str] | None:
    return _STRUCK if run[1].struck else _INSERTED if run[1].inserted else None


def _escape_part(text: str) -> str:
    """Escape text that markup may touch at either end."""
    if not _SUSPECT.search(text):
        return text
    escaped = _AT_AN_END.sub(_disarm, escape(text.strip()))
    return " " * text[0].isspace() + escaped + " " * text[-1].isspace()


def _disarm(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or "".join(f"\\{sign}" for sign in match[0])


def _linked(runs: Sequence[Run]) -> str:
    text = ""
    for link, group in groupby(runs, lambda run: run[1].link):
        own = list(group)
        words = "".join(part for part, _ in own).strip()
        if not link or link.rstrip("/") in (words.rstrip("/"), f"mailto:{words}"):
            text += _emphasised(own, text[-1:], _escape_part)
            continue
        before, label, after = _spaces_apart(_emphasised(own, "", _escape_label))
        if text.endswith("!") and not before:  # Or it would be a picture.
            text = f"{text[:-1]}\\!"
        address = quote(link, safe="%/:?#@!$&'+,;=", errors="replace").replace(";", "%3B")
        text += f"{before}[{label}]({address}){after}"
    return text


def _escape_label(text: str) -> str:
    return _BRACKETS.sub(lambda m: f"\\{m[1]}" if m[1] else m[0], _escape_part(text))


def _emphasised(runs: Sequence[Run], last: str, escaped: Callable[[str], str]) -> str:
    """Write runs that follow the character `last`."""
    written = ""
    for at, (text, style) in enumerate(runs):
        following, next_style = runs[at + 1] if at + 1 < len(runs) else ("", PLAIN)
        if style.note:
            before, _, after = _spaces_apart(text)
            # A bracket straight after the mark would make a link of it.
            written += f"{before}[^{style.note}]{after or ' ' * following.startswith('(')}"
        elif style.code or style.math:
            before, inner, after = _spaces_apart(text)
            written += before + (_code(inner) if style.code else f"${latex(inner)}$") + after
        elif style.bold or style.italic:
            stars = "*" * (2 * style.bold + style.italic)
            following = "[" if next_style.note else following[:1]
            before, inner, after = _markable(text, written[-1:] or last, following)
            written += before and escaped(before)
            written += inner and stars + escaped(inner) + stars
            written += after and escaped(after)
        else:
            written += escaped(text)
    return written


def _markable(text: str, last: str, following: str) -> tuple[str, str, str]:
    """Return the part that stars can mark, between what must stay outside them.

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
