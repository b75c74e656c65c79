"""A document loader for LangChain."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from pdfmill.api.records import By, Records
from pdfmill.errors import MissingExtraError
from pdfmill.model import PASSAGE_CHARS

try:
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
except ImportError:
    raise MissingExtraError("The LangChain loader", "langchain") from None


class PdfmillLoader(BaseLoader):  # type: ignore[misc]
    """Loads a file to convert, a result's JSON, or a folder of results such as `outputs/`.

    `max_chars` and `length` are for passages. Other keywords are those of `pdfmill.convert`.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        by: By = "passage",
        max_chars: int = PASSAGE_CHARS,
        length: Callable[[str], int] = len,
        **settings: Any,
    ) -> None:
        self._path = path
        self._records = Records(by, max_chars, length, settings)

    def lazy_load(self) -> Iterator[Document]:
        for record in self._records.of(self._path):
            yield Document(id=record.id, page_content=record.text, metadata=record.metadata)
