"""The events of a run as a whole: its start, its progress and its end."""

import time
from dataclasses import dataclass, field

from pdfmill.events import log
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.service.publish.announce import Tally
from pdfmill.settings import Settings
from pdfmill.store.documents import Documents
from pdfmill.version import __version__

_MOST_LISTED = 64


@dataclass(frozen=True)
class RunEvents:
    """The main thread calls `start` and `end`, and the report loop `heartbeat`."""

    settings: Settings
    documents: Documents
    engines: EnginePool
    dispatcher: Dispatcher
    tally: Tally
    started: float = field(default_factory=time.monotonic)

    def start(self, **details: object) -> None:
        route = self.engines.usual.route
        log.info(
            "RUN_START",
            version=__version__,
            engine=self.settings.engine_name,
            max_inflight=self.engines.usual.main.engine.slots,
            chunk_pages=self.engines.usual.chunk_pages(route.hard or route.first),
            **details,
        )

    def heartbeat(self, now: float) -> float:
        if now - self.started >= self.settings.heartbeat / 2:
            memory = self.engines.usual.main.gate.memory()
            in_hand = {run.document.id for run in self.dispatcher.runs}
            running = {attempt.document.id for attempt in self.dispatcher.running}
            log.info(
                "PROGRESS",
                running=[
                    {
                        "doc": attempt.document.name,
                        "chunk": attempt.chunk.number,
                        "secs": round(now - attempt.started, 1),
                    }
                    for attempt in self.dispatcher.running[:_MOST_LISTED]
                ],
                queued=self.documents.count("queued") + len(in_hand - running),
                done=self.tally.ok,
                failed=self.tally.failed,
                **({"mem": {"used": memory.used, "limit": memory.limit}} if memory else {}),
            )
        return self.settings.heartbeat

    def progress(self) -> tuple[int, int, int]:
        """Changes whenever a page or a document is finished."""
        pages = sum(run.pages_done for run in self.dispatcher.runs)
        return self.tally.ok, self.tally.failed, pages

    def end(self) -> None:
        secs, tally = time.monotonic() - self.started, self.tally
        log.info(
            "RUN_END",
            ok=tally.ok,
            failed=tally.failed,
            pages=tally.pages,
            secs=round(secs, 3),
            sec_per_page=round(secs / tally.pages, 3) if tally.pages else 0,
        )
