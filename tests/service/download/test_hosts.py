import socket
import ssl
import tempfile
from pathlib import Path

import pytest

from pdfmill.errors import ConfigError
from pdfmill.service.download import hosts
from pdfmill.service.download.hosts import allowed_addresses, download_allowed, is_public
from pdfmill.service.download.transfer import FetchError
from pdfmill.settings.load import settings_of
from tests.support.certificates import self_signed
from tests.support.fake_host import FakeHost, Request
from tests.support.pdfs import make_pdf

PDF = make_pdf()


@pytest.fixture
def site():
    with FakeHost() as site:
        site.pages["/a.pdf"] = PDF
        site.port = int(site.url.rpartition(":")[2])
        yield site


@pytest.fixture
def names(monkeypatch):
    """The addresses of made-up names. Any other name must be numeric, so no resolver is asked."""
    known, look_up = {}, socket.getaddrinfo

    def getaddrinfo(host, port, family=0, type=0):
        addresses = known.get(host, [host])
        addresses = addresses() if callable(addresses) else addresses
        return [look_up(a, port, family, type, 0, socket.AI_NUMERICHOST)[0] for a in addresses]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return known


def fetch(url, *allowed, **settings):
    with tempfile.TemporaryFile() as file:
        name = download_allowed(url, file, settings_of({"fetch_from": allowed, **settings}))
        file.seek(0)
        return name, file.read()


def refusal(*arguments, **settings):
    with pytest.raises(FetchError) as caught:
        fetch(*arguments, **settings)
    return caught.value.kind


def test_a_host_is_asked_only_if_it_is_named_with_its_port_or_with_none(site):
    url = f"{site.url}/a.pdf"
    for others in ([], ["localhost"], ["127.0.0.10"], [f"127.0.0.1:{site.port - 1}"]):
        assert refusal(url, *others) == "forbidden"
    assert site.asked == []
    assert fetch(url, "127.0.0.1") == fetch(url, f"127.0.0.1:{site.port}") == ("a.pdf", PDF)


def test_each_redirect_is_checked_again(site):
    with FakeHost() as first:
        first.pages["/get"] = lambda r: r.answer(status=302, Location=f"{site.url}/a.pdf")
        named = first.url.removeprefix("http://")
        assert refusal(f"{first.url}/get", named) == "forbidden"
        assert refusal(f"{first.url}/get", named, "*") == "forbidden"
        assert site.asked == []
        assert fetch(f"{first.url}/get", "127.0.0.1") == ("a.pdf", PDF)


def test_a_wildcard_does_not_reach_loopback_however_that_is_spelled(site, names):
    names["files.test"] = ["127.0.0.1"]
    for host in ("127.0.0.1", "127.1", "2130706433", "[::ffff:127.0.0.1]", "files.test"):
        assert refusal(f"http://{host}:{site.port}/a.pdf", "*", "*.test") == "forbidden"
    assert refusal(f"http://named.test@127.0.0.1:{site.port}/a.pdf", "named.test") == "forbidden"
    assert site.asked == []


def test_a_name_is_looked_up_once_so_the_address_that_was_judged_is_the_one_asked(site, names):
    answers = [["127.0.0.1"]]
    names["files.test"] = answers.pop
    assert fetch(f"http://files.test:{site.port}/a.pdf", "FILES.test") == ("a.pdf", PDF)


def test_a_wildcard_covers_subdomains_and_keeps_only_their_public_addresses(names):
    names["a.b.example.test"] = ["10.0.0.1", "1.2.3.4", "fd00::1"]
    assert allowed_addresses("a.b.example.test", 443, ["*.example.test:443"]) == ["1.2.3.4"]
    for host in ("example.test", "badexample.test", "a.example.test.other.test"):
        with pytest.raises(FetchError, match="does not allow"):
            allowed_addresses(host, 443, ["*.example.test"])


def test_only_addresses_of_the_internet_at_large_are_public():
    public = ["1.2.3.4", "2a00::1", "::ffff:1.2.3.4", "64:ff9b::1.2.3.4"]
    others = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.0.0.100 192.168.1.1
        224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::
        fd00::1 fe80::1%lo fec0::1 ff0e::1"""
    assert [address for address in (*public, *others.split()) if is_public(address)] == public


def test_no_credential_or_proxy_of_the_machine_is_used(site, monkeypatch):
    headers = []
    site.pages["/a.pdf"] = lambda r: (headers.append(r.headers), r.answer(PDF))
    Path("netrc").write_text("default login me password s3cret")
    monkeypatch.setenv("NETRC", "netrc")
    with FakeHost() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        fetch(f"{site.url}/a.pdf", "127.0.0.1", api_key="s3cret", headers="X-Own: s3cret")
    assert proxy.asked == []
    assert set(headers[0]) == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}


def test_each_host_of_a_redirect_sees_its_own_name_and_not_the_others_cookies(site, names):
    names.update({"one.test": ["127.0.0.1"], "two.test": ["127.0.0.1"]})
    seen, target = [], f"http://two.test:{site.port}/a.pdf"
    site.pages["/get"] = lambda r: r.answer(status=302, Location=target, Set_Cookie="a=1")
    site.pages["/a.pdf"] = lambda r: (seen.append(r.headers), r.answer(PDF))
    fetch(f"http://me:pw@one.test:{site.port}/get", "one.test", "two.test")
    wanted = [f"two.test:{site.port}", None, None]
    assert [seen[0][name] for name in ("Host", "Cookie", "Authorization")] == wanted


def test_a_certificate_is_checked_against_the_name(names, monkeypatch):
    names.update({"files.test": ["127.0.0.1"], "other.test": ["127.0.0.1"]})
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(self_signed("files.test"))
    with FakeHost(tls=context) as site:
        site.pages["/a.pdf"], port = PDF, site.url.rpartition(":")[2]
        with pytest.raises(FetchError, match="not trusted"):
            fetch(f"https://files.test:{port}/a.pdf", "files.test")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", "files.test.pem")
        assert fetch(f"https://files.test:{port}/a.pdf", "files.test") == ("a.pdf", PDF)
        with pytest.raises(FetchError, match="mismatch"):
            fetch(f"https://other.test:{port}/a.pdf", "other.test")


def test_each_way_of_failing_has_its_kind(site, monkeypatch):
    site.pages |= {"/login": b"<html>Sign in", "/silent": Request.hang}
    assert refusal(f"{site.url}/login", "127.0.0.1") == "failed"
    assert refusal(f"{site.url}/gone", "127.0.0.1") == "failed"
    assert refusal(f"{site.url}/a.pdf", "127.0.0.1", max_size=100) == "too_large"
    for url in (Path("a.pdf").absolute().as_uri(), "a.pdf", "http://", "http://127.0.0.1:99999/"):
        assert refusal(url, "127.0.0.1") == "invalid"
    monkeypatch.setattr(hosts, "STALL_SECS", 0.05)
    assert refusal(f"{site.url}/silent", "127.0.0.1") == "stalled"


def test_the_caller_can_stop_a_long_download_when_room_runs_out(site):
    def check_room():
        raise OSError("full")

    site.pages["/long"] = PDF + bytes(2**24)
    with tempfile.TemporaryFile() as file:
        with pytest.raises(OSError, match="full"):
            download_allowed(
                f"{site.url}/long", file, settings_of({"fetch_from": "127.0.0.1"}), check_room
            )
        assert file.tell() <= 2**23


@pytest.mark.parametrize("value", ["https://a.test", "a.test/x", "a*.test", "a.test:0", "::1"])
def test_a_value_that_is_no_host_is_refused(value):
    with pytest.raises(ConfigError, match="write it as HOST or HOST:PORT"):
        settings_of({"fetch_from": value})
