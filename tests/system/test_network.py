import pytest
from requests.utils import select_proxy

from pdfmill.system.network import proxies_for

LOCAL = ("localhost", "a.localhost", "127.0.0.2", "[::1]", "0.0.0.0", "docling", "docling.ns.svc")
REMOTE = ("docling.invalid", "localhost.invalid", "192.0.2.1", "[2001:db8::1]")


@pytest.mark.parametrize("host", [*LOCAL, *REMOTE, "exempt.invalid"])
def test_only_a_remote_host_goes_through_the_proxy(host, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://proxy.invalid")
    monkeypatch.setenv("no_proxy", "exempt.invalid")
    url = f"http://{host}:5001/ready"
    assert bool(select_proxy(url, proxies_for(url))) == (host in REMOTE)
