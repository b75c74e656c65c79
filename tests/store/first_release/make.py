"""How `box.tar.gz` was made. Run it with the Python of a checkout of 6612cf4, from that checkout:

python make.py EMPTY_FOLDER box.tar.gz
"""

import os
import sys
import tarfile
from pathlib import Path

sys.path.insert(0, os.getcwd())

from tests.support.box import Box
from tests.support.pdfs import make_pdf

box = Box(Path(sys.argv[1]))
box.environment |= {"PDFMILL_MAX_FAILURES": "1", "PDFMILL_OCR": "off"}


def drop(name, content):
    os.utime(box.drop(name, content), (1e9, 1e9))  # Whole seconds come through tar unchanged.


drop("oldest.pdf", Path("examples/sample.pdf").read_bytes())
drop("left.pdf", b"no PDF")
box.run("run", "--once")
drop("scan.pdf", make_pdf(1, "first"))
box.run("run", "--once")
drop("scan.pdf", make_pdf(1, "second"))
drop("sub/aside.pdf", b"nor this")
box.run("run", "--once", "--failed=failed", "--history=2", "--on-done=false")

drop("half.pdf", make_pdf(4, "half", do={3: "wait-for go"}))
drop("sub/waiting.pdf", make_pdf(2, "waiting"))
chunks = len(box.events().named("SUBMIT"))
box.start("--engine=scripted", "--failed=failed", "--chunk-pages=2", "--max-inflight=1")
box.wait_for("SUBMIT", chunks + 2)
box.close()  # kill -9, so the queue's log is part of it too.

with tarfile.open(sys.argv[2], "w:gz") as archive:
    for name in (".pdfmill", "input", "outputs", "completed", "failed"):
        archive.add(box.root / name, name)
