"""A result as rows, each of which can be cited by itself."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any, Literal

from pdfmill.converter.output.result import Result, every_page, part_spans
from pdfmill.model import PASSAGE_CHARS

By = Literal["document", "page", "section", "passage", "table"]
Render = Callable[[str], str]
"""From Markdown to the text that is exported."""
Row = dict[str, Any]

_SOURCE = ("source_file", "completed_file", "sha256", "status")
_PLACE = ("first_page", "last_page", "heading", "level", "text")
COLUMNS: dict[By, tuple[str, ...]] = {
    "document": (*_SOURCE, *_PLACE),
    "page": (*_SOURCE, *_PLACE, "attachment"),
    "section": (*_SOURCE, *_PLACE, "attachment"),
    "passage": (
        *_SOURCE, "id", "first_page", "last_page", "headings", "boxes", "text", "attachment",
        "context",
    ),
    "table": (
        *_SOURCE, "table", "first_page", "last_page", "headings", "caption", "header", "rows",
        "attachment",
    ),
}  # fmt: skip


def rows_of(
    result: Result,
    by: By,
    render: Render = str,
    max_chars: int = PASSAGE_CHARS,
    length: Callable[[str], int] = len,
) -> Iterator[Row]:
    """The limit is for passages."""
    if result.parts:  # A batch's text is in the results of its parts.
        return
    source = {name: getattr(result, name) for name in _SOURCE}
    if by == "table":
        for number, table in enumerate(result.tables(), 1):
            row = source | {"table": number} | asdict(table)
            yield {name: row[name] for name in COLUMNS[by]}
        return
    pieces = (
        map(asdict, result.passages(max_chars, length=length))
        if by == "passage"
        else _pieces(result, by)
    )
    for piece in pieces:
        row = source | piece | {"text": render(piece["text"])}
        yield {name: row.get(name) for name in COLUMNS[by]}


def _pieces(result: Result, by: By) -> Iterator[Row]:
    def piece(start: int, end: int, first: int, last: int, **more: object) -> Row:
        return {"text": result.markdown[start:end], "first_page": first, "last_page": last, **more}

    if by == "document":
        yield piece(0, len(result.markdown), 1, result.pages)
    elif by == "page":
        for name, span in every_page(result):
            yield piece(span.start, span.end, span.page, span.page, attachment=name)
    else:
        end = result.sections[0].start if result.sections else len(result.markdown)
        if opening := [s.page for s in result.page_map if s.start < min(s.end, end)]:
            yield piece(0, end, opening[0], opening[-1])
        parts = list(part_spans(result))
        for each in result.sections:
            part = parts[bisect_right(parts, each.start, key=lambda part: part.start) - 1]
            place = each.start, each.end, each.first_page, each.last_page
            yield piece(*place, heading=each.heading, level=each.level, attachment=part.attachment)
