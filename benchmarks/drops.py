"""The files that `chaos` drops: of every kind, each with text of its own."""

import io
import zipfile
from dataclasses import dataclass
from email.message import EmailMessage

from PIL import Image, ImageDraw

from tests.support.batches import BLANK, SEPARATOR, make_batch
from tests.support.pdfs import make_pdf, page_text

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"


@dataclass(frozen=True)
class Drop:
    name: str
    content: bytes
    texts: tuple[str, ...]
    """What each page of its result must hold."""
    parts: tuple[str, ...] = ()
    """Of a batch, the text of each document in it."""


def make_batch_drop(name: str, label: str, parts: int) -> Drop:
    labels = [f"{label}-{number}" for number in range(parts)]
    pages = [page for each in labels for page in (each, SEPARATOR, BLANK)]
    return Drop(name, make_batch(*pages), (), tuple(page_text(1, each) for each in labels))


def make_drop(name: str, label: str, pages: int) -> Drop:
    texts = tuple(page_text(number, label) for number in range(1, pages + 1))
    match name.rpartition(".")[2]:
        case "docx":
            return Drop(name, _word(texts[0]), texts[:1])
        case "eml":
            return Drop(name, _mail(texts[0]), texts[:1])
        case "tif":  # OCR is off, since a kill would seldom let it finish a page.
            return Drop(name, _scan(texts), ("",) * pages)
    return Drop(name, make_pdf(pages, label), texts)


def _word(text: str) -> bytes:
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{_MAIN}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        '<Relationship Id="r" Target="word/document.xml"'
        f' Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument"/></Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main">'
        f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body></w:document>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)
    return buffer.getvalue()


def _mail(text: str) -> bytes:
    message = EmailMessage()
    message["From"], message["Subject"] = "scanner@example.org", "A scan"
    message.set_content(text)
    return bytes(message)


def _scan(texts: tuple[str, ...]) -> bytes:
    pages = [Image.new("1", (400, 300), 1) for _ in texts]
    for page, text in zip(pages, texts, strict=True):
        ImageDraw.Draw(page).text((20, 100), text)
    buffer = io.BytesIO()
    pages[0].save(buffer, "TIFF", save_all=True, append_images=pages[1:], compression="group4")
    return buffer.getvalue()
