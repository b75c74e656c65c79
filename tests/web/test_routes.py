import re
from pathlib import Path

from pdfmill.errors import AttemptError, UnavailableError
from pdfmill.model import Page, Survey
from pdfmill.service.report import live
from pdfmill.store.erase import erase
from pdfmill.web.refusals import REFUSALS
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import refusal, serve
from tests.support.waiting import wait_for


def test_a_document_shows_its_progress_by_chunk(mill):
    def hold_after_first(job, pages):
        wait_for(lambda: pages[0].number == 1 or job.cancel.is_set())

    mill.engine.on_convert = hold_after_first
    site = serve(mill, chunk_pages=2, max_inflight=1)
    path = site.upload(make_pdf(5)).headers["Location"]
    document = site.wait_until(path, pages_done=2, chunks_running=1, chunks_done=1)
    assert (document["state"], document["pages"], document["chunks"]) == ("converting", 5, 3)
    [running] = wait_for(lambda: site.get("/v1/status").json()["converting"])
    assert [(c["first_page"], c["last_page"]) for c in running["chunks"]] == [(3, 4)]


def test_a_page_comes_with_its_own_text_and_warnings(mill):
    lost = Page(2, survey=Survey(inked=True))
    mill.engine.on_convert = lambda job, pages: [lost if p.number == 2 else p for p in pages]
    site = serve(mill, ocr="off")
    path = site.convert(make_pdf(3))
    third, second = (site.get(f"{path}/pages/{n}").json() for n in (3, 2))
    assert (third["markdown"].strip(), third["pages"], third["warnings"]) == (page_text(3), 3, [])
    assert [warning["page"] for warning in second["warnings"]] == [2]
    for number in (0, 4, -1, 10**30):
        assert refusal(site.get(f"{path}/pages/{number}")) == (404, "not_found")
    assert refusal(site.get(f"{path}/pages/three")) == (400, "bad_request")


def test_a_deleted_result_is_gone_even_when_another_document_has_its_name(mill):
    site = serve(mill)
    first = site.convert(make_pdf(label="first"))
    (mill.outputs / "a.json").unlink()
    (mill.completed / "a.pdf").unlink()
    assert refusal(site.get(f"{first}/result")) == (410, "gone")
    second = site.convert(make_pdf(label="second"))
    assert site.get(second).json()["output"] == "a.json"
    for part in ("result", "pages/1"):
        assert refusal(site.get(f"{first}/{part}")) == (410, "gone")
        assert "second" in site.get(f"{second}/{part}").json()["markdown"]
    mill.outputs.rename(mill.root / "unmounted")
    assert refusal(site.get(f"{second}/result")) == (503, "unavailable")


def test_an_erased_document_is_gone_and_not_merely_unknown(mill):
    site = serve(mill)
    path = site.convert(make_pdf())
    queue = mill.service.queue
    erase(queue.database, queue.documents.in_state("done"))
    for part in ("", "/result", "/pages/1"):
        assert refusal(site.get(path + part)) == (410, "gone")


def test_a_withdrawn_document_has_no_result(mill):
    mill.hold()
    site = serve(mill)
    path = site.upload(make_pdf()).headers["Location"]
    (mill.input / "a.pdf").unlink()
    site.wait_until(path, state="withdrawn")
    assert refusal(site.get(f"{path}/result")) == (410, "gone")


def test_the_earlier_result_is_served_during_a_redo(mill):
    site = serve(mill)
    path = site.convert(make_pdf())
    queue = mill.service.queue
    document = queue.documents.get(site.get(path).json()["id"])
    mill.hold()
    queue.pages.discard(document.sha256)
    assert queue.documents.redo(document)
    assert site.get(f"{path}/result").status_code == 200


def test_retry_brings_a_failed_document_back_under_its_id(mill):
    def fail(job, pages):
        raise AttemptError("engine_error")

    mill.engine.on_convert = fail
    site = serve(mill, retries=0, failed=mill.root / "failed")
    path = site.convert(make_pdf())
    assert site.get(path).json()["error"]["code"] == "engine_error"
    assert refusal(site.get(f"{path}/pages/1")) == (422, "engine_error")
    mill.hold().set()
    assert site.post(f"{path}/retry").status_code == 202
    assert site.wait_until(path, state="done")["error"] is None
    assert refusal(site.post(f"{path}/retry")) == (409, "not_failed")

    lost = site.convert(b"", "empty.pdf")
    (mill.root / "failed/empty.pdf").unlink()
    assert refusal(site.post(f"{lost}/retry")) == (410, "gone")


def test_the_list_is_searched_filtered_and_paged(mill):
    site = serve(mill)
    for name in ("one", "two", "three"):
        site.convert(make_pdf(), f"{name}.pdf")
    mill.drop("t\udce9.pdf", b"not a PDF")
    mill.wait_for("DOC_FAILED")

    def listed(**parameters):
        found = site.get("/v1/documents", **parameters).json()
        return [each["doc"][:-4] for each in found["documents"]], found["total"], found["next"]

    names, total, following = listed(limit=3)
    assert (names, total) == (["t\\xe9", "three", "two"], 4)
    assert listed(limit=3, before=following) == (["one"], 4, None)
    assert listed(q="T", state="done") == (["three", "two"], 2, None)
    assert listed(state="done,failed")[1] == listed(state=["done", "failed"])[1] == 4
    assert listed(q="t\0w")[0] == ["two"]


def test_a_search_takes_no_turn_on_the_connection_that_conversions_use(mill):
    site = serve(mill)
    site.convert(make_pdf(), "one.pdf")
    with mill.service.queue.database.snapshot():
        assert site.get("/v1/documents", q="one").json()["total"] == 1


def test_every_error_is_json_and_a_wrong_parameter_is_named(mill, monkeypatch):
    site = serve(mill)
    for name, value in [("limit", 0), ("limit", "²"), ("before", 10**30), ("state", "late")]:
        answer = site.get("/v1/documents", **{name: value})
        assert refusal(answer) == (400, "bad_request")
        assert name in answer.json()["message"]
    for wait in ("-1", "nan", "soon", "", "3601"):
        assert refusal(site.upload(make_pdf(), wait=wait)) == (400, "bad_request")
    for path in ("/v1/documents/0/result", "/v2", "/static/routes.py", "/static/..%2Fguard.py"):
        assert refusal(site.get(path)) == (404, "not_found")
    answer = site.request("DELETE", "/v1/documents")
    assert refusal(answer) == (405, "method_not_allowed")
    assert set(answer.headers["Allow"].split(", ")) == {"GET", "HEAD", "POST"}

    monkeypatch.setattr(live, "recorded", None)
    assert refusal(site.get("/v1/status")) == (500, "server_error")
    assert [event["part"] for event in mill.events.named("INTERNAL_ERROR")] == ["web"]


def test_an_outage_is_not_ready_but_healthy_and_only_a_stall_is_not(mill, monkeypatch):
    def away():
        raise UnavailableError("Cannot reach the server docling.internal.")

    mill.engine.on_identify = away
    site = serve(mill)
    mill.wait_for("PAUSED")
    answer = site.get("/readyz")
    assert refusal(answer) == (503, "unavailable")
    assert "engine" in answer.text
    assert "docling.internal" not in answer.text
    assert site.get("/healthz").json() == {"status": "ok"}
    monkeypatch.setattr(mill.service.loops, "stuck", lambda now: ["publisher"])
    assert refusal(site.get("/healthz")) == (503, "unavailable")


def test_the_description_and_the_manual_have_every_route_and_refusal(mill):
    described = serve(mill).get("/v1/openapi.json").json()
    operations = {
        f"{method.upper()} {path}": operation
        for path, methods in described["paths"].items()
        for method, operation in methods.items()
    }
    manual = (Path(__file__).parents[2] / "docs/web.md").read_text()
    assert set(re.findall(r"`((?:GET|POST|PUT) /[^`?]*)", manual)) == set(operations)
    assert all(f"`{code}`" in manual for code in REFUSALS.keys() - {"failed"})
    statuses = {int(status) for each in operations.values() for status in each["responses"]}
    assert statuses == {200, 202, *(each.status for each in REFUSALS.values())} - {405, 500}
    assert "422" not in operations["GET /v1/documents"]["responses"]
    assert operations["GET /v1/documents/{id}/result"]["operationId"] == "getResult"
    assert {"Document", "Error", "Page", "Result", "Status"} <= {
        *described["components"]["schemas"]
    }


def test_head_answers_as_get_does_without_the_body(mill):
    site = serve(mill)
    path = f"{site.convert(make_pdf())}/result"
    head = site.request("HEAD", path)
    assert (head.status_code, head.content) == (200, b"")
    assert int(head.headers["Content-Length"]) == len(site.get(path).content)


def test_the_list_has_the_queue_in_its_order_and_results_with_warnings(mill):
    lost = Page(2, survey=Survey(inked=True))
    mill.engine.on_convert = lambda job, pages: [lost if p.number == 2 else p for p in pages]
    site = serve(mill, ocr="off", max_inflight=1)
    site.convert(make_pdf(1), "sound.pdf")
    site.convert(make_pdf(2), "doubtful.pdf")
    mill.hold()
    for name in "abcd":
        site.upload(make_pdf(label=name), f"{name}.pdf")
    mill.wait_for("SUBMIT", 3)

    def listed(**parameters):
        return [each["doc"] for each in site.get("/v1/documents", **parameters).json()["documents"]]

    assert listed(warnings="true") == ["doubtful.pdf"]
    assert listed(state="queued", order="queue") == ["b.pdf", "c.pdf", "d.pdf"]


def test_the_trends_hold_the_pages_and_the_memory_of_the_last_minutes(mill):
    site = serve(mill)
    site.convert(make_pdf(4))
    for span, bars in (("hour", 60), ("day", 48)):
        trends = site.get("/page/trends", span=span).json()
        assert (len(trends["pages"]), len(trends["memory"])) == (bars, bars)
        assert sum(trends["pages"][-3:]) == 4
    peaks = wait_for(lambda: list(filter(None, site.get("/page/trends").json()["memory"])))
    assert max(peaks) <= site.get("/page/trends").json()["memory_limit"]


def test_passages_keep_to_the_limit_and_name_their_pages(mill):
    site = serve(mill)
    path = f"{site.convert(make_pdf(3))}/passages"
    [whole] = site.get(path).json()["passages"]
    assert (whole["first_page"], whole["last_page"], whole["headings"]) == (1, 3, [])
    short = site.get(path, max_chars=40).json()["passages"]
    assert [(p["text"], p["first_page"]) for p in short] == [(page_text(n), n) for n in (1, 2, 3)]
    assert refusal(site.get(path, max_chars=0)) == (400, "bad_request")
