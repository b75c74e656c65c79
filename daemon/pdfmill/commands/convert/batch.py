"""Converting given files with the daemon's own dispatcher, on a queue that is thrown away after."""

import contextlib
import os
import stat
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO

from pdfmill.converter.output.result import Result
from pdfmill.errors import ConfigError, DocumentError
from pdfmill.events import log
from pdfmill.model import Stamp, shown
from pdfmill.scheduler.assembler import Assembler
from pdfmill.scheduler.assembly import Rendered
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.outcome import Converted, Failed, failing_alone
from pdfmill.scheduler.prepare import Preparer
from pdfmill.service.lifecycle import running
from pdfmill.service.publish.announce import Tally, done_fields, failed_fields
from pdfmill.service.publish.outputs import formats_for, image_folder, write_rendered
from pdfmill.service.report.health import OutageLimit
from pdfmill.service.report.run_events import RunEvents
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.store.documents import summary_of
from pdfmill.system.disk.audience import Crossing
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

_MOST_WAITING = 16


@dataclass(frozen=True, slots=True)
class Item:
    """One file to convert."""

    file: Path
    name: str
    """Its `source_file`. No two items of a batch have the same."""
    output: Path | None = None
    """Where to write its JSON, if anywhere."""


class Batch:
    """Takes the place of intake and publisher, on the caller's thread. Nothing is moved."""

    def __init__(
        self,
        items: Sequence[Item],
        settings: Settings,
        queue: Queue,
        engines: EnginePool,
        pauses: Pauses,
    ) -> None:
        self._items = {item.name: item for item in items}
        self._outcomes: SimpleQueue[Converted | Failed] = SimpleQueue()
        self._settings = settings
        self._queue = queue
        self._loops = Loops(pauses)
        self.tally = Tally()
        preparer, wake = Preparer(settings, self._open), threading.Event()
        self._assembler = Assembler(queue, preparer.children)
        self.dispatcher = Dispatcher(queue, engines, pauses, self._loops, preparer, self, wake)
        self._events = RunEvents(settings, queue.documents, engines, self.dispatcher, self.tally)
        self._outage_limit = OutageLimit(self._loops, pauses, self._events.progress)

    def deliver(self, outcome: Converted | Failed) -> None:
        self._outcomes.put(outcome)

    def has_room(self) -> bool:
        return self._outcomes.qsize() < _MOST_WAITING

    def results(self) -> Iterator[Result | DocumentError]:
        """One for each item, as they finish. One that went to a file comes without its text."""
        with running(self._loops, self.dispatcher, self._events):
            self._loops.start("report", self._events.heartbeat)
            left = {self._enqueue(item).id for item in self._items.values()}
            while left and not self._loops.stopping.is_set():
                self.dispatcher.wake.set()
                try:
                    outcome = self._outcomes.get(timeout=0.5)
                except Empty:
                    self._outage_limit.check(time.monotonic())
                    self._fail_withdrawn()
                    continue
                left.remove(outcome.document.id)
                yield (
                    self._succeed(outcome)
                    if isinstance(outcome, Converted)
                    else self._fail(outcome)
                )

    def _open(self, document: Document) -> BinaryIO:
        return self._items[document.path].file.open("rb")

    def _enqueue(self, item: Item) -> Document:
        try:
            stamp = Stamp.of(item.file.stat())
        except OSError:
            stamp = Stamp(0, 0, 0)  # Opening it will fail too, with the reason.
        document = self._queue.documents.add(item.name, stamp)
        assert document
        log.info("DOC_QUEUED", doc=document.name, id=document.id)
        return document

    def _fail_withdrawn(self) -> None:
        documents = self._queue.documents
        for document in documents.in_state("withdrawn"):
            documents.remove(document)
            self.deliver(
                Failed(document, DocumentError("unreadable", "it changed or left meanwhile"))
            )

    def _fail(self, failed: Failed) -> DocumentError:
        document, error = failed.document, failed.error
        self._queue.documents.remove(document)
        self.tally.failed += 1
        file = self._items[document.path].file
        log.error("DOC_FAILED", **failed_fields(document, error.code, error.reason, file))
        return error

    def _succeed(self, outcome: Converted) -> Result | DocumentError:
        try:
            with failing_alone(outcome.document):
                return self._publish(outcome)
        except DocumentError as error:
            return self._fail(Failed(outcome.document, error))

    def _publish(self, outcome: Converted) -> Result:
        document = self._queue.documents.get(outcome.document.id)  # For when its work began.
        assert document
        item = self._items[document.path]
        if output := item.output:
            folder, formats = image_folder(output).name, formats_for(output, self._settings.formats)
            rendered = self._assembler.begin(document, outcome, folder, formats).result()
            _write(output, rendered, item.file.resolve())
        else:
            rendered = self._assembler.begin(document, outcome).result()
        result = rendered.head if item.output else rendered.result()
        self._queue.documents.remove(document)
        self._queue.pages.evict(self._settings.cache_size)
        self.tally.ok += 1
        self.tally.pages += result.pages
        done = replace(document, **summary_of(result))
        log.info("DOC_DONE", **done_fields(done, item.output, None))
        return result


def _write(output: Path, rendered: Rendered, original: Path) -> None:
    try:
        audience = Crossing(original.parent, output.parent).audience(original.name)
        write_rendered(output, rendered, audience)
    except OSError as error:
        raise ConfigError(f"Cannot write {shown(output)}: {error.strerror}.") from error


@contextlib.contextmanager
def open_batch(items: Sequence[Item], settings: Settings) -> Iterator[Batch]:
    with contextlib.ExitStack() as stack:
        state = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pdfmill-")))
        settings = settings.model_copy(update={"state": state, "folders": {}, "keys": ()})
        pauses = Pauses()
        engines = stack.enter_context(contextlib.closing(EnginePool(settings, pauses)))
        engines.require_ready()
        queue = stack.enter_context(contextlib.closing(Queue(state, owner=True)))
        yield Batch(items, settings, queue, engines, pauses)


def require_file(path: Path) -> None:
    try:
        is_regular = stat.S_ISREG(os.stat(path).st_mode)
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(path)}: {error.strerror}.") from error
    if not is_regular:
        raise ConfigError(f"{shown(path)} is not a file. Give the path of a PDF.")
