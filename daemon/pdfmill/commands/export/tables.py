"""Writing rows as JSON Lines or Parquet. Each returns how many it wrote."""

import json
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from pdfmill.commands.export.rows import Row
from pdfmill.errors import MissingExtraError

# JSON allows these bare, but many readers take them for the end of a line.
_LINE_BREAKS = "\x85\u2028\u2029"
_NUMBERS = ("first_page", "last_page", "level")
_GROUP_CHARACTERS = 2**23
_GROUP_ROWS = 10_000


def write_jsonl(rows: Iterable[Row], file: BinaryIO) -> int:
    count = 0
    for row in rows:
        line = json.dumps(row._asdict(), ensure_ascii=False)
        for mark in _LINE_BREAKS:
            line = line.replace(mark, f"\\u{ord(mark):04x}")
        file.write(f"{line}\n".encode())
        count += 1
    return count


def write_parquet(rows: Iterable[Row], file: BinaryIO) -> int:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise MissingExtraError("Export to Parquet", "parquet") from None

    schema = pyarrow.schema(
        (name, pyarrow.int32() if name in _NUMBERS else pyarrow.string()) for name in Row._fields
    )
    count = 0
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _groups(rows):
            writer.write_table(pyarrow.table(list(zip(*group, strict=True)), schema=schema))
            count += len(group)
    return count


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += len(row.text)
        if characters >= _GROUP_CHARACTERS or len(group) >= _GROUP_ROWS:
            yield group
            group, characters = [], 0
    if group:
        yield group
