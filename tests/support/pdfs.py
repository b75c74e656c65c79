"""PDFs made on the spot."""

import io

from reportlab.pdfgen.canvas import Canvas

WORDS = ["amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "jetty"]


def page_text(number, label="sample"):
    """The sentence on page `number` of `make_pdf(label=label)`. No two pages have the same."""
    return f"The {label} sheet tells of {' '.join(WORDS[int(digit)] for digit in str(number))}."


def make_pdf(pages=1, label="sample", do=None, **canvas_options):
    """The same arguments give the same bytes.

    `do` maps page numbers to orders for the engine `scripted`: `hang`, `segfault`, `raise`, `hog`,
    `kill-daemon`, or `wait-for FILE`, which holds the page until the daemon's folder has that file.
    """
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True, **canvas_options)
    for number in range(1, pages + 1):
        order = (do or {}).get(number)
        canvas.drawString(72, 500, f"do: {order}" if order else page_text(number, label))
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
