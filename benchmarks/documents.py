"""PDFs to measure with, made from seeded random words."""

import io
import random
import textwrap
from pathlib import Path

import pypdfium2
from PIL import ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

WORDS = """
    account address agreement amount annual approval balance branch budget building business
    charge claim company contract customer delivery department district document engine estimate
    factory freight harbour invoice journal letter licence machine market material meeting month
    notice number office order payment period policy project purchase quarter receipt record
    report request review schedule service shipment station supplier system warehouse the of and
""".split()  # noqa: SIM905


def prose(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def report(pages: int, seed: object, *, tables: bool = True) -> bytes:
    """A heading and five paragraphs on each page, and a ruled table on every fourth."""
    rng, buffer = random.Random(str(seed)), io.BytesIO()
    canvas = Canvas(buffer, invariant=True)
    for number in range(pages):
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(72, 760, prose(rng, 4)[:-1])
        text = canvas.beginText(72, 725)
        text.setFont("Times-Roman", 11, leading=14)
        for _ in range(5):
            text.textLines([*textwrap.wrap(prose(rng, 55), 95), ""])
        canvas.drawText(text)
        if tables and number % 4 == 3:
            columns, rows = range(72, 473, 100), range(120, 241, 20)
            canvas.grid(list(columns), list(rows))
            for x in columns[:-1]:
                for y in rows[:-1]:
                    canvas.drawString(x + 6, y + 6, f"{rng.randrange(10_000):,}")
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def scan(pages: int, seed: object) -> tuple[bytes, list[str]]:
    """A report as a grey 300 dpi scan, slightly soft and askew, and the words that it shows."""
    rng, buffer, words = random.Random(str(seed)), io.BytesIO(), []
    canvas = Canvas(buffer, invariant=True)
    for page in pypdfium2.PdfDocument(report(pages, seed, tables=False)):
        words += page.get_textpage().get_text_range().split()
        picture = page.render(scale=300 / 72, grayscale=True).to_pil()
        picture = picture.rotate(rng.uniform(-0.5, 0.5), fillcolor=255)
        jpeg = io.BytesIO()
        picture.filter(ImageFilter.GaussianBlur(0.8)).save(jpeg, "JPEG", quality=60)
        canvas.drawImage(ImageReader(jpeg), 0, 0, *page.get_size())
        canvas.showPage()
    canvas.save()
    return buffer.getvalue(), words


def write_large_scan(path: Path, size: int) -> None:
    """Uncompressed colour scans, written a page at a time until the file has `size` bytes."""
    page = pypdfium2.PdfDocument(report(1, "large", tables=False))[0]
    picture = page.render(scale=300 / 72).to_pil().convert("RGB")
    pixels, (width, height) = picture.tobytes(), picture.size
    count = size // len(pixels) + 1
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(count))
    offsets = []
    with path.open("wb") as file:

        def add(entries: str, stream: bytes = b"") -> None:
            offsets.append(file.tell())
            length = f"/Length {len(stream)}" * bool(stream)
            file.write(f"{len(offsets)} 0 obj\n<< {entries} {length} >>\n".encode())
            file.write(b"stream\n%b\nendstream\n" % stream * bool(stream) + b"endobj\n")

        file.write(b"%PDF-1.4\n")
        add("/Type /Catalog /Pages 2 0 R")
        add(f"/Type /Pages /Count {count} /Kids [{kids}] /MediaBox [0 0 595 842]")
        add("", b"595 0 0 842 0 0 cm /Scan Do")
        for _ in range(count):
            scan = f"/XObject << /Scan {len(offsets) + 2} 0 R >>"
            add(f"/Type /Page /Parent 2 0 R /Contents 3 0 R /Resources << {scan} >>")
            shape = f"/Width {width} /Height {height} /ColorSpace /DeviceRGB /BitsPerComponent 8"
            add(f"/Type /XObject /Subtype /Image {shape}", pixels)
        table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
        trailer = f"<< /Size {len(offsets) + 1} /Root 1 0 R >>\nstartxref\n{file.tell()}\n%%EOF\n"
        file.write(
            f"xref\n0 {len(offsets) + 1}\n{0:010} 65535 f \n{table}trailer\n{trailer}".encode()
        )


def generated_corpus(folder: Path) -> Path:
    folder.mkdir()
    for number, pages in enumerate((117, 48, 10, 27, 6, 54, 14, 18, 26, 40)):
        (folder / f"report-{number}.pdf").write_bytes(report(pages, number))
    return folder


def distinct_copies(corpus: Path, folder: Path, times: int) -> Path:
    """Each copy has another comment after its last line, so that no cache can help."""
    for copy in range(times):
        for pdf in sorted(corpus.glob("*.pdf")):
            (folder / f"{copy}-{pdf.name}").write_bytes(pdf.read_bytes() + b"\n%%%d\n" % copy)
    return folder
