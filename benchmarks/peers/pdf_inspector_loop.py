import sys
from pathlib import Path

import pdf_inspector

for pdf in sorted(Path(sys.argv[1]).glob("*.pdf")):
    Path(f"{pdf.stem}.md").write_text(pdf_inspector.process_pdf(str(pdf)).markdown or "")
