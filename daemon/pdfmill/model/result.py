"""The places that a result names in its Markdown, and the passages that it is cut into."""

from dataclasses import dataclass
from typing import NamedTuple

from pdfmill.model.page import Box

PASSAGE_CHARS = 2000
"""The longest passage, unless another limit is asked for."""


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
class BatchPart:
    """A document that was cut from a batch, and the batch's pages that it has."""

    name: str
    """Its `source_file`."""
    sha256: str
    first_page: int
    last_page: int


@dataclass(frozen=True, slots=True)
class SplitFrom:
    """The batch that a document was cut from, and its pages there."""

    sha256: str
    source_file: str
    first_page: int
    last_page: int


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
    context: str = ""
    """One line that places it: the document's title and name, its headings, a table's caption."""


@dataclass(frozen=True, slots=True)
class Table:
    """A whole table of a result. Its cells are plain text, as printed."""

    header: list[str]
    """One for each column. They are empty if the table has no header."""
    rows: list[list[str]]
    caption: str | None
    headings: list[str]
    """The path of headings down to it."""
    first_page: int
    last_page: int
    attachment: str | None = None
    """The name of the attachment that it is from, whose pages it then counts."""


class PartSpan(NamedTuple):
    """`markdown[start:end]` is the file's own text, or that of one attachment."""

    attachment: str | None
    start: int
    end: int
    page_map: tuple[PageSpan, ...]
