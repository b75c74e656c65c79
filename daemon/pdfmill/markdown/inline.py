"""A PDF's text as inline Markdown, and back. Text is escaped only where it could become markup."""

import html
import re

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SPACE = re.compile(r"[^\S ]\s*| \s+")
_PUNCTUATION = r"[!-/:-@\[-`{-~]"
_SUSPECT = re.compile(r"[\\`*_~(<&]")
_MARKUP = re.compile(
    rf"""
      \\(?={_PUNCTUATION}|\Z)
    | `
    | (?<![ *])\*+ | (?<!\*)\*++(?![ ])     # With a space on both sides, stars are only stars.
    | (?<!\w)_++(?=\S)                      # Underscores and tildes take an opener and a closer,
    | (?<=[^\s~])~+ | ~~+                   # so it is enough to stop one of the two.
    | (?<=\])\(                             # Without it, brackets are no link.
    | <(?=[A-Za-z/!?]|[^\s<>@]{{1,64}}@|\Z)
    | &(?=\#?\w{{1,32}};)
    """,
    re.VERBOSE,
)
# Not every reader of Markdown takes a backslash before these two.
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_MAYBE_WRITTEN = re.compile(r"[\\&*`~<\]]")
_WRITTEN = re.compile(
    rf"""
      \\(?P<escaped>{_PUNCTUATION})
    | (?P<entity>&\#?\w{{1,32}};)
    | (?<![ *])\*+ | (?<!\*)\*++(?![ ]) | `+ | ~~
    | !?\[(?P<label>[^\[\]]*)\]\([^\s()]*\)
    | (?P<gap><br\s*/?>) | </?su[bp]>
    """,
    re.VERBOSE,
)


def printable(text: str) -> str:
    """Without control characters, or anything that UTF-8 cannot hold."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    return text if text.isprintable() and "  " not in text else _SPACE.sub(" ", printable(text))


def escape(text: str) -> str:
    """Plain text as one line of inline Markdown that reads as the same text.

    What is markup only at the start of a line, or in a table, is seen to when blocks are written.
    """
    text = one_line(text)
    return _MARKUP.sub(_disarm, text) if _SUSPECT.search(text) else text


def words_of(markdown: str) -> str:
    """The words of a block's inline Markdown, without its escapes, emphasis and link targets."""
    text = one_line(markdown)
    return (_WRITTEN.sub(_read, text) if _MAYBE_WRITTEN.search(text) else text).strip()


def _disarm(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or "".join(f"\\{sign}" for sign in match[0])


def _read(match: re.Match[str]) -> str:
    if match["entity"]:
        return printable(html.unescape(match["entity"]))
    return " " if match["gap"] else match["escaped"] or words_of(match["label"] or "")
