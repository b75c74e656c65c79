"""An engine that runs in the test's own process and starts no child, so tests on it are quick."""

from typing import ClassVar

import pypdfium2

from pdfmill.model import EngineInfo, Survey
from pdfmill.plugin import Block, Page


class Stub:
    name = "stub"
    remote = False
    can_ocr = True
    reads_formulas = False
    chunk_pages = 10

    script: ClassVar = None
    """The `Script` of the test that is running."""

    def __init__(self, settings):
        self.slots = settings.max_inflight or 2
        self._script = self.script

    def identify(self):
        self._script.on_identify()
        return EngineInfo(self.name, self._script.version, self._script.version)

    def convert(self, job):
        request = job.request
        with self._script.pdfium, pypdfium2.PdfDocument(request.path, request.password) as pdf:
            loaded = {number: pdf[number - 1].get_textpage() for number in request.pages}
            texts = {number: page.get_text_range().strip() for number, page in loaded.items()}
        pages = [
            Page(n, (Block("paragraph", text),), 595, 842, survey=Survey(len(text), inked=True))
            for n, text in texts.items()
        ]
        self._script.requests.append(job.request)
        return self._script.on_convert(job, pages) or pages

    def close(self):
        pass
