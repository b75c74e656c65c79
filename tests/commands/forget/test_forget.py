import contextlib
import hashlib
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from pdfmill.commands import forget as erasing
from pdfmill.commands.forget.subject import identify
from pdfmill.commands.forget.traces import find_traces
from pdfmill.errors import StorageError
from pdfmill.store import Queue
from pdfmill.store.erase import scrub
from tests.support.blocks import make_block
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for

MARKER = "zanzibar"
SECRET = make_pdf(30, MARKER, pageCompression=0)
OTHER = make_pdf(30, "harmless", pageCompression=0)


def holding(mill, *words):
    """The files, other than the log, in which any of these can be found."""
    files = (path for path in mill.root.rglob("*") if path.is_file() and path.suffix != ".log")
    return sorted(
        str(path.relative_to(mill.root))
        for path in files
        if any(word.encode() in path.read_bytes() for word in words)
    )


def test_beside_a_running_daemon_no_byte_of_it_is_left_and_all_else_is(mill):
    picture = make_block("image", png=MARKER.encode())
    mill.engine.on_convert = lambda job, pages: [
        replace(page, blocks=(*page.blocks, picture)) if MARKER in page.blocks[0].text else page
        for page in pages
    ]
    for name, pdf in {"payroll.pdf": SECRET, "sub/twin.pdf": SECRET, "other.pdf": OTHER}.items():
        mill.drop(name, pdf)
    service = mill.start(formats="md,txt", images=True, on_done="./missing")
    ids = {event["doc"]: event["id"] for event in mill.wait_for("DOC_DONE", 3)}
    state = mill.root / ".pdfmill"
    backup = sqlite3.connect(state / "queue.db.v1.backup")
    with contextlib.closing(backup), contextlib.closing(sqlite3.connect(state / "queue.db")) as db:
        db.backup(backup)
    (state / "queue.db.damaged-1-wal").write_text(MARKER)
    (mill.outputs / ".pdfmill-0.tmp").write_text(MARKER)
    shutil.copy(mill.completed / "payroll.pdf", mill.completed / "renamed by hand")
    assert {".pdfmill/queue.db-wal", "outputs/payroll.txt"} < set(holding(mill, MARKER))

    done = pdfmill("forget", "payroll.pdf", stdin="y\n")

    assert done.returncode == 0
    assert "completed/sub/twin.pdf" in done.stdout
    assert "logs/extract.log" in done.stdout
    assert holding(mill, MARKER, "payroll", "twin", hashlib.sha256(SECRET).hexdigest()) == []
    assert mill.files("outputs") == ["other.json", "other.md", "other.txt"]
    assert not list(mill.outputs.rglob("*.images"))
    assert mill.files("completed") == ["other.pdf"]
    [event] = mill.events.named("DOC_FORGOTTEN")
    assert event["ids"] == sorted([ids["payroll.pdf"], ids["sub/twin.pdf"]])
    assert "DOC_FORGOTTEN" in Path("logs/extract.log").read_text()
    assert all(map(service.queue.documents.was_erased, event["ids"]))
    mill.drop("again.pdf", SECRET)
    mill.drop("other-again.pdf", OTHER)
    cached = {event["doc"]: event["cached"] for event in mill.wait_for("DOC_DONE", 5)[3:]}
    assert cached == {"again.pdf": False, "other-again.pdf": True}


def test_one_that_is_being_converted_is_stopped_and_leaves_nothing(mill):
    go = mill.hold()
    mill.drop("a.pdf", SECRET)
    service = mill.start()
    mill.wait_for("SUBMIT")
    assert pdfmill("forget", "a.pdf", "--yes").returncode == 0
    go.set()
    mill.drop("b.pdf", OTHER)
    assert [event["doc"] for event in mill.wait_for("DOC_DONE")] == ["b.pdf"]
    wait_for(lambda: not service.dispatcher.running)
    mill.stop()
    assert holding(mill, MARKER) == []


def test_what_is_published_while_the_user_thinks_it_over_goes_too(mill):
    go = mill.hold()
    mill.drop("a.pdf", SECRET)
    queue, settings = mill.start().queue, mill.settings()
    mill.wait_for("SUBMIT")
    subject = identify("a.pdf", queue, settings)
    traces = find_traces([subject], queue, settings)
    go.set()
    mill.wait_for("DOC_DONE")
    erasing.forget([subject], traces, queue, settings)
    assert holding(mill, MARKER) == []


def test_a_failed_file_goes_with_its_note_and_its_waiting_duplicate(mill):
    mill.drop("payroll.pdf", MARKER.encode())
    mill.once(failed=mill.root / "failed")
    mill.drop("copy.pdf", MARKER.encode())
    assert pdfmill("forget", "payroll.pdf", "--yes").returncode == 0
    assert holding(mill, MARKER, "payroll") == mill.files("failed") == []


def test_an_empty_file_is_no_duplicate_of_another_that_has_only_just_begun(mill):
    mill.drop("empty.pdf", b"")
    mill.once()
    mill.drop("arriving.pdf", b"")
    assert pdfmill("forget", "empty.pdf", "--yes").returncode == 0
    assert mill.files("input") == ["arriving.pdf"]


@pytest.mark.parametrize(("answer", "code"), [("\n", 1), ("no\n", 1), ("", 2)])
def test_nothing_is_erased_without_a_yes(mill, answer, code):
    mill.drop("a.pdf", SECRET)
    mill.once()
    assert pdfmill("forget", "a.pdf", stdin=answer).returncode == code
    assert holding(mill, MARKER) == [".pdfmill/queue.db", "completed/a.pdf", "outputs/a.json"]


def test_a_name_that_different_documents_have_had_must_be_narrowed_down(mill):
    for pdf in (SECRET, OTHER):
        mill.drop("scan.pdf", pdf)
        mill.once()
    refused = pdfmill("forget", "scan.pdf", "--yes")
    assert refused.returncode == 2
    assert all(event["id"] in refused.stderr for event in mill.events.named("DOC_DONE"))
    assert pdfmill("forget", "completed/scan.pdf", "--yes").returncode == 0
    assert (holding(mill, MARKER), mill.files("outputs")) == ([], ["scan-2.json"])
    assert pdfmill("forget", "nothing.pdf", "--yes").returncode == 2


def test_files_whose_names_have_gone_to_another_document_are_spared(mill):
    for pdf in (SECRET, OTHER):
        mill.drop("scan.pdf", pdf)
        mill.once(on_collision="overwrite", formats="md")
    (mill.outputs / "scan.json").unlink()
    first, second = (event["id"] for event in mill.events.named("DOC_DONE"))
    assert pdfmill("forget", first, "--yes").returncode == 0
    assert holding(mill, MARKER) == []
    assert (mill.files("outputs"), mill.files("completed")) == (["scan.md"], ["scan.pdf"])
    assert pdfmill("forget", second, "--yes").returncode == 0
    assert mill.files("outputs") == []


def test_one_that_is_older_than_the_history_is_found_in_the_folders(mill):
    for name, pdf in (("a.pdf", SECRET), ("b.pdf", OTHER)):
        mill.drop(name, pdf)
        mill.once(history=1)
    with contextlib.closing(Queue(mill.root / ".pdfmill")) as queue:
        assert not queue.named("a.pdf", mill.settings())
    assert pdfmill("forget", "a.pdf", "--yes").returncode == 0
    assert holding(mill, MARKER) == []


def test_a_run_that_meets_a_refusal_says_so_and_can_be_repeated(mill, monkeypatch):
    def refuse(path, **options):
        if path.suffix == ".json":
            raise PermissionError(13, "Permission denied")
        unlink(path, **options)

    def full(database):
        raise StorageError("The disk is full.")

    mill.drop("a.pdf", SECRET)
    mill.once()
    unlink = Path.unlink
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        done = pdfmill("forget", "a.pdf", "--yes")
    assert done.returncode == 1
    assert "Cannot delete outputs/a.json: Permission denied." in done.stderr
    monkeypatch.setattr(erasing, "scrub", full)
    document_id = mill.events.named("DOC_DONE")[0]["id"]
    assert f"pdfmill forget {document_id}" in pdfmill("forget", "a.pdf", "--yes").stderr
    monkeypatch.setattr(erasing, "scrub", scrub)
    assert pdfmill("forget", document_id).returncode == 0
    assert holding(mill, MARKER) == []


def test_a_repeated_command_does_not_erase_a_namesake_in_another_folder(mill):
    mill.drop("report.pdf", make_pdf(1, "mine"))
    mill.drop("client/Report.pdf", make_pdf(1, "theirs"))
    mill.once()
    first, second = (pdfmill("forget", "report.pdf", "--yes") for _ in range(2))
    assert (first.returncode, second.returncode) == (0, 2)
    assert "Did you mean client/Report.pdf?" in second.stderr
    assert mill.files("completed") == ["client/Report.pdf"]


def test_it_reaches_the_folders_that_the_daemon_ran_with_and_refuses_if_one_is_away(mill):
    mill.drop("a.pdf", make_pdf())
    mill.once(output=mill.root / "results")
    mill.completed.rename(mill.root / "away")
    assert pdfmill("forget", "a.pdf", "--yes").returncode == 2
    assert mill.files("results") == ["a.json"]
    (mill.root / "away").rename(mill.completed)
    assert pdfmill("forget", "a.pdf", "--yes").returncode == 0
    assert mill.files("results") == mill.files("completed") == []
