"""Downloading for a client of the API, who must not reach more through us than `--fetch-from`."""

import os
import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any, BinaryIO
from urllib.parse import urlsplit

import requests

from pdfmill.service.download.pace import Pace, PacedAdapter
from pdfmill.service.download.transfer import FetchError, download
from pdfmill.settings import Settings
from pdfmill.settings.values import host_pattern

STALL_SECS = 30
_CHECK_ROOM_EVERY = 2**23  # bytes
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")
# Clouds keep services for their own machines here, and `ipaddress` takes them for public.
_CLOUD_INTERNAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))


def download_allowed(
    url: str, file: BinaryIO, settings: Settings, check_room: Callable[[], None] = lambda: None
) -> str:
    """As `download`, from the allowed hosts alone, with no proxy and no credentials of ours.

    `check_room` is called as the file grows, and may raise to stop the download.
    """
    checked_at = 0

    def on_block(size: int) -> None:
        nonlocal checked_at
        if size - checked_at >= _CHECK_ROOM_EVERY:
            checked_at = size
            check_room()

    if not settings.fetch_from:
        raise FetchError("no host is allowed, since --fetch-from is not set", kind="forbidden")
    with requests.Session() as session:
        session.trust_env = False
        session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
        return download(
            session,
            url,
            file,
            max_size=settings.max_size,
            timeout=STALL_SECS,
            accept=settings.kinds,
            on_block=on_block,
            adapter=lambda pace: _AllowedHosts(settings.fetch_from, pace),
        )


def allowed_addresses(host: str, port: int, patterns: Sequence[str]) -> list[str]:
    """Any address of a host that is named, and the public ones of a host that fits a wildcard."""
    name = host.removesuffix(".")
    allowed = [each for each, its_port in map(host_pattern, patterns) if its_port in (None, port)]
    wildcards = (each for each in allowed if each.startswith("*"))
    is_named = name in allowed and not name.startswith("*")
    if not is_named and not any(name.endswith(each[1:]) for each in wildcards):
        raise FetchError(f"--fetch-from does not allow {host}, port {port}", kind="forbidden")
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    addresses = dict.fromkeys(str(address[0]) for *_, address in found)
    if usable := [address for address in addresses if is_named or is_public(address)]:
        return usable
    raise FetchError(
        f"{host} has no public address, so a wildcard does not allow it: name it in --fetch-from",
        kind="forbidden",
    )


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    is_special = ip.is_multicast or ip.is_reserved or any(ip in net for net in _CLOUD_INTERNAL)
    return ip.is_global and not is_special


class _AllowedHosts(PacedAdapter):
    """Judges each request of one download, redirects too, before anything is sent.

    It connects to the very address that it judged, as a second look-up might give another.
    """

    def __init__(self, patterns: Sequence[str], pace: Pace) -> None:
        super().__init__(pace)
        self._patterns = patterns
        self._address = ""

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> Any:
        url = urlsplit(str(request.url))
        port = _DEFAULT_PORTS[url.scheme] if url.port is None else url.port
        *others, last = allowed_addresses(url.hostname or "", port, self._patterns)
        request = request.copy()  # A redirect would inherit the header, and its host's cookies.
        request.headers["Host"] = url.netloc.rpartition("@")[2]
        for self._address in others:
            try:
                return super().send(request, *args, **kwargs)
            except requests.ConnectionError:
                continue
        self._address = last
        return super().send(request, *args, **kwargs)

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        where, tls = super().build_connection_pool_key_attributes(*args, **kwargs)
        # The certificate is still checked against the name.
        named = {"server_hostname": where["host"]} if where["scheme"] == "https" else {}
        return {**where, "host": self._address}, {**tls, **named}
