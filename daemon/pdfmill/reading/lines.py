"""Moved to `visible.lines`."""

from pdfmill.reading.visible.lines import spans_of as spans_of
