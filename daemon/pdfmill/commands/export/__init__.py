"""Bundling the results into one file, a document at a time."""
