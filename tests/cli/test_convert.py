"""`pdfmill convert` and the Python call: the same pipeline, with nothing moved."""

import json

import pytest

import pdfmill
from tests.support.box import PLUGINS
from tests.support.kinds import sample
from tests.support.pdfs import make_pdf, page_text


def test_one_pdf_goes_to_stdout_and_nothing_else_changes(box):
    box.drop("a.pdf", make_pdf(2))
    run = box.run("convert", "input/a.pdf", "--engine", "scripted")
    assert (run.returncode, run.stdout) == (0, f"{page_text(1)}\n\n{page_text(2)}\n")
    assert json.loads(run.stderr.splitlines()[-1])["event"] == "RUN_END"
    assert box.files(".") == ["input/a.pdf"]


def test_a_folder_is_mirrored_and_one_bad_file_stops_no_other(box):
    for name in ("a.pdf", "a.PDF", "sub/b.pdf"):
        box.drop(name, make_pdf(1, name))
    box.drop("bad.pdf", b"bad")
    box.outputs.mkdir()
    (box.outputs / "a.json").write_text("mine")
    run = box.run("convert", "input", "--output", "outputs", "--engine", "scripted")
    assert run.returncode == 1
    assert box.files("outputs") == ["a-2.json", "a-3.json", "a.json", "sub/b.json"]
    assert (box.result("sub/b")["source_file"], box.result("sub/b")["completed_file"]) == (
        "sub/b.pdf",
        None,
    )
    assert len(box.files("input")) == 4


def test_a_file_of_any_kind_is_converted_by_name_and_a_folder_of_them_names_the_flag(box):
    box.drop("a.docx", sample("lease.docx"))
    run = box.run("convert", "input", "--output", "outputs")
    assert (run.returncode, "Add --accept pdf,office." in run.stderr) == (2, True)
    assert box.run("convert", "input/a.docx", "--output", "outputs").returncode == 0
    assert box.result("a.docx")["markdown"].startswith("# Rent")


def test_the_python_call_raises_the_same_errors_as_the_command(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(PLUGINS)
    (tmp_path / "bad.pdf").write_bytes(b"bad")
    with pytest.raises(pdfmill.DocumentError, match="not a PDF") as caught:
        pdfmill.convert("bad.pdf", engine="scripted")
    assert (caught.value.code, caught.value.exit_code) == ("not_pdf", 1)
    with pytest.raises(pdfmill.ConfigError, match="No such file"):
        pdfmill.convert("absent.pdf")
    with pytest.raises(pdfmill.ConfigError, match="Did you mean engine"):
        pdfmill.convert("bad.pdf", engin="builtin")
