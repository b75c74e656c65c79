import ctypes
import os
import signal
import time
from pathlib import Path

import pypdfium2

from pdfmill.errors import DocumentError
from pdfmill.model import Survey
from pdfmill.plugin import Block, Page


class Refusal(DocumentError):
    def __init__(self):
        super().__init__("its own words")


def read(request):
    pdf = pypdfium2.PdfDocument(request.path, password=request.password)
    pages = []
    for number in request.pages:
        text = pdf[number - 1].get_textpage().get_text_range().strip()
        if text.startswith("do:"):
            obey(*text.split()[1:])
        survey = Survey(characters=len(text.replace(" ", "")), inked=bool(text))
        pages.append(Page(number, (Block("paragraph", text),), 595, 842, survey=survey))
    pdf.close()
    return pages


def obey(order, file=None):
    match order:
        case "hang":
            signal.pause()
        case "segfault":
            ctypes.string_at(0)
        case "raise":
            raise KeyError("/Font")
        case "refuse":
            raise Refusal
        case "signal-self":  # Once for each line of the file, as another program would.
            if numbers := Path(file).read_text().split():
                Path(file).write_text("\n".join(numbers[1:]))
                os.kill(os.getpid(), int(numbers[0]))
        case "hog":
            hoard = b"x" * 400 * 2**20
            signal.pause()
            del hoard
        case "kill-daemon":
            raise DocumentError(order)  # A child cannot, so the engine does it.
        case "wait-for":
            while not os.path.exists(file):
                time.sleep(0.01)
