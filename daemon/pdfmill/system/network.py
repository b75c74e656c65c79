"""Why a request failed, in words that leave its URL out: a URL may hold a secret."""

import http.client
import socket
import ssl


def why_unreachable(error: BaseException) -> str:
    """From the first cause under the wrappers of requests and urllib3."""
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
