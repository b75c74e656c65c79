"""The name under which the scheduler calls the survey."""

from pdfmill.reading.page import survey

__all__ = ["survey"]
