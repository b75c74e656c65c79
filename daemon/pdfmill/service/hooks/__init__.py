"""Telling `--on-done` and `--on-failed` what has happened: at least once, and off the main path."""

import contextlib
import threading
import time
from collections.abc import Iterator

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.service.hooks.alarm import Alarm
from pdfmill.service.hooks.delivery import Courier
from pdfmill.service.hooks.targets import open_target
from pdfmill.service.pipeline import Pipeline
from pdfmill.store.outbox import Hook

_LOOK_EVERY = 0.02


@contextlib.contextmanager
def delivering(pipeline: Pipeline, *, once: bool, stop: threading.Event) -> Iterator[None]:
    """With `once`, leaving waits for the hooks while they accept events, or until `stop`."""
    settings, crew, queue = pipeline.settings, pipeline.crew, pipeline.queue
    hooks: dict[Hook, str | None] = {"done": settings.on_done, "failed": settings.on_failed}
    couriers, alarm = [], None
    for hook, setting in hooks.items():
        if setting:
            send = open_target(hook, setting, settings.state, crew.stopping)
            couriers.append(courier := Courier(hook, send, queue.outbox))
            crew.start(f"on-{hook}", courier.step, queue.outbox.posted[hook])
            if hook == "failed":
                alarm = Alarm(queue, pipeline.pauses, send, time.monotonic())
                crew.start("alarm", alarm.step)
    yield
    if not once or stop.is_set() or crew.stopping.is_set():
        return
    with contextlib.suppress(StorageError):  # What is left goes out in the next run.
        if alarm:
            alarm.conclude(time.monotonic())
        while any(courier.is_worth_waiting_for(time.monotonic()) for courier in couriers):
            if stop.wait(_LOOK_EVERY) or crew.stopping.is_set():
                break
        for courier in couriers:
            if events := queue.outbox.count(courier.hook):
                log.warning("HOOK_PENDING", hook=f"on-{courier.hook}", events=events)
