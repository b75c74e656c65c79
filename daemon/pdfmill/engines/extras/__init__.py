"""Engines that are installed as extras. Only children import their readers, and their libraries."""

from collections.abc import Mapping
from typing import Any

from pdfmill.engines.local import LocalEngine

REVISION = 1
"""Raise this whenever a reader here would read the same page differently, so that caches miss."""


class _Extra(LocalEngine):
    def options(self) -> Mapping[str, Any]:
        return {"revision": REVISION}


class Docling(_Extra):
    name = "docling"
    reader = "pdfmill.engines.extras.docling_reader:read"
    packages = ("docling", "docling-core", "docling-parse")
    can_ocr = True


class Pdfplumber(_Extra):
    name = "pdfplumber"
    reader = "pdfmill.engines.extras.pdfplumber_reader:read"
    packages = ("pdfplumber", "pdfminer.six")


class Pymupdf(_Extra):
    name = "pymupdf"
    reader = "pdfmill.engines.extras.pymupdf_reader:read"
    packages = ("pymupdf",)


class Pymupdf4llm(_Extra):
    name = "pymupdf4llm"
    reader = "pdfmill.engines.extras.pymupdf4llm_reader:read"
    packages = ("pymupdf4llm", "pymupdf", "pymupdf-layout")
