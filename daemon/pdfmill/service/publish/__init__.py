"""Choosing names, writing the result, and only then moving the PDF."""
