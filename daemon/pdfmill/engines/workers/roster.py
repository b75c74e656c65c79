"""Which workers are present, as the daemon last heard."""

import threading
import time

from pdfmill.engines.protocol import Machine
from pdfmill.engines.workers.broker import Broker
from pdfmill.engines.workers.messages import Presence, Setup
from pdfmill.errors import PdfmillError, UnavailableError
from pdfmill.events import log

_EVERY_SECS = 1
_DECIDE_SECS = 4
"""How long a worker may take to see a new setup, and to say whether it can serve it."""
_MOST_NAMED = 3


class Roster:
    """Asks Redis every second, on a thread of its own. Any thread may read it."""

    def __init__(self, broker: Broker, setup: Setup, closed: threading.Event) -> None:
        self.machines: tuple[Machine, ...] = ()
        self._present: list[Presence] = []
        self._broker = broker
        self._setup = setup
        self._queue = setup.queue
        self._closed = closed
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._follow, name="roster", daemon=True)

    @property
    def slots(self) -> int:
        return sum(each.slots for each in self.machines)

    def holder_of(self, job_id: str) -> str | None:
        return next((each.name for each in self._present if job_id in each.jobs), None)

    def require_worker(self) -> None:
        """Ask now, and raise the reason if no worker can take a chunk."""
        deadline = time.monotonic() + _DECIDE_SECS
        self._refresh()
        while not self.slots and len(self._present) > len(self.machines):
            if time.monotonic() > deadline or self._closed.wait(0.1):
                break
            self._refresh()
        if not self.slots:
            refused = [f"{m.name} is refused. {m.refused}" for m in self.machines if m.refused]
            advice = refused[:_MOST_NAMED] or ["Start `pdfmill worker` with the same address."]
            raise UnavailableError(
                f"No worker is ready on {self._broker.place}. {' '.join(advice)}"
            )

    def _follow(self) -> None:
        while not self._closed.wait(_EVERY_SECS):
            try:
                self._refresh()
            except PdfmillError:
                continue  # With no slots left, the dispatcher asks for the reason.

    def _refresh(self) -> None:
        with self._lock:
            if not self._thread.ident:
                self._thread.start()
            present: list[Presence] = []
            try:
                present = self._broker.roll_call(self._setup)
            finally:
                self._note(present)

    def _note(self, present: list[Presence]) -> None:
        before = {each.name: each.refused for each in self.machines}
        self._present = present
        self.machines = tuple(
            Machine(it.name, it.version, 0 if why else it.slots, len(it.jobs), why or None)
            for it in present
            if (why := it.refusals.get(self._queue)) is not None
        )
        for each in self.machines:
            if before.pop(each.name, "") == each.refused:
                continue
            if each.refused:
                log.warning("WORKER_REFUSED", worker=each.name, reason=each.refused)
            else:
                log.info("WORKER_JOINED", worker=each.name, slots=each.slots)
        for name in before:
            log.info("WORKER_LEFT", worker=name)
