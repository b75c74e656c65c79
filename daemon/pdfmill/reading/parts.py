"""A document is made of parts: the file itself, then each of its attachments."""

import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile

from pdfmill.model import Page, PdfInfo

PAGES = ".pages"


@dataclass(frozen=True, slots=True)
class Part:
    """One part's working file: a PDF for an engine to read, or pages that are read already."""

    path: Path
    info: PdfInfo
    before: int = 0
    """The pages of the parts before it. Chunks and the cache count pages through all parts."""

    @property
    def is_read(self) -> bool:
        """Office files and mail say what they hold, so no engine looks at them."""
        return self.path.suffix == PAGES

    def load(self, numbers: Iterable[int]) -> list[Page]:
        """Pages of a part that `is_read`, by their numbers within it."""
        with ZipFile(self.path) as file:
            return [pickle.loads(file.read(str(number))) for number in numbers]


def save_pages(path: Path, pages: Iterable[Page]) -> None:
    with ZipFile(path, "w") as file:
        for page in pages:
            file.writestr(str(page.number), pickle.dumps(page))
