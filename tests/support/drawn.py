"""Pages drawn to order, for the built-in engine to read: typeset, scanned or with broken fonts."""

import io
from pathlib import Path

import pypdfium2
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.output.inline import plain
from pdfmill.converter.text.hyphens import Spelling
from pdfmill.engines.builtin.reader import read
from pdfmill.engines.protocol import Request
from pdfmill.model import PdfInfo
from tests.support.blocks import rows_of

TIDES = (
    "The tide comes in twice a day along this coast, and the boats that lie in the mud at noon "
    "are afloat by evening, when their owners row out to them with the nets and the lamps."
)
ORCHARD = (
    "An orchard was planted behind the mill some forty years ago, and its apples still go to the "
    "press each autumn, though nobody now remembers which kinds the old miller chose for it."
)


class Paper(Canvas):
    """A canvas that counts from the top of the page."""

    def __init__(self, size, **options):
        self.buffer = io.BytesIO()
        self.height = size[1]
        super().__init__(self.buffer, pagesize=size, invariant=True, **options)

    def write(self, x, y, text, size=10, font="Helvetica", width=10_000):
        self.setFont(font, size)
        for at, line in enumerate(simpleSplit(text, font, size, width)):
            self.drawString(x, self.height - y - 1.2 * size * at, line)

    def cells(self, xs, y, rows, step=16, size=10):
        for at, row in enumerate(rows):
            for x, cell in zip(xs, row, strict=True):
                self.write(x + 4, y + step * at + 0.75 * step, cell, size)

    def rules(self, xs, ys):
        self.grid(xs, [self.height - y for y in ys])

    def box(self, left, top, width, height, grey=0.0, **style):
        """Filled, unless `style` says otherwise."""
        self.saveState()
        self.setFillGray(grey)
        self.rect(
            left, self.height - top - height, width, height, **{"stroke": 0, "fill": 1, **style}
        )
        self.restoreState()

    def rule(self, left, y, right):
        self.line(left, self.height - y, right, self.height - y)

    def picture(self, image, left, top, width, height):
        self.drawImage(ImageReader(image), left, self.height - top - height, width, height)


def drawn(*pages, size=(595, 842), **options):
    """A PDF with a page for each function, which is given a Paper to draw on."""
    paper = Paper(size, **options)
    for draw in pages:
        draw(paper)
        paper.showPage()
    paper.save()
    return paper.buffer.getvalue()


def photographed(pdf, degrees=0, dpi=150):
    """The picture of a PDF's first page, turned anticlockwise."""
    image = pypdfium2.PdfDocument(pdf)[0].render(dpi / 72, grayscale=True).to_pil()
    return image.rotate(degrees, resample=3, expand=True, fillcolor=255)


def scanned(image, over=lambda paper: None, dpi=150):
    size = image.width * 72 / dpi, image.height * 72 / dpi
    return drawn(lambda paper: (paper.picture(image, 0, 0, *size), over(paper)), size=size)


def remapped(pdf, meanings):
    """The same glyphs, in fonts that claim them to mean something else."""
    pairs = " ".join(f"<{ord(c):02x}> <{t.encode('utf-16-be').hex()}>" for c, t in meanings.items())
    writer = PdfWriter(io.BytesIO(pdf))
    cmap = StreamObject()
    cmap.set_data(
        "begincmap 1 begincodespacerange <00> <ff> endcodespacerange "
        f"{len(meanings)} beginbfchar {pairs} endbfchar endcmap".encode()
    )
    for font in writer.pages[0]["/Resources"]["/Font"].values():
        font.get_object()[NameObject("/ToUnicode")] = writer._add_object(cmap)
    buffer = io.BytesIO()
    writer.write(buffer)
    return buffer.getvalue()


def saved(pdf):
    """Tests run in a folder of their own."""
    path = Path("drawn.pdf").absolute()
    path.write_bytes(pdf)
    return path


def read_pages(pdf, pages=(1,), ocr_engine="rapidocr", **request):
    return read(
        Request(saved(pdf), pages, pages[-1], options={"ocr_engine": ocr_engine}, **request)
    )


def read_page(pdf, **request):
    return read_pages(pdf, **request)[0]


def document_of(draw, edit=None, size=(595, 842), ocr="off", **request):
    """The assembled document of one page. `edit` may change it through a PdfWriter first."""
    pdf = drawn(draw, size=size)
    if edit:
        edit(writer := PdfWriter(io.BytesIO(pdf)))
        writer.write(buffer := io.BytesIO())
        pdf = buffer.getvalue()
    return assemble(read_pages(pdf, ocr=ocr, **request), PdfInfo(1))


def texts(page):
    spelling = Spelling([block.all_text for block in page.blocks])
    return [plain(spelling.settled(block)) for block in page.blocks if block.text]


def tables(page):
    return [list(map(list, rows_of(block))) for block in page.blocks if block.rows]


def pdf_dict(entries):
    return DictionaryObject({NameObject(key): value for key, value in entries.items()})
