"""PDFium's form filler, which knows what a form's widgets inherit from their parents."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pypdfium2 import raw


class FormFiller:
    """One document's. It is started by the first page with a field, since it loads them all."""

    def __init__(self, document: Any) -> None:
        self._document, self._handle = document, None
        self._callbacks = raw.FPDF_FORMFILLINFO(version=1)

    @contextmanager
    def on(self, page: Any) -> Iterator[Any]:
        """Yield PDFium's handle. The page's fields get the appearances that a viewer would draw."""
        if not self._handle:
            callbacks = ctypes.byref(self._callbacks)
            self._handle = raw.FPDFDOC_InitFormFillEnvironment(self._document, callbacks)
        raw.FORM_OnAfterLoadPage(page, self._handle)
        try:
            yield self._handle
        finally:
            raw.FORM_OnBeforeClosePage(page, self._handle)

    def close(self) -> None:
        if self._handle:
            raw.FPDFDOC_ExitFormFillEnvironment(self._handle)
