"""The client against the oldest and the newest server that it supports."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from markdown_it import MarkdownIt

from pdfmill.converter.document.assemble import assemble
from pdfmill.converter.opening.sample import sample_pdf
from pdfmill.engines.docling_json import pages_of
from pdfmill.errors import AttemptError, ConfigError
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
    env = {"DOCLING_SERVE_API_KEY": KEY, "DOCLING_SERVE_ENABLE_REMOTE_SERVICES": "true"}
    with rig.docling_serve(venv, **env) as server:
        yield server.url


class Endpoint(BaseHTTPRequestHandler):
    """As much of OpenAI's API as docling uses."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": f"Seen by {asked['model']} at {self.path}."}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        self.send_response(200 if self.headers["Authorization"] == "Bearer sesame" else 401)
        self.end_headers()
        reply = {"id": "1", "created": 1, "choices": choices, "usage": usage}
        self.wfile.write(json.dumps(reply).encode())


@pytest.fixture
def endpoint():
    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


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

    def test_a_language_has_one_spelling_for_every_version(self, open_engine, tmp_path):
        engine = open_engine(docling_option={"ocr_preset": "rapidocr"})
        job = job_for(tmp_path, pdf=scan_of("Invoice for seven lamps"), languages=("jpn",))
        assert texts(engine.convert(job)) == {1: "Invoice for seven lamps"}

    def test_an_endpoint_describes_pictures_and_a_wrong_key_shows_at_the_start(
        self, open_engine, endpoint, tmp_path
    ):
        settings = {"describe_pictures": True, "describe_url": endpoint, "describe_model": "tiny"}
        job = job_for(tmp_path, pdf=sample_pdf(picture=True), ocr="off")
        described = "[Generated description of a picture: Seen by tiny at /v1/chat/completions.]"
        assert described in texts(open_engine(**settings, describe_key="sesame").convert(job))[1]
        with pytest.raises(ConfigError, match=r"no description.*PDFMILL_DESCRIBE_KEY"):
            open_engine(**settings, describe_key="wrong", ocr="off").identify()


def test_headings_lists_and_tables_come_out_as_in_doclings_own_markdown():
    """The test server finds none of these, so they are made with docling-core's classes."""
    script = [rig.DOCLING_VENV / "bin/python", rig.HERE / "docling_core_sample.py"]
    theirs = json.loads(subprocess.check_output(script))
    pages = pages_of(theirs["json"])
    ours = assemble(list(pages.values()), PdfInfo(3)).markdown
    html = MarkdownIt("commonmark").enable("table").render
    assert [len(page.blocks) for page in pages.values()] == [10, 0, 4]
    assert html(ours).split() == html(theirs["markdown"]).split()
