"""Clearing a failure: dismissing it, and retrying it with a password."""

import io
from zipfile import ZipFile

import pytest

from tests.support.command import pdfmill
from tests.support.kinds import EVERY_KIND, holding
from tests.support.pdfs import make_pdf, page_text
from tests.support.site import refusal, serve

PASSWORD = "open-sésame"


def test_a_dismissed_failure_leaves_the_list_for_good_and_keeps_its_file(mill):
    site = serve(mill)
    path = site.convert(b"not a PDF")
    for _ in range(2):
        assert site.post(f"{path}/dismiss").json()["state"] == "dismissed"
    mill.stop()
    site = serve(mill)
    good = site.convert(make_pdf(), "good.pdf")
    assert site.get("/v1/status").json()["failed"] == {"total": 0, "documents": []}
    assert site.get("/v1/documents", state="failed").json()["total"] == 0
    [listed] = site.get("/v1/documents", state="dismissed").json()["documents"]
    assert listed["error"]["code"] == "not_pdf"
    assert refusal(site.get(f"{path}/result")) == (422, "not_pdf")
    assert site.get(f"{path}/source").content == (mill.input / "a.pdf").read_bytes() == b"not a PDF"
    assert refusal(site.post(f"{good}/dismiss")) == (409, "not_failed")
    assert site.post(f"{path}/retry").status_code == 202
    site.wait_until(path, state="failed")


def test_a_locked_pdf_is_retried_with_a_password_that_is_written_nowhere(mill):
    site = serve(mill)
    path = site.convert(make_pdf(encrypt=PASSWORD))
    assert refusal(site.get(f"{path}/result")) == (422, "needs_password")
    answers = [site.post(f"{path}/retry", json={"password": "wrong-guess"})]
    assert refusal(site.get(f"{path}/result", wait=60)) == (422, "needs_password")
    as_curl_sends_it = {"Content-Type": "application/x-www-form-urlencoded"}
    body = f'{{"password": "{PASSWORD}"}}'.encode()
    answers.append(site.post(f"{path}/retry", data=body, headers=as_curl_sends_it))
    answers.append(site.get(f"{path}/result", wait=60))
    assert page_text(1) in answers[-1].json()["markdown"]
    assert site.get(f"{path}/pages/1/image", width=100).ok
    written = [path.read_bytes() for path in mill.root.rglob("*") if path.is_file()]
    for text in (*written, *(answer.content for answer in answers), str(mill.events).encode()):
        assert b"open-s" not in text
        assert b"wrong-guess" not in text

    mill.stop()
    assert refusal(serve(mill).get(f"{path}/pages/1/image")) == (422, "needs_password")


def test_a_wrong_body_is_refused_without_being_quoted(mill):
    site = serve(mill)
    retry = f"{site.convert(b'')}/retry"
    for body in (
        '{"password": ["secret"]}',
        '{"password": "secret',
        '"secret"',
        b"\xffsecret",
        "[" * 9999,
        '{"password": "secret\\ud800"}',
    ):
        answer = site.post(retry, data=body)
        assert refusal(answer) == (400, "bad_request")
        assert "secret" not in answer.text
    assert refusal(site.post(retry, data=b" " * 2**17)) == (413, "too_large")
    assert len(mill.events.named("DOC_FAILED")) == 1


def test_a_failed_redo_shows_beside_its_result_and_a_retry_takes_a_password(mill):
    (passwords := mill.root / "passwords").write_text("sesame")
    site = serve(mill, password_file=passwords)
    path = site.convert(holding({"b.pdf": make_pdf(encrypt="sesame")}))
    passwords.write_text("")
    assert pdfmill("redo", "a.pdf").returncode == 1
    failed = site.get(path).json()
    assert (failed["state"], failed["output"]) == ("done", "a.json")
    assert failed["error"]["code"] == "needs_password"
    assert site.get("/v1/documents", failures="true").json()["documents"] == [failed]

    go = mill.hold()
    waiting = site.post(f"{path}/retry", json={"password": "sesame"}).json()
    assert (waiting["state"], waiting["output"], waiting["error"]) == ("queued", "a.json", None)
    go.set()
    assert site.wait_until(path, state="done")["error"] is None


@pytest.mark.parametrize("accept", [("pdf",), EVERY_KIND])
def test_a_kind_that_is_never_read_is_named_with_what_to_save_it_as(mill, accept):
    with ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("xl/workbook.bin", "")
    site = serve(mill, accept=accept)
    for name, content, advice in [
        ("a.zip", archive.getvalue(), "archives (.zip), so unpack it"),
        ("a.zip", archive.getvalue(), "archives (.zip), so unpack it"),  # It gains a number.
        ("a.xlsb", archive.getvalue(), "(.xlsb), so save it as a PDF or an .xlsx file"),
        ("a.PUB", b"\xd0\xcf\x11\xe0" + bytes(2000), "(.pub), so save or print it as a PDF"),
    ]:
        assert advice in site.get(site.convert(content, name)).json()["error"]["reason"]
    result = site.get(f"{site.convert(holding({'b.zip': archive.getvalue()}))}/result").json()
    assert "left out. pdfmill does not read archives" in result["warnings"][0]["message"]
    assert site.get(site.convert(make_pdf(), "truly a PDF.pub")).json()["state"] == "done"
