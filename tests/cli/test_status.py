import json
import os
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from pdfmill.cli import application
from pdfmill.cli import status as command
from pdfmill.errors import ConfigError
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for


def status(*arguments):
    result = CliRunner().invoke(
        application("status"), ["status", *arguments], catch_exceptions=False, color=True
    )
    assert result.exit_code == 0
    return result.stdout


def state(*arguments):
    return json.loads(status("--json", *arguments))["daemon"]["state"]


def test_a_running_daemon_gives_its_own_account(mill):
    mill.hold()
    mill.drop("long.pdf", make_pdf(25))
    mill.start(max_inflight=1)
    mill.wait_for("SUBMIT")
    wait_for(lambda: state() == "running")

    text = status()

    assert f"pid {os.getpid()}" in text
    assert "long.pdf  0/25 pages" in text
    assert "pages 1–10 on stub for " in text


def test_it_works_with_the_daemon_stopped(mill):
    mill.drop("good.pdf", make_pdf(2))
    mill.drop("bad.pdf", b"No PDF.")
    mill.once()
    mill.drop("late.pdf", make_pdf())

    text = status()

    assert state() == "stopped"
    assert "late.pdf: the daemon is not running" in text
    assert "The file is not a PDF. Save or print it as a PDF" in text
    assert "last hour 1 (2 pages)" in text


def test_a_stopped_daemon_is_not_said_to_refuse_a_kind_that_it_accepts(mill):
    mill.once()
    mill.drop("letter.docx", b"PK")
    assert "letter.docx: the daemon is not running" in status("--accept", "pdf,office")


def test_a_daemon_that_holds_the_lock_and_says_nothing_is_not_called_running(mill):
    with mill.open():
        assert state() == "unresponsive"


def test_a_state_folder_may_have_a_longer_path_than_a_socket(mill):
    deep = mill.root / ("deep" * 40)
    mill.start(state=deep)

    assert wait_for(lambda: state("--state", str(deep)) == "running")


def test_a_name_gives_each_arrival_of_that_file(mill):
    for content in (b"No PDF.", make_pdf(2)):
        mill.drop("a/report.pdf", content)
        mill.once(failed=mill.root / "failed")

    first, second = json.loads(status("report.pdf", "--json", "--failed", "failed"))

    assert (first["code"], first["file"]) == ("not_pdf", str(mill.root / "failed/a/report.pdf"))
    assert (second["state"], second["output"]) == ("done", str(mill.outputs / "a/report.json"))
    assert second["output"] in status("report.pdf")


def test_a_name_that_was_never_queued_gets_the_reason(mill):
    mill.drop("notes.txt", b"")
    mill.once()

    with pytest.raises(ConfigError, match=r"notes\.txt has not been taken: pdfmill does not"):
        status("notes.txt")
    with pytest.raises(ConfigError, match=r"No document is called other\.pdf"):
        status("other.pdf")


def test_no_name_can_steer_the_terminal(mill):
    name = os.fsdecode(b"\x1b[2J\xe9\n[red].pdf")
    mill.drop(name, b"No PDF.")
    mill.once()
    mill.drop(f"new {name}", b"")

    for text in (status(), status(name)):
        assert r"\x1b[2J\xe9\n[red].pdf" in text
        assert "\x1b[2J" not in text
    assert status("--json").isascii()


def test_watching_as_json_gives_a_fresh_line_each_time_until_interrupted(mill, monkeypatch):
    def sleep(_):
        if mill.files("input"):
            raise KeyboardInterrupt
        mill.drop("new.pdf", make_pdf())

    mill.once()
    monkeypatch.setattr(command, "time", SimpleNamespace(sleep=sleep))

    lines = status("--watch", "--json").splitlines()

    assert [json.loads(line)["not_taken"]["total"] for line in lines] == [0, 1]
