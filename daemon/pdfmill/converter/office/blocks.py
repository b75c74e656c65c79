"""Having anydoc read a document, and turning its model into our blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import anydoc

from pdfmill.converter.office.look import may_hold_text, warn_of_picture
from pdfmill.converter.parts import Read
from pdfmill.converter.text.hyphens import SOFT_HYPHEN
from pdfmill.converter.text.lines import styled_line
from pdfmill.converter.text.raised import RAISE
from pdfmill.errors import DocumentError
from pdfmill.model import Block
from pdfmill.model.runs import PLAIN, Cell, Row, Run, Style, Text, concatenated, runs_of

NEW_PAGE = "pdfmill-new-page-5c1e7b"
"""anydoc knows no pages. A slide that holds only this is put between each two."""

_BREAK = "\ufdd0"
_VERBATIM = {"code": Style(code=True), "formula": Style(math=True)}
_NUMERALS = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
    (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip


def pages_of(content: bytes, format: anydoc.Format, read: Read) -> list[list[Block]]:
    try:
        document = anydoc.to_document(content, format)  # This call has no hosted mode.
    except anydoc.EncryptedError:
        raise DocumentError("encrypted", "it needs a password") from None
    except anydoc.ResourceLimitError as error:
        raise DocumentError("over_limit", str(error)) from None
    except anydoc.ConvertError as error:
        raise DocumentError("damaged", str(error)[:200]) from None
    return _Converter(document, read).pages()


class _Converter:
    def __init__(self, document: anydoc.Document, read: Read) -> None:
        self._document = document
        self._assets = document.assets
        self._read = read
        self._pages: list[list[Block]] = [[]]
        self._marks: dict[str, str] = {}
        """The number of each footnote that has been cited, by its id."""

    def pages(self) -> list[list[Block]]:
        for block in self._blocks(self._document.blocks):
            if NEW_PAGE in block.text:
                self._pages.append([])
            else:
                self._pages[-1].append(block)
        for note in self._document.notes:
            text = self._one_line(note.blocks, " ")
            self._pages[-1].append(Block("footnote", *text, marker=self._marks.get(note.id, "")))
        return self._pages

    def _blocks(self, blocks: Sequence[anydoc.Block], depth: int = 0) -> Iterator[Block]:
        """`depth` is the number of list items that they lie in."""
        for block in blocks:
            if block.kind == "heading":
                text = concatenated(self._lines(block.content or ()))
                yield Block("heading", *text, level=block.level or 1)
            elif block.kind == "paragraph":
                lines = self._lines(block.content or ())
                yield from (Block("paragraph", *line, within=depth) for line in lines)
            elif block.kind in ("code_block", "math"):
                is_code = block.kind == "code_block"
                yield Block("code" if is_code else "formula", block.text or "", within=depth)
            elif block.kind == "block_quote":
                quoted = self._blocks(block.blocks or ())
                yield from (replace(each, quoted=each.quoted + 1) for each in quoted)
            elif items := block.list:
                yield from self._list(items, depth)
            elif table := block.table:
                yield from self._table(table, depth)

    def _list(self, items: anydoc.List, depth: int) -> Iterator[Block]:
        for number, item in enumerate(items.items, items.start):
            marker = item.marker_label or _marker(items.marker, number)
            blocks = list(self._blocks(item.blocks, depth + 1))
            if blocks and blocks[0].kind == "paragraph":
                blocks[0] = Block("list_item", level=depth, marker=marker.strip()).with_text(
                    blocks[0]
                )
            yield from blocks

    def _table(self, table: anydoc.Table, depth: int) -> Iterator[Block]:
        grid = [[slot.cell.blocks if slot.cell else [] for slot in row] for row in table.grid]
        cells = [cell for row in grid for cell in row]
        nests = any(block.kind == "table" for cell in cells for block in cell)
        # Such a table only lays the page out, as most in HTML mail do.
        if table.kind == "layout" or len(cells) == len(grid) or (nests and len(grid) < 3):
            yield from (block for cell in cells for block in self._blocks(cell, depth))
            return
        rows = tuple(tuple(Cell(*self._one_line(cell, "\n")) for cell in row) for row in grid)
        has_header = table.header_rows or (len(rows) > 1 and _looks_like_header(rows[0]))
        yield Block("table", rows=rows, header_rows=int(bool(has_header)), within=depth)

    def _one_line(self, blocks: Sequence[anydoc.Block], gap: str) -> Text:
        lines = []
        for block in self._blocks(blocks):
            style = _VERBATIM.get(block.kind)
            text = styled_line([(block.text, style)]) if style else block
            lines.append(concatenated([Text(block.marker), text]))
            lines += (concatenated(row, "; ") for row in block.rows)
        return concatenated(lines, gap)

    def _lines(self, inlines: Sequence[anydoc.Inline]) -> list[Text]:
        lines: list[list[Run]] = [[]]
        for run in self._runs(inlines):
            if run[0] == _BREAK:
                lines.append([])
            else:
                lines[-1].append(run)
        return [line for line in map(styled_line, lines) if line.text]

    def _runs(self, inlines: Sequence[anydoc.Inline], link: str = "") -> Iterator[Run]:
        for inline in inlines:
            if style := inline.style:
                text = (inline.text or "").replace(SOFT_HYPHEN, "")
                yield text, Style(style.bold, style.italic, style.code, style.strike, link)
            elif target := inline.target:
                yield from self._runs(inline.content or (), target.value)
            elif inline.kind == "line_break":
                yield _BREAK, PLAIN
            elif inline.kind == "checkbox":
                yield "[x] " if inline.checked else "[ ] ", PLAIN
            elif note := inline.note_id:
                name = self._marks.setdefault(note, str(len(self._marks) + 1))
                yield name.translate(RAISE), Style(note=name)
            elif inline.kind == "math":
                yield inline.text or "", Style(math=True)
            elif (source := inline.source) and source.asset_id is not None:
                self._picture(self._assets[source.asset_id].data)

    def _picture(self, content: bytes) -> None:
        if may_hold_text(content):
            warn_of_picture(self._read, len(self._pages))


def _looks_like_header(row: Row) -> bool:
    """Few writers mark one. Two plain columns are more often labels and their values."""
    cells = list(filter(None, row))
    is_wordy = len(row) > 2 and all(any(map(str.isalpha, cell.text)) for cell in cells)
    return is_wordy or all(runs_of(cell)[0][1].bold for cell in cells)


def _marker(kind: str, number: int) -> str:
    if kind == "bullet":
        return ""
    label = str(number)
    if kind.endswith("alpha") and 0 < number < 1000:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif kind.endswith("roman") and 0 < number < 4000:
        label = ""
        for value, numeral in _NUMERALS:
            times, number = divmod(number, value)
            label += numeral * times
    return f"{label.upper() if kind.startswith('upper') else label}."
