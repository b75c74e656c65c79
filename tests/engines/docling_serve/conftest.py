import contextlib
import threading
import time

import pytest

from pdfmill.engines.docling_serve import DoclingServe
from pdfmill.engines.docling_serve.clock import Clock
from pdfmill.settings import Settings
from tests.support.fake_docling import FakeDocling


class SkippingClock(Clock):
    """Time passes only in sleeps, which are skipped, and for each thread by itself."""

    def __init__(self):
        super().__init__()
        self._thread = threading.local()

    def now(self):
        return getattr(self._thread, "now", 0.0)

    def sleep(self, secs, cancel):
        self._thread.now = self.now() + secs
        time.sleep(0.002)
        self.check(cancel)


@pytest.fixture
def clock():
    return SkippingClock()


@pytest.fixture
def server():
    with FakeDocling() as fake:
        yield fake


@pytest.fixture
def open_engine(server, clock):
    with contextlib.ExitStack() as stack:

        def open_engine(**settings):
            settings = Settings(**{"url": server.url, "rate_limit": 0, **settings})
            return stack.enter_context(contextlib.closing(DoclingServe(settings, clock)))

        yield open_engine


@pytest.fixture
def engine(open_engine):
    return open_engine()
