"""All that an engine from another package needs. These names are public."""

from pdfmill.converter.markdown_pages import MarkdownBlock as Block
from pdfmill.converter.markdown_pages import MarkdownPage as Page
from pdfmill.converter.output.inline import escape
from pdfmill.engines.local import LocalEngine
from pdfmill.engines.protocol import Engine, Job, Request
from pdfmill.model import EngineInfo

__all__ = ["Block", "Engine", "EngineInfo", "Job", "LocalEngine", "Page", "Request", "escape"]
