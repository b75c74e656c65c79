"""A reader for LlamaIndex."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pdfmill.api.records import By, Record, Records
from pdfmill.errors import MissingExtraError
from pdfmill.model import PASSAGE_CHARS

try:
    from llama_index.core import Document
    from llama_index.core.readers.base import BaseReader
except ImportError:
    raise MissingExtraError("The LlamaIndex reader", "llamaindex") from None

_WORTH_EMBEDDING = {"context", "attachment"}
"""LlamaIndex puts metadata before the text that it embeds, where a hash would only be noise."""
_WORTH_CITING = _WORTH_EMBEDDING | {"source", "page"}


class PdfmillReader(BaseReader):  # type: ignore[misc]
    """Reads a file to convert, a result's JSON, or a folder of results such as `outputs/`.

    `max_chars` and `length` are for passages. Other keywords are those of `pdfmill.convert`.
    """

    def __init__(
        self,
        *,
        by: By = "passage",
        max_chars: int = PASSAGE_CHARS,
        length: Callable[[str], int] = len,
        **settings: Any,
    ) -> None:
        self._records = Records(by, max_chars, length, settings)

    def lazy_load_data(
        self,
        file: str | os.PathLike[str],
        extra_info: Mapping[str, Any] | None = None,
        fs: Any = None,
    ) -> Iterator[Document]:
        """`fs` is the fsspec filesystem that holds the file, if that is not the local one."""
        for record in self._downloaded(os.fspath(file), fs) if fs else self._records.of(file):
            yield Document(
                id_=record.id,
                text=record.text,
                metadata={**(extra_info or {}), **record.metadata},
                excluded_embed_metadata_keys=sorted(record.metadata.keys() - _WORTH_EMBEDDING),
                excluded_llm_metadata_keys=sorted(record.metadata.keys() - _WORTH_CITING),
            )

    def _downloaded(self, file: str, fs: Any) -> Iterator[Record]:
        with tempfile.TemporaryDirectory() as folder:
            fs.get_file(file, copy := os.path.join(folder, os.path.basename(file)))
            yield from self._records.of(copy, fs.unstrip_protocol(file))
