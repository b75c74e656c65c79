import pytest

from pdfmill.service.s3 import bucket, loop, mirror, source
from tests.support.fake_bucket import Store


@pytest.fixture
def store(monkeypatch):
    store = Store()
    monkeypatch.setattr(bucket, "Bucket", store.bucket)
    monkeypatch.setattr(loop, "_LONGEST_WAIT", 0.01)
    for module in (mirror, source):
        monkeypatch.setattr(module, "LOOK_EVERY", 0.01)
    return store
