"""The snapshot from inside the daemon, and the threads that hand it out."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import replace

from pdfmill import __version__
from pdfmill.intake.intake import Intake
from pdfmill.model import shown
from pdfmill.pipeline import Pipeline
from pdfmill.report.recorded import recorded
from pdfmill.report.status import Converting, Daemon, Engine, Paused, RunningChunk, Status
from pdfmill.work.attempt import Attempt
from pdfmill.work.lanes import Lane

_STALL_SECS = 120
"""Longer than a scan of a large share takes. Neither loop ever waits for an engine."""


@contextlib.contextmanager
def reporting(pipeline: Pipeline, intake: Intake) -> Iterator[None]:
    yield


def snapshot(pipeline: Pipeline, intake: Intake) -> Status:
    """Any thread may call it. Raises StorageError if the queue cannot be read."""
    now, lanes = time.monotonic(), pipeline.lanes
    uptime = round(now - pipeline.started, 1)
    status = recorded(
        pipeline.queue,
        pipeline.settings,
        Daemon(
            "running" if is_turning(pipeline, now) else "stalled", __version__, os.getpid(), uptime
        ),
        time.time(),
        ready=is_ready(pipeline, now),
        converting=_converting(pipeline, now),
        waiting=intake.waiting,
    )
    in_order = sorted(lanes.values(), key=lambda lane: lane is not lanes.main)
    pauses = (
        Paused(pause.cause, shown(pause.error), round(max(0, now - pause.since), 1), pause.blocks)
        for pause in pipeline.pauses.current()
    )
    return replace(status, engines=tuple(map(_engine, in_order)), pauses=tuple(pauses))


def is_turning(pipeline: Pipeline, now: float) -> bool:
    """Whether the scanner and the dispatcher still come round. It reads no disk."""
    rests = {"intake": pipeline.settings.scan_interval, "dispatcher": 0}
    return not pipeline.crew.broken and all(
        now - pipeline.crew.turned.get(loop, pipeline.started) < rest + _STALL_SECS
        for loop, rest in rests.items()
    )


def is_ready(pipeline: Pipeline, now: float) -> bool:
    """Whether a file dropped now would be converted. It reads no disk."""
    return (
        is_turning(pipeline, now)
        and all(lane.ready for lane in pipeline.lanes.values())
        and not any(pause.blocks for pause in pipeline.pauses.current())
    )


def _engine(lane: Lane) -> Engine:
    return Engine(
        name=lane.name,
        version=lane.info.version if lane.info else None,
        ready=lane.ready,
        slots=lane.slots,
        throttled=lane.gate.slots(2) < 2,
        remote=lane.engine.remote,
        memory=lane.gate.memory(),
    )


def _converting(pipeline: Pipeline, now: float) -> list[Converting]:
    attempts = pipeline.dispatcher.running
    return [
        Converting(
            id=active.document.id,
            doc=active.document.name,
            pages=active.prepared.info.pages,
            pages_done=active.pages_done,
            chunks=tuple(_chunk(attempt, now) for attempt in own),
        )
        for active in pipeline.dispatcher.window.documents
        if active.prepared and (own := [a for a in attempts if a.document.id == active.document.id])
    ]


def _chunk(attempt: Attempt, now: float) -> RunningChunk:
    chunk = attempt.chunk
    return RunningChunk(
        chunk=chunk.number,
        first_page=chunk.pages[0],
        last_page=chunk.pages[-1],
        engine=attempt.lane.name,
        attempt=chunk.attempts + 1,
        secs=round(max(0, now - attempt.started), 1),
    )
