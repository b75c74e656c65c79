"""Having anydoc read a document, and turning its model into our blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import anydoc

from pdfmill.converter.office.look import may_hold_text, warn_of_picture
from pdfmill.converter.opening.parts import Read
from pdfmill.converter.output.styles import PLAIN, Run, Style, styled
from pdfmill.errors import DocumentError
from pdfmill.model import Block

NEW_PAGE = "pdfmill-new-page-5c1e7b"
"""anydoc knows no pages. A slide that holds only this is put between each two."""

_BREAK = "\ufdd0"
_PLACEHOLDER = re.compile("\ufdd1(\\d+)\ufdd1")
"""Made of characters that no text has. It stands for Markdown that must not be escaped."""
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
        self._markup: list[str] = []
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
            self._pages[-1].append(Block("footnote", text, marker=self._marks.get(note.id, "")))
        return self._pages

    def _blocks(self, blocks: Sequence[anydoc.Block], depth: int = 0) -> Iterator[Block]:
        """`depth` is the number of list items that they lie in."""
        for block in blocks:
            if block.kind == "heading":
                text = " ".join(self._lines(block.content or ()))
                yield Block("heading", text, level=block.level or 1)
            elif block.kind == "paragraph":
                lines = self._lines(block.content or ())
                yield from (Block("paragraph", line, within=depth) for line in lines)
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
                blocks[0] = Block("list_item", blocks[0].text, level=depth, marker=marker.strip())
            yield from blocks

    def _table(self, table: anydoc.Table, depth: int) -> Iterator[Block]:
        grid = [[slot.cell.blocks if slot.cell else [] for slot in row] for row in table.grid]
        cells = [cell for row in grid for cell in row]
        nests = any(block.kind == "table" for cell in cells for block in cell)
        # Such a table only lays the page out, as most in HTML mail do.
        if table.kind == "layout" or len(cells) == len(grid) or (nests and len(grid) < 3):
            yield from (block for cell in cells for block in self._blocks(cell, depth))
            return
        rows = tuple(tuple(self._one_line(cell, "<br>") for cell in row) for row in grid)
        has_header = table.header_rows or (len(rows) > 1 and _looks_like_header(rows[0]))
        yield Block("table", rows=rows if has_header else ((), *rows), within=depth)

    def _one_line(self, blocks: Sequence[anydoc.Block], gap: str) -> str:
        lines = []
        for block in self._blocks(blocks):
            text = styled([(block.text, Style(code=True))]) if block.kind == "code" else block.text
            lines += [f"{block.marker} {text}".strip(), *("; ".join(row) for row in block.rows)]
        return gap.join(filter(None, lines))

    def _lines(self, inlines: Sequence[anydoc.Inline]) -> list[str]:
        lines: list[list[Run]] = [[]]
        for run in self._runs(inlines):
            if run[0] == _BREAK:
                lines.append([])
            else:
                lines[-1].append(run)
        texts = filter(None, map(styled, lines))
        return [_PLACEHOLDER.sub(lambda found: self._markup[int(found[1])], text) for text in texts]

    def _runs(self, inlines: Sequence[anydoc.Inline], link: str = "") -> Iterator[Run]:
        for inline in inlines:
            if style := inline.style:
                text = (inline.text or "").replace("\xad", "").replace("\ufdd1", "")
                yield text, Style(style.bold, style.italic, style.code, style.strike, link)
            elif target := inline.target:
                yield from self._runs(inline.content or (), target.value)
            elif inline.kind == "line_break":
                yield _BREAK, PLAIN
            elif inline.kind == "checkbox":
                yield "[x] " if inline.checked else "[ ] ", PLAIN
            elif note := inline.note_id:
                yield self._unescaped(
                    f"[^{self._marks.setdefault(note, str(len(self._marks) + 1))}]"
                )
            elif inline.kind == "math":
                formula = re.sub(r"<(?=\S)|\](?=[(:])", r"\g<0> ", inline.text or "")
                yield self._unescaped(f"${formula}$")
            elif (source := inline.source) and source.asset_id is not None:
                self._picture(self._assets[source.asset_id].data)

    def _picture(self, content: bytes) -> None:
        if may_hold_text(content):
            warn_of_picture(self._read, len(self._pages))

    def _unescaped(self, markdown: str) -> Run:
        self._markup.append(markdown)
        return f"\ufdd1{len(self._markup) - 1}\ufdd1", PLAIN


def _looks_like_header(row: Sequence[str]) -> bool:
    """Few writers mark one. Two plain columns are more often labels and their values."""
    cells = list(filter(None, row))
    is_wordy = len(row) > 2 and all(any(map(str.isalpha, cell)) for cell in cells)
    return is_wordy or all(cell.startswith("**") for cell in cells)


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
