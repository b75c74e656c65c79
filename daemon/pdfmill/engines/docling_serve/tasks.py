"""Following tasks to their end. None can be cancelled: one that we leave keeps its worker."""

import contextlib
import threading
from dataclasses import dataclass, field
from typing import Any

from pdfmill.engines.docling_serve.api import Api, Status
from pdfmill.engines.docling_serve.clock import Clock
from pdfmill.engines.docling_serve.results import failure
from pdfmill.errors import (
    CancelledError,
    DocumentError,
    EngineCrashError,
    PdfmillError,
    UnavailableError,
)
from pdfmill.events import log

_SOONEST_POLL, _USUAL_POLL, _LATEST_POLL = 0.05, 0.2, 2.0
_POLL_SHARE = 0.05
"""An older task is polled at this share of its age, so polling delays it by no more than that."""
_MOST_POLLS = 100
"""Polls a second over all tasks, even with no rate limit."""
_MISSING_SECS = 3
_LEAST_GRACE = 15
_WATCH_SECS = 2
_REMEMBERED = 1024

REPLICAS = (
    "Only the process that took a task knows it. Run docling-serve with one uvicorn worker and one "
    "replica, or route each client to the same one, or use its RQ engine."
)


class TaskLostError(Exception):
    """The server does not know the task, and nothing suggests that the task brought it down."""


@dataclass(eq=False)
class Task:
    """What we know of one task on the server."""

    id: str
    timeout: float
    """The `document_timeout` that it was sent with."""
    state: str = "new"
    """What the last poll said."""
    outages: int = 0
    """The transport's count at that time."""
    spent: dict[str, float] = field(default_factory=lambda: {"pending": 0.0, "started": 0.0})
    """Seconds in each state, less outages."""
    stuck: bool = False
    content: str = ""
    pages: frozenset[int] = frozenset()
    """With `content`, what a stuck task is stuck on."""


class Tasks:
    """All slots' tasks. Each is polled by its slot's thread, or once abandoned, by a watcher."""

    def __init__(self, api: Api, queue_timeout: float, clock: Clock) -> None:
        self._api = api
        self._queue_timeout = queue_timeout
        self._clock = clock
        self._lock = threading.Lock()
        self._following: set[Task] = set()
        self._interrupted: dict[str, Task] = {}
        """Tasks that an outage made us leave. Their chunks pick them up again."""
        self._abandoned: dict[str, Task] = {}
        self._watching = False
        self._overdue: Task | None = None
        """A task that has waited past --queue-timeout. The engine is paused until it starts."""
        self._warned_of_replicas = False

    def new(self, task_id: str, timeout: float) -> Task:
        return Task(task_id, timeout, outages=self._api.transport.outages)

    def pick_up(self, task_id: str, timeout: float) -> Task:
        """A task from before our own restart counts as queued, so its loss is nobody's fault."""
        with self._lock:
            known = self._interrupted.pop(task_id, None) or self._abandoned.pop(task_id, None)
        return known or Task(task_id, timeout, "pending", self._api.transport.outages)

    def abandoned(self) -> list[Task]:
        with self._lock:
            return list(self._abandoned.values())

    def follow(self, task: Task, cancel: threading.Event) -> dict[str, Any]:
        """Wait for the task's result."""
        with self._lock:
            self._following.add(task)
            self._interrupted.pop(task.id, None)
        try:
            return self._poll(task, cancel)
        except (CancelledError, DocumentError):
            self.abandon(task)
            raise
        except PdfmillError:
            with self._lock:
                self._interrupted[task.id] = task
                if len(self._interrupted) > _REMEMBERED:
                    del self._interrupted[next(iter(self._interrupted))]
            raise
        finally:
            with self._lock:
                self._following.discard(task)

    def abandon(self, task: Task) -> None:
        with self._lock:
            self._abandoned[task.id] = task
            if not self._watching:
                self._watching = True
                threading.Thread(target=self._watch, name="docling-abandoned", daemon=True).start()

    def forget_ended(self) -> None:
        """Forget the abandoned tasks that have ended."""
        for task in self.abandoned():
            status = self._api.peek(task.id)
            if status and status.alive:
                continue
            with self._lock:
                self._abandoned.pop(task.id, None)
            if status:  # The server keeps a result in memory until somebody has fetched it.
                with contextlib.suppress(PdfmillError):
                    self._api.result(task.id, self._clock.closed)

    def check_queue_moves(self) -> None:
        if task := self._overdue:
            if self._api.peek(task.id) == Status("pending"):
                raise self._queue_stalled()
            self._overdue = None

    def _poll(self, task: Task, cancel: threading.Event) -> dict[str, Any]:
        transport = self._api.transport
        polled_at = self._clock.now()
        missing_since: float | None = None
        while True:
            self._clock.sleep(self._pause(task, missing_since is not None), cancel)
            outages = transport.outages
            status = self._api.status(task.id, cancel)
            before, polled_at = polled_at, self._clock.now()
            if status:
                if missing_since is not None:
                    self._warn_of_replicas(task)
                task.state, task.outages = status.state, transport.outages
            if status and status.alive:
                if outages == transport.outages:
                    task.spent[task.state] += polled_at - before
                self._check_timeouts(task)
                missing_since = None
            elif status and status.state == "failure":
                raise failure(status.error)
            elif status and (result := self._api.result(task.id, cancel)) is not None:
                return result
            else:
                missing_since = polled_at if missing_since is None else missing_since
                self._check_not_lost(task, polled_at - missing_since)

    def _pause(self, task: Task, missing: bool) -> float:
        """Polls leave a third of the rate limit to the calls that move work along."""
        each = max(1.5 * self._api.transport.pacer.interval, 1 / _MOST_POLLS)
        age = sum(task.spent.values())
        by_age = max(min(age / 2, _USUAL_POLL), min(age * _POLL_SHARE, _LATEST_POLL))
        return max(0.5 if missing else _SOONEST_POLL, by_age, each * len(self._following))

    def _check_timeouts(self, task: Task) -> None:
        # The server looks at its timeout only between pages, and not while it loads models.
        if task.spent["started"] > task.timeout + max(task.timeout / 2, _LEAST_GRACE):
            task.stuck = True
            log.warning("TASK_STUCK", task=task.id, secs=round(task.spent["started"]))
            raise DocumentError(
                "timed_out",
                f"docling-serve is still at it after {task.spent['started']:.0f} s, and has one "
                "worker fewer until it finishes or is restarted",
            )
        if task.state == "pending" and task.spent["pending"] > self._queue_timeout:
            self._overdue = task
            raise self._queue_stalled()

    def _queue_stalled(self) -> UnavailableError:
        return UnavailableError(
            f"docling-serve at {self._api.url} has not started a task in {self._queue_timeout:g} s "
            "(--queue-timeout). If its workers are stuck or gone, the server needs a restart."
        )

    def _check_not_lost(self, task: Task, missing_for: float) -> None:
        """A brief 404 may come from another replica. After an outage, it means a restart."""
        went_down = task.outages != self._api.transport.outages
        if missing_for <= _MISSING_SECS and (task.state == "new" or not went_down):
            return
        if task.state == "started" or (went_down and task.state != "pending"):
            raise EngineCrashError("docling-serve went down, and lost the task that it was on.")
        raise TaskLostError

    def _warn_of_replicas(self, task: Task) -> None:
        if task.state in ("pending", "started") and not self._warned_of_replicas:
            self._warned_of_replicas = True
            log.warning("TASK_FLICKERS", task=task.id, reason=REPLICAS)

    def _watch(self) -> None:
        with contextlib.suppress(CancelledError):
            while True:
                self._clock.sleep(_WATCH_SECS, self._clock.closed)
                with contextlib.suppress(PdfmillError):
                    self.forget_ended()
                with self._lock:
                    if not self._abandoned:
                        self._watching = False
                        return
