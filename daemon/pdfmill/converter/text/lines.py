"""Making a file's text fit on one line, with no character that cannot be printed."""

import re
from collections.abc import Iterable

from pdfmill.model.runs import Run, Text, styled

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SPACE = re.compile(r"[^\S ]\s*| \s+")


def without_controls(text: str) -> str:
    """Drop control characters, and anything that UTF-8 cannot hold."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    """Make the text printable, and each stretch of white space in it one space."""
    is_plain = text.isprintable() and "  " not in text
    return text if is_plain else _SPACE.sub(" ", without_controls(text))


def plain_line(text: str) -> str:
    """Return text with no styles as a block or a cell holds it."""
    return one_line(text).strip()


def styled_line(runs: Iterable[Run]) -> Text:
    """Return runs as a block or a cell holds them.

    Spaces part struck text from its neighbours, so that 30 struck beside 45 is never 3045.
    """
    line: list[Run] = []
    for text, style in runs:
        text = one_line(text)
        if line and line[-1][0].endswith(" "):
            text = text.lstrip()
        elif line and style.struck != line[-1][1].struck and text.strip() == text.rstrip() != "":
            line[-1] = line[-1][0] + " ", line[-1][1]
        if text:
            line.append((text, style))
    return styled(line)
