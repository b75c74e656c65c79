"""What needs a look: results with a warning that nobody has accepted."""

import json

from pdfmill.model import Survey
from pdfmill.plugin import Block, Page
from tests.support.command import pdfmill
from tests.support.pdfs import make_pdf
from tests.support.site import refusal, serve


def reads(text):
    """An engine's script: page 1 has this text, and nothing comes of page 2."""
    first = Page(1, (Block("paragraph", text),), 595, 842, survey=Survey(len(text), inked=True))
    return lambda job, pages: [first, Page(2, (), survey=Survey(inked=True))]


def doubtful():
    status = json.loads(pdfmill("status", "--json").stdout)["doubtful"]
    assert status["total"] == len(status["documents"])
    return [(each["doc"], each["doubts"]) for each in status["documents"]]


def test_a_result_stays_accepted_through_restarts_and_drops_until_its_text_changes(mill):
    def drop_again():
        mill.drop("a.pdf", make_pdf(2))
        mill.once()

    mill.engine.on_convert = reads("The first reading.")
    drop_again()
    drop_again()
    assert doubtful() == [("a.pdf", ["no_text"])]
    assert pdfmill("dismiss", "a.pdf").stdout == "Accepted a.pdf\n"
    drop_again()
    pdfmill("redo", "a.pdf", "--engine=stub")
    assert doubtful() == []
    mill.engine.on_convert = reads("Another reading.")
    pdfmill("redo", "a.pdf", "--engine=stub")
    assert doubtful() == [("a.pdf", ["no_text"])]


def test_doubts_are_counted_listed_by_folder_and_kind_accepted_and_redone(mill):
    mill.engine.on_convert = reads("The first reading.")
    mill.configure("[folders.hr]\nhard_engine = 'builtin'")
    site = serve(mill, ocr="off")
    top, hr = (site.upload(make_pdf(2), folder=f, wait=60).headers["Location"] for f in ("", "hr"))
    assert "pdfmill_doubtful_documents 2.0" in site.get("/metrics").text
    kinds = {"no_text": 1}
    assert site.get("/page/doubts").json() == [{"folder": f, "kinds": kinds} for f in ("", "hr")]
    for query, total in ({"folder": "/", "doubt": "no_text"}, 1), ({"doubt": "no"}, 0):
        assert site.get("/v1/documents", **query).json()["total"] == total

    hard = {"json": {"using": "hard_engine"}}
    assert refusal(site.post(f"{top}/redo", **hard)) == (409, "not_redoable")
    assert site.post(f"{top}/dismiss").json()["doubts"] == []
    assert site.post(f"{hr}/redo", **hard).status_code == 202
    site.wait_until(hr, state="done", doubts=[])
    assert mill.result("hr/a")["engine"]["name"] == "builtin"
    assert site.post(f"{top}/redo", json={"using": "ocr"}).status_code == 202
    site.wait_until(top, state="done", doubts=[])
    assert mill.engine.requests[-1].ocr == "force"
