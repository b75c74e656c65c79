"""Pages whose text is inline Markdown, as plug-ins give them and as earlier releases cached them.

`pdfmill.plugin` offers these classes as `Block` and `Page`. They are parsed once, where they enter.
"""

from dataclasses import dataclass, fields
from typing import Any

from pdfmill.converter.output.parsing import parse_inline
from pdfmill.errors import AttemptError
from pdfmill.model import Block, BlockKind, Box, Cell, Page, Survey, Text
from pdfmill.model.page import VERBATIM


@dataclass(frozen=True, slots=True)
class MarkdownBlock:
    """One unit of a page. `pdfmill.model.Block` says what the kinds mean."""

    kind: BlockKind
    text: str = ""
    """Inline Markdown, with no `#`, bullet or fence. Verbatim for `code`, LaTeX for `formula`."""
    level: int = 0
    """A heading's level from 1, as the engine guessed it; a list item's depth from 0."""
    marker: str = ""
    """A list item's own marker, such as `3.` or `b)`, or a footnote's. Empty for a bullet."""
    rows: tuple[tuple[str, ...], ...] = ()
    """A table's cells as inline Markdown with `|` unescaped, the header row first.

    A table with no header has a first row of empty cells.
    """
    box: Box | None = None
    font_size: float | None = None
    bold: bool = False
    png: bytes | None = None
    within: int = 0
    """How many list items it lies in: 1 for the second paragraph of an item of depth 0."""
    quoted: int = 0
    """How many quotations it lies in."""
    unresolved: bool = False
    """Whether it is a printed row of figures whose columns could not be made out."""
    tagged: bool = False
    """Whether its kind and level are those that the file's own tags give."""
    runs_on: bool = False
    """Whether its last line is full, so that it may go on in the next column or page."""
    columns: tuple[tuple[float, float], ...] = ()
    """Where each of a table's columns begins and ends, to match its part on another page."""


@dataclass(frozen=True, slots=True)
class MarkdownSurvey(Survey):
    blocks: tuple[MarkdownBlock, ...] = ()  # type: ignore[assignment]


@dataclass(frozen=True, slots=True)
class MarkdownPage(Page):
    """One converted page. It has the fields of `pdfmill.model.Page`."""

    blocks: tuple[MarkdownBlock, ...] = ()  # type: ignore[assignment]
    survey: MarkdownSurvey | None = None


def parsed_page(page: Page) -> Page:
    """Return any engine's page in the model's form."""
    if not isinstance(page, MarkdownPage):
        return page
    try:
        blocks = tuple(map(parsed_block, page.blocks))
        own = tuple(map(parsed_block, page.survey.blocks)) if page.survey else ()
    except (AttributeError, TypeError):
        raise AttemptError("engine_error", "it returned a malformed page") from None
    survey = page.survey and Survey(**_values(page.survey, Survey, blocks=own))
    return Page(**_values(page, Page, blocks=blocks, survey=survey))


def parsed_block(block: MarkdownBlock) -> Block:
    text = Text(block.text) if block.kind in VERBATIM else parse_inline(block.text)
    rows = tuple(tuple(Cell(*parse_inline(cell)) for cell in row) for row in block.rows)
    has_header = bool(rows) and any(rows[0])
    values = _values(block, MarkdownBlock, text=text.text, rows=rows if has_header else rows[1:])
    return Block(**values, runs=text.runs, header_rows=int(has_header))


def _values(record: object, kind: type, **changed: object) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(kind)} | changed
