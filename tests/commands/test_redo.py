from pdfmill.errors import DocumentError
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.waiting import wait_for


def convert(mill, *stems, **settings):
    for stem in stems:
        mill.drop(f"{stem}.pdf", make_pdf(2, stem))
    mill.once(**settings)
    mill.engine.requests.clear()
    mill.events.clear()


def redo(*arguments):
    return pdfmill("redo", "--engine=stub", *arguments)


def test_a_named_document_really_converts_again_in_place_and_input_is_left_alone(mill):
    convert(mill, "a", "b")
    before = (mill.outputs / "a.json").stat().st_ino
    mill.drop("new.pdf", make_pdf())
    done = redo("a.pdf")
    assert (done.returncode, done.stdout) == (0, "Queued a.pdf\n")
    assert [request.pages for request in mill.engine.requests] == [(1, 2)]
    assert (mill.outputs / "a.json").stat().st_ino != before
    assert mill.result("a")["cached"] is False
    assert mill.files("outputs") == ["a.json", "b.json"]
    assert (mill.files("completed"), mill.files("input")) == (["a.pdf", "b.pdf"], ["new.pdf"])


def test_outdated_picks_what_another_engine_version_made_and_then_nothing(mill):
    convert(mill, "old")
    mill.engine.version = "2"
    convert(mill, "new")
    assert redo("--outdated").stdout == "Queued old.pdf\n"
    assert mill.result("old")["engine"]["version"] == "2"
    assert redo("--outdated").stdout == "Nothing to convert again.\n"
    assert redo("--outdated", "--page-markers").stdout == "Queued old.pdf\nQueued new.pdf\n"


def test_a_failure_keeps_the_old_json_and_the_document_stays_completed(mill):
    def fail(job, pages):
        raise DocumentError("engine_error")

    convert(mill, "a")
    before = (mill.outputs / "a.json").read_bytes()
    mill.engine.on_convert = fail
    assert redo("a.pdf", "--failed=failed").returncode == 1
    assert (mill.outputs / "a.json").read_bytes() == before
    assert (mill.files("completed"), mill.files("failed")) == (["a.pdf"], [])
    mill.engine.on_convert = lambda job, pages: None
    assert redo("a.pdf").returncode == 0


def test_a_running_daemon_takes_it_behind_new_arrivals(mill):
    convert(mill, "old")
    go = mill.hold()
    mill.drop("first.pdf", make_pdf(1, "first"))
    service = mill.start(max_inflight=1)
    mill.wait_for("SUBMIT")
    assert "The running daemon converts them" in redo("old.pdf").stdout
    mill.drop("second.pdf", make_pdf(1, "second"))
    wait_for(lambda: any(each.document.path == "second.pdf" for each in service.dispatcher.runs))
    go.set()
    mill.wait_for("DOC_DONE", 3)
    assert [e["doc"] for e in mill.events.named("SUBMIT")] == ["first.pdf", "second.pdf", "old.pdf"]


def test_a_file_that_came_twice_is_done_once_and_from_the_cache_unless_named(mill):
    convert(mill, "a")
    convert(mill, "a")
    assert redo("--formats=md").stdout == "Queued a.pdf\n"
    assert (mill.files("outputs"), mill.engine.requests) == (["a.json", "a.md"], [])


def test_what_has_left_or_lost_its_name_is_skipped_and_nothing_is_overwritten(mill):
    convert(mill, "a", "b", "c", "d")
    (mill.completed / "a.pdf").unlink()
    (mill.completed / "b.pdf").write_bytes(make_pdf(9))
    (mill.outputs / "c.json").write_text("mine")
    (mill.outputs / "d.json").unlink()
    done = redo("a.pdf", "b.pdf", "c.pdf", "d.pdf")
    assert (done.returncode, done.stdout) == (1, "Queued d.pdf\n")
    for reason in ("a.pdf: its PDF has left", "b.pdf: its PDF has been", "c.pdf: its JSON is"):
        assert f"Skipped {reason}" in done.stderr
    assert ((mill.outputs / "c.json").read_text(), mill.result("d")["pages"]) == ("mine", 2)
    assert redo().returncode == 0


def test_what_is_older_than_the_history_is_found_by_its_json(mill):
    def forget_history():
        with mill.open() as service:
            service.queue.documents.trim(0)
            assert service.queue.documents.count("done") == 0

    convert(mill, "a", "sub/b")
    (mill.outputs / "mine.json").write_text("{}")
    for name in ("sub/b.pdf", "completed/sub/b.pdf"):
        forget_history()
        assert redo(name).stdout == "Queued sub/b.pdf\n"
    assert len(mill.engine.requests) == 2
    forget_history()
    assert redo("--outdated").stdout == "Nothing to convert again.\n"
    forget_history()
    mill.engine.version = "2"
    assert redo("--outdated").stdout == "Queued a.pdf\nQueued sub/b.pdf\n"
    assert [mill.result(stem)["engine"]["version"] for stem in ("a", "sub/b")] == ["2", "2"]
    assert mill.files("outputs") == ["a.json", "mine.json", "sub/b.json"]


def test_an_unknown_name_queues_nothing(mill):
    convert(mill, "a")
    done = redo("a.pdf", "z.pdf")
    assert (done.returncode, mill.once().ok) == (2, 0)
    assert "No completed document is called z.pdf" in done.stderr


def test_outdated_is_judged_by_the_running_daemons_settings(mill):
    convert(mill, "old")
    mill.start(page_markers=True)
    mill.drop("new.pdf", make_pdf(1, "new"))
    mill.wait_for("DOC_DONE")
    assert redo("--outdated").stdout.startswith("Queued old.pdf\nThe running daemon")
