"""Files as they really arrive. The clock is the test's: `look(now)` is one scan."""

import errno
import os
import shutil
from types import SimpleNamespace

import pytest
from watchdog.observers.api import BaseObserver

from pdfmill.errors import ConfigError
from pdfmill.service.intake import intake as intake_module
from pdfmill.service.intake.intake import NO_END_YET, OPEN_FOR_WRITING
from pdfmill.service.intake.watch import Watch
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

PDF = make_pdf(2)


@pytest.fixture
def look(mill, monkeypatch):
    """Scan at that time, taking none, and return the names queued so far."""
    monkeypatch.setattr(intake_module, "time", SimpleNamespace(monotonic=lambda: 0))
    with mill.open(settle=5, grace=600, ignore=["drafts", "*.bak.pdf"]) as service:

        def look(now):
            service.intake.look(now)
            return [event["doc"] for event in mill.events.named("DOC_QUEUED")]

        yield look


def touch_later(path):
    """Move the times on as a write does, however coarse the filesystem's clock."""
    later = path.stat().st_mtime_ns + 10**9
    os.utime(path, ns=(later, later))


def test_a_file_is_taken_once_it_has_settled_and_only_once(mill, look):
    mill.drop("a.pdf", PDF)
    assert look(100) == look(104.9) == []
    assert look(105) == look(200) == ["a.pdf"]


def test_a_scanner_that_closes_and_reopens_the_file_starts_the_wait_again(mill, look):
    file = mill.drop("scan.pdf", PDF)
    look(0)
    file.write_bytes(make_pdf(3))
    assert look(4) == look(8) == []
    assert look(9) == ["scan.pdf"]


@pytest.mark.parametrize(
    "start",
    [b"", bytes(len(PDF)), PDF[:400], PDF[:400] + bytes(len(PDF) - 400)],
    ids=["empty", "sized up front", "half copied", "sized and half filled"],
)
def test_an_unfinished_file_is_waited_for_and_holds_no_other_up(mill, look, start):
    slow = mill.drop("slow.pdf", start)
    mill.drop("whole.pdf", PDF)
    look(0)
    assert look(5) == look(500) == ["whole.pdf"]
    assert mill.service.intake.waiting == {"slow.pdf": NO_END_YET}
    slow.write_bytes(PDF)
    touch_later(slow)
    look(501)
    assert look(506) == ["whole.pdf", "slow.pdf"]


def test_an_unfinished_file_is_called_broken_after_its_grace(mill, look):
    mill.drop("half.pdf", PDF[:400])
    look(0)
    assert look(5) == look(599) == []
    assert look(600) == ["half.pdf"]
    assert len(mill.events.named("FILE_WAITING")) == 1


def test_a_file_that_is_open_for_writing_is_not_taken(mill, look):
    with mill.drop("a.pdf", PDF).open("ab"):
        look(0)
        assert look(5) == look(5000) == []
        assert mill.service.intake.waiting == {"a.pdf": OPEN_FOR_WRITING}
    assert look(5005) == ["a.pdf"]


def test_a_single_run_does_not_wait_for_a_file_that_stays_open(mill):
    mill.drop("b.pdf", make_pdf(1, "b"))
    with mill.drop("a.pdf", PDF).open("ab"):
        assert mill.once().ok == 1
    assert mill.files("input") == ["a.pdf"]


def test_a_rename_from_a_temporary_name_is_an_arrival(mill, look):
    part = mill.drop("a.pdf.filepart", PDF)
    assert look(0) == look(10) == []
    part.rename(mill.input / "a.pdf")
    look(11)
    assert look(16) == ["a.pdf"]


def test_files_of_one_scan_are_queued_by_ctime_whatever_their_mtime(mill, look):
    newest = 0
    for age, name in enumerate(["c.pdf", "a.pdf", "b.pdf"]):
        file = mill.drop(name, PDF)

        def aged(file=file, age=age, newest=newest):
            os.utime(file, (1000 - age, 1000 - age))
            return file.stat().st_ctime_ns > newest

        wait_for(aged)
        newest = file.stat().st_ctime_ns
    look(0)
    assert look(5) == ["c.pdf", "a.pdf", "b.pdf"]


def test_clutter_and_ignored_files_are_left_alone_in_silence(mill, look):
    for name in (
        "._a.pdf",
        ".stversions/a.pdf",
        "@eaDir/a.pdf",
        "x/#recycle/a.pdf",
        "$RECYCLE.BIN/a.pdf",
        "__MACOSX/a.pdf",
        "Thumbs.db",
        "x/Drafts/a.pdf",
        "old.BAK.pdf",
    ):
        mill.drop(name, PDF)
    look(0)
    assert look(5) == []
    assert mill.events == []


def test_links_special_files_and_other_kinds_are_skipped_and_logged_once(mill, look):
    (mill.root / "private").mkdir()
    (mill.root / "private/secret.pdf").write_bytes(PDF)
    (mill.input / "link.pdf").symlink_to(mill.root / "private/secret.pdf")
    (mill.input / "folder").symlink_to(mill.root / "private")
    os.mkfifo(mill.input / "pipe.pdf")
    mill.drop("photo.tif", b"II*\0")
    assert look(0) == look(5) == look(10) == []
    assert sorted((e["file"], e["reason"]) for e in mill.events.named("FILE_SKIPPED")) == [
        ("folder", "it is a symbolic link"),
        ("link.pdf", "it is a symbolic link"),
        ("photo.tif", "its kind is taken only with --accept pdf,images"),
        ("pipe.pdf", "it is not a regular file"),
    ]


@pytest.mark.parametrize("swapped", ["file", "folder", "pipe"])
def test_what_is_swapped_in_after_the_scan_is_never_read(mill, swapped):
    file = mill.drop("sub/a.pdf", PDF)
    with mill.open() as service:
        service.intake.look(0)
        # The same size and times, so only the kind of file gives the swap away.
        shutil.copytree(file.parent, mill.root / "private")
        file.unlink()
        if swapped == "folder":
            file.parent.rmdir()
            file.parent.symlink_to(mill.root / "private")
        elif swapped == "file":
            file.symlink_to(mill.root / "private/a.pdf")
        else:
            os.mkfifo(file)
        dispatcher = service.dispatcher
        wait_for(lambda: dispatcher.step(0) and mill.events.named("DOC_WITHDRAWN"))
    assert mill.engine.requests == []


def test_an_input_folder_that_vanishes_and_returns_loses_nothing(mill, look):
    mill.drop("a.pdf", PDF)
    look(0)
    look(5)
    mill.input.rename(mill.root / "away")
    assert look(6) == look(7) == ["a.pdf"]
    assert not mill.input.exists()
    (mill.root / "away").rename(mill.input)
    assert look(8) == look(20) == ["a.pdf"]
    assert [(e["event"], e.get("cause")) for e in mill.events][1:] == [
        ("PAUSED", "input"),
        ("RESUMED", "input"),
    ]


def test_a_subfolder_that_cannot_be_read_is_not_taken_for_deleted(mill, look, monkeypatch):
    mill.drop("sub/a.pdf", PDF)
    look(0)
    look(5)
    scandir = os.scandir

    def failing(path):
        if str(path).endswith("sub"):
            raise OSError(errno.EIO, "Input/output error")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", failing)
    look(6)
    assert mill.events.named("DOC_WITHDRAWN") == []
    assert "Input/output error" in mill.events.named("FILE_SKIPPED")[0]["reason"]


def test_the_periodic_scan_finds_a_burst_with_no_file_events_at_all(mill, monkeypatch):
    monkeypatch.setattr(Watch, "follow", lambda self, folders: None)
    mill.start()
    for number in range(30):
        mill.drop(f"{number}.pdf", PDF)
    mill.wait_for("DOC_DONE", 30)
    assert mill.files("input") == []


def test_a_file_event_wakes_the_scan_even_in_a_folder_that_was_moved_in(mill, monkeypatch):
    scans = []
    scan = intake_module.scan
    monkeypatch.setattr(intake_module, "scan", lambda *a, **k: scans.append(1) or scan(*a, **k))
    mill.start(scan_interval=3600)
    wait_for(lambda: scans)
    (mill.root / "batch/deep").mkdir(parents=True)
    (mill.root / "batch/deep/a.pdf").write_bytes(PDF)
    (mill.root / "batch").rename(mill.input / "batch")
    assert mill.wait_for("DOC_DONE")[0]["doc"] == "batch/deep/a.pdf"
    mill.drop("batch/deep/b.pdf", PDF)
    mill.wait_for("DOC_DONE", 2)


def test_when_inotify_is_exhausted_the_daemon_says_so_once_and_carries_on(mill, monkeypatch):
    def exhausted(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(BaseObserver, "schedule", exhausted)
    mill.start()
    mill.drop("a.pdf", PDF)
    mill.wait_for("DOC_DONE")
    [warning] = mill.events.named("WATCH_LIMITED")
    assert "inotify watch limit reached" in warning["reason"]


def test_the_time_that_a_slow_scan_takes_does_not_count_as_quiet(mill, look):
    mill.drop("a.pdf", PDF)
    intake_module.time.monotonic = iter([0, 6, 0, 0, 0, 0]).__next__
    assert look(0) == look(7) == []
    assert look(11) == ["a.pdf"]


def test_a_file_from_the_far_future_is_converted_like_any_other(mill):
    os.utime(mill.drop("a.pdf", PDF), (2**33 + 2**31, 2**33 + 2**31))
    assert mill.once().ok == 1


def test_an_input_folder_that_was_replaced_is_locked_again(mill, look):
    mill.input.rename(mill.root / "old")
    mill.input.mkdir()
    look(0)
    with pytest.raises(ConfigError, match="already running on the input folder"):
        mill.once(state=mill.root / "other")


def test_a_subfolder_that_cannot_be_read_fails_a_single_run(mill, monkeypatch):
    mill.drop("sub/a.pdf", PDF)
    scandir = os.scandir

    def refusing(path):
        if str(path).endswith("sub"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert mill.once().failed == 1
    assert mill.events.named("FILE_SKIPPED")[0]["level"] == "warning"


def test_a_flood_is_queued_over_several_scans_with_its_urgent_files_first(mill, monkeypatch):
    monkeypatch.setattr(intake_module, "_MOST_PER_LOOK", 2)
    for name in ("a.pdf", "b.pdf", "c.pdf", "d.pdf", "urgent.pdf"):
        mill.drop(name, PDF)
    assert mill.once(priority="urgent.pdf").ok == 5
    queued = [event["doc"] for event in mill.events.named("DOC_QUEUED")]
    assert queued == ["urgent.pdf", "a.pdf", "b.pdf", "c.pdf", "d.pdf"]
