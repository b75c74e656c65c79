import contextlib

import pytest

from pdfmill.engines.registry import load_engine
from pdfmill.settings import Settings
from tests.engines.contract import EngineContract


@pytest.fixture(scope="module", params=["builtin", "pdfplumber", "pymupdf", "pymupdf4llm"])
def engine(request):
    with contextlib.closing(load_engine(request.param, Settings(max_inflight=2))) as engine:
        yield engine


class TestLocalEngines(EngineContract):
    pass
