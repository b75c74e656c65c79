"""Drop a PDF into a folder, get its Markdown as JSON. The names here are the public ones."""

from pdfmill.api import convert, load
from pdfmill.errors import ConfigError, DocumentError, PdfmillError, UnavailableError
from pdfmill.model import Passage, Result

__version__ = "0.2.0"
__all__ = [
    "ConfigError",
    "DocumentError",
    "Passage",
    "PdfmillError",
    "Result",
    "UnavailableError",
    "convert",
    "load",
]
