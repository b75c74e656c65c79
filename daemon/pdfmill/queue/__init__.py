"""The durable record of documents, chunks and converted pages. All SQL is in this package."""

from pathlib import Path

from pdfmill.queue.chunks import Chunks
from pdfmill.queue.database import Database
from pdfmill.queue.document import Document
from pdfmill.queue.documents import Documents
from pdfmill.queue.facts import Facts
from pdfmill.queue.lookup import named
from pdfmill.queue.outbox import Outbox
from pdfmill.queue.pages import Pages
from pdfmill.settings import Settings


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
