"""Our own Markdown as plain text, line by line, so that a long table costs no more than prose."""

import re

from pdfmill.converter.output.inline import words_of

_LINE = re.compile(r"(?P<quote>(?:> ?)*)(?P<indent> *)(?P<text>.*)")
_ITEM = re.compile(r"(?:-|\d{1,9}[.)]|\[\^[^\s\]]+\]:) ")
_CELL = re.compile(r"\| ((?:\\.|[^|\\])*)(?=\|)")
_NO_TEXT = re.compile(r"\|(?: --- \|)+|\|(?:  \|)+|<!-- page:\d+ -->")
_HASHES = re.compile(r"#{1,6} ")


def to_text(markdown: str) -> str:
    """The words alone. List items keep their markers, and a table's cells are parted by tabs.

    Struck text keeps its tildes, a quotation its `>` and a footnote its name.
    """
    lines: list[str] = []
    fence, margin = "", 0
    for line in markdown.split("\n"):
        quote, indent, text = _LINE.findall(line)[0]
        if fence:
            fence = "" if text == fence else fence
            lines += [line[margin:]] if fence else []
        elif text.startswith("```") and not text.strip("`"):
            fence, margin = text, len(quote + indent)
        elif not text:
            lines += [""] if lines and lines[-1] else []
        elif not _NO_TEXT.fullmatch(text) and (words := _words(text)):
            lines.append(quote + indent + words)
    return "\n".join(lines).strip("\n")


def _words(text: str) -> str:
    if text.startswith("$$") and text.endswith("$$"):
        return text
    if text.startswith("| "):
        cells = (cell.replace(r"\|", "|") for cell in _CELL.findall(text))
        return "\t".join(words_of(cell, notes=True) for cell in cells)
    if item := _ITEM.match(text):
        return item[0] + words_of(text[item.end() :], notes=True)
    hashes = _HASHES.match(text)
    return words_of(text[hashes.end() :] if hashes else text, notes=True)
