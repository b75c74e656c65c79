"""The snapshot from inside the daemon, and the threads that hand it out."""

import contextlib
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pdfmill import __version__
from pdfmill.model import shown
from pdfmill.scheduler.attempt import Attempt
from pdfmill.scheduler.engine_slots import Lane
from pdfmill.service.intake.intake import Intake
from pdfmill.service.pipeline import Pipeline
from pdfmill.service.report import systemd
from pdfmill.service.report.recorded import recorded
from pdfmill.service.report.status import Converting, Daemon, Engine, Paused, RunningChunk, Status
from pdfmill.service.report.status_socket import answering

_STALL_SECS = 120
"""Longer than a scan of a large share takes. Neither loop ever waits for an engine."""
_LINE_SECS, _IDLE_LINE_SECS = 1.0, 60.0
_REST_PER_LINE = 100
"""However long the queue, the line takes no more than a hundredth of a core."""


@contextlib.contextmanager
def reporting(pipeline: Pipeline, intake: Intake) -> Iterator[None]:
    """Answer `pdfmill status`, and keep systemd informed if it started us."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(answering(pipeline.settings.state, partial(snapshot, pipeline, intake)))
        if systemd.is_supervised():
            systemd.notify("READY=1")
            stack.callback(systemd.notify, "STOPPING=1")
            pipeline.crew.start("status-line", StatusLine(pipeline, intake).step)
            if patience := systemd.watchdog_secs():
                pipeline.crew.start("watchdog", partial(feed_watchdog, pipeline, patience))
        yield


def feed_watchdog(pipeline: Pipeline, patience: float, now: float) -> float:
    if is_turning(pipeline, now):
        systemd.notify("WATCHDOG=1")
    return patience / 4


class StatusLine:
    """The line in `systemctl status`. While nothing moves, the history is left unread."""

    def __init__(self, pipeline: Pipeline, intake: Intake) -> None:
        self._pipeline = pipeline
        self._intake = intake
        self._signs: object = None
        self._stale_at = 0.0

    def step(self, now: float) -> float:
        pipeline, started = self._pipeline, time.thread_time()
        signs = (
            is_ready(pipeline, now),
            replace(pipeline.tally),
            len(self._intake.waiting),
            [pause.cause for pause in pipeline.pauses.current()],
            [lane.slots for lane in pipeline.lanes.values()],
            busy := bool(pipeline.dispatcher.window.documents),
        )
        if busy or signs != self._signs or now >= self._stale_at:
            self._signs, self._stale_at = signs, now + _IDLE_LINE_SECS
            systemd.notify(f"STATUS={systemd.status_line(snapshot(pipeline, self._intake))}")
        return max(_LINE_SECS, (time.thread_time() - started) * _REST_PER_LINE)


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
