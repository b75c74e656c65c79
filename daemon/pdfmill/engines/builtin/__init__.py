"""The default engine: PDFium for the text layer, and OCR for the pages that lack one."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pdfmill.converter.text.languages import check_tesseract, other_scripts
from pdfmill.engines.local import LocalEngine

if TYPE_CHECKING:  # Children import this too, and have no use for pydantic.
    from pdfmill.settings import Settings

REVISION = 18
"""Raise this whenever the same page would be read differently, so that caches miss."""


class Builtin(LocalEngine):
    name = "builtin"
    reader = "pdfmill.engines.builtin.reader:read"
    packages = ("pypdfium2", "rapidocr")
    runs_models = False  # Its own are among the installed packages.
    needs_network = False
    can_ocr = True
    chunk_pages = 50  # Each chunk opens the file and loads its fonts again.

    def __init__(self, settings: "Settings") -> None:
        self._options: dict[str, Any] = {
            "revision": REVISION,
            "ocr_engine": settings.ocr_engine,
        }
        if settings.ocr != "off" and settings.ocr_engine == "tesseract":
            self._options["tesseract"] = check_tesseract(settings.ocr_lang)
        elif settings.ocr != "off" and (scripts := other_scripts(settings.ocr_lang)):
            self._options["scripts"] = scripts
        super().__init__(settings)

    def options(self) -> Mapping[str, Any]:
        return self._options
