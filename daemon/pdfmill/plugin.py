"""All that an engine from another package needs. These names are public."""

from pdfmill.engines.local import LocalEngine
from pdfmill.engines.protocol import Request
from pdfmill.markdown.inline import escape
from pdfmill.model import Block, Page

__all__ = ["Block", "LocalEngine", "Page", "Request", "escape"]
