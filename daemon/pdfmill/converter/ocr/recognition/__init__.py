"""Reading lines of text with RapidOCR's models or Tesseract, and telling what is misread."""
