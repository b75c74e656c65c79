"""A result's tables as data."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pdfmill.converter.output.inline import plain
from pdfmill.converter.output.parsing import Unit, cells_of, parse_inline, units_of
from pdfmill.converter.output.spans import Spans
from pdfmill.model import PartSpan, Table

_CAPTION = re.compile(
    r"(?i:tab(?:le|leau|elle|ella|ela|la|el)?|exhibit|schedule|cuadro|таблица|表)\.? ?"
    r"(?:(?:[A-Z]{1,3}[-.]?)?\d[\w.-]*+|[IVX]+\b|[A-Z]\b)(?!,| [a-z])"
)
"""A small letter after the number makes it a sentence: "Table 2 shows"."""


def tables(markdown: str, parts: Iterable[PartSpan]) -> Iterator[Table]:
    for part in parts:
        yield from _tables_of(list(units_of(markdown, part.start, part.end)), part)


def _tables_of(units: Sequence[Unit], part: PartSpan) -> list[Table]:
    pages, captions = Spans(part.page_map), captions_of(units)
    found: list[Table] = []
    path: list[Unit] = []
    for at, unit in enumerate(units):
        if unit.kind == "heading":
            path = [*(above for above in path if above.level < unit.level), unit]
        if unit.kind != "table":
            continue
        header, _, *rows = (list(map(_text, cells_of(row))) for row in unit.content.split("\n"))
        numbers = [span.page for span in pages.touching([unit.span])] or [1]
        first, last = min(numbers), max(numbers)
        before = found[-1] if at and units[at - 1].kind == "table" else None
        # Page markers, and --no-join-pages, leave a table in one piece for each page.
        if before and before.header == header and before.last_page + 1 == first:
            before.rows.extend(rows)
            found[-1] = replace(before, last_page=last, caption=before.caption or captions.get(at))
        else:
            headings = [each.name for each in path]
            found.append(
                Table(header, rows, captions.get(at), headings, first, last, part.attachment)
            )
    return found


def captions_of(units: Sequence[Unit]) -> dict[int, str]:
    """Return the caption of each table that has one, by the table's index.

    One between two tables goes to the side on which the document has most of its captions.
    """

    def beside(table: int, step: int) -> int | None:
        for at in (table + step, table + 2 * step):  # A unit or a note may stand between them.
            if not 0 <= at < len(units) or units[at].kind not in ("text", "heading"):
                break
            if step > 0 and units[at].kind == "heading":
                break
            if _CAPTION.match(_text(units[at].content)):
                return at
        return None

    places = [at for at, unit in enumerate(units) if unit.kind == "table"]
    sides = [
        {at: table for table in places if (at := beside(table, step)) is not None}
        for step in (-1, 1)
    ]
    captions: dict[int, str] = {}
    taken = set()
    for side in sorted(sides, key=len, reverse=True):
        for at, table in side.items():
            if table not in captions and at not in taken:
                captions[table] = _text(units[at].content)
                taken.add(at)
    return captions


def _text(markdown: str) -> str:
    return plain(parse_inline(markdown.strip())).strip()
