"""The name under which `inspect` imports a view."""

from pdfmill.reading.pdf.view import View

__all__ = ["View"]
