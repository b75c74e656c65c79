"""An engine in child processes that does what a page tells it to: see `make_pdf`."""

import os
import signal

from pdfmill import DocumentError
from pdfmill.plugin import LocalEngine


class Scripted(LocalEngine):
    name = "scripted"
    reader = "scripted_reader:read"
    packages = ("scripted",)
    can_ocr = True

    def convert(self, job):
        try:
            return super().convert(job)
        except DocumentError as error:
            if error.detail == "kill-daemon":
                os.kill(os.getpid(), signal.SIGKILL)
            raise
