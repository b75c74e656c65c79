"""A document is made of members: the file itself, then each of its attachments."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from pdfmill.errors import DocumentError
from pdfmill.model import Block, Notice, Page, PdfInfo, Survey
from pdfmill.system.children.plain_data import decode, encode

PAGES = ".pages"


@dataclass(frozen=True, slots=True)
class Member:
    """One member's working file: a PDF for an engine to read, or pages that are read already."""

    path: Path
    info: PdfInfo
    before: int = 0
    """The pages of the members before it. Chunks and the cache count pages through all members."""

    @property
    def is_read(self) -> bool:
        """Office files and mail say what they hold, so no engine looks at them."""
        return self.path.suffix == PAGES

    def load(self, numbers: Iterable[int]) -> list[Page]:
        """Pages of a member that `is_read`, by their numbers within it."""
        with ZipFile(self.path) as file:
            return [decode(file.read(str(number)), Page) for number in numbers]


class Place(NamedTuple):
    """Where a PDF keeps a file: in its list of them, or among a page's annotations. From 0."""

    page: int | None
    number: int


class Enclosed(NamedTuple):
    """An attachment that has not been looked at yet."""

    name: str
    path: Path
    """Its own bytes, or with a `place`, the PDF that holds them."""
    place: Place | None = None


class Opened(NamedTuple):
    member: Member
    enclosed: list[Enclosed]


@dataclass(frozen=True, slots=True)
class Options:
    """What a child needs to know to open a file."""

    passwords: Sequence[str] = field(repr=False)
    max_pages: int
    keep_hidden: bool
    use_pypdf: bool = True
    """Turned off for a second try at a PDF, when the first hung or crashed."""


@dataclass(slots=True)
class Read:
    """An Office file or a mail, as its reader fills it in."""

    format: str
    keep_hidden: bool
    pages: list[Sequence[Block]] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)
    """Its attachments, with their names."""
    notes: list[Block] = field(default_factory=list)
    """The footnotes that have been cited so far."""
    revisions: int = 0
    comments: int = 0

    def add_margin(self, name: str, text: str) -> None:
        if (text := " ".join(text.split())) and text not in self.metadata.get(name, ()):
            self.metadata.setdefault(name, []).append(text)

    def warn(self, code: str, message: str) -> None:
        """Warn of the page that is being read."""
        if (notice := Notice(len(self.pages) + 1, code, message)) not in self.warnings[-9:]:
            self.warnings.append(notice)

    def hides(self, what: str = "Text that a reader cannot see") -> bool:
        """Whether to leave out something that is hidden. If so, this warns of it."""
        if not self.keep_hidden:
            self.warn("hidden_text", f"{what} was left out. --hidden-text keep keeps it.")
        return not self.keep_hidden

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """For reading a page that is left out: nothing on it is warned of or kept."""
        kept = self.warnings, self.metadata, self.comments
        self.warnings, self.metadata = [], {}
        yield
        self.warnings, self.metadata, self.comments = kept


def check_pages(pages: int, limit: int) -> None:
    if pages > limit:
        raise DocumentError("too_many_pages", f"{pages:,}, where the limit is {limit:,}")


def save_pages(path: Path, pages: Iterable[Sequence[Block]], reader: str) -> None:
    with ZipFile(path, "w") as file:
        for number, blocks in enumerate(pages, 1):
            page = Page(number, tuple(blocks), survey=Survey(), engine=reader)
            file.writestr(str(number), encode(page))
