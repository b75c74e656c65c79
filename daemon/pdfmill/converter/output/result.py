"""What is published: a result, as its JSON has it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from pdfmill.model import (
    PASSAGE_CHARS,
    Attachment,
    BatchPart,
    BlockSpan,
    EngineInfo,
    Notice,
    PageSpan,
    PartSpan,
    Passage,
    Section,
    SplitFrom,
    Table,
)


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
    split_from: SplitFrom | None = None
    parts: tuple[BatchPart, ...] = ()
    """The documents that were cut from it. They have its text, and it has none."""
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
        # Imported here, since it brings in a parser of Markdown.
        from pdfmill.converter.output.passages import passages
        from pdfmill.converter.output.passages.context import label_of

        label, parts = label_of(self.source_file, self.metadata), part_spans(self)
        return list(
            passages(self.sha256, label, self.markdown, parts, self.blocks, max_chars, length)
        )

    def tables(self) -> list[Table]:
        """Each table, whole across its pages, in reading order."""
        from pdfmill.converter.output.tables import tables

        return list(tables(self.markdown, part_spans(self)))


def part_spans(result: Result) -> Iterator[PartSpan]:
    """Yield where the file's own text lies in the Markdown, and then each attachment's."""
    end = result.attachments[0].start if result.attachments else len(result.markdown)
    yield PartSpan(None, 0, end, result.page_map)
    for each in result.attachments:
        if each.page_map:  # An e-invoice's XML is only listed.
            yield PartSpan(each.name, each.start, each.end, each.page_map)


def every_page(result: Result) -> Iterator[tuple[str | None, PageSpan]]:
    """The file's own pages, then those of each attachment, with its name."""
    return ((part.attachment, span) for part in part_spans(result) for span in part.page_map)
