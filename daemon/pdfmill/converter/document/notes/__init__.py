"""Footnotes and endnotes, each tied to the mark that cites it."""
