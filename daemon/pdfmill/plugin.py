"""All that an engine from another package needs. These names are public."""

from pdfmill.converter.output.inline import escape
from pdfmill.engines.local import LocalEngine
from pdfmill.engines.protocol import Engine, Job, Request
from pdfmill.model import Block, EngineInfo, Page

__all__ = ["Block", "Engine", "EngineInfo", "Job", "LocalEngine", "Page", "Request", "escape"]
