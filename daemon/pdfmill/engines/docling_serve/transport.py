"""One HTTP call: paced, retried, bounded in time and size, and quick to cancel."""

import contextlib
import itertools
import json
import math
import re
import ssl
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent import futures
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from pdfmill.engines.docling_serve.clock import Clock
from pdfmill.errors import AttemptError, ConfigError, UnavailableError
from pdfmill.settings import Settings
from pdfmill.settings.values import header_pairs
from pdfmill.system.background_calls import in_background
from pdfmill.system.backoff import backoff
from pdfmill.system.network import proxies_for

_BUSY = (408, 425, 429, 503)
_GATEWAY = (502, 504)
_LONGEST_HOLD = 3600
_SHORT_HOLD = 30
"""A longer `Retry-After` pauses the engine, where it shows, and not just this call."""


@dataclass(frozen=True, slots=True)
class Limits:
    """What one call may cost."""

    silence: float = 60
    """Seconds without a byte moving."""
    total: float = 120
    patience: float = 6
    """Seconds for which a failing call is tried again."""
    size: int = 4 * 2**20


class BrokenCallError(UnavailableError):
    """The server, or a gateway, failed on this very call. It may still serve others."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Mapping[str, str]
    body: bytearray

    def json(self) -> dict[str, Any]:
        """The body if it is a JSON object, and otherwise an empty one."""
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(self.body), dict):
                return value
        return {}


class Pacer:
    """Keeps any one minute within the limit, and lets a few requests through back to back."""

    def __init__(self, per_minute: int) -> None:
        burst = per_minute // 100
        self.interval = 60 / (per_minute - burst) if per_minute else 0.0
        self._slack = burst * self.interval
        self._due = -math.inf
        self._lock = threading.Lock()

    def take_turn(self, now: float) -> float:
        """The seconds to wait before sending."""
        if not self.interval:
            return 0
        with self._lock:
            turn = max(self._due, now)
            self._due = turn + self.interval
        return max(0, turn - self._slack - now)


class Transport:
    """The connections to one server, shared by all of the engine's threads."""

    def __init__(self, settings: Settings, connections: int, clock: Clock) -> None:
        self.url = settings.server_url
        self.pacer = Pacer(settings.rate_limit)
        self.outages = 0
        """Rises whenever the server cannot be reached."""
        self._clock = clock
        self._held_until = -math.inf
        headers = _secret_headers(settings)
        secrets = list(headers.values())
        if settings.describe_key:
            secrets.append(settings.describe_key.get_secret_value())
        self._secrets = {word for value in secrets for word in value.split()[-1:]}
        self._session = _session(settings, connections)
        self._session.headers.update(headers)

    def call(
        self,
        path: str,
        limits: Limits,
        cancel: threading.Event,
        body: Iterable[bytes] | None = None,
        content_type: str | None = None,
    ) -> Reply:
        """GET, or POST a body. What no caller could act on is raised, not returned."""
        give_up = self._clock.now() + limits.patience
        failures = itertools.count(1)
        while True:
            self._wait_turn(cancel)
            try:
                return self._raise_for_status(self._send(path, limits, cancel, body, content_type))
            except UnavailableError:
                if self._clock.now() >= give_up:
                    raise
            wait = backoff(next(failures), first=0.25, longest=limits.patience, jitter=True)
            self._clock.sleep(wait, cancel)

    def quote(self, said: object) -> str:
        """What the server said, fit for an event: short, and without any secret that it echoed."""
        text = " ".join(str(said).split())
        for secret in self._secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "…", text)
        return re.sub(r"\b[0-9a-f]{64}\b", "…", text)[:300].rstrip(".")

    def close(self) -> None:
        self._session.close()

    def _wait_turn(self, cancel: threading.Event) -> None:
        hold = self._held_until - self._clock.now()
        if hold > _SHORT_HOLD:
            raise UnavailableError(f"docling-serve at {self.url} is busy, and asks us to wait.")
        if hold > 0:
            self._clock.sleep(hold, cancel)
        if wait := self.pacer.take_turn(self._clock.now()):
            self._clock.sleep(wait, cancel)

    def _send(
        self,
        path: str,
        limits: Limits,
        cancel: threading.Event,
        body: Iterable[bytes] | None,
        content_type: str | None,
    ) -> Reply:
        """A blocked socket cannot be interrupted, so the call runs on a thread we can leave."""
        unwanted = threading.Event()
        deadline = time.monotonic() + limits.total

        def exchange() -> Reply:
            with self._session.request(
                "GET" if body is None else "POST",
                self.url + path,
                data=body,
                headers={"Content-Type": content_type} if content_type else {},
                timeout=limits.silence,
                allow_redirects=False,
                stream=True,
            ) as response:
                content = _read(response, limits.size, unwanted)
            return Reply(response.status_code, response.headers, content)

        def settled(secs: float) -> bool:
            return bool(futures.wait([reply], secs).done) or time.monotonic() > deadline

        self._clock.check(cancel)
        reply = in_background("docling-call", exchange)
        try:
            self._clock.wait(settled, cancel)
            return reply.result(timeout=0)
        except OSError as error:
            raise self._explain(error) from None
        finally:
            unwanted.set()

    def _explain(self, error: BaseException) -> Exception:
        while cause := error.__cause__ or error.__context__:
            error = cause
        if isinstance(error, ssl.SSLCertVerificationError):
            return ConfigError(
                f"The certificate of {self.url} is not trusted: {error.verify_message.rstrip('.')}."
                " If a private authority signed it, give --ca-bundle."
            )
        return self._unreachable(getattr(error, "strerror", None) or str(error) or "timed out")

    def _unreachable(self, why: str) -> BrokenCallError:
        self.outages += 1
        return BrokenCallError(
            f"docling-serve at {self.url}: service unreachable ({self.quote(why)}). "
            "Start it, or check --url."
        )

    def _raise_for_status(self, reply: Reply) -> Reply:
        server, status = f"docling-serve at {self.url}", reply.status
        if status in (401, 407):
            raise refused(self.url, status)
        if 300 <= status < 400:
            target = urlsplit(urljoin(self.url, reply.headers.get("Location", "")))
            raise ConfigError(
                f"{server} redirects to {target.scheme}://{target.netloc.rpartition('@')[2]}. "
                "Redirects are not followed, since the key would go along. Set --url to the server."
            )
        if status not in _BUSY and status < 500:
            return reply
        with contextlib.suppress(InvalidHeader):
            hold = Retry().parse_retry_after(reply.headers.get("Retry-After", ""))
            self._held_until = self._clock.now() + min(hold, _LONGEST_HOLD)
        if status in _GATEWAY:
            raise self._unreachable(f"its gateway answers HTTP {status}")
        detail = self.quote(reply.json().get("detail", ""))
        said = f"HTTP {status}, {detail}" if detail else f"HTTP {status}"
        if status in _BUSY:
            raise UnavailableError(f"{server} is busy or not ready ({said}).")
        raise BrokenCallError(f"{server} fails ({said}). Its log may say why.")


def refused(url: str, status: int) -> ConfigError:
    return ConfigError(
        f"docling-serve at {url} refuses the API key (HTTP {status}). Set PDFMILL_API_KEY to the "
        "server's key, and PDFMILL_HEADERS to what any gateway before it asks for."
    )


def _secret_headers(settings: Settings) -> dict[str, str]:
    headers = header_pairs(settings.headers) if settings.headers else {}
    if key := settings.api_key.get_secret_value().strip() if settings.api_key else "":
        if not (key.isascii() and key.isprintable()):
            raise ConfigError("PDFMILL_API_KEY must be one line of ASCII.")
        headers["X-Api-Key"] = key
    return headers


def _session(settings: Settings, connections: int) -> requests.Session:
    session = requests.Session()
    verify: str | bool = True
    if settings.ca_bundle:
        verify = str(settings.ca_bundle.absolute())
        try:
            ssl.create_default_context(cafile=verify)
        except OSError as error:
            raise ConfigError(
                f"--ca-bundle {settings.ca_bundle} cannot be used: {error.strerror or error}. "
                "Give a file of PEM certificates."
            ) from None
    # The environment is read once, and then shut out: ~/.netrc must not replace a header.
    found = session.merge_environment_settings(settings.server_url, {}, None, verify, None)
    session.trust_env, session.verify = False, found["verify"]
    session.proxies = proxies_for(settings.server_url)
    session.mount(settings.server_url, HTTPAdapter(pool_maxsize=connections))
    return session


def _read(response: requests.Response, most: int, unwanted: threading.Event) -> bytearray:
    content = bytearray()
    for piece in response.iter_content(2**16):
        content += piece
        if len(content) > most:
            raise AttemptError("engine_error", f"the server's reply is over {most >> 20} MiB")
        if unwanted.is_set():
            break
    return content
