import json
import threading

from pdfmill.web import server, waiting
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import FORM_END, form_start, refusal, serve
from tests.support.waiting import wait_for

BODY = form_start() + make_pdf() + FORM_END


def test_wait_answers_with_the_result_as_soon_as_there_is_one(mill, monkeypatch):
    monkeypatch.setattr(waiting, "_LOOK_EVERY", 3600)
    answer = serve(mill).upload(make_pdf(3), wait=3600)
    assert answer.status_code == 200
    assert answer.content == (mill.outputs / "a.json").read_bytes()
    assert answer.headers["Location"].endswith(mill.wait_for("DOC_DONE")[0]["id"])


def test_a_wait_that_runs_out_gives_the_id_to_go_on_with(mill):
    go, site = mill.hold(), serve(mill)
    answer = site.upload(make_pdf(), wait=0.01)
    assert answer.status_code == 202
    result = f"/v1/documents/{answer.json()['id']}/result"
    assert refusal(site.get(result)) == refusal(site.get(result, wait=0.01)) == (409, "not_ready")
    go.set()
    assert page_text(1) in site.get(result, wait=60).json()["markdown"]


def test_waiting_for_a_document_that_fails_gives_its_code_and_cure(mill):
    answer = serve(mill).upload(b"<html>Log in</html>", wait=60)
    assert refusal(answer) == (422, "not_pdf")
    assert "Save or print it as a PDF" in answer.json()["message"]
    assert answer.json()["id"] == mill.wait_for("DOC_FAILED")[0]["id"]


def test_what_a_client_waits_for_goes_ahead_of_the_backlog(mill):
    go, site = mill.hold(), serve(mill, max_inflight=1)
    paths = [site.upload(make_pdf(label=n), f"{n}.pdf").headers["Location"] for n in "abcde"]
    mill.wait_for("SUBMIT")
    site.get(f"{paths[-1]}/result", wait=0.01)
    site.upload(make_pdf(), "urgent.pdf", wait=0.01)
    wait_for(lambda: sum(bool(a.waiting and a.document.priority) for a in window(mill)) == 2)
    go.set()
    order = [event["doc"].removesuffix(".pdf") for event in mill.wait_for("SUBMIT", 6)]
    assert order == ["a", "e", "urgent", "b", "c", "d"]


def window(mill):
    return mill.service.dispatcher.runs


def test_known_content_comes_back_while_every_slot_is_busy(mill):
    site = serve(mill, max_inflight=1)
    assert not site.upload(make_pdf(), wait=60).json()["cached"]
    mill.hold()
    for label in "bcde":
        site.upload(make_pdf(label=label), f"{label}.pdf")
    assert site.upload(make_pdf(), wait=60).json()["cached"]
    assert site.wait_until(site.upload(make_pdf()).headers["Location"], state="done")["cached"]


def test_too_many_waiting_are_refused_at_once_and_one_that_leaves_frees_its_place(
    mill, monkeypatch
):
    monkeypatch.setattr(waiting, "MOST_WAITING", 1)
    monkeypatch.setattr(waiting, "_LOOK_EVERY", 0.02)
    mill.hold()
    site = serve(mill)
    with site.begin_upload(len(BODY), "?wait=3600") as connection:
        connection.send(BODY)
        mill.wait_for("DOC_QUEUED")
        refused = site.upload(make_pdf(), wait=3600)
        assert refusal(refused) == (429, "busy")
        assert refused.headers["Retry-After"]
        assert mill.files("input") == ["a.pdf"]
        for path in ("/healthz", "/metrics", "/v1/status"):
            assert site.get(path).status_code == 200
        assert site.upload(make_pdf()).status_code == 202
    wait_for(lambda: site.upload(make_pdf(), wait=0.01).status_code == 202)


def test_health_answers_while_every_request_that_needs_the_queue_is_stuck(mill):
    site = serve(mill)
    wait_for(lambda: site.get("/readyz").ok)
    with mill.service.queue.database.transaction():
        stuck = [threading.Thread(target=site.get, args=["/v1/status"]) for _ in range(20)]
        for thread in stuck:
            thread.start()
        wait_for(lambda: sum(each.name == "request" for each in threading.enumerate()) >= 16)
        assert site.get("/healthz").ok
        assert site.get("/readyz").ok
    for thread in stuck:
        thread.join()


def test_stopping_answers_those_who_wait_with_their_ids(mill, monkeypatch):
    monkeypatch.setattr(server, "_GRACE", 60)
    mill.hold()
    with serve(mill).begin_upload(len(BODY), "?wait=3600") as connection:
        connection.send(BODY)
        [queued] = mill.wait_for("DOC_QUEUED")
        mill.stop()
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)["id"]) == (202, queued["id"])
