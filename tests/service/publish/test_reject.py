"""What becomes of a file that failed: not a loop, and never a dead end."""

import pytest

from pdfmill.errors import DocumentError
from pdfmill.service.publish import reject
from pdfmill.service.publish.retry import GoneError, retry
from pdfmill.store import Queue
from tests.support.pdfs import make_pdf

PDF = make_pdf()


def refuse(job, pages):
    raise DocumentError("corrupt")


def retry_all(mill, **settings):
    queue = Queue(mill.root / ".pdfmill")
    for document in queue.documents.in_state("failed"):
        retry(document, queue, mill.settings(**settings))
    queue.close()


def test_a_failed_file_is_tried_once_a_run_until_it_is_given_up(mill):
    mill.engine.on_convert = refuse
    mill.drop("a.pdf", PDF)
    assert [mill.once(max_failures=3).failed for _ in range(5)] == [1] * 5
    assert len(mill.engine.requests) == len(mill.events.named("DOC_FAILED")) == 3
    assert len(mill.events.named("DOC_GIVEN_UP")) == 2


def test_a_given_up_file_counts_no_more_once_it_is_removed(mill):
    file = mill.drop("a.pdf", b"bad")
    mill.once(max_failures=1)
    file.unlink()
    assert mill.once(max_failures=1).failed == 0


def test_a_failed_file_is_tried_again_when_it_changes_and_not_before(mill):
    mill.drop("a.pdf", b"bad")
    mill.start()
    mill.wait_for("DOC_FAILED")
    mill.drop("b.pdf", make_pdf(1, "b"))
    mill.wait_for("DOC_DONE")
    mill.drop("a.pdf", PDF)
    mill.wait_for("DOC_DONE", 2)
    assert len(mill.events.named("DOC_FAILED")) == 1


@pytest.mark.parametrize("set_aside", [False, True])
@pytest.mark.parametrize("running", [False, True])
def test_retry_queues_a_given_up_file_again(mill, set_aside, running):
    settings = {"max_failures": 1, "failed": mill.root / "failed" if set_aside else None}
    mill.engine.on_convert = refuse
    mill.drop("sub/a.pdf", PDF)
    mill.once(**settings)
    mill.engine.on_convert = lambda job, pages: None
    if running:
        mill.start(**settings)
    retry_all(mill, **settings)
    if not running:
        mill.start(**settings)
    mill.wait_for("DOC_DONE")
    assert (mill.files("completed"), mill.files("failed")) == (["sub/a.pdf"], [])


def test_the_failed_folder_gets_each_file_beside_its_reason(mill):
    for content in (b"first", b"second"):
        mill.drop("sub/a.pdf", content)
        mill.once(failed=mill.root / "failed")
    assert mill.files("failed") == ["sub/a-2.pdf", "sub/a-2.pdf.txt", "sub/a.pdf", "sub/a.pdf.txt"]
    note = (mill.root / "failed/sub/a.pdf.txt").read_text()
    assert "The file is not a PDF." in note
    assert "Save or print it as a PDF" in note
    assert mill.events.named("DOC_FAILED")[0]["left_in"] == str(mill.root / "failed/sub")


def test_documents_of_other_kinds_are_set_aside_but_temporary_files_are_not(mill):
    mill.drop("fax.tif", b"II*\0....")
    mill.drop("drawing.ps", PDF)
    mill.drop("copying.pdf.part", PDF)
    mill.once(failed=mill.root / "failed")
    assert mill.files("input") == ["copying.pdf.part"]
    assert "it is a TIFF image" in (mill.root / "failed/fax.tif.txt").read_text()
    assert {event["code"] for event in mill.events.named("DOC_FAILED")} == {"not_pdf"}


def test_a_newer_version_is_not_set_aside_for_the_old_ones_fault(mill, monkeypatch):
    settle = reject.Rejection.settle

    def replaced_first(self, document):
        mill.drop("a.pdf", PDF)
        return settle(self, document)

    monkeypatch.setattr(reject.Rejection, "settle", replaced_first)
    mill.drop("a.pdf", b"bad")
    mill.once(failed=mill.root / "failed")
    assert (mill.files("completed"), mill.files("failed")) == (["a.pdf"], [])


def test_a_link_in_the_failed_folder_is_not_followed(mill):
    for name in ("failed", "private"):
        (mill.root / name).mkdir()
    (mill.root / "failed/sub").symlink_to(mill.root / "private")
    mill.drop("sub/a.pdf", b"bad")
    mill.once(failed=mill.root / "failed")
    assert (mill.files("input"), mill.files("private")) == (["sub/a.pdf"], [])


def test_retry_does_not_overwrite_a_newer_namesake(mill):
    failed = mill.root / "failed"
    mill.drop("a.pdf", b"bad")
    mill.once(failed=failed)
    mill.drop("a.pdf", PDF)
    retry_all(mill, failed=failed)
    assert [(mill.input / name).read_bytes() for name in ("a.pdf", "a-2.pdf")] == [PDF, b"bad"]


def test_retry_says_when_the_file_is_gone(mill):
    file = mill.drop("a.pdf", b"bad")
    mill.once()
    file.unlink()
    with pytest.raises(GoneError, match="Drop it again"):
        retry_all(mill)
