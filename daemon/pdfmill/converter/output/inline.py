"""A PDF's text as inline Markdown, and back. Text is escaped only where it could become markup."""

import html
import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from pdfmill.model import Block

_VERBATIM = ("code", "formula")

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SPACE = re.compile(r"[^\S ]\s*| \s+")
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
_MAYBE_WRITTEN = re.compile(r"[\\&*`<\]]")
_WRITTEN = re.compile(
    rf"""(?=[\\&`*\[!<]) (?:
      (?P<escaped>\\{_PUNCTUATION})
    | (?P<entity>&\#?\w{{1,32}};)
    | (?P<fence>`++)(?P<code>.+?)(?<!`)(?P=fence)(?!`)
    | (?P<stars>(?<![^ ])\*++(?![^ ])) | (?P<emphasis>\*+)
    | \[\^(?P<note>[^\s\[\]]+)\]
    | !?\[(?P<label>(?:\\.|`[^`]*`|\[\^[\w-]+\]|[^\[\]\\])*+)\]\([^\s()]*\)
    | (?P<gap><br\s*/?>) | </?su[bp]>
    )""",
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


def escape_part(text: str) -> str:
    """The same for text that markup may touch at either end."""
    text = one_line(text)
    if not _SUSPECT.search(text):
        return text
    escaped = _AT_AN_END.sub(_disarm, escape(text.strip()))
    return " " * text[0].isspace() + escaped + " " * text[-1].isspace()


def fence_for(code: str, shortest: int = 1) -> str:
    """More backticks than the code has in a row."""
    longest = max(map(len, re.findall("`+", code))) if "`" in code else 0
    return "`" * max(shortest, longest + 1)


def words_of(markdown: str, *, notes: bool = False) -> str:
    """The words of inline Markdown, without its escapes, emphasis and link targets.

    Struck text keeps its tildes, or it would read as standing. Footnotes' marks stay with `notes`.
    """
    text = one_line(markdown)
    if _MAYBE_WRITTEN.search(text):
        text = _WRITTEN.sub(lambda match: _read(match, notes=notes), text)
    return text.strip()


def without_styles(markdown: str) -> str:
    """Inline Markdown with no bold, italics, code type or links."""
    return _WRITTEN.sub(_unstyled, markdown) if _MAYBE_WRITTEN.search(markdown) else markdown


def without_emphasis(markdown: str) -> str:
    if "*" not in markdown:
        return markdown
    return _WRITTEN.sub(_unemphasised, markdown)


def inline_texts(block: Block) -> list[str]:
    """Its text and its cells. A listing or a formula has no inline Markdown."""
    return [] if block.kind in _VERBATIM else [block.text, *chain(*block.rows)]


def rewritten(block: Block, write: Callable[[str], str]) -> Block:
    """With each of its `inline_texts` written anew, in their order."""
    if block.kind in _VERBATIM:
        return block
    text = write(block.text)
    return replace(block, text=text, rows=tuple(tuple(map(write, row)) for row in block.rows))


def _disarm(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or "".join(f"\\{sign}" for sign in match[0])


def _read(match: re.Match[str], *, notes: bool) -> str:
    if match["note"]:
        return match[0] if notes else ""
    if match["entity"]:
        return printable(html.unescape(match["entity"]))
    if match["code"]:
        return _code_text(match)
    if match["escaped"]:
        return match["escaped"][1]
    if match["stars"]:
        return match[0]
    return " " if match["gap"] else words_of(match["label"] or "", notes=notes)


def _unstyled(match: re.Match[str]) -> str:
    if match["code"]:
        plain = escape_part(_code_text(match))
    elif match["label"] is not None:
        plain = without_styles(match["label"])
    elif match["emphasis"]:
        plain = ""
    else:
        return match[0]
    # The markup may have been all that kept two signs from making other markup together.
    before = match.string[: match.start()].rstrip("*")[-1:]
    after = match.string[match.end() : match.end() + 1]
    if before + plain[:1] == "](":
        plain = f"\\{plain}"
    return f"{plain}\\" if (plain[-1:] or before) + after == "](" else plain


def _unemphasised(match: re.Match[str]) -> str:
    if label := match["label"]:
        return match[0].replace(label, without_emphasis(label), 1)
    return _unstyled(match) if match["emphasis"] else match[0]


def _code_text(match: re.Match[str]) -> str:
    code = match["code"]
    return code[1:-1] if code[0] == code[-1] == " " and code.strip() else code
