"""How `status NAME` and `convert` tell of a result's warnings."""

import importlib
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from pdfmill.cli import application
from pdfmill.commands.convert.conversion import open_conversion
from pdfmill.commands.convert.selection import Item
from pdfmill.model import Notice
from pdfmill.service.report.quantities import warned
from pdfmill.service.report.terminal import describe
from tests.support.pdfs import make_pdf


@pytest.fixture
def doubtful(mill):
    importlib.import_module("stub").Stub.script = mill.engine
    mill.engine.on_convert = lambda job, pages: [
        replace(page, warnings=(Notice(page.number, "hidden_text", "It was left out."),))
        for page in pages
    ]
    mill.drop("a.pdf", make_pdf(2))
    return mill


def test_status_gives_codes_and_pages_and_without_the_json_the_codes(doubtful):
    def told():
        return CliRunner().invoke(application("status"), ["status", "a.pdf"]).stdout

    doubtful.once()
    assert "hidden_text on pages 1, 2" in told()
    (doubtful.outputs / "a.json").unlink()
    assert "hidden_text\n" in told()


def test_convert_gives_codes_and_pages(doubtful):
    items = [Item(doubtful.input / "a.pdf", "a.pdf")]
    with open_conversion(items, doubtful.settings()) as conversion:
        list(conversion.results())
    assert "hidden_text on pages 1, 2" in describe(doubtful.events.named("DOC_DONE")[0])[1]


def test_a_long_list_of_pages_is_cut_short():
    pages = {"a": [], "b": [7], "c": list(range(1, 101))}
    assert warned(pages) == "a · b on page 7 · c on pages 1, 2, 3, 4, 5, 6, 7, 8 and 92 more"
