"""What holds of docling-serve and of its stand-in alike. A subclass gives the fixture `url`."""

import contextlib
import io
from dataclasses import replace

import pypdf
import pytest

from pdfmill.engines.docling_serve import DoclingServe
from pdfmill.engines.protocol import Job, Request
from pdfmill.errors import AttemptError, ConfigError
from pdfmill.settings import Settings
from tests.support.pdfs import make_pdf, page_text

KEY = "the-right-key"


def job_for(folder, pages=(1,), of=1, *, pdf=None, timeout=600, **request):
    """A job on `pdf`, or on a made one of `of` pages."""
    pdf = pdf or make_pdf(of)
    path = folder / f"{hash(pdf):x}.pdf"
    path.write_bytes(pdf)
    return Job(Request(path, tuple(pages), of, **request), timeout)


def texts(pages):
    return {page.number: " ".join(block.text for block in page.blocks) for page in pages}


def expected(*numbers, label="sample"):
    return {number: page_text(number, label) for number in numbers}


def rewritten(pdf, change):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf))
    change(writer)
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


class Contract:
    @pytest.fixture
    def open_engine(self, url):
        with contextlib.ExitStack() as stack:

            def open_engine(**settings):
                engine = DoclingServe(Settings(**{"url": url, "api_key": KEY, **settings}))
                return stack.enter_context(contextlib.closing(engine))

            yield open_engine

    def test_it_gives_its_version_and_options_change_the_fingerprint(self, open_engine):
        plain = open_engine().identify()
        fast = open_engine(docling_option={"table_mode": "fast"}).identify()
        assert plain.version.startswith("1.3")
        assert plain == open_engine().identify()
        assert plain.fingerprint != fast.fingerprint

    @pytest.mark.parametrize("cuttable", [True, False])
    def test_scattered_and_blank_pages_keep_their_numbers(self, open_engine, tmp_path, cuttable):
        pdf = rewritten(make_pdf(6), lambda writer: writer.insert_blank_page(index=5))
        job = job_for(tmp_path, (2, 4, 6, 7), 7, pdf=pdf, cuttable=cuttable)
        pages = open_engine().convert(job)
        assert texts(pages) == {**expected(2, 4), 6: "", 7: page_text(6)}
        left, top, right, bottom = pages[0].blocks[0].box
        assert 70 < left < right < pages[0].width
        assert 250 < top < bottom < 360

    def test_a_locked_pdf_is_sent_unlocked(self, open_engine, tmp_path):
        pdf = rewritten(make_pdf(2), lambda writer: writer.encrypt("sesame"))
        job = job_for(tmp_path, (1, 2), 2, pdf=pdf, password="sesame")
        assert texts(open_engine().convert(job)) == expected(1, 2)

    def test_a_failure_sent_as_http_200_is_a_failure(self, open_engine, tmp_path):
        with pytest.raises(AttemptError, match="could not load document"):
            open_engine().convert(job_for(tmp_path, pdf=b"%PDF-1.4 and no more"))

    def test_another_run_picks_up_a_stored_task(self, open_engine, tmp_path):
        ids = []
        job = replace(job_for(tmp_path, (2, 3), 4, cuttable=False), submitted=ids.append)
        open_engine().convert(job)
        assert texts(open_engine().convert(replace(job, token=ids[0]))) == expected(2, 3)
        assert ids == [ids[0], ids[0]]

    def test_a_wrong_key_is_a_fault_of_the_configuration(self, open_engine, tmp_path):
        engine = open_engine(api_key="a-wrong-key")
        for call in (engine.identify, lambda: engine.convert(job_for(tmp_path))):
            with pytest.raises(ConfigError, match="PDFMILL_API_KEY") as raised:
                call()
            assert "a-wrong-key" not in str(raised.value)

    def test_a_refused_option_blames_no_document_and_keeps_it_paused(self, open_engine, tmp_path):
        engine = open_engine(docling_option={"table_mode": "sloppy"})
        engine.identify()
        for call in (lambda: engine.convert(job_for(tmp_path)), engine.identify):
            with pytest.raises(ConfigError, match="table_mode: Input should be 'fast'"):
                call()

    def test_a_misspelt_option_is_not_ignored(self, open_engine):
        with pytest.raises(ConfigError, match=r"no option tabel_mode.*Did you mean table_mode"):
            open_engine(docling_option={"tabel_mode": "fast"}).identify()
