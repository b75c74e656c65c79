"""The types that every layer shares. Import them from here."""

from pdfmill.model.page import (
    Attached,
    Block,
    BlockKind,
    Bookmark,
    Box,
    FormValue,
    Notice,
    Ocr,
    Page,
    PdfInfo,
    PrintedLine,
    PrintedWord,
    Survey,
)
from pdfmill.model.result import (
    PASSAGE_CHARS,
    Attachment,
    BatchPart,
    BlockSpan,
    EngineInfo,
    PageBox,
    PageSpan,
    PartSpan,
    Passage,
    Section,
    SplitFrom,
    Table,
)
from pdfmill.model.runs import Cell, Style, Text
from pdfmill.model.text import name_pages, page_ranges, printable, shown, timestamp
from pdfmill.model.work import Chunk, Memory, Stamp, Step

__all__ = [
    "PASSAGE_CHARS", "Attached", "Attachment", "BatchPart", "Block", "BlockKind", "BlockSpan",
    "Bookmark", "Box", "Cell", "Chunk", "EngineInfo", "FormValue", "Memory", "Notice", "Ocr",
    "Page", "PageBox", "PageSpan", "PartSpan", "Passage", "PdfInfo", "PrintedLine", "PrintedWord",
    "Section", "SplitFrom", "Stamp", "Step", "Style", "Survey", "Table", "Text", "name_pages",
    "page_ranges", "printable", "shown", "timestamp",
]  # fmt: skip
