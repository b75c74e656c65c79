"""A result as rows, each of which can be cited by itself."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from pdfmill.model import Result

By = Literal["document", "page", "section"]
Render = Callable[[str], str]
"""From Markdown to the text that is exported."""


class Row(NamedTuple):
    source_file: str
    completed_file: str | None
    sha256: str
    status: str
    first_page: int
    last_page: int
    heading: str | None
    level: int | None
    text: str


def rows_of(result: Result, by: By, render: Render) -> Iterator[Row]:
    source = result.source_file, result.completed_file, result.sha256, result.status

    def row(
        start: int, end: int, pages: tuple[int, int], heading: str | None = None, level: int = 0
    ) -> Row:
        text = render(result.markdown[start:end])
        return Row(*source, *pages, heading, level or None, text)

    if by == "document":
        yield row(0, len(result.markdown), (1, result.pages))
    elif by == "page":
        for span in result.page_map:
            yield row(span.start, span.end, (span.page, span.page))
    else:
        end = result.sections[0].start if result.sections else len(result.markdown)
        if opening := [s.page for s in result.page_map if s.start < min(s.end, end)]:
            yield row(0, end, (opening[0], opening[-1]))
        for each in result.sections:
            pages = each.first_page, each.last_page
            yield row(each.start, each.end, pages, each.heading, each.level)
