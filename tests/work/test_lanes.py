"""Which engine reads which page."""

import io
from pathlib import Path

import pypdf
import pytest

from pdfmill.errors import ConfigError, UnavailableError
from pdfmill.model import Step
from pdfmill.pauses import Pauses
from pdfmill.work import lanes
from pdfmill.work.lanes import Lanes
from pdfmill.work.planner import Route
from tests.support.pdfs import make_pdf

ROOT = Path(__file__).parents[2]
EASY = Step("builtin", "off")


def with_a_table_on_page_2():
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf(2))), io.BytesIO()
    writer.insert_page(pypdf.PdfReader(ROOT / "examples/sample.pdf").pages[0], 1)
    writer.write(buffer)
    return buffer.getvalue()


def test_hard_pages_wait_for_their_engine_and_easy_documents_do_not(mill, monkeypatch):
    def away():
        raise UnavailableError("service unreachable")

    monkeypatch.setattr(lanes, "_LONGEST_PROBE_WAIT", 0)
    mill.engine.on_identify = away
    mill.drop("a.pdf", with_a_table_on_page_2())
    mill.drop("b.pdf", make_pdf())
    mill.start(engine="hybrid", hard_engine="stub")
    assert mill.wait_for("DOC_DONE")[0]["doc"] == "b.pdf"
    assert mill.files("input") == ["a.pdf"]

    mill.engine.on_identify = lambda: None
    mill.wait_for("DOC_DONE", 2)
    result = mill.result("a")
    assert [span["engine"] for span in result["page_map"]] == ["builtin", "stub", "builtin"]
    assert [request.pages for request in mill.engine.requests] == [(2,)]
    assert result["engine"]["name"] == "hybrid"


@pytest.mark.parametrize(
    ("settings", "route"),
    [
        ({"engine": "builtin", "ocr": "off"}, Route(EASY)),
        ({"engine": "pymupdf"}, Route(Step("pymupdf", "off"), repair=Step("builtin", "force"))),
        (
            {"engine": "hybrid", "hard_engine": "pymupdf"},
            Route(EASY, Step("pymupdf", "off"), Step("builtin", "auto"), Step("builtin", "force")),
        ),
    ],
)
def test_an_engine_with_no_ocr_borrows_the_built_in_one(mill, settings, route):
    opened = Lanes(mill.settings(**settings), Pauses())
    opened.close()
    assert opened.route == route


@pytest.mark.parametrize(
    "settings",
    [{"engine": "pymupdf", "ocr": "force"}, {"engine": "hybrid", "hard_engine": "builtin"}],
)
def test_a_route_that_would_swap_the_engine_or_go_nowhere_is_refused(mill, settings):
    with pytest.raises(ConfigError):
        Lanes(mill.settings(**settings), Pauses())
