"""What the frameworks' loaders have in common: texts, each with an id and flat metadata."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from pdfmill.api import convert_parts, load
from pdfmill.commands.export.results import Results
from pdfmill.commands.export.rows import rows_of
from pdfmill.converter.output.result import Result
from pdfmill.errors import ConfigError
from pdfmill.model import shown
from pdfmill.system.names import result_stem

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

    def of(self, path: str | os.PathLike[str], address: str | None = None) -> Iterator[Record]:
        """From a file to convert, a result's JSON, or a folder of results.

        Where `path` is only a download of a file, `address` says where that file is.
        """
        for place, result in self._results(Path(path), address):
            # An index replaces all that it has from a source, so no two files may share one.
            source = result.completed_file or shown(place)
            origin = f"{result_stem(source)}.json" if result.completed_file else source
            rows = rows_of(result, self.by, str, self.max_chars, self.length)
            for number, row in enumerate(rows):
                if not (text := row.pop("text")):
                    continue
                # Two copies of one PDF are two documents, and a store refuses an id given twice.
                name = f"{origin} {result.sha256} {self.by} {row.pop('id', number)}"
                row.pop("boxes", None)
                row["headings"] = " > ".join(row.get("headings", ())) or None
                row["source"] = source
                row["page"] = None if self.by == "document" else row["first_page"]
                metadata = {key: value for key, value in row.items() if value is not None}
                yield Record(hashlib.sha256(name.encode()).hexdigest()[:32], text, metadata)

    def _results(self, path: Path, address: str | None) -> Iterator[tuple[str, Result]]:
        if not path.is_dir():
            is_result = path.suffix.lower() == ".json"
            for result in [load(path)] if is_result else convert_parts(path, **self.settings):
                yield address or os.path.abspath(path), result
            return
        results = Results(path)
        for each in results.paths():
            if found := results.load(each):
                yield os.path.abspath(each), found
        if results.faults:
            (first, why), *_ = results.faults.items()
            raise ConfigError(f"Left out {len(results.faults)}, such as {shown(first)}: {why}.")
