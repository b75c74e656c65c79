"""How the server names a file to a child, and the errors that the child may raise."""

import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pdfmill.errors import PdfmillError
from pdfmill.model import Stamp
from pdfmill.system.disk.files import open_regular


class ReplacedFileError(PdfmillError):
    """The file is not what the server took it for."""


class NoSuchPageError(PdfmillError):
    """The document has no such page, or none that can be drawn."""


class CheckedFile(NamedTuple):
    """A file that the server has opened, and found to be the document's."""

    path: str
    stamp: Stamp

    def reopen(self) -> BinaryIO:
        try:
            file = open_regular(Path(self.path))
        except OSError:
            raise ReplacedFileError from None
        if not Stamp.of(os.fstat(file.fileno())).same_content(self.stamp):
            file.close()
            raise ReplacedFileError
        return file


def check_page(number: int, pages: int) -> None:
    if not 1 <= number <= pages:
        raise NoSuchPageError(f"No such page. The pages run from 1 to {pages}.")
