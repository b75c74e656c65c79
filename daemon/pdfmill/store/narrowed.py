"""The queue as it would be if the input folder held only some of its subfolders."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from pdfmill.settings.fields import deepest
from pdfmill.store import Queue


def narrowed(state: Path, folders: Collection[str]) -> Queue:
    """Open a queue to read from. Views hide its tables, so no query can reach past them."""
    outermost = (folder for folder in set(folders) if not deepest(folders, folder))
    prefixes = sorted(os.fsencode(f"{folder}/") for folder in outermost)
    queue = Queue(state)
    queue.database.read("PRAGMA temp_store = MEMORY")
    for table, path in {"documents": "path", "feed": "ifnull(path, folder)"}.items():
        # The range is for an index to use. Its end has "0", which comes right after "/".
        span = f"{path} BETWEEN x'{prefixes[0].hex()}' AND x'{prefixes[-1][:-1].hex()}30'"
        rows = f"SELECT * FROM main.{table} WHERE {span} AND {_starts_with(path, prefixes)}"
        queue.database.read(f"CREATE TEMP VIEW {table} AS {rows}")
    queue.database.read("CREATE TEMP VIEW erased AS SELECT * FROM main.erased WHERE FALSE")
    return queue


def _starts_with(path: str, prefixes: Sequence[bytes]) -> str:
    """Return a binary search as SQL, so that a thousand folders cost little more than one."""
    middle = len(prefixes) // 2
    start = prefixes[middle].hex()
    if not middle:
        return f"substr({path}, 1, {len(prefixes[0])}) = x'{start}'"
    halves = (_starts_with(path, half) for half in (prefixes[:middle], prefixes[middle:]))
    return f"iif({path} < x'{start}', {', '.join(halves)})"
