"""Keeps three 10-page `page_range` requests in flight against docling-serve, with OCR off."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pypdf
import requests

folder, url = sys.argv[1:]


def convert(pdf: Path, first: int, last: int) -> str:
    fields = {"page_range": [first, last], "do_ocr": "false", "image_export_mode": "placeholder"}
    files = {"files": (pdf.name, pdf.read_bytes())}
    task = requests.post(f"{url}/v1/convert/file/async", fields, files=files).json()
    while task["task_status"] not in ("success", "failure"):
        time.sleep(0.25)
        task = requests.get(f"{url}/v1/status/poll/{task['task_id']}").json()
    return requests.get(f"{url}/v1/result/{task['task_id']}").json()["document"]["md_content"]


with ThreadPoolExecutor(3) as pool:
    parts = {}
    for pdf in sorted(Path(folder).glob("*.pdf")):
        pages = len(pypdf.PdfReader(pdf).pages)
        firsts = range(1, pages + 1, 10)
        parts[pdf] = [pool.submit(convert, pdf, first, min(pages, first + 9)) for first in firsts]
    for pdf, futures in parts.items():
        Path(f"{pdf.stem}.md").write_text("\n\n".join(future.result() for future in futures))
