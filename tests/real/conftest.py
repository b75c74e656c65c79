import pytest

from tests.real import rig


def pytest_collection_modifyitems(items):
    """Real servers take their time to start, above all on a busy machine."""
    for item in items:
        if item.path.is_relative_to(rig.HERE):
            item.add_marker(pytest.mark.timeout(2 * rig.PATIENCE))


@pytest.fixture(scope="session")
def dockerd():
    with rig.Dockerd() as engine:
        yield engine
