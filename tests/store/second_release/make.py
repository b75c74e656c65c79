"""How `box.tar.gz` was made. Run it with the Python of a checkout of 7266c2a, from that checkout:

python make.py EMPTY_FOLDER box.tar.gz
"""

import contextlib
import os
import sys
import tarfile
from pathlib import Path
from unittest import mock

sys.path.insert(0, os.getcwd())
sys.path.insert(0, "tests/support/plugins")

from pdfmill.service.s3 import bucket
from tests.support.box import Box, Events
from tests.support.fake_bucket import Store
from tests.support.kinds import holding, sample
from tests.support.mill import Mill
from tests.support.pdfs import make_pdf

box = Box(Path(sys.argv[1]))
box.environment |= {
    "PDFMILL_MAX_FAILURES": "1",
    "PDFMILL_OCR": "off",
    "PDFMILL_ACCEPT": "pdf,office",
    "PDFMILL_FAILED": "failed",
}


def drop(name, content):
    os.utime(box.drop(name, content), (1e9, 1e9))  # Whole seconds come through tar unchanged.


def run(*arguments):
    done = box.run(*arguments)
    assert done.returncode < 2, done.stderr
    return done.stdout


store = Store()
store.put("in/taken.pdf", make_pdf(1, "taken"))
with mock.patch.object(bucket, "Bucket", store.bucket):
    Mill(box.root, Events()).once(s3_input="s3://b/in", s3_output="s3://b/out")

drop("oldest.pdf", Path("examples/sample.pdf").read_bytes())
drop("parent.pdf", holding({"inner.pdf": make_pdf(1, "inner")}))
drop("ledger.xlsx", sample("ledger.xlsx"))
drop("erased.pdf", make_pdf(1, "erased"))
drop("sub/aside.pdf", b"no PDF")
run("run", "--once")
run("dismiss", "sub/aside.pdf")
(box.root / "changes.jsonl").write_text(run("changes"))  # What a reader of the feed has seen.
run("forget", "erased.pdf", "--yes")
drop("scan.pdf", make_pdf(1, "scan"))
run("run", "--once", "--on-done=false")

drop("half.pdf", make_pdf(4, "half", do={3: "wait-for go"}))
drop("sub/waiting.pdf", make_pdf(2, "waiting"))
chunks = len(box.events().named("SUBMIT"))
with contextlib.closing(box):  # kill -9, so the queue's log is part of it too.
    box.start("--engine=scripted", "--chunk-pages=2", "--max-inflight=1")
    box.wait_for("SUBMIT", chunks + 2)
    run("redo", "oldest.pdf")

with tarfile.open(sys.argv[2], "w:gz") as archive:
    for name in (".pdfmill", "input", "outputs", "completed", "failed", "changes.jsonl"):
        archive.add(box.root / name, name)
