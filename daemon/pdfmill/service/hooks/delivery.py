"""Sending one hook its events from the outbox, until each is accepted."""

import json
import time
from functools import partial
from typing import NamedTuple

from pdfmill.events import log
from pdfmill.service.hooks.targets import RefusedError, Send
from pdfmill.store.outbox import Hook, Outbox, PendingEvent
from pdfmill.system.background_calls import BackgroundCalls
from pdfmill.system.backoff import backoff


class Overlap(NamedTuple):
    """Events go one at a time, until one has had no answer for `after` seconds."""

    after: float
    most: int


WEBHOOKS = Overlap(after=1, most=32)
COMMANDS = Overlap(after=30, most=4)

_IDLE = 60.0
_LONGEST_WAIT = 600
_LONGEST_REST = 30
_REFUSALS_BEFORE_REST = 5
"""After so many in a row the hook itself is at fault, so all its retries wait for a while."""
_SHORT_WAIT = 3
_PATIENCE = 20
_FINISH_SECS = 3


class Delivery:
    """A new event is always tried at once. Retries go behind new events, and one at a time."""

    def __init__(self, hook: Hook, send: Send, outbox: Outbox, overlap: Overlap) -> None:
        self.hook = hook
        self.wake = outbox.posted[hook]
        self._send = send
        self._outbox = outbox
        self.overlap = overlap
        self._calls = BackgroundCalls(f"on-{hook}-call", self.wake)
        self._sending: dict[PendingEvent, float] = {}
        """When each call that has had no answer yet began."""
        self._has_started = False
        self._refusals = 0
        self._wasted = 0.0
        """Seconds spent on those refusals."""
        self._rest_until = 0.0

    def step(self, now: float) -> float:
        if not self._has_started:  # The hook may have been fixed, and the clock is a new one.
            self._outbox.make_due(self.hook)
            self._has_started = True
        self._calls.collect(now)
        event = self._outbox.next(self.hook, but=self._sending)
        if not event or len(self._sending) >= self.overlap.most:
            return _IDLE
        if event.attempts and any(each.attempts for each in self._sending):
            return _IDLE
        free_at = min(self._sending.values()) + self.overlap.after if self._sending else now
        if (wait := max(self._due(event), free_at) - now) > 0:
            return min(wait, _IDLE)
        self._sending[event] = now
        self._calls.start(partial(self._send, event.event), partial(self._answered, event))
        return 0

    def finish(self) -> None:
        """Record how the last calls end. Each gives up soon after pdfmill begins to stop."""
        deadline = time.monotonic() + _FINISH_SECS
        while self._sending and (now := time.monotonic()) < deadline:
            self._calls.collect(now)
            time.sleep(0.01)

    def is_worth_waiting_for(self, now: float) -> bool:
        """For a run that has an end: whether an event is under way, or is about to be."""
        if not (event := self._outbox.next(self.hook)):
            return False
        is_near = not self._has_started or self._due(event) < now + _SHORT_WAIT
        return is_near and self._wasted < _PATIENCE

    def _due(self, event: PendingEvent) -> float:
        return max(event.not_before, self._rest_until) if event.attempts else 0

    def _answered(self, event: PendingEvent, error: Exception | None, now: float) -> None:
        if isinstance(error, RefusedError):
            self._put_off(event, str(error), now)
        elif error:
            raise error
        else:
            self._outbox.remove(event)
            self._refusals, self._wasted, self._rest_until = 0, 0, 0
        del self._sending[event]

    def _put_off(self, event: PendingEvent, reason: str, now: float) -> None:
        wait = backoff(event.attempts + 1, first=1, longest=_LONGEST_WAIT)
        self._outbox.put_off(event, now + wait)
        self._wasted += now - self._sending[event]
        self._refusals += 1
        if (rests := self._refusals - _REFUSALS_BEFORE_REST + 1) > 0:
            self._rest_until = now + backoff(rests, first=1, longest=_LONGEST_REST)
        log.warning(
            "HOOK_FAILED",
            hook=f"on-{self.hook}",
            doc=json.loads(event.event).get("doc"),
            attempt=event.attempts + 1,
            retry_in=wait,
            reason=reason,
        )
