"""The status as the running daemon knows it."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pdfmill.model import shown
from pdfmill.scheduler.attempt import Attempt
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.scheduler.document_run import DocumentRun
from pdfmill.scheduler.engine_slots import EngineSlots
from pdfmill.service.intake.intake import Intake
from pdfmill.service.report.health import Health
from pdfmill.service.report.recorded import recorded
from pdfmill.service.report.status import (
    LISTED,
    Converting,
    Daemon,
    Engine,
    Paused,
    RunningChunk,
    Status,
    Workers,
)
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.version import __version__


@dataclass(frozen=True)
class LiveStatus:
    """Adds what only the daemon knows to what the queue records. Any thread may use it."""

    settings: Settings
    queue: Queue
    health: Health
    dispatcher: Dispatcher
    intake: Intake
    started: float = field(default_factory=time.monotonic)

    def snapshot(self) -> Status:
        """Raises StorageError if the queue cannot be read."""
        return self.snapshot_of(self.queue, lambda _: True)

    def snapshot_of(self, queue: Queue, has: Callable[[str], bool]) -> Status:
        """The same for a queue that is narrowed to the paths that `has` accepts."""
        runs = [run for run in self.dispatcher.runs if has(run.document.path)]
        now, engines = time.monotonic(), self.health.engines
        uptime = round(now - self.started, 1)
        stuck = self.health.stuck(now)
        status = recorded(
            queue,
            self.settings,
            Daemon("stalled" if stuck else "running", __version__, os.getpid(), uptime, (*stuck,)),
            time.time(),
            ready=self.health.is_ready(now),
            converting=_converting(runs, self.dispatcher.running, now),
            waiting={path: why for path, why in self.intake.waiting.items() if has(path)},
        )
        # One line for each name, which tells of the one that is not ready if there is such.
        named = {each.name: each for each in sorted(engines.slots, key=lambda it: not it.ready)}
        in_order = sorted(named.values(), key=lambda each: each.name != engines.usual.main.name)
        pauses = (
            Paused(each.cause, shown(each.error), round(max(0, now - each.since), 1), each.blocks)
            for each in self.health.pauses.current()
        )
        return replace(
            status,
            engines=tuple(map(_engine, in_order)),
            pauses=tuple(pauses),
            workers=next(filter(None, map(_workers, in_order)), None),
        )

    def idle_state(self, now: float) -> object | None:
        """None while converting. Otherwise a value that changes when the snapshot would."""
        if self.dispatcher.runs:
            return None
        return (
            self.health.stuck(now),
            len(self.intake.waiting),
            [pause.cause for pause in self.health.pauses.current()],
            [each.slots for each in self.health.engines.slots],
        )


def _engine(slots: EngineSlots) -> Engine:
    return Engine(
        name=slots.name,
        version=slots.info.version if slots.info else None,
        ready=slots.ready,
        slots=slots.slots,
        throttled=slots.gate.slots(2) < 2,
        remote=slots.engine.remote,
        memory=slots.gate.memory(),
    )


def _workers(slots: EngineSlots) -> Workers | None:
    if (machines := slots.machines) is None:
        return None
    return Workers(
        total=len(machines),
        refused=sum(bool(each.refused) for each in machines),
        slots=sum(each.slots for each in machines),
        busy=sum(each.busy for each in machines),
        machines=tuple(sorted(machines, key=lambda each: not each.refused)[:LISTED]),
    )


def _converting(
    runs: Sequence[DocumentRun], attempts: Sequence[Attempt], now: float
) -> list[Converting]:
    return [
        Converting(
            id=run.document.id,
            doc=run.document.name,
            pages=run.prepared.pages,
            pages_done=run.pages_done,
            chunks=tuple(_chunk(attempt, now) for attempt in own),
        )
        for run in runs
        if run.prepared and (own := [a for a in attempts if a.document.id == run.document.id])
    ]


def _chunk(attempt: Attempt, now: float) -> RunningChunk:
    chunk = attempt.chunk
    return RunningChunk(
        chunk=chunk.number,
        first_page=chunk.pages[0],
        last_page=chunk.pages[-1],
        engine=attempt.slots.name,
        attempt=chunk.attempts + 1,
        secs=round(max(0, now - attempt.started), 1),
    )
