"""What every HTTP client here needs: which proxy to use, and words for why a request failed."""

import http.client
import ipaddress
import socket
import ssl
from urllib.parse import urlsplit

from requests.utils import get_environ_proxies

_LOCAL_DOMAINS = (".localhost", ".svc", ".cluster.local")


def proxies_for(url: str) -> dict[str, str]:
    """The environment's proxies, as requests takes them. None serves a local address.

    A proxy could not reach such a host, and would see the key that was meant for it.
    """
    if _is_local(urlsplit(url).hostname or ""):
        # requests fills in from the environment only the schemes that are not named.
        return {"http": "", "https": "", "all": ""}
    return get_environ_proxies(url)


def _is_local(host: str) -> bool:
    """Loopback, or a name with no domain or a cluster's own, such as a compose service's."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        name = host.rstrip(".")
        return "." not in name or name.endswith(_LOCAL_DOMAINS)
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def why_unreachable(error: BaseException) -> str:
    """From the first cause under requests' wrappers. It leaves out the URL, which may be secret."""
    cause: BaseException | None = error
    while cause:
        match cause:
            case ssl.SSLCertVerificationError():
                return f"its certificate is not trusted ({cause.verify_message})"
            case ssl.SSLError():
                return "TLS failed"
            case socket.gaierror():
                return "its host name is not known"
            case TimeoutError():
                return "it timed out"
            case http.client.HTTPException():
                return "its answer broke off"
            case OSError(strerror=str(reason)):
                return reason.lower()
        cause = cause.__cause__ or cause.__context__
    return "its address is not valid" if isinstance(error, ValueError) else type(error).__name__
