"""The values that were typed into a PDF's form."""

from pypdf import PdfReader

from pdfmill.model import FormValue, Notice


def read_form(reader: PdfReader) -> tuple[tuple[FormValue, ...], tuple[Notice, ...]]:
    if "/AcroForm" not in reader.root_object:
        return (), ()
    values = []
    for number, page in enumerate(reader.pages, 1):
        for reference in page.annotations or ():
            widget = reference.get_object()
            if widget.get("/V") and widget.get("/T"):
                values.append(FormValue(number, str(widget["/T"]), str(widget["/V"])))
    return tuple(values), ()
