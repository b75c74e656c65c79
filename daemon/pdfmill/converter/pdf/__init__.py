"""From PDFium to a page's facts. It runs in child processes only, and has all compiled code."""
