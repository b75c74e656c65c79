"""What is published: a result, as its JSON has it, and the passages that it is cut into."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from pdfmill.model.page import Box, Notice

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
        self, max_chars: int = PASSAGE_CHARS, *, length: Callable[[str], int] = len
    ) -> list[Passage]:
        """The text in pieces of at most `max_chars`, as `length` counts them."""
        from pdfmill.converter.output.passages import passages

        return list(passages(self, max_chars, length))
