import threading

from pdfmill.service.report import disks
from pdfmill.settings import Settings


def test_a_dead_mount_costs_one_thread_and_does_not_hold_up_the_answer(monkeypatch):
    asked, revived = [], threading.Event()

    def hang(folder):
        asked.append(folder)
        revived.wait()

    monkeypatch.setattr(disks, "free_bytes", hang)
    monkeypatch.setattr(disks, "_PATIENCE", 0)

    answers = [disks.disks(Settings()) for _ in range(3)]

    revived.set()
    assert {disk.free for answer in answers for disk in answer} == {None}
    assert len(asked) == len(set(asked))
