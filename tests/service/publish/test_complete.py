"""Files that change under us, and folders that refuse us."""

import errno
import hashlib
import os
import sys
from unittest import mock

import pytest

from pdfmill.errors import DocumentError, UnavailableError
from pdfmill.scheduler.assembler import Assembler
from pdfmill.service.publish import complete, outputs, publisher
from pdfmill.store import Queue
from pdfmill.system.disk import files
from tests.support.crashes import Killed, run_until_step
from tests.support.pdfs import make_pdf, page_text
from tests.support.waiting import wait_for

OLD, NEW = make_pdf(3, "old"), make_pdf(3, "new")


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(publisher, "_RETRY", 0.02)


def assert_only_published(mill, stem, content):
    assert (mill.files("outputs"), mill.files("completed")) == ([f"{stem}.json"], [f"{stem}.pdf"])
    assert mill.result(stem)["sha256"] == hashlib.sha256(content).hexdigest()
    assert (mill.completed / f"{stem}.pdf").read_bytes() == content
    assert mill.files("input") == []


def once_before(monkeypatch, owner, name, action):
    original = getattr(owner, name)

    def wrapped(*arguments, **keywords):
        monkeypatch.setattr(owner, name, original)
        action()
        return original(*arguments, **keywords)

    monkeypatch.setattr(owner, name, wrapped)


@pytest.mark.parametrize("step", ["reserve", "write", "claim"])
@pytest.mark.parametrize("disguised", [False, True], ids=["plainly", "with the old size and time"])
def test_a_file_replaced_before_a_step_is_converted_anew(mill, monkeypatch, step, disguised):
    old, new = (pdf.ljust(4000) for pdf in (OLD, NEW)) if disguised else (OLD, NEW + b"\n" * 9)
    was = mill.drop("a.pdf", old).stat()

    def replace():
        file = mill.drop("a.pdf", new)
        if disguised:
            os.utime(file, ns=(was.st_atime_ns, was.st_mtime_ns))

    once_before(monkeypatch, complete.Completion, step, replace)
    mill.once()
    assert_only_published(mill, "a", new)
    assert "old" not in mill.result("a")["markdown"]


def test_a_file_dropped_while_its_namesake_moves_is_converted_too(mill, monkeypatch):
    mill.drop("a.pdf", OLD)
    once_before(monkeypatch, complete.Completion, "move", lambda: mill.drop("a.pdf", NEW))
    assert mill.once().ok == 2
    assert [(mill.completed / name).read_bytes() for name in ("a.pdf", "a-2.pdf")] == [OLD, NEW]


def test_a_file_appended_to_while_converting_is_published_only_in_its_new_form(mill):
    go = mill.hold()
    file = mill.drop("a.pdf", OLD)
    mill.start()
    mill.wait_for("SUBMIT")
    with file.open("ab") as appended:
        appended.write(b"\n% signed\n")
    go.set()
    mill.wait_for("DOC_DONE")
    assert_only_published(mill, "a", OLD + b"\n% signed\n")


def test_a_file_renamed_while_converting_is_published_under_its_new_name(mill):
    go = mill.hold()
    file = mill.drop("a.pdf", OLD)
    mill.start()
    mill.wait_for("SUBMIT")
    file.rename(mill.input / "b.pdf")
    go.set()
    mill.wait_for("DOC_DONE")
    assert_only_published(mill, "b", OLD)


@pytest.mark.parametrize("step", ["reserve", "write", "claim"])
def test_a_deleted_file_leaves_no_output(mill, monkeypatch, step):
    once_before(monkeypatch, complete.Completion, step, mill.drop("a.pdf", OLD).unlink)
    tally = mill.once(formats="md")
    assert (tally.ok, tally.failed, mill.files("outputs")) == (0, 0, [])


def test_a_file_that_a_writer_has_open_again_is_not_moved_from_under_it(mill, monkeypatch):
    file, writers = mill.drop("a.pdf", OLD), []
    once_before(monkeypatch, complete.Completion, "claim", lambda: writers.append(file.open("ab")))
    mill.once()
    writers[0].close()
    assert (mill.files("input"), mill.files("completed")) == (["a.pdf"], [])


@pytest.mark.parametrize(
    ("step", "name"), [("write", "outputs/a.json"), ("move", "completed/a.pdf")]
)
def test_a_name_taken_after_it_was_reserved_is_not_overwritten(mill, monkeypatch, step, name):
    mill.drop("a.pdf", OLD)
    once_before(monkeypatch, complete.Completion, step, lambda: (mill.root / name).write_text("x"))
    mill.once()
    assert (mill.root / name).read_text() == "x"
    (mill.root / name).unlink()
    assert_only_published(mill, "a-2", OLD)


class Refusal:
    """Makes a function fail with that errno, for the paths that hold `only`, until `lift`."""

    def __init__(self, monkeypatch, owner, name, code, only=""):
        self.count, self._lifted = 0, False
        original = getattr(owner, name)

        def refusing(path, *arguments, **keywords):
            if not self._lifted and only in str(path):
                self.count += 1
                raise OSError(code, os.strerror(code))
            return original(path, *arguments, **keywords)

        monkeypatch.setattr(owner, name, refusing)

    def lift(self):
        self._lifted = True


@pytest.mark.parametrize(
    ("owner", "function", "code", "cause"),
    [
        (outputs, "write_file", errno.ENOSPC, "output"),
        (outputs, "write_file", errno.EROFS, "output"),
        (complete, "require_writable", errno.EACCES, "move"),
        (complete, "move_unsynced", errno.EPERM, "move"),
    ],
)
def test_a_refusal_pauses_and_resumes_without_converting_again(
    mill, monkeypatch, owner, function, code, cause
):
    refusal = Refusal(monkeypatch, owner, function, code)
    mill.drop("a.pdf", OLD)
    mill.start()
    [paused] = mill.wait_for("PAUSED")
    assert paused["cause"] == cause
    assert os.strerror(code) in paused["reason"]
    wait_for(lambda: refusal.count > 2 and mill.files("input") == ["a.pdf"])
    refusal.lift()
    mill.wait_for("RESUMED")
    assert_only_published(mill, "a", OLD)
    assert len(mill.engine.requests) == len(mill.events.named("PAUSED")) == 1


def test_one_file_that_cannot_be_moved_does_not_stop_the_others(mill, monkeypatch):
    Refusal(monkeypatch, complete, "move_unsynced", errno.EPERM, only="stuck")
    mill.drop("stuck.pdf", OLD)
    mill.start()
    mill.wait_for("PAUSED")
    mill.drop("b.pdf", NEW)
    assert mill.wait_for("DOC_DONE")[0]["doc"] == "b.pdf"


@pytest.mark.parametrize(("code", "ready"), [(errno.EACCES, True), (errno.ENOSPC, False)])
def test_a_subfolder_that_refuses_leaves_the_daemon_ready_and_a_full_disk_does_not(
    mill, monkeypatch, code, ready
):
    Refusal(monkeypatch, outputs, "write_file", code, only="/sub/")
    mill.drop("sub/a.pdf", OLD)
    service = mill.start()
    mill.wait_for("PAUSED")
    status = service.snapshot()
    assert (status.ready, [pause.cause for pause in status.pauses]) == (ready, ["output"])


def test_a_path_too_long_for_the_outputs_fails_only_its_own_file(mill):
    name = "/".join(["d" * 200] * 19) + "/a.pdf"
    mill.drop(name, OLD)
    mill.drop("b.pdf", NEW)
    tally = mill.once(output=mill.root / ("o" * 250))
    assert (tally.ok, tally.failed, mill.files("input")) == (1, 1, [name])
    assert mill.events.named("DOC_FAILED")[0]["code"] == "path_too_long"
    assert os.listdir("o" * 250) == ["b.json"]


def test_a_name_that_the_completed_folders_disk_finds_too_long_fails_and_leaves_no_result(
    mill, monkeypatch
):
    Refusal(monkeypatch, complete, "move_unsynced", errno.ENAMETOOLONG)
    mill.drop("a.pdf", OLD)
    assert mill.once().failed == 1
    assert (mill.files("input"), mill.files("outputs")) == (["a.pdf"], [])


@pytest.mark.parametrize(
    ("error", "event"),
    [(DocumentError("out_of_memory"), "DOC_FAILED"), (UnavailableError("No child."), "DOC_DONE")],
)
def test_assembly_past_its_limits_fails_the_document_and_a_missing_child_does_not(
    mill, monkeypatch, error, event
):
    once_before(monkeypatch, Assembler, "begin", mock.Mock(side_effect=error))
    mill.drop("a.pdf", OLD)
    mill.once()
    assert mill.events.named(event)[0].get("code") == getattr(error, "code", None)


def test_a_move_across_filesystems_copies_the_bytes_and_the_time(mill, monkeypatch):
    Refusal(monkeypatch, files, "rename_new", errno.EXDEV, only="-claim-")
    os.utime(mill.drop("a.pdf", OLD), (1000, 1000))
    mill.once()
    assert_only_published(mill, "a", OLD)
    assert (mill.completed / "a.pdf").stat().st_mtime == 1000


def test_markdown_and_text_are_in_place_before_the_json(mill, monkeypatch):
    order, write = [], outputs.write_file
    monkeypatch.setattr(
        outputs, "write_file", lambda p, *a, **k: order.append(p.name) or write(p, *a, **k)
    )
    mill.drop("a.pdf", OLD)
    mill.once(formats="json,md,txt")
    assert order == ["a.md", "a.txt", "a.json"]
    assert (mill.outputs / "a.md").read_text() == mill.result("a")["markdown"]
    assert page_text(3, "old") in (mill.outputs / "a.txt").read_text()


def test_a_fault_of_ours_with_one_document_fails_only_that_one(mill, monkeypatch):
    once_before(monkeypatch, Assembler, "begin", lambda: 1 / 0)
    mill.drop("a.pdf", OLD)
    mill.drop("b.pdf", NEW)
    tally = mill.once()
    assert (tally.ok, tally.failed) == (1, 1)
    assert mill.events.named("DOC_FAILED")[0]["code"] == "internal_error"


def test_a_subfolder_that_refuses_many_results_holds_up_no_other(mill, monkeypatch):
    monkeypatch.setattr(publisher, "_MOST_UNWRITTEN", 1)
    Refusal(monkeypatch, outputs, "write_file", errno.EACCES, only="locked")
    mill.drop("locked/a.pdf", OLD)
    mill.start()
    mill.wait_for("PAUSED")
    mill.drop("b.pdf", NEW)
    assert mill.wait_for("DOC_DONE")[0]["doc"] == "b.pdf"


def test_overwrite_leaves_no_result_beside_another_documents_pdf(mill, monkeypatch):
    mill.drop("a.pdf", OLD)
    mill.once()
    once_before(monkeypatch, complete.Completion, "claim", mill.drop("a.pdf", NEW).unlink)
    mill.once(on_collision="overwrite")
    assert ((mill.completed / "a.pdf").read_bytes(), mill.files("outputs")) == (OLD, [])


def test_a_folder_that_cannot_be_synced_puts_off_the_end_of_its_documents(mill, monkeypatch):
    refusal = Refusal(monkeypatch, complete, "sync_folder", errno.EIO)
    mill.drop("a.pdf", OLD)
    mill.start()
    wait_for(lambda: refusal.count > 1)
    assert mill.events.named("DOC_DONE") == []
    refusal.lift()
    mill.wait_for("RESUMED")
    assert len(mill.events.named("DOC_DONE")) == 1
    assert_only_published(mill, "a", OLD)


def test_a_duplicate_waits_for_the_redo_of_its_result_and_gets_no_number(mill, monkeypatch):
    mill.drop("a.pdf", OLD)
    mill.once()
    documents = Queue(mill.root / ".pdfmill").documents
    documents.redo(documents.in_state("done")[0])
    refusal = Refusal(monkeypatch, outputs, "write_file", errno.EACCES)
    mill.start()
    mill.wait_for("PAUSED")
    mill.drop("a.pdf", OLD)
    wait_for(lambda: documents.count("converting", "publishing") == 2)
    tries = refusal.count
    wait_for(lambda: refusal.count > tries + 4 and not mill.service.dispatcher.runs)
    refusal.lift()
    mill.wait_for("DOC_DONE", 3)
    assert_only_published(mill, "a", OLD)


def test_a_redo_does_not_overwrite_a_document_that_took_its_name_meanwhile(mill, monkeypatch):
    def taken():
        (mill.completed / "a.pdf").write_bytes(NEW)
        (mill.outputs / "a.json").write_text("another's")

    mill.drop("a.pdf", OLD)
    mill.once()
    documents = Queue(mill.root / ".pdfmill").documents
    documents.redo(documents.in_state("done")[0])
    once_before(monkeypatch, complete.Completion, "reserve", taken)
    assert mill.once().failed == 1
    assert (mill.outputs / "a.json").read_text() == "another's"


def test_a_document_that_kills_the_daemon_while_it_is_assembled_is_given_up(mill, monkeypatch):
    def die(*_, **__):
        raise Killed

    monkeypatch.setattr(Assembler, "begin", die)
    mill.drop("a.pdf", OLD)
    deaths = [run_until_step(mill, sys.maxsize) for _ in range(12)]
    assert deaths == [*[True] * 11, False]
    assert mill.events.named("DOC_FAILED")[0]["code"] == "crashed_service"
