"""The throwaway script: one process, one PDF after another."""

import sys
from pathlib import Path

from liteparse import LiteParse

parser = LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
for pdf in sorted(Path(sys.argv[1]).glob("*.pdf")):
    Path(f"{pdf.stem}.md").write_text(parser.parse(pdf).text)
