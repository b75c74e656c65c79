"""Carrying one hook's events from the outbox, one at a time, until each is accepted."""

import json
import time

from pdfmill.events import log
from pdfmill.service.hooks.targets import RefusedError, Send
from pdfmill.store.outbox import Hook, Letter, Outbox
from pdfmill.system.backoff import backoff

_IDLE = 60.0
_LONGEST_WAIT = 600
_LONGEST_REST = 30
_REFUSALS_BEFORE_REST = 5
"""So many in a row point to the hook, not to the events, and then it is spared the backlog."""
_SHORT_WAIT = 3
_PATIENCE = 20


class Courier:
    def __init__(self, hook: Hook, send: Send, outbox: Outbox) -> None:
        self.hook = hook
        self._send = send
        self._outbox = outbox
        self._has_started = False
        self._accepted: Letter | None = None
        self._refusals = 0
        self._wasted = 0.0
        """Seconds spent on those refusals."""
        self._rest_until = 0.0

    def step(self, now: float) -> float:
        if not self._has_started:  # The hook may have been mended, and the clock is a new one.
            self._outbox.make_due(self.hook)
            self._has_started = True
        self._strike_off()
        if not (letter := self._outbox.next(self.hook)):
            return _IDLE
        if (wait := self._due(letter) - now) > 0:
            return min(wait, _IDLE)
        started = time.monotonic()
        try:
            self._send(letter.event)
        except RefusedError as error:
            took = time.monotonic() - started
            self._wasted += took
            self._back_off(letter, str(error), now + took)
            return 0
        self._refusals, self._wasted, self._accepted = 0, 0, letter
        self._strike_off()
        return 0

    def is_worth_waiting_for(self, now: float) -> bool:
        """For a run that has an end: whether an event is under way, or is about to be."""
        if not (letter := self._outbox.next(self.hook)):
            return False
        is_near = not self._has_started or self._due(letter) < now + _SHORT_WAIT
        return is_near and self._wasted < _PATIENCE

    def _strike_off(self) -> None:
        """While a full disk refuses this, the event is remembered, and not sent over and over."""
        if self._accepted:
            self._outbox.remove(self._accepted)
            self._accepted = None

    def _due(self, letter: Letter) -> float:
        return max(letter.not_before, self._rest_until)

    def _back_off(self, letter: Letter, reason: str, now: float) -> None:
        self._refusals += 1
        if self._refusals >= _REFUSALS_BEFORE_REST:
            rests = self._refusals - _REFUSALS_BEFORE_REST + 1
            self._rest_until = now + backoff(rests, first=1, longest=_LONGEST_REST)
        wait = backoff(letter.attempts + 1, first=1, longest=_LONGEST_WAIT)
        log.warning(
            "HOOK_FAILED",
            hook=f"on-{self.hook}",
            doc=json.loads(letter.event).get("doc"),
            attempt=letter.attempts + 1,
            retry_in=wait,
            reason=reason,
        )
        self._outbox.put_off(letter, now + wait)
