"""The route's own part. tests/service/download has the rules on hosts."""

import pytest

from pdfmill.service.download import hosts
from tests.support.fake_host import FakeHost, Request
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import refusal, serve


@pytest.fixture
def host():
    with FakeHost() as host:
        host.pages = dict.fromkeys(("/report.pdf", "/report.pdf?token=secret"), make_pdf())
        host.address = host.url.removeprefix("http://")
        yield host


def fetch(site, url, **parameters):
    return site.post("/v1/fetch", json={"url": url}, params=parameters)


def test_a_url_is_answered_as_an_upload_is(mill, host):
    go, site = mill.hold(), serve(mill, fetch_from=[host.address], settle=3600)
    answer = fetch(site, f"{host.url}/report.pdf?token=secret")
    assert (answer.status_code, answer.json()["doc"]) == (202, "report.pdf")
    assert answer.headers["Location"] == f"/v1/documents/{answer.json()['id']}"
    assert (mill.input / "report.pdf").read_bytes() == make_pdf()
    go.set()
    assert page_text(1) in fetch(site, f"{host.url}/report.pdf", wait=60).json()["markdown"]
    assert "secret" not in str(mill.events)


def test_a_malformed_content_disposition_costs_only_the_name(mill, host):
    both = "attachment; filename*=UTF-8''a.pdf; filename*0=b.pdf"
    host.pages["/get"] = lambda request: request.answer(make_pdf(), Content_Disposition=both)
    answer = fetch(serve(mill, fetch_from=[host.address]), f"{host.url}/get")
    assert (answer.status_code, answer.json()["doc"]) == (202, "get.pdf")


def test_with_no_host_named_nothing_is_asked(mill, host):
    answer = fetch(serve(mill), f"{host.url}/report.pdf")
    assert refusal(answer) == (403, "forbidden")
    assert "--fetch-from" in answer.json()["message"]
    assert host.asked == []


def test_each_fault_has_its_own_refusal_and_leaves_nothing(mill, host, monkeypatch):
    site = serve(mill, fetch_from=[host.address], max_size=5000)
    host.pages |= {"/login": b"<html>Log in</html>", "/big": bytes(5001), "/slow": Request.hang}
    with FakeHost() as other:
        for url, refused, words in [
            (f"{host.url}/missing", (502, "fetch_failed"), "404"),
            (f"{host.url}/login", (502, "fetch_failed"), "login page"),
            (f"{host.url}/big", (413, "too_large"), "--max-size"),
            (f"{other.url}/a.pdf", (403, "forbidden"), "--fetch-from"),
            ("report.pdf", (400, "bad_request"), "URL"),
            (None, (400, "bad_request"), "`url`"),
        ]:
            answer = fetch(site, url)
            assert refusal(answer) == refused
            assert words in answer.json()["message"]
        assert other.asked == []
    monkeypatch.setattr(hosts, "STALL_SECS", 0.05)
    assert refusal(fetch(site, f"{host.url}/slow")) == (504, "fetch_stalled")
    assert mill.files("input") == []
