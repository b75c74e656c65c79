"""Downloading the PDFs of a URL list into the input folder."""
