"""Drop a PDF into a folder, get its Markdown as JSON. The names here are the public ones."""

from pdfmill.api import convert, convert_parts, load
from pdfmill.converter.output.result import Result
from pdfmill.errors import ConfigError, DocumentError, PdfmillError, UnavailableError
from pdfmill.model import Passage, Table
from pdfmill.version import __version__ as __version__

__all__ = [
    "ConfigError",
    "DocumentError",
    "Passage",
    "PdfmillError",
    "Result",
    "Table",
    "UnavailableError",
    "convert",
    "convert_parts",
    "load",
]
