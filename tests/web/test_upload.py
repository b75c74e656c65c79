import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor

from pdfmill.errors import StorageError
from pdfmill.web import guard, server, upload
from pdfmill.web.schemas import LoadedPage
from tests.support.batches import SEPARATOR, make_batch
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import FORM, FORM_END, form_start, refusal, serve
from tests.support.waiting import wait_for


def test_an_upload_needs_no_settle_wait_and_its_id_is_valid_at_once(mill):
    site = serve(mill, settle=3600)
    answer = site.upload(make_pdf(2), "report.pdf")
    assert answer.status_code == 202
    assert answer.headers["Location"] == f"/v1/documents/{answer.json()['id']}"
    assert site.get(answer.headers["Location"]).json()["doc"] == "report.pdf"
    mill.wait_for("DOC_DONE")
    assert (mill.completed / "report.pdf").read_bytes() == make_pdf(2)
    assert mill.files("input") == []


def test_an_id_outlasts_a_restart(mill):
    mill.hold()
    path = serve(mill).upload(make_pdf()).headers["Location"]
    mill.stop()
    mill.hold().set()
    assert serve(mill).get(f"{path}/result", wait=60).json()["markdown"].strip() == page_text(1)


def test_uploads_of_one_name_overwrite_nothing(mill):
    waiting = mill.drop("a.pdf", b"%PDF-1.4 still settling")
    site = serve(mill, settle=3600)
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda n: site.upload(make_pdf(label=f"n{n}"), wait=60), range(6)))
    for number, answer in enumerate(answers):
        assert page_text(1, f"n{number}") in answer.json()["markdown"]
    assert len(mill.files("completed")) == 6
    assert waiting.read_bytes() == b"%PDF-1.4 still settling"


def test_a_name_that_the_queue_still_holds_is_not_taken(mill):
    site = serve(mill)
    first = site.convert(b"not a PDF")
    with mill.service.intake.hold_still():  # Gone from the folder, but no scan has seen that.
        mill.service.intake.look = lambda now: None
        (mill.input / "a.pdf").unlink()
    second = site.upload(make_pdf()).json()
    assert second["doc"] == "a-2.pdf"
    assert second["id"] not in first


def test_odd_names_stay_inside_the_input_folder_and_convert(mill):
    site = serve(mill, ignore=("draft*",))
    for name in (b"../../x.pdf", b"..", b"draft.pdf", "ü".encode() * 400, b"caf\xe9.pdf"):
        body = form_start(name) + make_pdf() + FORM_END
        answer = site.post("/v1/documents?wait=60", data=body, headers={"Content-Type": FORM})
        assert answer.status_code == 200
    *plain, long = mill.files("completed")
    assert plain == ["café.pdf", "upload-draft.pdf", "upload.pdf", "x.pdf"]
    assert long.startswith("üüü")
    assert not (mill.root.parent / "x.pdf").exists()


def test_a_name_that_dotnet_sends_in_two_spellings_is_read_from_the_exact_one(mill):
    both = b"\"=?utf-8?B?Y2Fmw6kucGRm?=\"; filename*=utf-8''caf%C3%A9.pdf"
    body = form_start(b"NAME").replace(b'"NAME"', both) + make_pdf() + FORM_END
    answer = serve(mill).post("/v1/documents", data=body, headers={"Content-Type": FORM})
    assert answer.json()["doc"] == "café.pdf"


def test_an_upload_is_refused_if_every_name_for_it_is_ignored(mill):
    assert refusal(serve(mill, ignore=("*.pdf",)).upload(make_pdf())) == (400, "bad_request")
    assert mill.files("input") == []


def test_the_body_reaches_the_disk_as_it_comes_and_a_broken_upload_leaves_nothing(mill):
    with serve(mill).begin_upload(2**24) as connection:
        connection.send(form_start() + b"x" * 2**20)
        wait_for(lambda: any(file.stat().st_size > 2**19 for file in mill.input.iterdir()))
        assert [name[0] for name in mill.files("input")] == ["."]
    wait_for(lambda: not mill.files("input"))
    assert not mill.events.named("DOC_QUEUED") + mill.events.named("INTERNAL_ERROR")


def test_the_size_limit_is_exact_and_a_stated_excess_is_refused_before_the_body(mill):
    pdf = make_pdf()
    site = serve(mill, max_size=len(pdf))
    with site.begin_upload(2**40) as connection:
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)["code"]) == (413, "too_large")
    assert refusal(site.upload(pdf + b"\n")) == (413, "too_large")
    for start in (form_start(), form_start().replace(b'"file"', b'"other"')):
        unstated = iter([start, *[b"x" * 2**16] * 64, FORM_END])
        answer = site.post("/v1/documents", data=unstated, headers={"Content-Type": FORM})
        assert refusal(answer) == (413, "too_large")
    assert mill.files("input") == []
    assert site.upload(pdf, wait=60).status_code == 200


def test_a_client_that_sends_all_before_it_reads_still_learns_why_it_was_refused(mill):
    headers = {"Content_Type": FORM, "Content_Length": 2**24, "Connection": "close"}
    with serve(mill, max_size=1000).begin("POST", "/v1/documents", **headers) as connection:
        connection.send(bytes(2**24))
        assert json.load(connection.getresponse())["code"] == "too_large"


def test_a_full_disk_is_refused_before_the_body_or_as_soon_as_it_shows(mill, monkeypatch):
    site = serve(mill)
    with monkeypatch.context() as patch:
        patch.setattr(upload, "free_bytes", lambda _: 1000)
        with site.begin_upload(2000) as connection:
            assert connection.getresponse().status == 507

    def no_space(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(upload.Draft, "commit", no_space)
    assert refusal(site.upload(make_pdf())) == (507, "disk_full")
    assert mill.files("input") == []


def test_an_upload_that_cannot_be_recorded_or_stored_is_unavailable(mill, monkeypatch):
    site = serve(mill)

    def refuse(*_, **__):
        raise StorageError("Cannot use the queue.")

    monkeypatch.setattr(mill.service.intake, "admit", refuse)
    assert refusal(site.upload(make_pdf())) == (503, "unavailable")
    mill.input.rmdir()  # It would raise if the file had been left.
    assert refusal(site.upload(make_pdf())) == (503, "unavailable")
    assert not mill.input.exists()


def test_a_stalled_upload_is_dropped(mill, monkeypatch):
    monkeypatch.setattr(guard, "STALL", 0.01)
    with serve(mill).begin_upload(1000) as connection:
        assert connection.getresponse().status == 408
    assert mill.files("input") == []


def test_too_many_uploads_are_refused_while_health_answers(mill, monkeypatch):
    monkeypatch.setattr(upload, "MOST_UPLOADS", 1)
    site = serve(mill)
    with site.begin_upload(1000):
        wait_for(lambda: mill.files("input"))
        assert refusal(site.upload(make_pdf())) == (429, "busy")
        assert site.get("/healthz").status_code == 200
    wait_for(lambda: site.upload(make_pdf()).status_code == 202)


def test_a_wrong_form_is_explained_and_leaves_nothing(mill):
    site, pdf = serve(mill), make_pdf()
    as_form = {"headers": {"Content-Type": FORM}}
    for status, words, options in [
        (415, "not multipart", {"data": pdf}),
        (415, "not multipart", {"json": {"url": "https://example.com/a.pdf"}}),
        (400, "no boundary", {"data": pdf, "headers": {"Content-Type": "multipart/form-data"}}),
        (400, "no file", {"files": {"pdf": pdf}}),
        (400, "text, not a file", {"files": {"file": (None, "a.pdf")}}),
        (400, "more than one", {"files": [("file", pdf), ("file", pdf)]}),
        (400, "last boundary", {"data": form_start() + pdf, **as_form}),
        (400, "malformed", {"data": b"--edge\r\nno header\r\n", **as_form}),
    ]:
        answer = site.post("/v1/documents", **options)
        assert answer.status_code == status
        assert words in answer.json()["message"]
    assert mill.files("input") == []
    with_more = site.post("/v1/documents?wait=60", files={"file": pdf, "z": b"z"}, data={"a": "b"})
    assert (mill.completed / with_more.json()["completed_file"]).read_bytes() == pdf


def test_open_webui_gets_the_pages_of_a_file_that_is_kept_like_any_upload(mill):
    site = serve(mill, http_key="open-sesame", max_size=5000)
    headers = {"Authorization": "Bearer open-sesame", "X-Filename": "..%2Fr%C3%A9sum%C3%A9%201.pdf"}

    def process(content):
        return site.request("PUT", "/process", data=content, headers=headers)

    pages = process(make_pdf(2)).json()
    assert [page["page_content"] for page in pages] == [page_text(1), page_text(2)]
    assert [LoadedPage(**page).model_dump() for page in pages] == pages
    expected = {"source": "résumé 1.pdf", "page": 1, "page_label": "2", "total_pages": 2}
    assert expected.items() <= pages[1]["metadata"].items()
    assert refusal(process(bytes(5001))) == (413, "too_large")
    assert (mill.files("input"), mill.files("completed")) == ([], ["résumé 1.pdf"])
    assert refusal(process(b"plain text")) == (422, "not_pdf")


def test_open_webui_gets_an_error_and_no_202_if_pdfmill_stops_first(mill, monkeypatch):
    monkeypatch.setattr(server, "_GRACE", 60)
    mill.hold()
    with serve(mill).begin("PUT", "/process", Content_Length=len(make_pdf())) as connection:
        connection.send(make_pdf())
        mill.wait_for("DOC_QUEUED")
        mill.stop()
        assert connection.getresponse().status == 503
    assert mill.files("input") == ["upload.pdf"]


def test_a_batch_leads_to_its_parts_and_open_webui_gets_their_pages(mill):
    site = serve(mill, split="PATCHT")
    answer = site.request("PUT", "/process", data=make_batch("a", SEPARATOR, "b"))
    assert [page["page_content"] for page in answer.json()] == [page_text(1, n) for n in "ab"]
    batch = answer.headers["Location"]
    assert site.get(batch).json()["batch"]
    parts = site.get(f"{batch}/parts").json()["parts"]
    assert [part["doc"] for part in parts] == ["upload-part1.pdf", "upload-part2.pdf"]
