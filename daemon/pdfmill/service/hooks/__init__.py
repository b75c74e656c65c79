"""Telling `--on-done` and `--on-failed` what has happened: at least once, and off the main path."""

import contextlib
import threading
import time

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.service.hooks.alarm import Alarm
from pdfmill.service.hooks.delivery import COMMANDS, WEBHOOKS, Delivery
from pdfmill.service.hooks.targets import open_target
from pdfmill.settings import Settings
from pdfmill.settings.values import is_webhook
from pdfmill.store import Queue
from pdfmill.store.outbox import Hook
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

_LOOK_EVERY = 0.02


class Hooks:
    """Starts a loop for each hook that is set. The report loop runs `alarm.step`."""

    def __init__(self, settings: Settings, queue: Queue, pauses: Pauses, loops: Loops) -> None:
        self.alarm: Alarm | None = None
        self._outbox = queue.outbox
        self._stopping = loops.stopping
        self._deliveries: list[Delivery] = []
        hooks: dict[Hook, str | None] = {"done": settings.on_done, "failed": settings.on_failed}
        for hook, setting in hooks.items():
            if setting:
                send = open_target(hook, setting, settings.state, loops.stopping)
                overlap = WEBHOOKS if is_webhook(setting) else COMMANDS
                self._deliveries.append(delivery := Delivery(hook, send, queue.outbox, overlap))
                loops.start(f"on-{hook}", delivery.step, delivery.wake, finish=delivery.finish)
                if hook == "failed":
                    self.alarm = Alarm(queue, pauses, send, time.monotonic())

    def drain(self, stop: threading.Event) -> None:
        """At the end of a single run: wait for the hooks while they accept, or until `stop`."""
        with contextlib.suppress(StorageError):  # What is left goes out in the next run.
            if self.alarm:
                self.alarm.conclude(time.monotonic())
            while any(each.is_worth_waiting_for(time.monotonic()) for each in self._deliveries):
                if stop.wait(_LOOK_EVERY) or self._stopping.is_set():
                    break
            for delivery in self._deliveries:
                if events := self._outbox.count(delivery.hook):
                    log.warning("HOOK_PENDING", hook=f"on-{delivery.hook}", events=events)
