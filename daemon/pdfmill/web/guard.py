"""Who may ask: the key, and the checks that keep other sites' pages out."""

import asyncio
import contextlib
import ipaddress
import re
from email.utils import formatdate

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pdfmill.events import log
from pdfmill.settings.fields import Key
from pdfmill.settings.values import host_and_port
from pdfmill.web.keys import Keyring
from pdfmill.web.refusals import RefusalError, answer

NEEDS_NO_KEY = re.compile(r"/|/healthz|/readyz|/static/[\w.-]+")
STALL = 60
"""The seconds that a client may go without sending, while its body is due."""
_LINGER = 30
_DOCUMENT = re.compile(r"/(?P<id>[0-9a-f]{16})(?P<part>/.+)?$")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types rendered"
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Every request passes through it, so no route can be left open. It sends all refusals."""

    def __init__(self, app: ASGIApp, address: str, keyring: Keyring) -> None:
        self._app = app
        self._names = {"localhost", host_and_port(address)[0].lower()}
        self._keyring = keyring

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, has_more_body = False, True
        key: Key | None = None

        def require_unrevoked() -> None:
            if key and not self._keyring.holds(key):
                raise RefusalError("unauthorized", "The key has been revoked or changed.")

        async def receive_and_note() -> Message:
            nonlocal has_more_body
            try:
                async with asyncio.timeout(STALL if has_more_body else None):
                    message = await receive()
            except TimeoutError:
                stalled = f"Nothing came for {STALL} s. Send it again."
                raise RefusalError("stalled", stalled) from None
            has_more_body = message.get("more_body", False)
            require_unrevoked()
            return message

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update({**_HEADERS, "Date": formatdate(usegmt=True)})
                if key:
                    _log_use(key, scope, message)
            await send(message)

        async def send_unless_revoked(message: Message) -> None:
            require_unrevoked()
            await send_with_headers(message)

        try:
            key = self._check(scope["method"], scope["path"], Headers(scope=scope))
            await self._app({**scope, "key": key}, receive_and_note, send_unless_revoked)
        except Exception as error:
            if started and isinstance(error, RefusalError):
                return  # The server hangs up on an answer that is left unfinished.
            if started:
                raise
            await _refuse(answer(error), send_with_headers, receive if has_more_body else None)

    def _check(self, method: str, path: str, headers: Headers) -> Key | None:
        is_locked = self._keyring.is_locked()
        # A site that points its own name at this machine passes for our origin, but has no key.
        if not is_locked and not self._is_local(headers.get("host", "localhost")):
            raise RefusalError(
                "forbidden",
                "With no key, pdfmill answers only to localhost. Set PDFMILL_HTTP_KEY to reach it "
                "by another name.",
            )
        if _is_from_another_site(method, headers):
            raise RefusalError("forbidden", "Requests from another site's page are refused.")
        if not is_locked or NEEDS_NO_KEY.fullmatch(path):
            return None
        scheme, _, token = headers.get("authorization", "").partition(" ")
        given = headers.get("x-api-key") or (token.strip() if scheme.lower() == "bearer" else "")
        if not (key := self._keyring.find(given)):
            raise RefusalError("unauthorized", "Send the right key in the X-Api-Key header.")
        return key

    def _is_local(self, host: str) -> bool:
        name = re.sub(r":\d+$", "", host).strip("[]").lower()
        with contextlib.suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return name in self._names


def _log_use(key: Key, scope: Scope, answer: Message) -> None:
    """Log each change, and each download of a document or a part of one."""
    method, path = scope["method"], scope["path"]
    named = _DOCUMENT.search(path)
    if method not in ("GET", "HEAD") or (named and named["part"]):
        named = named or _DOCUMENT.search(Headers(raw=answer["headers"]).get("location", ""))
        fields = {"method": method, "route": path, "status": answer["status"]}
        log.info("KEY_USED", key=key.name, id=named and named["id"], **fields)


async def _refuse(response: Response, send: Send, unread: Receive | None) -> None:
    """Answer at once, but read the rest of the body too. Many clients read nothing until they
    have sent it all, and would get a broken pipe in place of the reason."""
    head = {"status": response.status_code, "headers": response.raw_headers}
    await send({"type": "http.response.start", **head})
    await send({"type": "http.response.body", "body": response.body, "more_body": True})
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_LINGER):
            while unread and (await unread()).get("more_body"):
                pass
    await send({"type": "http.response.body"})


def _is_from_another_site(method: str, headers: Headers) -> bool:
    """A link from elsewhere may be followed, since the page that held it sees no answer."""
    site = headers.get("sec-fetch-site")
    if site == "same-origin":  # Unlike Host, a proxy does not rewrite it.
        return False
    if origin := headers.get("origin"):
        return origin.partition("://")[2].lower() != headers.get("host", "").lower()
    is_link = method == "GET" and headers.get("sec-fetch-mode") == "navigate"
    return site in ("same-site", "cross-site") and not is_link
