"""Telling `--on-done` and `--on-failed` what has happened: at least once, and off the main path."""

import contextlib
import json
import threading
import time
from functools import partial
from typing import get_args

from pdfmill.errors import StorageError
from pdfmill.events import log
from pdfmill.service.hooks.alarm import Alarm
from pdfmill.service.hooks.delivery import COMMANDS, WEBHOOKS, Delivery
from pdfmill.service.hooks.targets import open_target
from pdfmill.settings.live import LiveSettings
from pdfmill.settings.values import is_webhook
from pdfmill.store import Queue
from pdfmill.store.outbox import Hook
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

_LOOK_EVERY = 0.02
_WITHOUT_ALARM = 30.0


class Hooks:
    """A loop for each hook that the box or any folder has. The report loop runs `watch_pauses`."""

    def __init__(self, live: LiveSettings, queue: Queue, pauses: Pauses, loops: Loops) -> None:
        self._live = live
        self._loops = loops
        self._outbox = queue.outbox
        self._deliveries: dict[Hook, Delivery] = {}
        self._alarm = Alarm(queue, pauses, partial(self._send, "failed"), time.monotonic())

    def start(self) -> None:
        """Start the loops that the settings call for, and that do not run yet."""
        everywhere = self._live.now.by_folder().values()
        for hook in get_args(Hook):
            if not (targets := {t for each in everywhere if (t := getattr(each, f"on_{hook}"))}):
                continue
            overlap = WEBHOOKS if all(map(is_webhook, targets)) else COMMANDS
            if hook not in self._deliveries:
                delivery = Delivery(hook, partial(self._send, hook), self._outbox, overlap)
                self._loops.start(
                    f"on-{hook}", delivery.step, delivery.wake, finish=delivery.finish
                )
                self._deliveries[hook] = delivery
            self._deliveries[hook].overlap = overlap

    def watch_pauses(self, now: float) -> float:
        return self._alarm.step(now) if self._live.now.on_failed else _WITHOUT_ALARM

    def drain(self, stop: threading.Event) -> None:
        """At the end of a single run: wait for the hooks while they accept, or until `stop`."""
        with contextlib.suppress(StorageError):  # What is left goes out in the next run.
            deliveries = self._deliveries.values()
            if self._live.now.on_failed:
                self._alarm.conclude(time.monotonic())
            while any(each.is_worth_waiting_for(time.monotonic()) for each in deliveries):
                if stop.wait(_LOOK_EVERY) or self._loops.stopping.is_set():
                    break
            for delivery in deliveries:
                if events := self._outbox.count(delivery.hook):
                    log.warning("HOOK_PENDING", hook=f"on-{delivery.hook}", events=events)

    def _send(self, hook: Hook, event: str) -> None:
        """Send it to the hook that its document's folder has now. A pause goes to the box's."""
        settings = self._live.of(json.loads(event).get("doc") or "")
        if target := getattr(settings, f"on_{hook}"):
            open_target(hook, target, settings.state, self._loops.stopping)(event)
