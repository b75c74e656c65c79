"""The durable record of documents, chunks and converted pages. All SQL is in this package."""

from pathlib import Path

from pdfmill.settings import Settings
from pdfmill.store.batches import Batches
from pdfmill.store.chunks import Chunks
from pdfmill.store.database import Database
from pdfmill.store.document import Document
from pdfmill.store.documents import Documents
from pdfmill.store.facts import Facts
from pdfmill.store.feed import Entry, Feed
from pdfmill.store.lookup import named, results_named
from pdfmill.store.outbox import Outbox
from pdfmill.store.pages import Pages


class Queue:
    """The database of one state folder, by subject. Any thread may use it."""

    def __init__(self, state: Path, *, owner: bool = False) -> None:
        """Only the `owner`, who holds the state folder's lock, creates or repairs it."""
        self.database = Database(state, owner=owner)
        self.documents = Documents(self.database)
        self.batches = Batches(self.database)
        self.chunks = Chunks(self.database)
        self.pages = Pages(self.database)
        self.outbox = Outbox(self.database)
        self.feed = Feed(self.database)
        self.facts = Facts(self.database)

    def named(self, name: str, settings: Settings, *, exactly: bool = False) -> list[Document]:
        return named(self.documents, self.database, name, settings, exactly=exactly)

    def results_named(self, name: str, settings: Settings) -> list[Entry]:
        return results_named(self.feed, name, settings)

    def close(self) -> None:
        self.database.close()
