import os
import socket

import pytest

from pdfmill.system.peers import user_of


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_a_client_is_known_by_its_user_only_while_its_socket_is_open(host):
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, 0), family=family)
    except OSError:
        pytest.skip("This machine has no IPv6.")
    with listener:
        server = listener.getsockname()[:2]
        with socket.create_connection(server) as client:
            address, (accepted, _) = client.getsockname()[:2], listener.accept()
            assert user_of(address, server) == os.geteuid()
        with accepted:
            assert user_of(address, server) is None
        assert user_of(server, address) is None
