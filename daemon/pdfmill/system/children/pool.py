"""A pool of children that can be killed one at a time, with limits on time and memory."""

import threading
import time
import weakref
from collections.abc import Mapping
from typing import Any

from pdfmill.errors import AttemptError, CancelledError, EngineCrashError, UnavailableError
from pdfmill.events import log
from pdfmill.system.children.child import Child, KilledError

_MOST_KILLS = 3
_QUIET_SECS = 60
_HEAVY_BYTES = 200 * 2**20
"""A child this large holds a model or a leak, and is let go after a quiet while."""

_pools: "weakref.WeakValueDictionary[int, ChildPool]" = weakref.WeakValueDictionary()


def retire_idle_children(now: float) -> None:
    """Of every pool in this process."""
    for reference in _pools.valuerefs():
        if pool := reference():
            pool.retire_idle(now)


class ChildPool:
    """Runs functions in children, which start on demand. Callers bound how many run at once."""

    def __init__(self, memory: int, environment: Mapping[str, str] | None = None) -> None:
        self._memory = memory
        self._environment = environment or {}
        self._since = time.time()
        self._lock = threading.Lock()
        self._idle: list[Child] = []
        self._busy: set[Child] = set()
        self._closed = threading.Event()
        _pools[id(self)] = self

    def call(
        self, target: str, *arguments: object, timeout: float, cancel: threading.Event | None = None
    ) -> Any:
        """Call `module:function` in a child. A hang, crash or blow-up raises AttemptError.

        If another program kills the child, the call is made again in a new one.
        """
        for _ in range(_MOST_KILLS):
            if cancel and cancel.is_set():
                raise CancelledError
            try:
                return self._call_once(target, arguments, timeout, cancel or self._closed)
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

    def _call_once(
        self, target: str, arguments: tuple[object, ...], timeout: float, cancel: threading.Event
    ) -> Any:
        child = self._take()
        keep = False
        try:
            value, error = child.call(target, arguments, timeout, cancel)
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

    def _take(self) -> Child:
        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            while self._idle and not self._idle[-1].is_alive():
                self._idle.pop().close()
            child = self._idle.pop() if self._idle else self._start()
            self._busy.add(child)
            return child

    def _start(self) -> Child:
        try:
            return Child(self._environment, self._memory, self._since)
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
