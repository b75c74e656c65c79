"""docling as a library, borrowed from docling-serve's environment, with no model weights."""

import contextlib
import threading

import pytest
from PIL import Image, ImageDraw, ImageFont

from pdfmill.engines.protocol import Job, Request
from pdfmill.engines.registry import load_engine
from pdfmill.errors import ConfigError
from pdfmill.settings import Settings
from tests.engines.contract import SAMPLE, EngineContract, text_of
from tests.real.rig import DOCLING_VENV, HERE

WEIGHTLESS = {
    "allow_external_plugins": True,
    "layout_options": {"kind": "weightless"},
    "table_structure_options": {"kind": "weightless"},
}


@pytest.fixture(scope="module", autouse=True)
def _docling_on_the_path():
    """Children take their parent's `sys.path`."""
    [packages] = DOCLING_VENV.glob("lib/python*/site-packages")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(packages)
        patch.syspath_prepend(HERE / "weightless")  # The installed copy may be older.
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


def docling(**options):
    return contextlib.closing(load_engine("docling", Settings(docling_option=options)))


@pytest.fixture(scope="module")
def engine():
    with docling(**WEIGHTLESS) as engine:
        yield engine


class TestDocling(EngineContract):
    finds_layout = False

    @pytest.mark.parametrize("ocr", ["auto", "force"])
    def test_a_scan_is_read_by_ocr_and_says_so(self, convert, tmp_path, ocr):
        scan = Image.new("L", (1200, 400), "white")
        font = ImageFont.load_default(48)
        ImageDraw.Draw(scan).text((100, 150), "The river ran low in August", font=font)
        scan.save(tmp_path / "scan.pdf", resolution=150)
        [page] = convert((tmp_path / "scan.pdf").read_bytes(), ocr=ocr, languages=("en",))
        assert (text_of(page), page.ocr) == ("The river ran low in August", True)
        assert page.confidence > 0.8


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"table_mood": "fast"}, "table_mood"), ({}, "docling-tools models download")],
)
def test_a_wrong_option_or_missing_models_blame_no_document(options, cause, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    with docling(**options) as engine, pytest.raises(ConfigError, match=cause):
        engine.convert(Job(Request(SAMPLE, (1,), 2), 300, threading.Event()))
