"""What the scheduler hands on: a document whose pages are all stored, or one that has failed."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from pdfmill.errors import DocumentError
from pdfmill.scheduler.assembler import Assembler
from pdfmill.scheduler.assembly import Rendered, StoredPages
from pdfmill.store.document import Document


@dataclass(frozen=True, slots=True)
class Converted:
    """Every page is stored or given up. Nothing is assembled before `render`."""

    document: Document
    stored: StoredPages
    assembler: Assembler

    def render(
        self,
        *,
        source_file: str,
        completed_file: str | None,
        image_folder: str | None,
        formats: Collection[str],
    ) -> Rendered:
        """The contents of its files. See `Assembler.render` for what it raises."""
        return self.assembler.render(
            self.document.id, self.stored, source_file, completed_file, image_folder, formats
        )


@dataclass(frozen=True, slots=True)
class Failed:
    document: Document
    error: DocumentError


class Sink(Protocol):
    """Whatever takes finished documents from the dispatcher's thread."""

    def deliver(self, outcome: Converted | Failed) -> None:
        """Take the document over, without blocking."""

    def has_room(self) -> bool:
        """False while so much is undelivered that no more should be converted."""
