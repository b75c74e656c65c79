import json

import pytest

from pdfmill.commands.mcp import tools
from pdfmill.errors import ConfigError
from tests.support.fees import FEES, print_fees
from tests.support.pdfs import make_pdf


@pytest.fixture
def lease(mill):
    print_fees(mill)
    mill.drop("a.pdf", make_pdf(2))
    mill.once(ocr="off", search=True)
    with mill.open() as service:
        yield tools.Tools(service.settings, service.queue)


def test_long_answers_come_in_parts_that_add_up(mill, lease, monkeypatch):
    monkeypatch.setattr(tools, "MOST_CHARACTERS", 40)
    texts, rest = {1: "", 2: ""}, {"first_page": 1}
    while rest:
        answer = lease.read_pages("a.pdf", last_page=2, **rest)
        assert sum(len(page["text"]) for page in answer["pages"]) <= 40
        for page in answer["pages"]:
            texts[page["first_page"]] += page["text"]
        rest = answer["next"]
    result = mill.result("a")
    assert texts == {
        s["page"]: result["markdown"][s["start"] : s["end"]] for s in result["page_map"]
    }
    first = lease.read_table("a.json")
    second = lease.read_table("a.json", offset=first["next_offset"])
    assert (first["rows"] + second["rows"], second["next_offset"]) == (FEES[1:], None)


def test_an_answer_carries_the_warnings_of_its_own_page(mill, lease):
    notices = [{"code": "garbled", "page": page, "message": "Check it."} for page in (1, 2)]
    (mill.outputs / "a.json").write_text(json.dumps(mill.result("a") | {"warnings": notices}))
    [hit], [page] = lease.search("rent")["hits"], lease.read_pages("a.pdf", 2)["pages"]
    for answer in (hit, page, lease.read_table("a.pdf")):
        assert (answer["file"], answer["first_page"]) == ("a.pdf", 2)
        assert answer["warnings"] == notices[1:]


def test_it_opens_nothing_but_results(mill, lease):
    other = mill.root / "other.json"
    other.write_bytes((mill.outputs / "a.json").read_bytes())
    for name in ("../other.json", str(other), "a\0"):
        with pytest.raises(ConfigError, match="No one document"):
            lease.read_pages(name)
    (mill.completed / "a.pdf").write_bytes(make_pdf(2, "another"))
    with pytest.raises(ConfigError, match="original"):
        lease.picture("a.pdf", 1)
