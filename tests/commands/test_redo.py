import json

import pytest

from pdfmill.errors import DocumentError
from pdfmill.model import Page, Survey
from tests.support.command import pdfmill
from tests.support.kinds import EVERY_KIND, holding, sample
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


def start(mill, **settings):
    mill.start(**settings)
    wait_for(lambda: json.loads(pdfmill("status", "--json").stdout)["ready"])


def fail(job, pages):
    raise DocumentError("engine_error")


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
    convert(mill, "a")
    before = (mill.outputs / "a.json").read_bytes()
    mill.engine.on_convert = fail
    assert redo("a.pdf", "--failed=failed").returncode == 1
    assert (mill.outputs / "a.json").read_bytes() == before
    assert (mill.files("completed"), mill.files("failed")) == (["a.pdf"], [])
    mill.engine.on_convert = lambda job, pages: None
    assert redo("a.pdf").returncode == 0


def test_a_running_daemon_takes_it_behind_new_arrivals(mill, monkeypatch):
    monkeypatch.setattr("pdfmill.cli.redo._PATIENCE", 0)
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


def failures():
    return json.loads(pdfmill("status", "--json").stdout)["failed"]


def test_a_failed_redo_is_listed_until_it_is_dismissed_or_a_retry_succeeds(mill):
    convert(mill, "a", "b")
    mill.engine.on_convert = fail
    redo("a.pdf", "b.pdf", "--page-markers")
    mill.once(history=1)
    assert {(each["doc"], each["code"], each["redo"]) for each in failures()["documents"]} == {
        ("a.pdf", "engine_error", True),
        ("b.pdf", "engine_error", True),
    }
    assert "in a redo; its earlier result is kept" in pdfmill("status").stdout
    assert "redo failed" in pdfmill("status", "a.pdf").stdout
    assert pdfmill("dismiss", "b.pdf").stdout == "Dismissed b.pdf\n"
    assert failures()["total"] == 1

    mill.engine.on_convert = lambda job, pages: None
    assert pdfmill("retry").stdout.startswith("Queued a.pdf\nThe daemon is not running")
    assert (mill.once().ok, failures()["total"]) == (1, 0)
    assert "<!-- page:1 -->" in mill.result("a")["markdown"]
    assert "redone" in pdfmill("status", "a.pdf").stdout


def test_beside_a_daemon_the_exit_code_tells_that_the_redo_failed(mill):
    convert(mill, "a")
    mill.engine.on_convert = fail
    start(mill)
    done = redo("a.pdf")
    assert done.returncode == 1
    assert "Failed a.pdf: The engine could not convert it" in done.stderr
    assert [redo("--wait").returncode, redo("a.pdf", "--no-wait").returncode] == [1, 0]


def test_a_running_daemon_follows_a_redos_flags_for_that_document_alone(mill):
    convert(mill, "a")
    start(mill, ocr="off")
    done = redo("a.pdf", "--ocr=force", "--page-markers", "--formats=md")
    assert (done.returncode, done.stdout) == (0, "Queued a.pdf\nConverted a.pdf\n")
    mill.drop("b.pdf", make_pdf())
    mill.wait_for("DOC_DONE", 2)
    assert [request.ocr for request in mill.engine.requests] == ["force", "off"]
    assert ["<!-- page:1 -->" in mill.result(stem)["markdown"] for stem in "ab"] == [True, False]
    assert mill.files("outputs") == ["a.json", "a.md", "b.json"]


def test_a_flag_that_the_running_daemon_cannot_follow_is_refused_and_never_dropped(mill):
    convert(mill, "a")
    start(mill, ocr="off", ocr_lang="de")
    for flags in (["a.pdf", "--ocr-lang=fr"], ["--outdated", "--ocr=force"]):
        done = redo(*flags)
        assert (done.returncode, done.stdout) == (2, "")
        assert f"The running daemon has another {flags[1].partition('=')[0]}," in done.stderr
    assert mill.engine.requests == []
    assert redo("a.pdf", "--ocr-lang=de", "--ocr=force").returncode == 0
    assert [(each.ocr, each.languages) for each in mill.engine.requests] == [("force", ("de",))]


def unread(job, pages):
    return [Page(2, survey=Survey(inked=True)) if each.number == 2 else each for each in pages]


def fail_on_page_2(job, pages):
    if 2 in job.request.pages:
        fail(job, pages)


@pytest.mark.parametrize(
    ("content", "second_reading", "why"),
    [
        (holding({"b.pdf": make_pdf(encrypt="sesame")}), None, "its attachment b.pdf is locked"),
        (holding({"b.docx": sample("lease.docx")}), None, "earlier one: the attachment b.docx"),
        (holding({"b.pdf": make_pdf(2)}), fail_on_page_2, "The attachment b.pdf lacks page 2"),
        (holding({"b.pdf": make_pdf(2)}), unread, "In the attachment b.pdf, page 2"),
        (make_pdf(2), fail_on_page_2, "earlier one: page 2. The engine could not"),
        (make_pdf(2), unread, "earlier one: page 2. The page is not blank"),
    ],
    ids=["locked", "not accepted", "attached page fails", "attached scan", "page fails", "scan"],
)
def test_a_redo_that_would_lose_a_part_fails_and_keeps_the_result(
    mill, content, second_reading, why
):
    (passwords := mill.root / "passwords").write_text("sesame")
    mill.drop("a.pdf", content)
    mill.once(password_file=passwords, accept=EVERY_KIND)
    before = mill.result("a")
    mill.engine.on_convert = second_reading or mill.engine.on_convert
    flags = "a.pdf", "--allow-partial", "--chunk-pages=1"
    assert (redo(*flags).returncode, mill.result("a")) == (1, before)
    assert why in failures()["documents"][0]["reason"]
    assert json.loads(pdfmill("status", "a.pdf", "--json").stdout)[0]["pages"] == before["pages"]

    (mill.outputs / "a.json").unlink()
    assert redo(*flags).returncode == 0
    assert redo(*flags).returncode == 0  # It lacks nothing that the result now has.


def test_the_same_file_dropped_again_keeps_the_fuller_result(mill):
    (passwords := mill.root / "passwords").write_text("sesame")
    content = holding({"b.pdf": make_pdf(encrypt="sesame")})
    mill.drop("a.pdf", content)
    mill.once(password_file=passwords)
    before = mill.result("a")
    mill.drop("a.pdf", content)
    assert (mill.once().ok, mill.result("a")) == (1, before)
    assert (mill.files("input"), mill.files("outputs")) == ([], ["a.json"])
