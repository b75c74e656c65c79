import threading

import pytest
from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

from pdfmill.service.intake import watch as watch_module
from pdfmill.service.intake.watch import Watch
from tests.support.waiting import wait_for


@pytest.fixture
def woken():
    return threading.Event()


@pytest.fixture
def watch(tmp_path, woken):
    (tmp_path / "input/scans").mkdir(parents=True)
    watch = Watch(tmp_path / "input", woken.set)
    yield watch
    watch.close()


def test_watchdog_is_the_library_that_watches():
    assert any(base.__module__.startswith("watchdog.") for base in Watch.__mro__)


def test_a_file_that_has_left_does_not_hold_back_the_next_arrival(
    tmp_path, watch, woken, monkeypatch
):
    monkeypatch.setattr(InotifyMoveEventGrouper, "delay", 3600)
    (tmp_path / "input/old.pdf").touch()
    (tmp_path / "new.pdf").touch()
    watch.follow([""])
    woken.clear()
    (tmp_path / "input/old.pdf").rename(tmp_path / "old.pdf")
    (tmp_path / "new.pdf").rename(tmp_path / "input/new.pdf")
    wait_for(woken.is_set)


@pytest.mark.parametrize("remove", ["rmdir", "rename"])
def test_a_folder_that_takes_anothers_name_is_watched(tmp_path, watch, woken, remove):
    folder = tmp_path / "input/scans"
    watch.follow(["scans/"])
    folder.rmdir() if remove == "rmdir" else folder.rename(tmp_path / "away")
    folder.mkdir()
    woken.clear()
    wait_for(lambda: watch.follow(["scans/"]) or woken.is_set(), "the new watch")
    woken.clear()
    (folder / "a.pdf").touch()
    wait_for(woken.is_set)


def test_of_too_many_folders_those_at_the_top_are_watched(tmp_path, woken, events, monkeypatch):
    monkeypatch.setattr(watch_module, "MOST_FOLDERS", 1)
    (tmp_path / "deep").mkdir()
    watch = Watch(tmp_path, woken.set)
    watch.follow(["deep/", ""])
    woken.clear()
    (tmp_path / "a.pdf").touch()
    wait_for(woken.is_set)
    watch.close()
    assert len(events.named("WATCH_LIMITED")) == 1
