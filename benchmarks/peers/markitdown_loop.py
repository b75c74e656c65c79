import sys
from pathlib import Path

from markitdown import MarkItDown

converter = MarkItDown()
for pdf in sorted(Path(sys.argv[1]).glob("*.pdf")):
    Path(f"{pdf.stem}.md").write_text(converter.convert(pdf).markdown)
