import contextlib
import re
import socket
import threading
from pathlib import Path

import pytest

from pdfmill.errors import ConfigError
from pdfmill.web import connections, server
from tests.support.site import serve
from tests.support.waiting import wait_for


@pytest.mark.parametrize("address", ["0.0.0.0:0", "[::]:0", "0:0"])
def test_any_address_but_loopback_needs_a_key(mill, address):
    with pytest.raises(ConfigError, match="PDFMILL_HTTP_KEY"):
        mill.once(listen=address, http_key="")


def test_a_taken_port_is_a_configuration_error(mill):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        with pytest.raises(ConfigError, match=f"{address}: Address already in use. Give"):
            mill.once(listen=address)


def test_a_name_that_can_be_no_host_is_a_configuration_error():
    with pytest.raises(ConfigError, match="Cannot listen"):
        server.bind("a..b:0", loopback_only=True)


def test_stopping_cuts_off_an_unfinished_upload_and_frees_the_port(mill, monkeypatch):
    monkeypatch.setattr(server, "_GRACE", 0.2)
    site = serve(mill)
    with site.begin_upload(1000):
        wait_for(lambda: mill.files("input"))
        mill.stop()
        wait_for(lambda: all(thread.name != "web" for thread in threading.enumerate()))
        wait_for(lambda: not mill.files("input"))
    assert serve(mill, listen=site.url.removeprefix("http://")).get("/healthz").ok


def test_silent_connections_make_way_for_new_ones(mill, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 3)
    monkeypatch.setattr(connections, "_TIME_TO_ASK", 0)
    site = serve(mill)
    with contextlib.ExitStack() as stack:
        silent = [stack.enter_context(socket.create_connection(site.address, 60)) for _ in range(3)]
        assert site.get("/healthz").ok
        assert silent[0].recv(1) == b""


def test_a_burst_of_connections_waits_in_the_kernel_and_each_is_answered(mill, monkeypatch):
    """tests/real/test_api_crowd.py does it at full size."""
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 3)
    monkeypatch.setattr(connections, "_TIME_TO_ASK", 3600)
    monkeypatch.setattr(connections, "_LOOK_EVERY", 0.001)
    held, made = [], connections._Connection.connection_made

    def count(connection, transport):
        made(connection, transport)
        held.append(len(connection._register))

    monkeypatch.setattr(connections._Connection, "connection_made", count)
    site = serve(mill)
    with contextlib.ExitStack() as stack:
        crowd = [stack.enter_context(socket.create_connection(site.address, 60)) for _ in range(40)]
        for client in crowd:
            client.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert {client.recv(12) for client in crowd} == {b"HTTP/1.1 200"}
    assert max(held) == 4


def test_only_the_top_level_names_of_uvicorn_are_used():
    source = "".join(path.read_text() for path in Path(server.__file__).parent.rglob("*.py"))
    assert set(re.findall(r"uvicorn\.(\w[\w.]*)", source)) == {"Config", "Server"}
    assert "(uvicorn.Server)" not in source
