"""A result's Markdown as plain text."""

from pdfmill.converter.output.inline import plain
from pdfmill.converter.output.parsing import Unit, cells_of, parse_inline, units_of


def to_text(markdown: str) -> str:
    """Return the words alone. List items keep their markers, and tabs part a table's cells.

    Struck text keeps its tildes, a quotation its `>` and a footnote its name.
    """
    parts: list[str] = []
    end = 0
    for unit in units_of(markdown, 0, len(markdown)):
        if text := _text_of(unit):
            parts += "\n" if unit.origin - end == 1 else "\n\n", text
        end = unit.span[1]
    return "".join(parts[1:])


def words_of(markdown: str) -> str:
    """Return the plain text of inline Markdown."""
    return plain(parse_inline(markdown), "[^{}]".format).replace("\n", " ")


def _text_of(unit: Unit) -> str:
    if unit.kind == "code":
        return unit.content.rstrip("\n")
    if unit.kind == "table":
        header, _, *body = unit.content.split("\n")
        rows = ("\t".join(map(words_of, cells_of(row))) for row in (header, *body))
        return "\n".join(unit.margin + row for row in rows if row.strip())
    if unit.content.startswith("$$") and unit.content.endswith("$$"):
        return unit.opening + unit.content
    words = words_of(unit.content)
    return words and unit.opening + " " * (unit.kind == "note") + words
