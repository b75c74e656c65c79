"""The daemon's threads. Each repeats one `step(now)`, and each is watched for getting stuck."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.system.pauses import Pauses

LoopStep = Callable[[float], float]
"""Does what is due at this `time.monotonic()`, and returns the seconds until more is."""

STUCK_SECS = 120
"""Work is stuck once it has gone this long without ending or calling `still_working`."""
_DISK_RETRY = 2.0


@dataclass(eq=False)
class _Work:
    name: str
    progressed_at: float
    is_reported: bool = False


_this_thread = threading.local()


def still_working() -> None:
    """Say that a long step is getting on, or is waiting under a time limit of its own."""
    if work := getattr(_this_thread, "work", None):
        work.progressed_at = time.monotonic()


class Loops:
    """If one loop dies, all stop, so the daemon is never half alive. Any thread may use this."""

    def __init__(self, pauses: Pauses) -> None:
        self.stopping = threading.Event()
        self.broken = False
        self._pauses = pauses
        self._threads: list[tuple[threading.Thread, threading.Event]] = []
        self._working: set[_Work] = set()

    def start(
        self,
        name: str,
        step: LoopStep,
        wake: threading.Event | None = None,
        *,
        finish: Callable[[], None] = lambda: None,
    ) -> None:
        """Setting `wake` cuts the wait between steps short. `finish` follows the last step."""
        wake = wake or threading.Event()
        arguments = name, step, wake, finish
        thread = threading.Thread(target=self._run, args=arguments, name=name, daemon=True)
        self._threads.append((thread, wake))
        thread.start()

    @contextlib.contextmanager
    def watching(self, name: str) -> Iterator[None]:
        """Count this thread's work as stuck if it makes no progress. Each step runs in this."""
        work = _this_thread.work = _Work(name, time.monotonic())
        self._working.add(work)
        try:
            yield
        finally:
            self._working.remove(work)

    def stuck(self, now: float) -> list[str]:
        """The names of what is stuck. It takes no lock and reads no disk."""
        working = self._working.copy()
        return sorted({work.name for work in working if now - work.progressed_at >= STUCK_SECS})

    def report_stuck(self, now: float) -> None:
        """Log each piece of work that is stuck, once."""
        for work in self._working.copy():
            if (secs := now - work.progressed_at) >= STUCK_SECS and not work.is_reported:
                work.is_reported = True
                log.error("LOOP_STUCK", loop=work.name, secs=round(secs))

    def fail(self, name: str) -> None:
        """Log the exception that is being handled, and stop every loop."""
        self.broken = True
        log.exception("INTERNAL_ERROR", part=name)
        self.stopping.set()

    def stop(self, patience: float) -> None:
        """A loop that is stuck on a dead mount is left to die with the process."""
        self.stopping.set()
        deadline = time.monotonic() + patience
        for _, wake in self._threads:
            wake.set()
        for thread, _ in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _run(
        self, name: str, step: LoopStep, wake: threading.Event, finish: Callable[[], None]
    ) -> None:
        try:
            while True:
                wake.clear()
                if self.stopping.is_set():
                    break
                with self.watching(name):
                    delay = self._step(name, step)
                wake.wait(delay)
            with contextlib.suppress(StorageError):
                finish()
        except Exception:
            self.fail(name)

    def _step(self, name: str, step: LoopStep) -> float:
        try:
            delay = step(time.monotonic())
        except StorageError as error:
            self._pauses.begin("state", error, name)
            return _DISK_RETRY
        self._pauses.end("state", name)
        return delay


def together(*steps: LoopStep) -> LoopStep:
    """Several steps on one thread, each at its own pace. One's full disk stops no other."""
    due = [0.0] * len(steps)

    def step(now: float) -> float:
        fault = None
        for index, each in enumerate(steps):
            try:
                if now >= due[index]:
                    due[index] = now + each(now)
            except StorageError as error:
                fault = error
        if fault:
            raise fault
        return min(due) - now

    return step
