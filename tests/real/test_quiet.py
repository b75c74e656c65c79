"""pdfmill and its libraries talk to no host that the user did not name."""

import sys

import pytest

from tests.real.backlog import scan_of
from tests.real.network import PDFMILL, Network
from tests.support.pdfs import make_pdf

CALL = "import pdfmill; print(pdfmill.convert('input/scan.pdf').markdown)"


@pytest.mark.parametrize(
    "command",
    [
        [*PDFMILL, "run", "--once", "--settle=0"],
        [*PDFMILL, "convert", "input/scan.pdf"],
        [*PDFMILL, "doctor"],
        [sys.executable, "-c", CALL],
    ],
    ids=["run", "convert", "doctor", "python"],
)
def test_ocr_sends_no_packet_and_writes_nothing_at_home(box, command):
    box.drop("scan.pdf", scan_of("Invoice for seven lamps"))
    box.drop("digital.pdf", make_pdf(2))
    (home := box.root / "home").mkdir()
    # With nothing inherited: onnxruntime is quiet by itself where it sees that it runs in CI.
    bare = ["env", "-i", f"HOME={home}", "PATH=/usr/bin:/bin"]
    with Network() as network:
        done = network.run([*bare, *command], cwd=box.root)
        assert done.returncode == 0, done.stderr
        said = done.stdout + "".join(path.read_text() for path in box.outputs.glob("*.json"))
        assert "seven lamps" in said or "OCR" in said
        assert (network.attempts(), list(home.iterdir())) == (0, [])

        assert not network.answers("http://localhost:9")
        assert network.attempts(), "the counter misses a connection"
