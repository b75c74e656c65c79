"""A known-good PDF of one page. If this fails too, the fault is not a document's."""

SAMPLE_TEXT = "The quick brown fox jumps over the lazy dog."
_PIXELS = 32


def sample_pdf(*, picture: bool = False) -> bytes:
    content = f"BT /F1 14 Tf 72 500 Td ({SAMPLE_TEXT}) Tj ET"
    if picture:
        image = f"/W {_PIXELS} /H {_PIXELS} /CS /RGB /BPC 8 /F /AHx ID {_landscape().hex()}>"
        content += f"\nq 360 0 0 300 72 160 cm BI {image} EI Q"
    objects = (
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R"
        " /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    )
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()


def _landscape() -> bytes:
    """A sun over a hill, for a layout model to take for a picture."""

    def colour(x: int, y: int) -> tuple[int, int, int]:
        if (x - 24) ** 2 + (y - 7) ** 2 < 16:
            return 255, 220, 60
        if y > 16 + (x - 10) ** 2 / 40:
            return 40, 220 - 4 * y, 50
        return 80 + 4 * y, 140 + 3 * y, 240

    return bytes(value for y in range(_PIXELS) for x in range(_PIXELS) for value in colour(x, y))
