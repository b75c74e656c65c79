"""The threads. Each repeats one `step(now)`, and if any dies, all stop: never half alive."""

import threading
import time
from collections.abc import Callable

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.system.pauses import Pauses

Turn = Callable[[float], float]
"""Does what is due at this `time.monotonic()`, and returns the seconds until more is."""

_DISK_RETRY = 2.0


class Crew:
    def __init__(self, pauses: Pauses) -> None:
        self.stopping = threading.Event()
        self.broken = False
        self.turned: dict[str, float] = {}
        """When each loop last came round, by name."""
        self._pauses = pauses
        self._loops: list[tuple[threading.Thread, threading.Event]] = []

    def start(self, name: str, step: Turn, wake: threading.Event | None = None) -> None:
        """Setting `wake` cuts the wait between steps short."""
        wake = wake or threading.Event()
        thread = threading.Thread(target=self._run, args=(name, step, wake), name=name, daemon=True)
        self.turned[name] = time.monotonic()
        self._loops.append((thread, wake))
        thread.start()

    def stop(self, patience: float) -> bool:
        """Whether all ended in time. One stuck on a dead mount is left to die with the process."""
        self.stopping.set()
        deadline = time.monotonic() + patience
        for _, wake in self._loops:
            wake.set()
        for thread, _ in self._loops:
            thread.join(max(0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread, _ in self._loops)

    def _run(self, name: str, step: Turn, wake: threading.Event) -> None:
        while not self.stopping.is_set():
            try:
                delay = step(time.monotonic())
                self._pauses.end("state", name)
            except StorageError as error:
                self._pauses.begin("state", error, name)
                delay = _DISK_RETRY
            except Exception:
                log.exception("INTERNAL_ERROR", part=name)
                self.broken = True
                self.stopping.set()
                return
            self.turned[name] = time.monotonic()
            wake.wait(delay)
            wake.clear()
