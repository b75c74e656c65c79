"""The client against the oldest and the newest server that it supports."""

import json
import subprocess

import pytest
from markdown_it import MarkdownIt

from pdfmill.engines.docling_json import pages_of
from pdfmill.errors import AttemptError, ConfigError
from pdfmill.markdown.document import assemble
from pdfmill.model import PdfInfo
from tests.real import rig
from tests.real.backlog import scan_of
from tests.support.docling_contract import KEY, Contract, job_for, texts


@pytest.fixture(
    scope="module", params=[rig.DOCLING_VENV, rig.OLDEST_DOCLING_VENV], ids=lambda venv: venv.name
)
def venv(request):
    return request.param


@pytest.fixture(scope="module")
def url(venv):
    with rig.docling_serve(venv, DOCLING_SERVE_API_KEY=KEY) as server:
        yield server.url


class TestTheRealServer(Contract):
    def test_a_scan_is_read_unless_ocr_is_off(self, open_engine, tmp_path):
        scan = scan_of("Invoice for seven lamps")
        read, unread = (
            open_engine().convert(job_for(tmp_path, pdf=scan, ocr=ocr)) for ocr in ("auto", "off")
        )
        assert (texts(read), texts(unread)) == ({1: "Invoice for seven lamps"}, {1: ""})
        assert (read[0].ocr, unread[0].ocr) == (True, False)

    def test_images_and_forced_ocr_are_options_that_it_takes(self, open_engine, tmp_path):
        (page,) = open_engine().convert(job_for(tmp_path, ocr="force", images=True))
        assert "sample sheet" in texts([page])[1]

    def test_running_out_of_time_is_no_success(self, open_engine, tmp_path):
        job = job_for(tmp_path, range(1, 41), 40, timeout=1e-4, ocr="off")
        # So little time may well fail the known-good sample too.
        with pytest.raises((AttemptError, ConfigError), match="timeout"):
            open_engine(chunk_timeout=1e-4).convert(job)

    def test_a_language_that_it_lacks_blames_no_document(self, open_engine, tmp_path):
        # With its default preset, 1.30 ignores the languages.
        engine = open_engine(docling_option={"ocr_preset": "rapidocr"})
        with pytest.raises(ConfigError, match="--ocr-lang"):
            engine.convert(job_for(tmp_path, languages=("tlh",)))


def test_headings_lists_and_tables_come_out_as_in_doclings_own_markdown():
    """The test server finds none of these, so they are made with docling-core's classes."""
    script = [rig.DOCLING_VENV / "bin/python", rig.HERE / "docling_core_sample.py"]
    theirs = json.loads(subprocess.check_output(script))
    pages = pages_of(theirs["json"])
    ours = assemble(list(pages.values()), PdfInfo(3)).markdown
    html = MarkdownIt("commonmark").enable("table").render
    assert [len(page.blocks) for page in pages.values()] == [10, 0, 4]
    assert html(ours).split() == html(theirs["markdown"]).split()
