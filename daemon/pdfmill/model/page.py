"""What a PDF holds, and the pages that an engine makes of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self

from pdfmill.model.runs import EMPTY_CELL, Cell, Row, Run, Styled

Ocr = Literal["auto", "off", "force"]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom, in points from the top left corner of the upright page."""

BlockKind = Literal[
    "heading",
    "paragraph",
    "list_item",
    "table",
    "code",
    "formula",
    "image",
    "header",
    "footer",
    "footnote",
    "caption",
    "description",
    "figure",
    "printed",
]
VERBATIM = ("code", "formula", "figure", "printed")
"""The kinds whose text is kept line for line, and is never joined to a sentence."""


@dataclass(frozen=True, slots=True)
class Block:
    """One unit of a page. These kinds need a word:

    header, footer  margin text that the engine is sure of
    description     what a model says of a picture, which holds no word of the page
    figure          the loose words of a chart, a diagram or a picture, in lines
    printed         rows as they stand on the page, aligned with spaces
    """

    kind: BlockKind
    text: str = ""
    """Plain text, with no bullet or marker. For a `formula` it is LaTeX."""
    runs: tuple[Run, ...] = ()
    """The same text with its styles, or empty if it has none. `with_text` changes both."""
    level: int = 0
    """A heading's level from 1, as the engine guessed it; a list item's depth from 0."""
    marker: str = ""
    """A list item's own marker, such as `3.` or `b)`, or a footnote's. Empty for a bullet."""
    rows: tuple[Row, ...] = ()
    header_rows: int = 0
    """How many of a table's first rows are its header."""
    box: Box | None = None
    font_size: float | None = None
    bold: bool = False
    png: bytes | None = None
    within: int = 0
    """How many list items it lies in: 1 for the second paragraph of an item of depth 0."""
    quoted: int = 0
    """How many quotations it lies in."""
    unresolved: bool = False
    """Whether it has printed rows of numbers whose columns could not be made out."""
    tagged: bool = False
    """Whether its kind and level are those that the file's own tags give."""
    runs_on: bool = False
    """Whether its last line is full, so that it may go on in the next column or page."""
    columns: tuple[tuple[float, float], ...] = ()
    """Where each of a table's columns begins and ends, to match its part on another page."""

    @property
    def texts(self) -> list[Styled]:
        """The block itself or, of a table, its cells."""
        return [cell for row in self.rows for cell in row] if self.rows else [self]

    @property
    def all_text(self) -> str:
        """Its plain text or, of a table, that of all its cells."""
        if not self.rows:
            return self.text
        return " ".join([cell.text for row in self.rows for cell in row if cell.text])

    def grid(self) -> tuple[Row, ...]:
        """Return the rows with a cell for every column. One that spans is repeated in each."""
        rows = [
            row
            if sum([cell.span for cell in row]) == len(row)
            else tuple(Cell(cell.text, cell.runs) for cell in row for _ in range(cell.span))
            for row in self.rows
        ]
        width = max(map(len, rows), default=0)
        return tuple([row + (EMPTY_CELL,) * (width - len(row)) for row in rows])

    def with_text(self, text: Styled) -> Self:
        return replace(self, text=text.text, runs=text.runs)

    def rewritten(self, write: Callable[[Styled], Styled]) -> Self:
        """Replace each of its `texts`, in their order."""
        if not self.rows:
            return self if (new := write(self)) is self else self.with_text(new)
        rows = (
            tuple(c if (new := write(c)) is c else Cell(new.text, new.runs, c.span) for c in row)
            for row in self.rows
        )
        return replace(self, rows=tuple(rows))

    def __reduce__(self) -> tuple[type["Block"], tuple[object, ...]]:
        """Pickle in half the default's time: blocks go from child to daemon by the thousand."""
        return type(self), _values_of_block(self)


_values_of_block = attrgetter(*(each.name for each in fields(Block)))


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning or an error in a result. `page` is None when it concerns the whole document."""

    page: int | None
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Survey:
    """What a page holds, whatever an engine made of it."""

    characters: int = 0
    """Characters in the text layer, less white space."""
    unreadable: int = 0
    """How many of those map to no real character."""
    inked: bool = False
    """Whether it may show text. If not, it is blank, or OCR has found only a picture on it."""
    needs_ocr: bool = False
    """Whether it shows text that its text layer lacks: a scan, outlines, a junk layer."""
    formulas: bool = False
    typed: tuple[tuple[str, Box], ...] = ()
    """Text that was added with a viewer. It lies on the page, and is in no text layer."""
    figures: bool = False
    """Whether it has a chart or a photograph."""
    label: str | None = None
    """The page's own label, such as `iv`."""
    pictures: tuple[Box, ...] = ()
    """Where a page that is otherwise typeset has pictures of text."""
    backdrop: bool = False
    """Whether its text is typed onto a picture that has words of its own."""
    logos: tuple[Box, ...] = ()
    """Where a document's first page has a logo or a banner that may have words in it."""
    hidden: str = ""
    """The text that a reader cannot see, unless it is to be kept."""
    hides_only_scraps: bool = False
    """True if that text is stray letters, copies of what shows or a producer's marks."""
    blocks: tuple[Block, ...] = ()
    """Our own reading of the text layer, to hold another engine's against."""
    lacks_font: bool = False
    """Whether some text is set in a font that is not embedded, and that names no letters."""
    gaps: bool = False
    """Whether a typeset page seems to show words that are drawn, or that their font misnames."""
    old_ocr: bool = False
    """Whether it is a scan whose text layer, from an earlier OCR, has still to be tested."""

    @property
    def has_work_for_ocr(self) -> bool:
        in_part = self.old_ocr, self.gaps, self.backdrop, self.pictures, self.logos
        return self.needs_ocr or any(in_part)


class PrintedWord(NamedTuple):
    """Its baseline's left and right end are in points on the page as a viewer shows it."""

    text: str
    start: tuple[float, float]
    end: tuple[float, float]


class PrintedLine(NamedTuple):
    """The size of its letters in points, and its words from the left."""

    size: float
    words: tuple[PrintedWord, ...]


@dataclass(frozen=True, slots=True)
class Page:
    """One converted page, with its blocks in reading order."""

    number: int
    blocks: tuple[Block, ...] = ()
    width: float = 0.0
    height: float = 0.0
    ocr: bool = False
    """Whether the text came from OCR."""
    confidence: float | None = None
    """The OCR's own confidence, from 0 to 1."""
    survey: Survey | None = None
    """Filled in by the pipeline when the engine leaves it out."""
    engine: str = ""
    """Filled in by the pipeline."""
    warnings: tuple[Notice, ...] = ()
    """What the engine itself has to say of the page."""
    turns: int = 0
    """The quarter turns anticlockwise that set the page upright, from how a viewer shows it."""
    words: tuple[PrintedLine, ...] = ()
    """Where the words that OCR read are printed, for the searchable copy."""
    entered: tuple[int, ...] = ()
    """The indexes of the form's widgets whose values stand in the blocks already."""


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int
    page: int


@dataclass(frozen=True, slots=True)
class FormValue:
    page: int
    label: str | None
    """None for text that belongs to no field."""
    value: str
    box: Box | None = None
    ticked: bool = False
    caption: str = ""
    """The words that are printed beside a box that is ticked."""
    index: int = -1
    """Its widget's place among the page's annotations."""


@dataclass(frozen=True, slots=True)
class PdfInfo:
    """What is known of a PDF before any page is converted."""

    pages: int
    metadata: Mapping[str, Any] = field(default_factory=dict)
    bookmarks: tuple[Bookmark, ...] = ()
    form: tuple[FormValue, ...] = ()
    warnings: tuple[Notice, ...] = ()
    password: str | None = field(default=None, repr=False)
    cuttable: bool = True
    """False when pypdf cannot read the file or miscounts it, so only the whole file will do."""
    has_attachments: bool = False
    """Whether the PDF holds other files, even ones that are left out."""
    structured: bool = False
    """Whether the file itself says what its headings and paragraphs are, as Office files do."""
    attached: tuple["Attached", ...] = ()
    """The files inside it, nested ones too. Their pages follow its own."""


@dataclass(frozen=True, slots=True)
class Attached:
    """A file inside a document, before it is converted. In a result it is an `Attachment`."""

    name: str
    sha256: str
    info: PdfInfo
