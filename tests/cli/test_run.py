"""`pdfmill run` as a process: exit codes, signals, crashes and what it prints."""

import json
import os
import pty
import signal
import subprocess
import sys

import psutil
import pytest
from typer.testing import CliRunner

from pdfmill.cli import application
from pdfmill.settings import Settings
from pdfmill.settings.fields import FLAGS
from pdfmill.settings.load import flag_of
from tests.support.pdfs import make_pdf, page_text
from tests.support.waiting import free_port, wait_for


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_once_converts_the_good_files_leaves_the_bad_one_and_exits_1(box):
    box.drop("bad.pdf", b"%PDF-1.4\nnothing\n%%EOF\n")
    box.drop("good.pdf", make_pdf(2))
    run = box.run("run", "--once")
    assert (run.returncode, box.files("input")) == (1, ["bad.pdf"])
    assert page_text(2) in box.result("good")["markdown"]
    assert box.result("good")["engine"]["name"] == "builtin"
    assert [json.loads(line) for line in run.stderr.splitlines()] == box.events()
    assert all(event["timestamp"].endswith("Z") and event["level"] for event in box.events())
    end = box.events()[-1]
    assert (end["event"], end["ok"], end["failed"], end["pages"]) == ("RUN_END", 1, 1, 2)


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--engine", "nonesuch"], 4, "builtin, docling, docling-serve, hostile, hybrid"),
        (["--settle", "soon"], 2, "'soon' for --settle"),
        (["--output", "input/out"], 2, "would read its own output"),
        (["--url", "SERVER"], 5, "service unreachable"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_moves_nothing(box, flags, code, words):
    box.drop("a.pdf", make_pdf())
    flags = [f"http://127.0.0.1:{free_port()}" if flag == "SERVER" else flag for flag in flags]
    run = box.run("run", "--once", *flags)
    assert (run.returncode, box.files("input")) == (code, ["a.pdf"])
    assert words in json.loads(run.stderr.splitlines()[-1])["reason"]


@pytest.mark.parametrize(
    ("sent", "code"), [(signal.SIGTERM, 0), (signal.SIGINT, 0), (signal.SIGKILL, -9)]
)
def test_a_signal_in_mid_chunk_leaves_no_child_and_loses_no_finished_chunk(box, sent, code):
    box.drop("a.pdf", make_pdf(20, do={15: "wait-for go"}))
    daemon = box.start("--engine", "scripted", "--max-inflight", "1")
    box.wait_for("SUBMIT", 2)
    children = psutil.Process(daemon.pid).children()
    daemon.send_signal(sent)
    assert daemon.wait(60) == code
    assert children
    wait_for(lambda: all(map(is_gone, children)), "the children to end")

    (box.root / "go").touch()
    assert box.run("run", "--once", "--engine", "scripted").returncode == 0
    assert [event["first_page"] for event in box.events().named("SUBMIT")] == [1, 11, 11]
    assert {event["attempt"] for event in box.events().named("SUBMIT")} == {1}


def test_a_terminal_gets_sentences_with_no_control_character_of_a_name(box):
    box.drop("a\x1b]0;x\x07[bold].pdf", make_pdf())
    ours, theirs = pty.openpty()
    run = box.run("run", "--once", "--engine", "scripted", capture_output=False, stderr=theirs)
    os.close(theirs)
    screen = os.read(ours, 2**16).decode()
    os.close(ours)
    assert run.returncode == 0
    assert f"Each converted PDF is moved to {box.completed}" in screen
    assert r"Converted a\x1b]0;x\x07[bold].pdf (1 page" in screen
    assert "1 converted (1 page), 0 failed" in screen


@pytest.mark.parametrize(("command", "takes"), [("convert", "PATH..."), ("retry", "[NAME...]")])
def test_help_shows_arguments_as_the_docs_write_them(command, takes):
    text = CliRunner().invoke(application(command), [command, "--help"], prog_name="pdfmill").stdout
    assert text.startswith(f"Usage: pdfmill {command} [OPTIONS] {takes}\n")
    assert f"\n  {takes}  " in text


def test_help_lists_every_setting_but_the_secrets():
    text = CliRunner().invoke(application("run"), ["run", "--help"]).stdout
    for name in Settings.model_fields:
        assert (f"{flag_of(name)} " in text) == (name in FLAGS), name


def test_a_run_loads_no_heavy_library_before_it_is_needed():
    command = [sys.executable, "-X", "importtime", "-m", "pdfmill", "run", "--once"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition(" ")[2] for line in run.stderr.splitlines()}
    assert "pydantic" in loaded
    assert not loaded & {"boto3", "chardet", "docker", "fastapi", "numpy", "pypdfium2", "requests"}
