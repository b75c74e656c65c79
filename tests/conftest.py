import logging
import os

import pytest
from hypothesis import HealthCheck, settings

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


class Events(list):
    """Events as dictionaries, in order."""

    def named(self, name):
        return [event for event in self if event["event"] == name]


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
