"""Blocks to and from inline Markdown, which is the shortest way to write styles in a test."""

from pdfmill import plugin
from pdfmill.converter.markdown_pages import parsed_block
from pdfmill.converter.output.inline import inline, plain


def make_block(*values, **fields):
    """Take what `plugin.Block` takes, and return the model's block."""
    return parsed_block(plugin.Block(*values, **fields))


def rows_of(block, write=plain):
    """Return a table's rows, under an empty one if it has no header."""
    rows = [tuple(map(write, row)) for row in block.grid()]
    return tuple(rows if block.header_rows or not rows else [("",) * len(rows[0]), *rows])


def markdown_of(block):
    return block.text if getattr(block, "kind", "cell") in ("code", "formula") else inline(block)
