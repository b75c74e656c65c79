"""RapidOCR as it comes, on all cores, with each page rendered at 200 dpi."""

import sys
from pathlib import Path

import pypdfium2
from rapidocr import RapidOCR

read = RapidOCR()
for pdf in sorted(Path(sys.argv[1]).glob("*.pdf")):
    pages = (page.render(scale=200 / 72).to_numpy() for page in pypdfium2.PdfDocument(pdf))
    lines = [line for page in pages for line in read(page).txts or ()]
    Path(f"{pdf.stem}.md").write_text("\n".join(lines))
