from pdfmill.folders import require_writable as require_writable
