"""Engines that are installed as extras. Only children import their readers, and their libraries."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pdfmill.engines import docling_json
from pdfmill.engines.local import LocalEngine
from pdfmill.settings import Settings

REVISION = 2
"""Raise this whenever a reader here would read the same page differently, so that caches miss."""


class _Extra(LocalEngine):
    runs_models = False
    needs_network = False

    def options(self) -> Mapping[str, Any]:
        return {"revision": REVISION}


class Docling(LocalEngine):
    name = "docling"
    reader = "pdfmill.engines.extras.docling_reader:read"
    packages = ("docling-slim", "docling-core", "docling-parse")
    can_ocr = True

    def __init__(self, settings: Settings) -> None:
        # It downloads its models unless it has a folder of them, and may be told to ask a server.
        self.needs_network = not os.getenv("DOCLING_ARTIFACTS_PATH") or bool(
            settings.docling_option.get("enable_remote_services")
        )
        super().__init__(settings)
        self.reads_formulas = settings.docling_option.get("do_formula_enrichment") is True

    def model_folders(self) -> Sequence[Path]:
        named = (
            os.getenv("DOCLING_ARTIFACTS_PATH"),
            self.settings.docling_option.get("artifacts_path"),
        )
        return [Path(str(folder)).expanduser() for folder in named if folder]

    def options(self) -> Mapping[str, Any]:
        return {"revision": docling_json.REVISION, "pipeline": self.settings.docling_option}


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
