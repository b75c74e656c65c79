"""Downloading one document from a URL, for `pdfmill fetch` and for `POST /v1/fetch`."""
