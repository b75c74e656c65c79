"""The durable record of documents, chunks and converted pages. All SQL is in this package."""

from pathlib import Path

from pdfmill.settings import Settings
from pdfmill.store.chunks import Chunks
from pdfmill.store.database import Database
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents
from pdfmill.store.facts import Facts
from pdfmill.store.lookup import named
from pdfmill.store.outbox import Outbox
from pdfmill.store.pages import Pages


class Queue:
    def __init__(self, state: Path, *, owner: bool = False) -> None:
        """Only the `owner`, who holds the state folder's lock, creates, migrates or repairs it."""
        self.database = Database(state, owner=owner)
        self.documents = Documents(self.database)
        self.chunks = Chunks(self.database)
        self.pages = Pages(self.database)
        self.outbox = Outbox(self.database)
        self.facts = Facts(self.database)

    def named(self, name: str, settings: Settings, *, exactly: bool = False) -> list[Document]:
        roots = settings.input, settings.completed, settings.output, settings.failed
        return named(self.database, name, *roots, exactly=exactly)

    def close(self) -> None:
        self.database.close()
