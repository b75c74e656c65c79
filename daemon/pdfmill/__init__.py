"""Drop a PDF into a folder, get its Markdown as JSON."""

__version__ = "0.1.0"
