"""A reader for LlamaIndex."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pdfmill.api.records import By, Records
from pdfmill.errors import MissingExtraError
from pdfmill.model import PASSAGE_CHARS

try:
    from llama_index.core import Document
    from llama_index.core.readers.base import BaseReader
except ImportError:
    raise MissingExtraError("The LlamaIndex reader", "llamaindex") from None

_WORTH_EMBEDDING = {"headings", "attachment"}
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
        self, file: str | os.PathLike[str], extra_info: Mapping[str, Any] | None = None
    ) -> Iterator[Document]:
        for record in self._records.of(file):
            yield Document(
                id_=record.id,
                text=record.text,
                metadata={**(extra_info or {}), **record.metadata},
                excluded_embed_metadata_keys=sorted(record.metadata.keys() - _WORTH_EMBEDDING),
                excluded_llm_metadata_keys=sorted(record.metadata.keys() - _WORTH_CITING),
            )
