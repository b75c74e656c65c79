"""One block as Markdown."""

import re
from collections.abc import Sequence

from pdfmill.converter.output.inline import (
    escape,
    fence_for,
    one_line,
    printable,
    without_emphasis,
    words_of,
)
from pdfmill.model import Block

_OPENS_A_BLOCK = re.compile(
    r"""
      (?=\#{1,6}(?:[ ]|$) | > | \| | [-+*](?:[ ]|$) | [-*_][-*_ ]+$ | ~~~ | ```[^`]*$ | \[.*\]:)
    | \d{1,9}(?=[.)](?:[ ]|$))
    """,
    re.VERBOSE,
)
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")
_BRACKETS = str.maketrans({"[": r"\[", "]": r"\]"})
_NUMBER = re.compile(r"\d{1,9}[.)]")
_MARKUP_IN_FORMULA = re.compile(r"<(?=\S)|\](?=[(:])")


def has_text(block: Block) -> bool:
    return block.text[:1].isalnum() or bool(printable(block.text).strip())


def line(text: str) -> str:
    """Inline Markdown that opens no heading, list, quote or table at the start of a line."""
    text = one_line(text).strip()
    opener = _OPENS_A_BLOCK.match(text)
    return f"{opener[0]}\\{text[opener.end() :]}" if opener else text


def heading(block: Block) -> str:
    text = _CLOSING_HASHES.sub(r"\\", without_emphasis(one_line(block.text)).strip())
    return f"{'#' * min(max(block.level, 1), 6)} {text}"


def list_item(block: Block, indent: int) -> tuple[str, int]:
    """The item, and how far to indent the items under it."""
    if _NUMBER.fullmatch(block.marker):
        marker, text = block.marker, block.text
    else:  # Markdown has no lettered lists, so `b)` stays in the text.
        marker, text = "-", f"{escape(block.marker)} {block.text}"
    return f"{' ' * indent}{marker} {line(text)}", indent + len(marker) + 1


def table(rows: Sequence[Sequence[str]]) -> str:
    columns = max(map(len, rows))
    header = [without_emphasis(cell) for cell in rows[0]]
    return "\n".join(_rows([header, ["---"] * columns, *rows[1:]], columns))


def continuation(block: Block) -> str:
    """The further rows of a table, or the rest of a paragraph."""
    if block.kind == "table":
        return "\n".join(_rows(block.rows, max(map(len, block.rows))))
    return one_line(block.text).strip()


def _rows(rows: Sequence[Sequence[str]], columns: int) -> list[str]:
    """Cells are not padded: one wide cell would otherwise swell every row."""
    written = (
        [one_line(cell).strip().replace("|", r"\|") for cell in row] + [""] * (columns - len(row))
        for row in rows
    )
    return [f"| {' | '.join(cells)} |" for cells in written]


def code(block: Block, *, opens: bool = True, closes: bool = True) -> str:
    """A listing that runs over a page's end is written in parts, within one fence."""
    # A program that splits at page markers knows nothing of fences.
    text = printable(block.text).replace("<!-- page:", "<!--page:")
    fence = fence_for(text, shortest=3)
    return "\n".join([*[fence] * opens, *text.strip("\r\n").splitlines(), *[fence] * closes])


def footnote(block: Block) -> str:
    """One that no mark cites has no name, and is an ordinary paragraph."""
    return f"[^{block.marker}]: {line(block.text)}" if block.marker else line(block.text)


def formula(block: Block) -> str:
    # LaTeX ignores these spaces. A reader that knows no formulas would see a tag or a link.
    text = _MARKUP_IN_FORMULA.sub(r"\g<0> ", one_line(block.text).strip())
    return f"$${text}$$"


def image(block: Block, link: str) -> str:
    return f"![{escape(words_of(block.text)).translate(_BRACKETS)}]({link})"
