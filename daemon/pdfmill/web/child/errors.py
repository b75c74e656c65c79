"""The errors that a child may raise."""

from pdfmill.errors import PdfmillError


class ReplacedFileError(PdfmillError):
    """The file is not what the server took it for."""


class NoSuchPageError(PdfmillError):
    """The document has no such page, or none that can be drawn."""


def check_page(number: int, pages: int) -> None:
    if not 1 <= number <= pages:
        raise NoSuchPageError(f"No such page. The pages run from 1 to {pages}.")
