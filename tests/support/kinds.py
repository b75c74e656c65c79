"""Files of the other kinds, and PDFs with files inside."""

import io
from email.message import EmailMessage
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image
from pypdf import PdfWriter

from tests.support.pdfs import make_pdf

SAMPLES = Path(__file__).parents[1] / "converter/samples"
EVERY_KIND = ("pdf", "images", "office", "mail")


def sample(name):
    """One of those that tests/converter/samples/make.py writes."""
    with ZipFile(SAMPLES / "office.zip") as samples:
        return samples.read(name)


def edited(content, name, edit):
    """The zip, with `edit` applied to the bytes of one entry."""
    with (
        ZipFile(io.BytesIO(content)) as old,
        ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as new,
    ):
        for entry in old.namelist():
            new.writestr(entry, edit(old.read(entry)) if entry == name else old.read(entry))
    return out.getvalue()


def picture(format, image=None, **options):
    (image or Image.linear_gradient("L")).save(out := io.BytesIO(), format, **options)
    return out.getvalue()


def holding(files, label="cover"):
    """A PDF of one page, with these attached."""
    writer = PdfWriter(clone_from=io.BytesIO(make_pdf(1, label)))
    for name, content in files.items():
        writer.add_attachment(name, content)
    writer.write(out := io.BytesIO())
    return out.getvalue()


def mail(text="Hello.", html=None, files=None):
    message = EmailMessage()
    message["Subject"], message["From"] = "Café doors", "Ann Orr <ann@yard.example>"
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    for name, content in (files or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message
