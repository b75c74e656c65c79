"""Engines turn pages of a PDF into typed blocks. The names here are public, for plug-ins."""

from pdfmill.engines.protocol import Engine, Job, Request
from pdfmill.model import Block, EngineInfo, Page

__all__ = ["Block", "Engine", "EngineInfo", "Job", "Page", "Request"]
