"""The server's routes, and the shapes of their replies."""

import contextlib
import threading
import uuid
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote

from pdfmill.engines.docling_serve.transport import Limits, Reply, Transport, refused
from pdfmill.engines.docling_serve.upload import Form
from pdfmill.errors import AttemptError, ConfigError

_SUBMIT = "/v1/convert/file/async"
_PROBE = Limits(silence=10, total=20, patience=0.3)
_CALL = Limits()
_RESULT = Limits(total=900, size=128 * 2**20)
_SLOWEST_UPLOAD = 50_000
"""Bytes a second."""
_NEVER = threading.Event()


class Status(NamedTuple):
    state: str
    """`pending`, `started`, or how the task ended."""
    error: str = ""

    @property
    def alive(self) -> bool:
        return self.state in ("pending", "started")


class Api:
    """One method for each route that we use. Any thread may call them."""

    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self.url = transport.url

    def check_ready(self) -> None:
        for route in ("/ready", "/health"):
            if (status := self._probe(route).status) == 200:
                break
            if status == 403:
                raise refused(self.url, status)
        else:
            raise self._not_docling()
        self.peek(str(uuid.uuid4()))  # The health routes ask for no key. This one does.

    def versions(self) -> dict[str, str]:
        """Of the server and docling's own packages. Empty if it is set to keep them to itself."""
        found = self._probe("/version").json()
        return {name: str(value) for name, value in found.items() if name.startswith("docling")}

    def option_names(self) -> list[str] | None:
        """None if the server does not say."""
        with contextlib.suppress(KeyError, TypeError, AttemptError):
            spec = self._probe("/openapi.json").json()
            body = spec["paths"][_SUBMIT]["post"]["requestBody"]["content"]["multipart/form-data"]
            name = body["schema"]["$ref"].rpartition("/")[2]
            return list(spec["components"]["schemas"][name]["properties"])
        return None

    def submit(self, form: Form, cancel: threading.Event) -> str:
        limits = replace(_CALL, total=_CALL.total + len(form) / _SLOWEST_UPLOAD)
        reply = self.transport.call(_SUBMIT, limits, cancel, form, form.content_type)
        task = reply.json().get("task_id")
        if reply.status >= 400 or not task or not isinstance(task, str):
            raise AttemptError("engine_error", f"the server refuses it ({self._why(reply)})")
        return task

    def status(self, task: str, cancel: threading.Event, limits: Limits = _CALL) -> Status | None:
        """None if the server knows no such task."""
        found = self._about(f"/v1/status/poll/{quote(task, safe='')}", limits, cancel)
        if found is None:
            return None
        if not isinstance(state := found.get("task_status"), str):
            raise self._not_docling()
        return Status(state, self.transport.quote(found.get("error_message") or ""))

    def peek(self, task: str) -> Status | None:
        """The status, with short timeouts and hardly any retries."""
        return self.status(task, _NEVER, _PROBE)

    def result(self, task: str, cancel: threading.Event) -> dict[str, Any] | None:
        return self._about(f"/v1/result/{quote(task, safe='')}", _RESULT, cancel)

    def _probe(self, route: str) -> Reply:
        return self.transport.call(route, _PROBE, _NEVER)

    def _about(self, route: str, limits: Limits, cancel: threading.Event) -> dict[str, Any] | None:
        reply = self.transport.call(route, limits, cancel)
        if reply.status == 403:
            raise refused(self.url, reply.status)
        return None if reply.status == 404 else reply.json()

    def _not_docling(self) -> ConfigError:
        return ConfigError(f"{self.url} answers, but not as docling-serve. Check --url.")

    def _why(self, reply: Reply) -> str:
        detail = reply.json().get("detail", "")
        with contextlib.suppress(LookupError, TypeError):  # A list of the fields at fault.
            detail = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in detail)
        return self.transport.quote(f"HTTP {reply.status}, {detail}").rstrip(", ")
