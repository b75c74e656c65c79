import sys
from pathlib import Path

import pymupdf4llm

for pdf in sorted(Path(sys.argv[1]).glob("*.pdf")):
    Path(f"{pdf.stem}.md").write_text(pymupdf4llm.to_markdown(str(pdf), use_ocr=False))
