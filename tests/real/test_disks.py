"""Disks that are really full, really separate and really read-only: small tmpfs mounts."""

import contextlib
import os
import subprocess

import pymupdf
import pytest

from tests.support.pdfs import make_pdf, page_text

PDF = make_pdf(25)


@pytest.fixture
def mount(box):
    box.environment["PDFMILL_CHUNK_PAGES"] = "10"
    mounted = []

    def mount(name, size="4m"):
        (folder := box.root / name).mkdir(exist_ok=True)
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", folder], check=True)
        mounted.append(folder)
        return folder

    yield mount
    box.close()
    for folder in mounted:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(folder):
    with contextlib.suppress(OSError), (folder / ".filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    return folder / ".filler"


def assert_published_once(box):
    box.wait_for("DOC_DONE")
    assert page_text(25) in box.result("a")["markdown"]
    assert (box.completed / "a.pdf").read_bytes() == PDF
    assert [box.files(name) for name in ("input", "outputs", "completed")] == [
        [],
        ["a.json"],
        ["a.pdf"],
    ]
    assert len(box.events().named("SUBMIT")) == 3
    assert box.events().named("DOC_FAILED") == []


def test_a_pdf_moves_to_a_separate_filesystem_with_its_time(box, mount):
    for name in ("input", "outputs", "completed"):
        mount(name)
    os.utime(box.drop("a.pdf", PDF), (1000, 1000))
    assert box.run("run", "--once").returncode == 0
    assert_published_once(box)
    assert (box.completed / "a.pdf").stat().st_mtime == 1000


@pytest.mark.parametrize(
    ("name", "cause"), [("outputs", "output"), ("completed", "move"), (".pdfmill", "state")]
)
def test_a_full_disk_pauses_and_resumes_by_itself(box, mount, name, cause):
    folder = mount(name)
    daemon = box.start()
    filler = fill(folder)
    box.drop("a.pdf", PDF)
    assert box.wait_for("PAUSED")[0]["cause"] == cause
    box.wait_for("DISK_LOW")
    assert (box.files("input"), box.events().named("DOC_DONE")) == (["a.pdf"], [])
    filler.unlink()
    assert_published_once(box)
    box.wait_for("RESUMED")
    assert daemon.poll() is None


def test_a_state_disk_that_fills_in_mid_document_costs_no_chunk(box, mount):
    folder = mount(".pdfmill")
    box.drop("a.pdf", make_pdf(25, do={11: "wait-for go"}))
    box.start("--engine", "scripted", "--max-inflight", "1")
    box.wait_for("SUBMIT", 2)
    filler = fill(folder)
    (box.root / "go").touch()
    assert box.wait_for("PAUSED")[0]["cause"] == "state"
    filler.unlink()
    box.wait_for("DOC_DONE")
    assert [event["chunk"] for event in box.events().named("CHUNK_DONE")] == [1, 2, 3]
    assert len(box.events().named("SUBMIT")) == 3


def test_an_attachment_that_is_too_large_for_the_state_disk_holds_nothing_up(box, mount):
    mount(".pdfmill", "8m")
    padding = b"x" * 9 * 2**20
    with pymupdf.open(stream=make_pdf(1, "cover")) as small:
        for name, content in {"a.bin": padding, "b.pdf": PDF + padding, "fits.pdf": PDF}.items():
            small.embfile_add(name, content)
        box.drop("a.pdf", small.tobytes(deflate=True))
    box.start()
    box.wait_for("DOC_DONE")
    result = box.result("a")
    assert [each["name"] for each in result["attachments"]] == ["fits.pdf"]
    film, huge = (each["message"] for each in result["warnings"])
    assert ("not of a kind" in film, "larger than the state folder's disk" in huge) == (True, True)
    assert box.events().named("PAUSED") == []


def test_a_full_log_disk_stops_nothing(box, mount):
    fill(mount("logs", "64k"))
    box.drop("a.pdf", PDF)
    run = box.run("run", "--once")
    assert (run.returncode, box.files("completed")) == (0, ["a.pdf"])
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(("name", "cause"), [("outputs", "output"), ("input", "move")])
def test_a_read_only_folder_pauses_and_resumes_by_itself(box, mount, name, cause):
    folder = mount(name)
    box.drop("a.pdf", PDF)
    subprocess.run(["mount", "-o", "remount,ro", folder], check=True)
    assert box.run("run", "--once").returncode == 2
    box.start()
    [paused] = box.wait_for("PAUSED")
    assert (paused["cause"], "Read-only" in paused["reason"]) == (cause, True)
    subprocess.run(["mount", "-o", "remount,rw", folder], check=True)
    assert_published_once(box)


@pytest.mark.parametrize(
    ("name", "cause"), [("input", "input"), ("outputs", "output"), ("completed", "move")]
)
def test_a_bare_mount_point_is_an_outage_and_nothing_is_left_under_it(box, mount, name, cause):
    folder, parked = mount(name), box.root / "parked"
    parked.mkdir()
    subprocess.run(["mount", "--bind", folder, parked], check=True)
    box.start("--scan-interval=0.1")
    subprocess.run(["umount", "--lazy", folder], check=True)
    ((parked if name == "input" else box.input) / "a.pdf").write_bytes(PDF)
    paused = box.wait_for("PAUSED")[0]
    assert (paused["cause"], "is not mounted" in paused["reason"]) == (cause, True)
    assert box.files(name) == []
    subprocess.run(["mount", "--bind", parked, folder], check=True)
    subprocess.run(["umount", "--lazy", parked], check=True)
    assert_published_once(box)
