"""Which engine reads which page."""

import io
from pathlib import Path

import pypdf
import pytest
from PIL import Image

from pdfmill.errors import ConfigError, UnavailableError
from pdfmill.model import Chunk, Step
from pdfmill.scheduler import engine_slots
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.planner import Route
from pdfmill.system.pauses import Pauses
from tests.support.drawn import ORCHARD, TIDES, drawn, photographed, scanned
from tests.support.pdfs import make_pdf

ROOT = Path(__file__).parents[2]
EASY = Step("builtin", "off")


def ragged(paper):
    rows = [("North", 160, 230), ("South", 190, 300), ("East", 260, 330), ("West", 360, 400)]
    for at, (name, *xs) in enumerate(rows):
        paper.cells([100, *xs], 200 + 12 * at, [[name, f"1{at}.5", f"2{at}.5"]])


def with_a_doubt_on_page_2_and_a_table_on_page_3():
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf(1))), io.BytesIO()
    writer.add_page(pypdf.PdfReader(io.BytesIO(drawn(ragged))).pages[0])
    writer.add_page(pypdf.PdfReader(ROOT / "examples/sample.pdf").pages[0])
    writer.write(buffer)
    return buffer.getvalue()


def test_scanned_pages_are_read_singly_once_the_text_layers_have_been(mill):
    note = drawn(lambda paper: paper.write(20, 35, "The ferry leaves at noon."), size=(200, 60))
    writer, buffer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf(12))), io.BytesIO()
    for at in (1, 2):
        writer.insert_page(pypdf.PdfReader(io.BytesIO(scanned(photographed(note)))).pages[0], at)
    writer.write(buffer)
    mill.drop("a.pdf", buffer.getvalue())
    mill.once(engine="builtin", max_inflight=1)
    submits = mill.events.named("SUBMIT")
    assert [(e["first_page"], e["last_page"]) for e in submits] == [(1, 14), (2, 2), (3, 3)]
    result = mill.result("a")
    assert [span["page"] for span in result["page_map"] if span["ocr"]] == [2, 3]
    assert (result["markdown"].count("ferry leaves"), result["warnings"]) == (2, [])


@pytest.mark.parametrize(
    ("ocr", "pages", "secs"),
    [("off", 50, 60), ("off", 100, 120), ("auto", 1, 60), ("auto", 50, 300)],
)
def test_a_chunk_larger_than_usual_gets_more_time(mill, ocr, pages, secs):
    opened = EnginePool(mill.settings(engine="builtin", chunk_timeout=60), Pauses())
    opened.close()
    assert opened.usual.timeout(Chunk(Step("builtin", ocr), tuple(range(1, pages + 1)), 1)) == secs


def test_hard_pages_wait_for_their_engine_and_easy_documents_do_not(mill, monkeypatch):
    def away():
        raise UnavailableError("service unreachable")

    monkeypatch.setattr(engine_slots, "_LONGEST_PROBE_WAIT", 0)
    mill.engine.on_identify = away
    mill.drop("a.pdf", with_a_doubt_on_page_2_and_a_table_on_page_3())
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


@pytest.mark.parametrize("describes", [False, True])
def test_unresolved_columns_are_hard_and_so_are_figures_that_can_be_described(
    mill, monkeypatch, describes
):
    def prose(paper):
        paper.write(72, 100, f"{TIDES} {ORCHARD}", width=400)

    def illustrated(paper):
        prose(paper)
        paper.picture(Image.linear_gradient("L"), 72, 200, 300, 200)

    monkeypatch.setattr("stub.Stub.describes_pictures", describes, raising=False)
    mill.drop("a.pdf", drawn(prose, ragged, illustrated))
    mill.start(engine="hybrid", hard_engine="stub")
    mill.wait_for("DOC_DONE")
    engines = [span["engine"] for span in mill.result("a")["page_map"]]
    assert engines == ["builtin", "stub", "stub" if describes else "builtin"]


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
    opened = EnginePool(mill.settings(**settings), Pauses())
    opened.close()
    assert opened.usual.route == route


@pytest.mark.parametrize(
    "settings",
    [{"engine": "pymupdf", "ocr": "force"}, {"engine": "hybrid", "hard_engine": "builtin"}],
)
def test_a_route_that_would_swap_the_engine_or_go_nowhere_is_refused(mill, settings):
    with pytest.raises(ConfigError):
        EnginePool(mill.settings(**settings), Pauses())
