"""The package as users get it: a wheel, installed outside the checkout."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_converts_a_pdf_with_nothing_but_its_own_dependencies(tmp_path):
    def run(*command):
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", "-c", ROOT / "requirements-dev.txt", *Path("dist").glob("*.whl"))
    result = json.loads(
        run("venv/bin/pdfmill", "convert", "--format=json", ROOT / "examples/sample.pdf")
    )
    assert result["sections"]
    assert "| --- |" in result["markdown"]
    assert list(tmp_path.glob("venv/lib/*/site-packages/pdfmill/py.typed"))

    extra = subprocess.run(["venv/bin/pdfmill", "run", "--engine=pymupdf4llm"], capture_output=True)
    assert (extra.returncode, b"pip install" in extra.stderr) == (3, True)
