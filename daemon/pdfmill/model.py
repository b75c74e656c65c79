"""The vocabulary: what a PDF holds, what an engine makes of it, and what is published."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, Literal, NamedTuple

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
]


@dataclass(frozen=True, slots=True)
class Block:
    """One unit of a page. `header` and `footer` are margin text that the engine is sure of.

    A `description` is what a model says of a picture, and so holds no word of the page.
    """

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
    """Whether anything at all is drawn. A page that is not inked is known to be blank."""
    needs_ocr: bool = False
    """Whether it shows text that its text layer lacks: a scan, outlines, a junk layer."""
    tables: bool = False
    formulas: bool = False
    typed: tuple[tuple[str, Box], ...] = ()
    """Text that was added with a viewer. It lies on the page, and is in no text layer."""
    figures: bool = False
    """Whether it has a chart or a photograph."""
    label: str | None = None
    """The page's own label, such as `iv`."""
    pictures: tuple[Box, ...] = ()
    """Where a page that is otherwise typeset has pictures of text."""
    hidden: str = ""
    """The text that a reader cannot see, unless it is to be kept."""
    blocks: tuple[Block, ...] = ()
    """Our own reading of the text layer, to hold another engine's against."""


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
    structured: bool = False
    """Whether the file itself says what its headings and paragraphs are, as Office files do."""
    attached: tuple["Attached", ...] = ()
    """The files inside it, nested ones too. Their pages follow its own."""


@dataclass(frozen=True, slots=True)
class Attached:
    name: str
    sha256: str
    info: PdfInfo


@dataclass(frozen=True, slots=True)
class EngineInfo:
    name: str
    version: str
    fingerprint: str
    """Changes whenever the same PDF might convert differently."""


@dataclass(frozen=True, slots=True)
class PageSpan:
    """`markdown[start:end]` is the text of this page."""

    page: int
    start: int
    end: int
    engine: str
    ocr: bool
    repaired: bool = False
    """Whether a doubtful first reading was replaced by forced OCR."""
    label: str | None = None
    width: float | None = None
    height: float | None = None


@dataclass(frozen=True, slots=True)
class BlockSpan:
    """`markdown[start:end]` is a block, or the part of it that is on this page."""

    kind: str
    page: int
    box: Box | None
    """On the page as a viewer shows it."""
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Attachment:
    """`markdown[start:end]` is the text of a file that came inside the document."""

    name: str
    sha256: str
    pages: int
    start: int
    end: int
    page_map: tuple[PageSpan, ...] = ()
    """Its pages have their own numbers, here and in its sections and blocks."""


@dataclass(frozen=True, slots=True)
class Section:
    """`markdown[start:end]` runs from this heading to the next one of any level."""

    heading: str
    level: int
    start: int
    end: int
    first_page: int
    last_page: int


@dataclass(frozen=True, slots=True)
class PageBox:
    page: int
    box: Box


@dataclass(frozen=True, slots=True)
class Passage:
    """A piece of a result for a search index, which can be read and cited by itself."""

    id: str
    text: str
    headings: list[str]
    """The path of headings down to it."""
    first_page: int
    last_page: int
    boxes: list[PageBox]
    attachment: str | None = None
    """The name of the attachment that it is from, whose pages it then counts."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """A converted document: the fields of its JSON, with the short ones first."""

    schema_version: int = 1
    source_file: str
    completed_file: str | None
    sha256: str
    status: Literal["success", "partial"]
    pages: int
    chunks: int
    processing_time: float
    received_at: str
    converted_at: str
    engine: EngineInfo
    cached: bool
    metadata: dict[str, Any]
    errors: tuple[Notice, ...]
    warnings: tuple[Notice, ...]
    markdown: str = field(repr=False)
    page_map: tuple[PageSpan, ...] = field(repr=False)
    sections: tuple[Section, ...] = field(repr=False)
    blocks: tuple[BlockSpan, ...] = field(default=(), repr=False)
    attachments: tuple[Attachment, ...] = ()

    def passages(
        self, max_chars: int = 2000, *, length: Callable[[str], int] = len
    ) -> list[Passage]:
        """The text in pieces of at most `max_chars`, as `length` counts them."""
        from pdfmill.markdown.passages import passages

        return list(passages(self, max_chars, length))


@dataclass(frozen=True, slots=True)
class Memory:
    """Bytes in use against the bytes allowed, for a container or the host."""

    used: int
    limit: int


class Stamp(NamedTuple):
    """What tells one version of a file from the next, without reading it."""

    size: int
    mtime_ns: int
    ctime_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        # Wrapped to fit the queue's integers: files do claim to be from 1601, or from 2300.
        return cls(status.st_size, status.st_mtime_ns % 2**63, status.st_ctime_ns % 2**63)

    def same_content(self, other: "Stamp") -> bool:
        """Equal but for ctime, which a rename or a change of permissions moves too."""
        return (self.size, self.mtime_ns) == (other.size, other.mtime_ns)


@dataclass(frozen=True, slots=True)
class Step:
    """A way of reading pages: an engine, and how it is to use OCR."""

    engine: str
    ocr: Ocr


@dataclass(frozen=True, slots=True)
class Chunk:
    """Pages to be read in one go, and how that has gone so far."""

    step: Step
    pages: tuple[int, ...]
    number: int
    attempts: int = 0
    """Attempts that failed."""
    crashes: int = 0
    """Times in a row that pdfmill or the server went down while it ran."""
    token: str | None = None
    """The server's task, to pick up again. It holds only under this `fingerprint`."""
    fingerprint: str | None = None
    code: str | None = None
    """Set once it is given up: why, as a key of `errors.FAILURES`."""
    detail: str = ""
    not_before: float = 0.0


def page_ranges(pages: Iterable[int]) -> list[tuple[int, int]]:
    """The runs of consecutive pages, first and last: 1, 2, 3, 7 gives (1, 3), (7, 7)."""
    runs = (list(run) for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def name_pages(pages: Sequence[int]) -> str:
    """`page 3`, or `pages 1-3, 7`."""
    runs = (str(a) if a == b else f"{a}-{b}" for a, b in page_ranges(pages))
    return f"page{'s' * (len(pages) > 1)} {', '.join(runs)}"


def timestamp(seconds: float) -> str:
    """A Unix time as it is written in results: `2026-10-08T16:22:10Z`."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def shown(name: object) -> str:
    r"""A file name as valid Unicode. Bytes that are not UTF-8 are spelled out, as in `\xe9`."""
    return str(name).encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def printable(text: object) -> str:
    """Text that is safe on a terminal: control and direction characters are spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], shown(text))


_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
