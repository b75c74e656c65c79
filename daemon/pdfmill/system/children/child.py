"""One child process, seen from its parent."""

import contextlib
import os
import re
import resource
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from pdfmill.errors import AttemptError, CancelledError, PdfmillError, UnavailableError
from pdfmill.system.children.serve import BrokenInstallError
from pdfmill.system.loops import still_working

# A fresh interpreter, not `multiprocessing`, so the caller's script is never imported again.
_BOOT = (
    "import sys; fd, since = int(sys.argv[1]), float(sys.argv[2]); sys.path[:] = sys.argv[3:]; "
    "from pdfmill.system.children.serve import serve; serve(fd, since)"
)
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
"""onnxruntime and Hugging Face's client would report to their makers. Only children load them."""
_PRIVATE = ("PDFMILL_", "NOTIFY_SOCKET", "CREDENTIALS_DIRECTORY", "AWS_")
_SENT_BY_OTHERS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
"""No fault within a process raises these."""
_WATCH_EVERY_MS = 100
_START_SECS = 120


class KilledError(Exception):
    """Another program ended the child, with this signal."""


class Child:
    """Used by one thread at a time, though any may `kill` it."""

    def __init__(self, environment: Mapping[str, str], memory_limit: int, since: float) -> None:
        """`since` is the Unix time from which the installed modules are expected to stay put."""
        ours, theirs = socket.socketpair()
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_PRIVATE)}
        with ours, theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, *map(str, (theirs.fileno(), since, *sys.path))],
                stdin=subprocess.PIPE,  # Never written to: its closing is what the child dies of.
                stdout=subprocess.DEVNULL,  # Parsers chatter, and quote the document.
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={**environment, **inherited, **_NO_TELEMETRY},
                start_new_session=True,  # Ctrl-C is for the parent to act on.
            )
            self._connection = Connection(ours.detach())
        self._replies = select.poll()
        self._replies.register(self._connection, select.POLLIN)
        self._memory_limit = memory_limit
        self._oom_kills = _count_oom_kills()
        self._loaded: set[str] = set()
        self.idle_since = time.monotonic()

    def call(
        self, target: str, arguments: tuple[object, ...], timeout: float, cancel: threading.Event
    ) -> tuple[Any, PdfmillError | None]:
        """What `target` returned or raised. If this raises, the child is of no more use."""
        if target not in self._loaded:
            try:
                _, error = self._ask((target, None), max(_START_SECS, timeout), cancel)
            except AttemptError as fault:
                if fault.code == "out_of_memory":
                    raise
                # It has not seen the document yet.
                raise UnavailableError(f"A child process does not start: {fault.detail}.") from None
            if error:
                raise error
            self._loaded.add(target)
        return self._ask((target, arguments), timeout, cancel)

    def memory(self) -> int:
        """Resident bytes. This is asked after every call, so it goes without psutil."""
        try:
            with open(f"/proc/{self._process.pid}/statm", "rb", buffering=0) as file:
                return int(file.read(256).split()[1]) * resource.getpagesize()
        except OSError:
            return 0

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.communicate()
        self._connection.close()

    def _ask(
        self, request: object, timeout: float, cancel: threading.Event
    ) -> tuple[Any, PdfmillError | None]:
        with contextlib.suppress(OSError):  # If it has died, receiving tells how.
            self._connection.send(request)
        try:
            self._await_reply(timeout, cancel)
            value, error = self._connection.recv()
        except (EOFError, OSError):
            self.kill()
            raise self._cause_of_death() from None
        if isinstance(error, BrokenInstallError):  # A later child will import the modules anew.
            raise error
        return value, error

    def _await_reply(self, timeout: float, cancel: threading.Event) -> None:
        deadline = time.monotonic() + timeout
        while not self._replies.poll(_WATCH_EVERY_MS):
            still_working()
            if cancel.is_set():
                raise CancelledError
            if self.memory() > (limit := self._memory_limit):
                raise AttemptError("out_of_memory", f"more than {limit / 2**20:.0f} MiB")
            if time.monotonic() > deadline:
                raise AttemptError("timed_out", f"no result after {timeout:g} s")

    def _cause_of_death(self) -> AttemptError | KilledError:
        code = self._process.wait()
        if code == -signal.SIGKILL and _count_oom_kills() > self._oom_kills:
            return AttemptError("out_of_memory", "the system killed the process")
        if -code in _SENT_BY_OTHERS:
            return KilledError(signal.Signals(-code).name)
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return AttemptError("crashed", str(how).lower())


def _count_oom_kills() -> int:
    """By the kernel, since it started. A container's own limit counts too."""
    try:
        found = re.search(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE)
    except OSError:
        return 0
    return int(found[1]) if found else 0
