import pytest

from tests.support.docling_contract import KEY, Contract


class TestTheFake(Contract):
    @pytest.fixture
    def url(self, server):
        server.api_key = KEY
        return server.url
