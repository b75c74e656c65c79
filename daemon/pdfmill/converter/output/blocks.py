"""One block as Markdown."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from pdfmill.converter.output.inline import escape, fence_for, inline, latex, plain
from pdfmill.converter.text.lines import without_controls
from pdfmill.model import Block
from pdfmill.model.runs import Cell, without_emphasis

FENCED = {"code": "", "figure": "figure", "printed": "text"}
"""The kinds of block that are written between fences, and the word after the opening fence."""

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


def line(markdown: str) -> str:
    """Keep inline Markdown from opening a heading, list, quote or table at the start of a line."""
    opener = _OPENS_A_BLOCK.match(markdown)
    return f"{opener[0]}\\{markdown[opener.end() :]}" if opener else markdown


def heading(block: Block) -> str:
    text = _CLOSING_HASHES.sub(r"\\", inline(without_emphasis(block)))
    return f"{'#' * min(max(block.level, 1), 6)} {text}"


def list_item(block: Block, indent: int) -> tuple[str, int]:
    """Return the item, and how far to indent the items under it."""
    if _NUMBER.fullmatch(block.marker):
        marker, text = block.marker, inline(block)
    else:  # Markdown has no lettered lists, so `b)` stays in the text.
        marker, text = "-", f"{escape(block.marker)} {inline(block)}".strip()
    return f"{' ' * indent}{marker} {line(text)}", indent + len(marker) + 1


def table(block: Block) -> str:
    """Markdown has exactly one header row, so each column's heads are joined from the top down."""
    grid = block.grid()
    heads = [_head([row[at] for row in grid[: block.header_rows]]) for at in range(len(grid[0]))]
    body = (map(inline, row) for row in grid[block.header_rows :])
    return "\n".join(map(_row, [heads, ["---"] * len(heads), *body]))


def continuation(block: Block) -> str:
    """Write the further rows of a table, or the rest of a paragraph."""
    if block.kind == "table":
        return "\n".join(_row(map(inline, row)) for row in block.grid())
    return inline(block)


def _head(cells: Sequence[Cell]) -> str:
    """A head that spans several rows stands in each, and is written once."""
    texts = (inline(without_emphasis(cell)) for cell in cells if cell)
    return " - ".join(text for text, _ in groupby(texts))


def _row(cells: Iterable[str]) -> str:
    """Cells are not padded, since one wide cell would swell every row."""
    return "| " + " | ".join([cell.replace("|", r"\|") for cell in cells]) + " |"


def fenced(block: Block, *, opens: bool = True, closes: bool = True) -> str:
    """A listing that runs over a page's end is written in parts, within one fence."""
    # A program that splits at page markers knows nothing of fences.
    text = without_controls(plain(block)).replace("<!-- page:", "<!--page:")
    fence = fence_for(text, shortest=3)
    opening = [fence + FENCED[block.kind]] * opens
    return "\n".join([*opening, *text.strip("\r\n").splitlines(), *[fence] * closes])


def footnote(block: Block) -> str:
    """A note that no mark cites has no name, and is written as an ordinary paragraph."""
    text = line(inline(block))
    return f"[^{block.marker}]: {text}" if block.marker else text


def formula(block: Block) -> str:
    return f"$${latex(block.text)}$$"


def image(block: Block, link: str) -> str:
    return f"![{escape(plain(block)).translate(_BRACKETS)}]({link})"
