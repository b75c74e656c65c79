"""What the MCP server's tools do. Their docstrings are what a model reads."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from pdfmill.commands.export.results import Results
from pdfmill.converter.output.result import Result, every_page
from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.settings import Settings
from pdfmill.settings.passwords import passwords_to_try
from pdfmill.store import Queue
from pdfmill.store.feed import Entry
from pdfmill.store.lookup import results_like, results_named
from pdfmill.store.search import search
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.disk.files import hash_of
from pdfmill.system.disk.share import Share

Json = dict[str, Any]
Number = Annotated[int, Field(ge=1, le=10**9)]
Offset = Annotated[int, Field(ge=0, le=10**12)]
Words = Annotated[str, Field(max_length=2000)]

MOST_CHARACTERS = 20_000
_MOST_PAGES, _MOST_DOCUMENTS, _MOST_WARNINGS, _LONGEST_LINE = 20, 50, 10, 300
_DRAW_SECS = 30


class Tools:
    """A document is looked up in the feed, so no argument ever becomes a path."""

    def __init__(self, settings: Settings, queue: Queue) -> None:
        self._settings = settings
        self._queue = queue
        self._children = ChildPool(settings.chunk_memory)

    def search(self, query: Words, limit: Annotated[int, Field(ge=1, le=10)] = 5) -> Json:
        """Find the passages that best match some words or a question, best first."""
        hits = []
        for hit in search(self._queue, query, limit):
            try:
                _, result = self._open(hit.output)
            except ConfigError:
                continue  # Its warnings cannot be told.
            place = _place(hit.output, result, hit.first_page, hit.last_page, hit.attachment)
            hits.append(place | {"context": hit.context[: 3 * _LONGEST_LINE], "text": hit.text})
        return {"hits": hits}

    def list_documents(self, name: Words = "", offset: Offset = 0) -> Json:
        """List the documents whose path contains `name`, newest first. Go on at `next_offset`."""
        entries = results_like(self._queue.feed, name, offset, _MOST_DOCUMENTS + 1)
        listed = [
            {"document": shown(entry.output), "file": shown(entry.path)}
            for entry in entries[:_MOST_DOCUMENTS]
        ]
        has_more = len(entries) > len(listed)
        return {"documents": listed, "next_offset": offset + len(listed) if has_more else None}

    def read_pages(
        self,
        document: Words,
        first_page: Number = 1,
        last_page: Number | None = None,
        attachment: Words | None = None,
        offset: Offset = 0,
    ) -> Json:
        """Give a page, or a range of pages, as Markdown, with the numbers of their tables.

        If the answer is cut short, `next` has the `first_page` and `offset` to go on with.
        """
        entry, result = self._open(document)
        spans = [span for name, span in every_page(result) if name == attachment]
        wanted = spans[first_page - 1 : last_page or first_page]
        if not wanted:
            raise ConfigError(f"No such page. The file or attachment has {len(spans)}.")
        tables = list(enumerate(result.tables(), 1))
        pages: list[Json] = []
        room, rest = MOST_CHARACTERS, None
        for span in wanted:
            whole = result.markdown[span.start + offset : span.end]
            text = _start_of(whole, MOST_CHARACTERS)
            if len(text) > room or len(pages) == _MOST_PAGES:
                rest = {"first_page": span.page, "offset": 0}
                break
            numbers = [
                number
                for number, table in tables
                if table.attachment == attachment
                and table.first_page <= span.page <= table.last_page
            ]
            place = _place(entry.output, result, span.page, span.page, attachment)
            pages.append(place | {"tables": numbers[:100], "text": text})
            if text != whole:
                rest = {"first_page": span.page, "offset": offset + len(text)}
                break
            room, offset = room - len(json.dumps(pages[-1], ensure_ascii=False)), 0
        names = [each.name for each in result.attachments if each.page_map][:_MOST_DOCUMENTS]
        return {"pages": pages, "total_pages": len(spans), "attachments": names, "next": rest}

    def read_table(self, document: Words, table: Number = 1, offset: Offset = 0) -> Json:
        """Give a table's cells as printed. Tables count from 1. Go on at the row `next_offset`."""
        entry, result = self._open(document)
        if table > len(tables := result.tables()):
            raise ConfigError(f"No such table. The document has {len(tables)}.")
        found = tables[table - 1]
        header, *rows = _fitting([found.header, *found.rows[offset:]]) or [[]]
        if found.rows[offset:] and not rows:
            raise ConfigError("A row of this table is too long for one answer. Use read_pages.")
        end = offset + len(rows)
        return _place(entry.output, result, found.first_page, found.last_page, found.attachment) | {
            "total_tables": len(tables),
            "caption": found.caption and _start_of(found.caption, _LONGEST_LINE),
            "headings": [_start_of(each, _LONGEST_LINE) for each in found.headings],
            "header": header,
            "rows": rows,
            "next_offset": end if end < len(found.rows) else None,
        }

    def picture(self, document: str, page: int) -> tuple[Json, bytes]:
        entry, result = self._open(document)
        passwords = passwords_to_try(self._settings.of(entry.path))
        try:
            with Share(self._settings.completed).open(entry.completed) as original:
                if hash_of(original) != entry.sha256:
                    raise FileNotFoundError
                original.seek(0)
                arguments = original, entry.path, page, passwords
                target = "pdfmill.web.child.pictures:draw_small"
                jpeg = self._children.call(target, *arguments, returns=bytes, timeout=_DRAW_SECS)
        except OSError:
            raise ConfigError("The original cannot be read in the completed folder.") from None
        return _place(entry.output, result, page, page, None), jpeg

    def close(self) -> None:
        self._children.close()

    def _open(self, document: str) -> tuple[Entry, Result]:
        """A result's own name counts before that of an original, which several may share."""
        entries = self._queue.feed.at(document)[:1]
        entries = entries or results_named(self._queue.feed, document, self._settings)
        if len(entries) != 1:
            raise ConfigError("No one document has this name. Give a `document` of list_documents.")
        [entry], folder = entries, self._settings.output
        result = Results(folder).load(folder / entry.output)
        if not result or result.sha256 != entry.sha256:
            raise ConfigError("The result was deleted, moved or replaced in the output folder.")
        return entry, result


def _place(output: str, result: Result, first: int, last: int, attachment: str | None) -> Json:
    """The warnings are those of these pages, and then those of the whole document."""
    notices = [
        each
        for each in (*result.errors, *result.warnings)
        if each.page is None or (not attachment and first <= each.page <= last)
    ]
    notices.sort(key=lambda each: each.page is None)
    return {
        "document": shown(output),
        "file": result.source_file,
        "attachment": attachment,
        "first_page": first,
        "last_page": last,
        "warnings": [
            {"code": each.code, "page": each.page, "message": each.message[:_LONGEST_LINE]}
            for each in notices[:_MOST_WARNINGS]
        ],
        "total_warnings": len(notices),
    }


def _start_of(text: str, most: int) -> str:
    """Cut at a line's end if there is one, or else at a space, so that no number is cut."""
    if len(text) <= most:
        return text
    return text[: text.rfind("\n", 0, most) + 1 or text.rfind(" ", 0, most) + 1 or most]


def _fitting(rows: Iterable[list[str]]) -> list[list[str]]:
    kept, room = [], MOST_CHARACTERS
    for row in rows:
        if (room := room - len(json.dumps(row, ensure_ascii=False))) < 0:
            break
        kept.append(row)
    return kept
