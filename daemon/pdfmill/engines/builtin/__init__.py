"""The default engine: liteparse for the text layer, and OCR for the pages that lack one."""

from collections.abc import Mapping
from typing import Any

from pdfmill.engines.local import LocalEngine

REVISION = 1
"""Raise this whenever the same page would be read differently, so that caches miss."""


class Builtin(LocalEngine):
    name = "builtin"
    reader = "pdfmill.engines.builtin.reader:read"
    packages = ("liteparse", "rapidocr", "pypdfium2")
    can_ocr = True

    def options(self) -> Mapping[str, Any]:
        return {"revision": REVISION, "ocr_engine": self.settings.ocr_engine}
