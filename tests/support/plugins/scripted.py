"""An engine in child processes that does what a page tells it to: see `make_pdf`."""

from pdfmill.plugin import LocalEngine


class Scripted(LocalEngine):
    name = "scripted"
    reader = "scripted_reader:read"
    packages = ("scripted",)
    can_ocr = True
