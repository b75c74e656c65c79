import datetime
import email.utils
import gzip
import ipaddress
import ssl
import threading
import time

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pdfmill.engines.docling_serve.transport import Limits, Pacer, Transport
from pdfmill.errors import AttemptError, ConfigError, UnavailableError
from pdfmill.service.hooks.targets import Webhook
from pdfmill.settings import Settings
from tests.support.fake_docling import FakeDocling


@pytest.fixture
def get(server, clock):
    def get(limits=None, **settings):
        transport = Transport(Settings(**{"url": server.url, **settings}), 1, clock)
        try:
            return transport.call("/ready", limits or Limits(), threading.Event())
        finally:
            transport.close()

    return get


@pytest.mark.parametrize("fault", [408, 425, 429, 500, 502, 503, 504, "drop"])
def test_passing_trouble_is_ridden_out_with_growing_waits(server, clock, get, fault):
    server.answer("/", *[fault if fault == "drop" else (fault, b"")] * 3)
    assert get().status == 200
    assert len(server.calls) == 4
    assert 1.75 / 2 <= clock.now() < 1.75


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, clock, get, as_date):
    when = email.utils.formatdate(time.time() + 25, usegmt=True) if as_date else 25
    server.answer("/", (429, b"", {"Retry-After": when}))
    assert get().status == 200
    assert 15 < clock.now() < 26


def test_a_long_retry_after_pauses_the_engine_and_nothing_is_sent(server, engine, clock):
    server.answer("/", (503, b"", {"Retry-After": 600}))
    for _ in range(2):
        with pytest.raises(UnavailableError, match="asks us to wait"):
            engine.identify()
    assert len(server.calls) == 1
    clock.sleep(600, clock.closed)
    engine.identify()


@pytest.mark.parametrize("limit", [1, 60, 900])
def test_no_minute_holds_more_requests_than_the_limit(limit):
    pacer, sent = Pacer(limit), [0.0]
    for _ in range(3 * limit):
        sent.append(sent[-1] + pacer.take_turn(sent[-1]))
    minutes = [later - first for first, later in zip(sent[1:], sent[1 + limit :], strict=False)]
    assert 60 - 1e-6 <= min(minutes) <= max(minutes) < 61


def test_calls_are_paced_unless_the_limit_is_zero(open_engine, clock):
    open_engine(rate_limit=0).identify()
    assert clock.now() == 0
    open_engine(rate_limit=6).identify()
    assert clock.now() == 20


def test_a_server_that_is_down_is_unreachable_at_once(server, engine, clock):
    server.stop()
    with pytest.raises(UnavailableError, match=r"service unreachable \(Connection refused\)"):
        engine.identify()
    assert clock.now() < 2


@pytest.mark.parametrize("limit", ["silence", "total"])
def test_a_call_that_gets_no_answer_times_out(server, get, limit):
    server.on_call = server.hang
    with pytest.raises(UnavailableError, match="timed out"):
        get(Limits(**{limit: 0.05}, patience=0))


def test_the_cap_on_a_reply_counts_its_bytes_unpacked(server, get):
    server.answer("/", (200, gzip.compress(bytes(2**21)), {"Content-Encoding": "gzip"}))
    with pytest.raises(AttemptError, match="over 1 MiB"):
        get(Limits(size=2**20))


def test_secrets_are_sent_as_given_and_never_repeated(server, get, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password else")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server.on_call = lambda call: (500, {"detail": f"bad {call.headers['X-Api-Key']}, t0ken"})
    with pytest.raises(UnavailableError, match="HTTP 500, bad …, …"):
        get(api_key="s3cret\n", headers="Authorization: Bearer t0ken")
    assert server.calls[0].headers["Authorization"] == "Bearer t0ken"


def test_a_key_that_cannot_be_a_header_is_refused_without_being_shown(get):
    with pytest.raises(ConfigError, match=r"^PDFMILL_API_KEY must be one line of ASCII\.$"):
        get(api_key="two\nlines")


def test_a_redirect_is_not_followed(server, get):
    with FakeDocling() as elsewhere:
        server.answer("/", (307, b"", {"Location": f"{elsewhere.url}/ready?ticket=1"}))
        with pytest.raises(ConfigError, match=rf"redirects to {elsewhere.url}\. "):
            get(api_key="s3cret")
        assert not elsewhere.calls


def self_signed(path):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def test_tls_is_verified_against_the_bundle_given(get, tmp_path):
    with FakeDocling(tls=self_signed(tmp_path / "ca.pem")) as secure:
        with pytest.raises(ConfigError, match=r"not trusted.*--ca-bundle"):
            get(url=secure.url)
        with pytest.raises(ConfigError, match=r"missing\.pem cannot be used"):
            get(url=secure.url, ca_bundle="missing.pem")
        assert not secure.calls
        assert get(url=secure.url, ca_bundle="ca.pem").status == 200


def test_a_proxy_serves_other_hosts_but_never_sees_a_local_one(server, get, monkeypatch):
    with FakeDocling() as proxy:
        for name in ("http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert get(api_key="s3cret").status == 200
        server.answer("/", (204, b""))
        Webhook(f"{server.url}/token", threading.Event()).send("{}")
        assert not proxy.calls
        get(url="http://docling.invalid")
        assert [call.path for call in proxy.calls] == ["http://docling.invalid/ready"]
