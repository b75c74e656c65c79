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
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from pdfmill.errors import AttemptError, CancelledError, PdfmillError, UnavailableError
from pdfmill.system.children.messages import HEADER, Raised, receive, send_request
from pdfmill.system.children.plain_data import decode
from pdfmill.system.children.sandbox import Sandbox, is_users_own, missing_protections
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
_NEEDED = (
    *("HOME", "LANG", "LC_", "LD_", "MALLOC_", "OMP_", "OPENBLAS_", "PATH", "PYTHON"),
    *("TESSDATA_PREFIX", "TZ"),
)
"""How the names of the variables start that any child gets. Others may hold a hook's secrets."""
_SENT_BY_OTHERS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)
"""No fault within a process raises these."""
_WATCH_EVERY_MS = 100
_START_SECS = 120


class KilledError(Exception):
    """Another program ended the child, with this signal."""


class Call(NamedTuple):
    target: str
    """A function, as `module:function`."""
    arguments: tuple[object, ...] | None
    returns: Any
    timeout: float


class Child:
    """Used by one thread at a time, though any may `kill` it."""

    def __init__(
        self, sandbox: Sandbox, environment: Mapping[str, str], memory_limit: int, since: float
    ) -> None:
        """`since` is the Unix time from which the installed modules are expected to stay put."""
        environment = {**environment, **_inherited(sandbox), **_NO_TELEMETRY}
        path = [os.path.abspath(entry) for entry in sys.path]
        with contextlib.ExitStack() as resources:
            if sandbox.runs_models:
                scratch = TemporaryDirectory(prefix="pdfmill-", ignore_cleanup_errors=True)
                environment["TMPDIR"] = resources.enter_context(scratch)
                sandbox = replace(sandbox, owns=(*sandbox.owns, Path(scratch.name)))
            self._line, theirs = socket.socketpair()
            resources.enter_context(self._line)
            with theirs:
                self._process = subprocess.Popen(
                    [sys.executable, "-c", _BOOT, *map(str, (theirs.fileno(), since, *path))],
                    stdin=subprocess.PIPE,  # Never written to: the child dies of its closing.
                    stdout=subprocess.DEVNULL,  # Parsers chatter, and quote the document.
                    stderr=subprocess.DEVNULL,
                    pass_fds=[theirs.fileno()],
                    env=environment,
                    start_new_session=True,  # Ctrl-C is for the parent to act on.
                )
            self._resources = resources.pop_all()
        self._line.settimeout(_START_SECS)  # For a child that will not take its request.
        libraries = [entry for entry in path if not is_users_own(entry)]
        self._send((sandbox, libraries, missing_protections()))
        self._replies = select.poll()
        self._replies.register(self._line, select.POLLIN)
        self._workspace = sandbox.workspace
        self._memory_limit = memory_limit
        self._oom_kills = _count_oom_kills()
        self._loaded: set[str] = set()
        self.idle_since = time.monotonic()

    def call(self, call: Call, cancel: threading.Event) -> tuple[Any, PdfmillError | None]:
        """What the function returned or raised. If this raises, the child is of no more use."""
        if call.target not in self._loaded:
            load = Call(call.target, None, type(None), max(_START_SECS, call.timeout))
            try:
                _, error = self._ask(load, cancel)
            except AttemptError as fault:
                if fault.code == "out_of_memory":
                    raise
                # It has not seen the document yet.
                raise UnavailableError(f"A child process does not start: {fault.detail}.") from None
            if error:
                raise error
            self._loaded.add(call.target)
        return self._ask(call, cancel)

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
        self._resources.close()

    def _send(self, request: object) -> None:
        with contextlib.suppress(OSError):  # If it has died, receiving tells how.
            send_request(self._line, request)

    def _ask(self, call: Call, cancel: threading.Event) -> tuple[Any, PdfmillError | None]:
        self._send((call.target, call.arguments))
        wait = partial(self._await_reply, time.monotonic() + call.timeout, call.timeout, cancel)
        try:
            has_raised, size = HEADER.unpack(receive(self._line, HEADER.size, wait))
            self._check_memory(size)
            reply = receive(self._line, size, wait)
        except (EOFError, OSError):
            self.kill()
            raise self._cause_of_death() from None
        if not has_raised:
            return decode(reply, call.returns, self._workspace), None
        error = decode(reply, Raised).error()
        if isinstance(error, BrokenInstallError):  # A later child will import the modules anew.
            raise error
        return None, error

    def _await_reply(self, deadline: float, timeout: float, cancel: threading.Event) -> None:
        while time.monotonic() <= deadline:
            if self._replies.poll(_WATCH_EVERY_MS):
                return
            still_working()
            if cancel.is_set():
                raise CancelledError
            self._check_memory(self.memory())
        raise AttemptError("timed_out", f"no result after {timeout:g} s")

    def _check_memory(self, size: int) -> None:
        if size > (limit := self._memory_limit):
            raise AttemptError("out_of_memory", f"more than {limit / 2**20:.0f} MiB")

    def _cause_of_death(self) -> AttemptError | KilledError:
        code = self._process.wait()
        if code == -signal.SIGKILL and _count_oom_kills() > self._oom_kills:
            return AttemptError("out_of_memory", "the system killed the process")
        if -code in _SENT_BY_OTHERS:
            return KilledError(signal.Signals(-code).name)
        how = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return AttemptError("crashed", str(how).lower())


def _inherited(sandbox: Sandbox) -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if name.startswith(_NEEDED) or (sandbox.runs_models and not name.startswith(_PRIVATE))
    }


def _count_oom_kills() -> int:
    """By the kernel, since it started. A container's own limit counts too."""
    try:
        found = re.search(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE)
    except OSError:
        return 0
    return int(found[1]) if found else 0
