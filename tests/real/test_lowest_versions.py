"""The main job, with the lowest version of each dependency that `pyproject.toml` allows."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest
from uv import find_uv_bin

from tests.real.backlog import scan_of
from tests.real.rig import HERE
from tests.support.fake_s3 import FakeS3
from tests.support.kinds import holding, mail, sample
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import ANY_PORT, Site
from tests.support.waiting import wait_for

PROJECT = HERE.parents[1]
SAMPLE = PROJECT / "examples/sample.pdf"
EXTRAS = "parquet,pdfplumber,pymupdf,pymupdf4llm,s3,workers"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lowest")
    for arguments in (
        ["venv", "--python", sys.executable, "."],
        ["pip", "install", "--python=.", "--resolution=lowest-direct", f"{PROJECT}[{EXTRAS}]"],
    ):
        subprocess.run([find_uv_bin(), *arguments], cwd=folder, check=True)
    return folder / "bin/python"


@pytest.fixture
def lowest(box, python):
    box.python = python
    return box


def test_what_is_installed_is_the_floor(python):
    script = "import numpy, pdfplumber; print(numpy.__version__, pdfplumber.__version__)"
    numpy, pdfplumber = subprocess.check_output([python, "-c", script], text=True).split()
    wanted = (PROJECT / "pyproject.toml").read_text()
    assert f'"numpy>={numpy.removesuffix(".0").removesuffix(".0")}"' in wanted
    assert f'"pdfplumber>={pdfplumber}"' in wanted


def test_every_kind_of_file_is_converted_and_exported(lowest):
    files = {
        "digital.pdf": (SAMPLE.read_bytes(), "| --- |"),
        "scan.pdf": (scan_of("Invoice for seven lamps"), "seven lamps"),
        "parent.pdf": (holding({"inner.pdf": make_pdf(1, "inner")}), page_text(1, "inner")),
        "ledger.xlsx": (sample("ledger.xlsx"), "£1,234,567.89"),
        "ledger.xls": (sample("ledger.xls"), "£1,234,567.89"),
        "lease.docx": (sample("lease.docx"), "# "),
        "note.eml": (bytes(mail(html="<p>Oak <b>doors</b></p>")), "doors"),
    }
    for name, (content, _) in files.items():
        lowest.drop(name, content)
    Path("pdfmill.toml").write_text("accept = ['pdf', 'office', 'mail']\n")
    done = lowest.run("run", "--once")
    assert done.returncode == 0, done.stderr
    for name, (_, words) in files.items():
        assert words in lowest.result(name.removesuffix(".pdf"))["markdown"]
    assert lowest.run("export", "all.parquet").returncode == 0
    assert pyarrow.parquet.read_table("all.parquet").num_rows == len(files)


def test_the_daemon_takes_an_upload_and_an_object_and_fills_a_bucket(lowest):
    with FakeS3() as s3:
        s3.is_locked = True
        s3.put("in/object.pdf", make_pdf(1, "object"))
        lowest.environment |= {
            "AWS_ACCESS_KEY_ID": "key",
            "AWS_SECRET_ACCESS_KEY": "secret",
            "AWS_ENDPOINT_URL": s3.url,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        lowest.start(f"--listen={ANY_PORT}", "--s3-input=s3://b/in", "--s3-output=s3://b/out")
        site = Site(lowest.wait_for("LISTENING")[0]["url"])
        path = site.convert(make_pdf())
        assert site.get(f"{path}/result").json()["markdown"] == page_text(1)
        wait_for(lambda: len(s3.under("out/")) == 4, "both results in the bucket")
        assert json.loads(lowest.run("status", "--json").stdout)["done"] == 2


@pytest.mark.parametrize("engine", ["pdfplumber", "pymupdf", "pymupdf4llm"])
def test_each_optional_engine_reads_the_sample(lowest, engine):
    done = lowest.run("convert", "--engine", engine, SAMPLE)
    assert (done.returncode, "| --- |" in done.stdout) == (0, True), done.stderr
