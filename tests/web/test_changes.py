import json

from pdfmill.web import waiting
from pdfmill.web.routes import changes
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_feed_is_what_the_command_prints_and_goes_on_from_a_cursor(mill, monkeypatch):
    monkeypatch.setattr(changes, "_BATCH", 2)
    site = serve(mill)
    for name in "abc":
        site.convert(make_pdf(label=name), f"{name}.pdf")
    answer = site.get("/v1/changes")
    assert answer.headers["Content-Type"] == "application/x-ndjson"
    first, *later = lines(answer.text)
    assert [first, *later] == lines(pdfmill("changes").stdout)
    assert [change["output"] for change in later] == ["b.json", "c.json"]
    assert lines(site.get("/v1/changes", after=first["cursor"]).text) == later
    assert site.get("/v1/changes", after=later[-1]["cursor"], wait=0.01).text == ""

    assert pdfmill("forget", "--yes", "a.pdf").returncode == 0
    [gone] = lines(site.get("/v1/changes", after=later[-1]["cursor"]).text)
    assert (gone["op"], gone["key"]) == ("delete", first["key"])


def test_a_waiting_reader_is_answered_at_the_first_change(mill, monkeypatch):
    monkeypatch.setattr(waiting, "_LOOK_EVERY", 3600)
    site = serve(mill)
    with site.begin("GET", "/v1/changes?wait=3600") as connection:
        site.upload(make_pdf())
        assert [change["op"] for change in lines(connection.getresponse().read())] == ["put"]


def test_a_cursor_that_cannot_be_honoured_is_refused(mill):
    site = serve(mill)
    site.convert(make_pdf())
    [change] = lines(site.get("/v1/changes").text)
    assert refusal(site.get("/v1/changes", after="nonsense", wait=60)) == (400, "bad_request")
    mill.stop()
    answer = serve(mill, state=mill.root / "other").get("/v1/changes", after=change["cursor"])
    assert refusal(answer) == (410, "gone")
    assert "anew" in answer.json()["message"]
