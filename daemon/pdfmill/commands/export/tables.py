"""Writing rows as JSON Lines, Parquet or CSV. Each returns how many it wrote."""

import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from pdfmill.commands.export.rows import COLUMNS, Row
from pdfmill.converter.output.spreadsheet import write_csv
from pdfmill.errors import MissingExtraError

# JSON allows these bare, but many readers take them for the end of a line.
_LINE_BREAKS = "\x85\u2028\u2029"
_GROUP_CHARACTERS = 2**23
_GROUP_ROWS = 5_000


def write_jsonl(rows: Iterable[Row], file: BinaryIO) -> int:
    count = 0
    for row in rows:
        line = json.dumps(row, ensure_ascii=False)
        for mark in _LINE_BREAKS:
            line = line.replace(mark, f"\\u{ord(mark):04x}")
        file.write(f"{line}\n".encode())
        count += 1
    return count


def write_parquet(rows: Iterable[Row], columns: Iterable[str], file: BinaryIO) -> int:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise MissingExtraError("Export to Parquet", "parquet") from None

    number, text = pyarrow.int32(), pyarrow.string()
    box = pyarrow.struct({"page": number, "box": pyarrow.list_(pyarrow.float64())})
    types = dict.fromkeys(("first_page", "last_page", "level", "table"), number)
    types |= {"headings": pyarrow.list_(text), "boxes": pyarrow.list_(box)}
    types |= {"header": pyarrow.list_(text), "rows": pyarrow.list_(pyarrow.list_(text))}
    schema = pyarrow.schema((name, types.get(name, text)) for name in columns)
    count = 0
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _groups(rows):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
            count += len(group)
    return count


def write_cells(tables: Iterable[Row], file: BinaryIO) -> int:
    """Tables differ in their columns, so CSV gets a row for each cell."""
    place = [name for name in COLUMNS["table"] if name not in ("header", "rows")]
    count = 0

    def cells() -> Iterator[list[object]]:
        nonlocal count
        yield [*place, "row", "column", "header", "text"]
        for table in tables:
            table["headings"] = " > ".join(table["headings"])
            for number, row in enumerate(table["rows"], 1):
                for column, cell in enumerate(zip(table["header"], row, strict=False), 1):
                    count += 1
                    yield [*(table[name] for name in place), number, column, *cell]

    write_csv(cells(), file)
    return count


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += len(row["text"] if "text" in row else str(row["rows"]))
        if characters >= _GROUP_CHARACTERS or len(group) >= _GROUP_ROWS:
            yield group
            group, characters = [], 0
    if group:
        yield group
