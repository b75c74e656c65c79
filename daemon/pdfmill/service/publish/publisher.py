"""Takes each finished document through its steps, and keeps trying those that a folder refuses."""

import errno
import math
import threading
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass

from pdfmill.errors import (
    CancelledError,
    ConfigError,
    DocumentError,
    PdfmillError,
    StorageError,
    UnavailableError,
)
from pdfmill.scheduler.assembler import Assembler
from pdfmill.scheduler.assembly import PagesGoneError, Rendered
from pdfmill.scheduler.outcome import Converted, Failed, failing_alone
from pdfmill.service.publish.announce import Announcer, Tally
from pdfmill.service.publish.complete import Completion, Unrecorded
from pdfmill.service.publish.refusals import concerns_all, explain
from pdfmill.service.publish.reject import Rejection
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.document import IN_TRANSIT, Document
from pdfmill.system.disk.share import Share
from pdfmill.system.loops import still_working
from pdfmill.system.pauses import Cause, Pauses

_RETRY = 3.0
_MOST_WAITING = 16
_SMALL_PAGES, _SMALL_BYTES = 10, 2**20
"""Only documents this small are published together, so that none waits long for another."""
_MOST_UNWRITTEN = 100
_IDLE = 60.0
_ASSEMBLY_PATIENCE, _MOST_SLOW = 2.0, 2
"""After so many seconds, later results go ahead of an assembly. So many may be left running."""


@dataclass(eq=False)
class _Task:
    """What the queue does not know of a document that is being published. Its state is there."""

    document_id: str
    outcome: Converted | Failed | None = None
    needs_recovery: bool = False
    """Whether an earlier run left it half published."""
    assembly: Future[Rendered] | None = None
    refused: Cause | None = None

    def end_with(self, outcome: Failed | None = None) -> None:
        """Let go of the conversion, and of its working files."""
        if isinstance(self.outcome, Converted):
            self.outcome.discard()
        self.outcome = outcome

    @property
    def is_small(self) -> bool:
        if not isinstance(self.outcome, Converted) or (document := self.outcome.document).redo:
            return False
        return document.size <= _SMALL_BYTES and len(self.outcome.stored.steps) <= _SMALL_PAGES


class Publisher:
    """The dispatcher's thread calls `deliver` and `has_room`. All else runs in its own loop."""

    def __init__(
        self,
        live: LiveSettings,
        queue: Queue,
        pauses: Pauses,
        assembler: Assembler,
        on_progress: Callable[[], None],
    ) -> None:
        self.wake = threading.Event()
        self.tally = Tally()
        self._settings = settings = live.now
        self._documents = queue.documents
        self._pauses = pauses
        self._on_progress = on_progress
        parts = settings, queue, Share(settings.input), Announcer(live, queue, self.tally)
        self._completion = Completion(*parts, assembler)
        self._rejection = Rejection(*parts)
        left = queue.documents.in_state("publishing", *IN_TRANSIT)
        self._waiting = deque(_Task(d.id, needs_recovery=d.state != "failing") for d in left)
        self._stalled: list[_Task] = []
        self._slow: set[_Task] = set()
        self._retry_at = math.inf
        self._all_are_refused = False

    def deliver(self, outcome: Converted | Failed) -> None:
        self._enqueue(_Task(outcome.document.id, outcome))

    def has_room(self) -> bool:
        """A subfolder that refuses us holds up only its own documents."""
        unwritten = sum(task.refused in ("output", "engine") for task in self._stalled)
        is_blocked = unwritten >= _MOST_UNWRITTEN and self._all_are_refused
        return len(self._waiting) < _MOST_WAITING and not is_blocked

    def step(self, now: float) -> float:
        if now >= self._retry_at:
            self._retry_at = math.inf
            self._retry_stalled(now)
        if self._waiting:
            group = self._next_group()
            self._on_progress()  # There is room again, so the next ones are converted meanwhile.
            self._publish(dict.fromkeys(group), now)
            self._on_progress()
        return 0 if self._waiting else min(_IDLE, max(0, self._retry_at - now))

    def finish(self) -> None:
        """At a stop, so that the next start does not take a slow assembly for a crash."""
        for task in self._slow:
            if document := self._documents.get(task.document_id):
                self._documents.requeue(document)
        for task in (*self._slow, *self._waiting, *self._stalled):
            task.end_with()

    def _enqueue(self, task: _Task) -> None:
        self._waiting.append(task)
        self.wake.set()

    def _next_group(self) -> list[_Task]:
        """The next document and, if it is small, the small ones right behind it."""
        waiting, group = self._waiting, [self._waiting.popleft()]
        while group[0].is_small and waiting and waiting[0].is_small and len(group) < _MOST_WAITING:
            group.append(waiting.popleft())
        return group

    def _retry_stalled(self, now: float) -> None:
        """Stop at the first few that are still refused, and start with the others next time."""
        refusals = 0
        for task in list(self._stalled):
            self._stalled.remove(task)
            self._publish({task: None}, now)
            refusals += task in self._stalled
            self._on_progress()
            if refusals == _MOST_WAITING:
                return

    def _publish(self, tasks: Mapping[_Task, Document | None], now: float) -> None:
        """Take each as far as it goes alone, record them all at once, and so on to the end."""
        while ready := {t: d for t in tasks if (d := self._try(t, tasks[t], now))}:
            try:
                tasks = dict(zip(ready, self._completion.record([*ready.values()]), strict=True))
            except (OSError, StorageError) as error:
                for task, document in ready.items():
                    self._stall(task, document, error, now)
                return

    def _try(self, task: _Task, document: Document | None, now: float) -> Document | None:
        """Returns the document if it waits to be recorded. With none given, the queue is asked."""
        self._slow.discard(task)
        try:
            document = document or self._documents.get(task.document_id)
            while document:
                still_working()
                if isinstance(after := self._advance_or_fail(document, task), Unrecorded):
                    return after.document
                document = after
        except (OSError, UnavailableError, ConfigError) as error:
            self._stall(task, document, error, now)
        else:
            if task not in self._slow:
                task.end_with()
            if task.refused:
                self._pauses.end(task.refused, task)
        return None

    def _advance_or_fail(self, document: Document, task: _Task) -> Unrecorded | Document | None:
        try:
            return self._advance(document, task)
        except DocumentError as error:
            return self._give_up(task, error)
        except OSError as error:  # Some filesystems take only shorter names than most.
            after = self._documents.get(document.id) or document
            if error.errno != errno.ENAMETOOLONG or after.state in ("moving", "failing"):
                raise
            return self._give_up(task, DocumentError("path_too_long"))

    def _advance(self, document: Document, task: _Task) -> Unrecorded | Document | None:
        if task.needs_recovery:
            after = self._completion.recover(document)
            task.needs_recovery = False
            return after
        match document.state, task.outcome:
            case "converting", Failed(error=error):
                return self._rejection.record(document, error)
            case "failing", _:
                return self._rejection.settle(document)
            case "converting", Converted():
                return self._completion.reserve(document)
            case "publishing", Converted() as converted:
                return self._write(document, converted, task)
            case "written", _:
                task.end_with()  # A long wait need not hold it.
                return self._completion.claim(document)
            case "moving", _:
                return self._completion.move(document)
        return None

    def _write(self, document: Document, converted: Converted, task: _Task) -> Document | None:
        try:
            with failing_alone(document):
                assembly = task.assembly or self._completion.assemble(document, converted)
                task.assembly = None
                while not wait([assembly], _ASSEMBLY_PATIENCE).done:
                    still_working()
                    if len(self._slow) < _MOST_SLOW:
                        self._come_back_to(task, assembly)
                        return None
                return self._completion.write(document, converted, assembly.result())
        except (PagesGoneError, CancelledError):
            return self._completion.take_back(document)

    def _come_back_to(self, task: _Task, assembly: Future[Rendered]) -> None:
        task.assembly = assembly
        self._slow.add(task)
        assembly.add_done_callback(lambda _: self._enqueue(task))

    def _give_up(self, task: _Task, error: DocumentError) -> Document | None:
        """Take back what was written, so that it fails like any other document."""
        document = self._documents.get(task.document_id)
        if document and document.state in ("publishing", "written"):
            self._completion.retract(document)
            document = self._documents.mark(document, "converting")
        task.end_with(Failed(document, error) if document else None)
        task.needs_recovery = False
        return document

    def _stall(
        self, task: _Task, document: Document | None, error: OSError | PdfmillError, now: float
    ) -> None:
        cause, explained = explain(document, error, self._settings)
        self._all_are_refused = concerns_all(error, self._settings)
        self._pauses.begin(cause, explained, task, blocks=self._all_are_refused)
        if task.refused not in (None, cause):
            self._pauses.end(task.refused, task)
        task.refused = cause
        self._stalled.append(task)
        self._retry_at = min(self._retry_at, now + _RETRY)
