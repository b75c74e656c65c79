"""A tree that is deeper than Python's limit on recursion."""

import os
import subprocess

from tests.support.command import pdfmill
from tests.support.feed import changes
from tests.support.pdfs import make_pdf


def test_a_pdf_1100_folders_deep_is_converted_redone_and_forgotten(mill):
    deep = "d/" * 1100
    subprocess.run(["mkdir", "-p", f"input/{deep}"], check=True)
    try:
        (mill.input / f"{deep}a.pdf").write_bytes(make_pdf())
        mill.start()
        mill.wait_for("DOC_DONE")
        assert pdfmill("redo").returncode == 0
        mill.wait_for("DOC_DONE", 2)
        assert [each["output"] for each in changes()] == [f"{deep}a.json"]
        assert pdfmill("forget", f"{deep}a.pdf", "--yes").returncode == 0
        assert "d" not in os.listdir("outputs") + os.listdir("completed")
        assert "ok" in pdfmill("doctor", "--engine=stub").stdout
        assert not mill.events.named("WATCH_LIMITED")
    finally:  # pytest's own tidying up recurses.
        mill.stop()
        subprocess.run(["rm", "-rf", "input", "outputs", "completed"], check=True)
