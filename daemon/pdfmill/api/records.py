"""What the frameworks' loaders have in common: texts, each with an id and flat metadata."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from pdfmill.api import convert, load
from pdfmill.commands.export.results import Results
from pdfmill.commands.export.rows import rows_of
from pdfmill.errors import ConfigError
from pdfmill.model import Result, shown

By = Literal["document", "page", "passage"]


class Record(NamedTuple):
    id: str
    text: str
    metadata: dict[str, str | int]
    """No list and no None, which many vector stores refuse."""


@dataclass(frozen=True)
class Records:
    """How to cut documents up, and the settings to convert them with."""

    by: By
    max_chars: int
    length: Callable[[str], int]
    settings: Mapping[str, Any]

    def __post_init__(self) -> None:
        if self.by not in get_args(By):
            raise ConfigError(f"by must be document, page or passage, not {self.by!r}.")

    def of(self, path: str | os.PathLike[str]) -> Iterator[Record]:
        """From a file to convert, a result's JSON, or a folder of results."""
        for origin, result in self._results(Path(path)):
            rows = rows_of(result, self.by, str, self.max_chars, self.length)
            for number, row in enumerate(rows):
                if not (text := row.pop("text")):
                    continue
                # Two copies of one PDF are two documents, and a store refuses an id given twice.
                name = f"{origin} {result.sha256} {self.by} {row.pop('id', number)}"
                row.pop("boxes", None)
                row["headings"] = " > ".join(row.get("headings", ())) or None
                row["source"] = result.completed_file or result.source_file
                row["page"] = None if self.by == "document" else row["first_page"]
                metadata = {key: value for key, value in row.items() if value is not None}
                yield Record(hashlib.sha256(name.encode()).hexdigest()[:32], text, metadata)

    def _results(self, path: Path) -> Iterator[tuple[str, Result]]:
        if not path.is_dir():
            is_result = path.suffix.lower() == ".json"
            yield shown(path.name), load(path) if is_result else convert(path, **self.settings)
            return
        results = Results(path)
        for each in results.paths():
            if result := results.load(each):
                yield shown(each.relative_to(path)), result
        if results.faults:
            (first, why), *_ = results.faults.items()
            raise ConfigError(f"Left out {len(results.faults)}, such as {shown(first)}: {why}.")
