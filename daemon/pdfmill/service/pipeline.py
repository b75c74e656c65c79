"""The part that the daemon and `convert` share: engines, the dispatcher, and their threads."""

import contextlib
import time
from collections.abc import Iterator
from functools import partial

from pdfmill import __version__
from pdfmill.errors import ConfigError, PdfmillError, StorageError
from pdfmill.events import log
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.scheduler.engine_slots import Lanes
from pdfmill.scheduler.monitor import Gate
from pdfmill.scheduler.outcome import Sink
from pdfmill.scheduler.prepare import Opener
from pdfmill.service.publish.announce import Tally
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.system.loops import Crew
from pdfmill.system.pauses import Pauses

_STOP_PATIENCE = 5
_OUTAGE_PATIENCE = 600
_MOST_LISTED = 64


class Pipeline:
    def __init__(
        self,
        settings: Settings,
        queue: Queue,
        lanes: Lanes,
        pauses: Pauses,
        open_source: Opener,
        sink: Sink,
        tally: Tally,
    ) -> None:
        self.settings = settings
        self.queue = queue
        self.lanes = lanes
        self.pauses = pauses
        self.tally = tally
        self.crew = Crew(pauses)
        self.dispatcher = Dispatcher(settings, queue, lanes, pauses, open_source, sink)
        self.started = time.monotonic()
        self._progress, self._progress_at = (0, 0, 0), 0.0

    @contextlib.contextmanager
    def running(self, **details: object) -> Iterator[None]:
        """From RUN_START, which gains `details`, to RUN_END."""
        route = self.lanes.route
        self.dispatcher.record_fingerprint()
        log.info(
            "RUN_START",
            version=__version__,
            engine=self.settings.engine_name,
            max_inflight=self.lanes.main.engine.slots,
            chunk_pages=self.lanes.chunk_pages(route.hard or route.first),
            **details,
        )
        try:
            for number, gate in enumerate(self.lanes.gates):
                self.crew.start(f"monitor-{number}", partial(self._monitor, gate))
            self.crew.start("dispatcher", self.dispatcher.step, self.dispatcher.wake)
            self.crew.start("heartbeat", self._heartbeat)
            yield
        finally:
            self._stop()

    def check_outage(self, now: float) -> None:
        """For a run that has an end: raise what has long kept everything from moving."""
        pages = sum(active.pages_done for active in self.dispatcher.window.documents)
        if (progress := (self.tally.ok, self.tally.failed, pages)) != self._progress:
            self._progress, self._progress_at = progress, now
        for pause in self.pauses.current():
            waited = now - max(pause.since, self._progress_at)
            if pause.blocks and (isinstance(pause.error, ConfigError) or waited > _OUTAGE_PATIENCE):
                raise pause.error

    def bars(self) -> list[tuple[str, int, int]]:
        return [
            (active.document.name, active.pages_done, active.prepared.info.pages)
            for active in self.dispatcher.window.documents
            if active.prepared and active.running
        ]

    def _monitor(self, gate: Gate, now: float) -> float:
        delay = gate.step(now)
        if self.dispatcher.window.documents:
            self.dispatcher.wake.set()  # It may have opened a slot.
        return delay

    def _heartbeat(self, now: float) -> float:
        if now - self.started >= self.settings.heartbeat / 2:
            memory = self.lanes.main.gate.memory()
            log.info(
                "PROGRESS",
                running=[
                    {
                        "doc": a.document.name,
                        "chunk": a.chunk.number,
                        "secs": round(now - a.started, 1),
                    }
                    for a in self.dispatcher.running[:_MOST_LISTED]
                ],
                queued=self.queue.documents.count("queued")
                + sum(not active.running for active in self.dispatcher.window.documents),
                done=self.tally.ok,
                failed=self.tally.failed,
                **({"mem": {"used": memory.used, "limit": memory.limit}} if memory else {}),
            )
        return self.settings.heartbeat

    def _stop(self) -> None:
        self.crew.stop(_STOP_PATIENCE)
        self.dispatcher.close()
        if not self.crew.broken:
            with contextlib.suppress(StorageError):
                self.queue.chunks.interrupt(crashed=False)
        secs, tally = time.monotonic() - self.started, self.tally
        log.info(
            "RUN_END",
            ok=tally.ok,
            failed=tally.failed,
            pages=tally.pages,
            secs=round(secs, 3),
            sec_per_page=round(secs / tally.pages, 3) if tally.pages else 0,
        )
        if self.crew.broken:
            raise PdfmillError("pdfmill stopped on an internal error. The log has the traceback.")
