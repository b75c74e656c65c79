"""docs/integrations.md: each example is run as it is written."""

import contextlib
import runpy
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import pdfmill as package
from pdfmill.store import Queue
from tests.support.command import pdfmill
from tests.support.examples import PAGE, examples
from tests.support.fake_host import FakeHost
from tests.support.pdfs import make_pdf, page_text

EXAMPLES = examples()
REPORT = make_pdf(3)


@pytest.fixture
def run(mill, monkeypatch):
    """Runs the commands under a heading, and returns what they print."""
    monkeypatch.setenv("PDFMILL_ENGINE", "stub")
    monkeypatch.setenv("PDFMILL_SETTLE", "0")

    def run(heading):
        printed = ""
        for program, *arguments in map(shlex.split, EXAMPLES[heading][-1].splitlines()):
            done = pdfmill(*arguments)
            assert (program, done.returncode) == ("pdfmill", 0), done.stderr
            printed += done.stdout
        return printed

    return run


@pytest.fixture
def report(mill):
    mill.drop("report.pdf", REPORT)
    mill.once()


def test_no_example_goes_unrun():
    tests = Path(__file__).read_text()
    assert [heading for heading in EXAMPLES if f'"{heading}"' not in tests] == []


def test_citations_name_the_page(report, monkeypatch, capsys):
    Path("cite.py").write_text(EXAMPLES["Read the results, with page citations"][0])
    monkeypatch.setattr(sys, "argv", ["cite.py", page_text(2).upper()])
    runpy.run_path("cite.py")
    assert capsys.readouterr().out == "report.pdf, page 2\n"


def test_a_script_with_no_main_guard_converts_and_prints_nothing_more():
    Path("report.pdf").write_bytes(REPORT)
    Path("convert.py").write_text(EXAMPLES["Convert from Python"][0])
    printed = subprocess.check_output(
        [sys.executable, "convert.py"], text=True, stderr=subprocess.STDOUT
    )
    assert printed == f"3 {page_text(3)}\n"
    assert [name for name in package.__all__ if f"\n| `{name}" not in PAGE.read_text()] == []


def test_the_pipeline_guide_handles_each_change_once(mill, report, monkeypatch, capsys):
    guide = (PAGE.parent / "guides/pipeline.md").read_text()
    Path("follow.py").write_text(guide.split("```python\n")[1].split("```")[0])
    monkeypatch.setattr(subprocess, "check_output", lambda command: pdfmill(*command[1:]).stdout)
    runpy.run_path("follow.py")
    runpy.run_path("follow.py")
    pdfmill("forget", "report.pdf", "--yes")
    runpy.run_path("follow.py")
    put, delete = map(str.split, capsys.readouterr().out.splitlines())
    assert (put[0], delete) == ("replace", ["remove", put[1]])


def test_a_list_is_fetched_and_converted(mill, run):
    with FakeHost() as site:
        site.pages["/1"] = REPORT
        Path("reports.csv").write_text(f"Title,Link\nAnnual report,{site.url}/1\n")
        run("Download a list of URLs")
    assert mill.result("Annual report")["pages"] == 3


def test_exports_are_written(report, run):
    assert "sections.parquet: 1 row," in run("Export")
    assert len(Path("pages.jsonl").read_text().splitlines()) == 3
    with zipfile.ZipFile("all.zip") as bundle:
        assert bundle.namelist() == ["report.md"]


def test_the_urgent_folder_goes_first(mill, run, monkeypatch):
    monkeypatch.setenv("PDFMILL_MAX_INFLIGHT", "1")
    for name in ("a", "b", "c", "d", "urgent/z"):
        mill.drop(f"{name}.pdf", make_pdf(1, name))
    run("Put urgent files first")
    with contextlib.closing(Queue(mill.root / ".pdfmill")) as queue:
        assert queue.documents.in_state("done")[0].name == "urgent/z.pdf"


def test_a_document_is_converted_again(report, run):
    assert run("Convert again") == "Queued report.pdf\nNothing to convert again.\n"


def test_a_document_is_erased(mill, report, run):
    run("Erase a document")
    assert mill.files("outputs") == mill.files("completed") == []
