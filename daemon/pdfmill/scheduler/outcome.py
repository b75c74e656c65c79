"""What the scheduler hands on: a document whose pages are all stored, or one that has failed."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from pdfmill.errors import DocumentError, PdfmillError
from pdfmill.events import log
from pdfmill.scheduler.assembly import StoredPages
from pdfmill.scheduler.prepare import Prepared
from pdfmill.scheduler.splitter import Cut
from pdfmill.settings import Settings
from pdfmill.store.document import Document


@dataclass(frozen=True, slots=True)
class Converted:
    """Every page is stored or given up. An `Assembler` makes the result of them."""

    document: Document
    stored: StoredPages
    settings: Settings
    """Those that its work began with."""
    files: Prepared | None = None
    """Its working files, if publishing needs them. Whoever takes the outcome discards them."""

    @property
    def cuts(self) -> tuple[Cut, ...]:
        return (self.files and self.files.cuts) or ()

    def discard(self) -> None:
        if self.files:
            self.files.discard()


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


@contextlib.contextmanager
def failing_alone(document: Document) -> Iterator[None]:
    """A fault of ours in publishing one document fails that one, and stops no other."""
    try:
        yield
    except (OSError, PdfmillError):
        raise
    except Exception as error:
        log.exception("INTERNAL_ERROR", part="publish", doc=document.name)
        raise DocumentError("internal_error", type(error).__name__) from error
