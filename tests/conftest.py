import logging
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.box import PLUGINS, Box, Events
from tests.support.mill import Mill

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _private_environment(tmp_path, monkeypatch):
    """No test reads the developer's settings, or reaches the machine's own Docker or systemd."""
    for name in list(os.environ):
        if name.startswith("PDFMILL_") or name in ("NOTIFY_SOCKET", "JOURNAL_STREAM"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-docker.sock")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def box(tmp_path):
    box = Box(tmp_path)
    yield box
    box.close()


@pytest.fixture
def mill(tmp_path, monkeypatch, events):
    monkeypatch.syspath_prepend(PLUGINS)
    mill = Mill(tmp_path, events)
    yield mill
    mill.stop()


@pytest.fixture
def events():
    """What this process logs during the test."""
    seen = Events()
    handler = logging.Handler()
    handler.emit = lambda record: seen.append({**record.msg, "level": record.levelname.lower()})
    logger = logging.getLogger("pdfmill")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    yield seen
    logger.removeHandler(handler)
