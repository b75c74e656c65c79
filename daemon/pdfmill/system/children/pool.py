"""A pool of children that can be killed one at a time, with limits on time and memory."""

import compileall
import functools
import os
import sys
import threading
import time
import weakref
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pdfmill.errors import AttemptError, CancelledError, EngineCrashError, UnavailableError
from pdfmill.events import log
from pdfmill.system.children.child import Call, Child, KilledError
from pdfmill.system.children.sandbox import Sandbox, missing_protections

T = TypeVar("T")

_MOST_KILLS = 3
_QUIET_SECS = 60
_HEAVY_BYTES = 120 * 2**20
"""A child this large holds a model or a leak, and is let go after a quiet while."""

_pools: "weakref.WeakValueDictionary[int, ChildPool]" = weakref.WeakValueDictionary()


def retire_idle_children(now: float) -> None:
    """Of every pool in this process."""
    for reference in _pools.valuerefs():
        if pool := reference():
            pool.retire_idle(now)


class ChildPool:
    """Runs functions in children, which start on demand. Callers bound how many run at once."""

    def __init__(
        self,
        memory: int,
        sandbox: Sandbox | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._sandbox = sandbox or Sandbox()
        self._memory = memory
        self._environment = environment or {}
        self._since = time.time()
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._folders: weakref.WeakKeyDictionary[Child, object] = weakref.WeakKeyDictionary()
        self._closed = threading.Event()
        _pools[id(self)] = self

    def call(
        self,
        target: str,
        *arguments: object,
        returns: type[T],
        timeout: float,
        cancel: threading.Event | None = None,
        reads: Path | None = None,
    ) -> T:
        """Call `module:function` in a child. A hang, crash or blow-up raises AttemptError.

        The reply is taken only as plain data of the type `returns`. The child can read the folder
        `reads`, and any open file among the arguments. If another program kills the child, the call
        is made again in a new one.
        """
        call = Call(target, arguments, returns, timeout)
        for _ in range(_MOST_KILLS):
            if cancel and cancel.is_set():
                raise CancelledError
            try:
                value: T = self._call_once(call, reads, cancel or self._closed)
                return value
            except KilledError as killed:
                log.warning("CHILD_KILLED", signal=str(killed))
        raise EngineCrashError("Another program keeps killing pdfmill's child processes.")

    def retire_idle(self, now: float) -> None:
        with self._lock:
            for child in list(self._idle):
                if now - child.idle_since > _QUIET_SECS and child.memory() > _HEAVY_BYTES:
                    self._idle.remove(child)
                    child.close()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for child in self._busy:
                child.kill()
            while self._idle:
                self._idle.pop().close()

    def _call_once(self, call: Call, reads: Path | None, cancel: threading.Event) -> Any:
        child = self._take(call, reads)
        keep = False
        try:
            value, error = child.call(call, cancel)
            # What one document left behind must not count against the next one's limit.
            keep = child.memory() < self._memory * 0.75
        except (AttemptError, KilledError, UnavailableError):
            if self._closed.is_set():
                raise CancelledError from None
            raise
        finally:
            self._give_back(child, keep)
        if error:
            raise error
        return value

    def _take(self, call: Call, reads: Path | None) -> Child:
        # A child's rights cannot change, and do not pass to a new folder of the same name.
        folders = _identity_of(reads), _identity_of(self._sandbox.workspace)
        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            while self._idle and not (
                self._idle[-1].is_alive() and self._folders[self._idle[-1]] == folders
            ):
                self._idle.pop().close()
            child = self._idle.pop() if self._idle else self._start(call, reads)
            self._folders[child] = folders
            self._busy.add(child)
            return child

    def _start(self, call: Call, reads: Path | None) -> Child:
        _before_first_child()
        sandbox = self._sandbox
        sandbox = replace(sandbox, modules=(*sandbox.modules, call.target.partition(":")[0]))
        if reads:
            sandbox = replace(sandbox, reads=(*sandbox.reads, reads))
        try:
            return Child(sandbox, self._environment, self._memory, self._since)
        except OSError as error:
            raise UnavailableError(f"Cannot start a child process: {error}.") from error

    def _give_back(self, child: Child, keep: bool) -> None:
        with self._lock:
            self._busy.discard(child)
            if keep and not self._closed.is_set():
                child.idle_since = time.monotonic()
                self._idle.append(child)
                return
        child.close()


def _identity_of(folder: Path | None) -> tuple[int, int] | None:
    try:
        return ((status := folder.stat()).st_dev, status.st_ino) if folder else None
    except OSError:
        return None


@functools.cache
def _before_first_child() -> None:
    if missing := missing_protections():
        reason = f"This system gives pdfmill no {' or '.join(missing)}. `pdfmill doctor` says more."
        log.warning("CHILDREN_UNCONFINED", reason=reason)
    # A child cannot write bytecode, so in a source tree each one would compile our modules anew.
    package = Path(__file__).parents[2]
    if not sys.dont_write_bytecode and os.access(package, os.W_OK):
        compileall.compile_dir(package, quiet=2)
