"""A pool of children that can be killed one at a time, with limits on time and memory."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from multiprocessing.connection import Connection
from typing import Any

import psutil

from pdfmill.errors import AttemptError, CancelledError, UnavailableError
from pdfmill.system.loops import still_working

# A fresh interpreter, not `multiprocessing`, so the caller's script is never imported again.
_BOOT = (
    "import sys; fd = int(sys.argv[1]); sys.path[:] = sys.argv[2:]; "
    "from pdfmill.system.children.serve import serve; serve(fd)"
)
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
"""onnxruntime and Hugging Face's client would report to their makers. Only children load them."""
_WATCH_EVERY = 0.1
_START_SECS = 120
_QUIET_SECS = 60
_HEAVY_BYTES = 200 * 2**20
"""A child this large holds a model or a leak, and is let go after a quiet while."""


class Child:
    def __init__(self, environment: Mapping[str, str]) -> None:
        ours, theirs = socket.socketpair()
        private = ("PDFMILL_", "NOTIFY_SOCKET", "CREDENTIALS_DIRECTORY")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(private)}
        with ours, theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, str(theirs.fileno()), *map(str, sys.path)],
                stdin=subprocess.PIPE,  # Never written to: its closing is what the child dies of.
                stdout=subprocess.DEVNULL,  # Parsers chatter, and quote the document.
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={**environment, **inherited, **_NO_TELEMETRY},
                start_new_session=True,  # Ctrl-C is for the parent to act on.
            )
            self._connection = Connection(ours.detach())
        self._ready = False
        self.idle_since = time.monotonic()

    def call(
        self, request: object, timeout: float, memory: int, cancel: threading.Event
    ) -> tuple[Any, Exception | None]:
        if not self._ready:
            try:
                self._ready = self._receive(_START_SECS, memory, cancel)
            except AttemptError as error:  # It has seen no document yet.
                raise UnavailableError(f"A child process does not start: {error.detail}.") from None
        with contextlib.suppress(OSError):  # If it has died, receiving tells how.
            self._connection.send(request)
        reply: tuple[Any, Exception | None] = self._receive(timeout, memory, cancel)
        return reply

    def _receive(self, timeout: float, memory: int, cancel: threading.Event) -> Any:
        deadline = time.monotonic() + timeout
        try:
            while not self._connection.poll(_WATCH_EVERY):
                still_working()
                if cancel.is_set():
                    raise CancelledError
                if self.memory() > memory:
                    raise AttemptError("out_of_memory", f"more than {memory / 2**20:.0f} MiB")
                if time.monotonic() > deadline:
                    raise AttemptError("timed_out", f"no result after {timeout:g} s")
            return self._connection.recv()
        except (EOFError, OSError):
            self.kill()
            raise self._cause_of_death() from None

    def _cause_of_death(self) -> AttemptError:
        code = self._process.wait()
        if code == -signal.SIGKILL:
            return AttemptError("out_of_memory", "the system killed the process")
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return AttemptError("crashed", str(how).lower())

    def memory(self) -> int:
        try:
            return int(psutil.Process(self._process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.communicate()
        self._connection.close()


class ChildPool:
    """Runs functions in children, which start on demand. Callers bound how many run at once."""

    def __init__(self, memory: int, environment: Mapping[str, str] | None = None) -> None:
        self._memory = memory
        self._environment = environment or {}
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._closed = threading.Event()
        threading.Thread(target=self._retire, name="retire-children", daemon=True).start()

    def call(
        self, target: str, *arguments: object, timeout: float, cancel: threading.Event | None = None
    ) -> Any:
        """Call `module:function` in a child. A hang, crash or blow-up raises AttemptError."""
        if cancel and cancel.is_set():
            raise CancelledError
        child = self._take()
        keep = False
        try:
            request = (target, arguments)
            value, error = child.call(request, timeout, self._memory, cancel or self._closed)
            # What one document left behind must not count against the next one's limit.
            keep = child.memory() < self._memory * 0.75
        except (AttemptError, UnavailableError):
            if self._closed.is_set():
                raise CancelledError from None
            raise
        finally:
            self._give_back(child, keep)
        if error:
            raise error
        return value

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for child in self._busy:
                child.kill()
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> Child:
        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            while self._idle and not self._idle[-1].alive():
                self._idle.pop().close()
            try:
                child = self._idle.pop() if self._idle else Child(self._environment)
            except OSError as error:
                raise UnavailableError(f"Cannot start a child process: {error}.") from error
            self._busy.add(child)
            return child

    def _give_back(self, child: Child, keep: bool) -> None:
        with self._lock:
            self._busy.discard(child)
            if keep and not self._closed.is_set():
                child.idle_since = time.monotonic()
                self._idle.append(child)
                return
        child.close()

    def retire_idle(self, now: float) -> None:
        with self._lock:
            for child in list(self._idle):
                if now - child.idle_since > _QUIET_SECS and child.memory() > _HEAVY_BYTES:
                    self._idle.remove(child)
                    child.close()

    def _retire(self) -> None:
        while not self._closed.wait(_QUIET_SECS / 4):
            self.retire_idle(time.monotonic())
