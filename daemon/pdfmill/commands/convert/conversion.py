"""Converting given files with the daemon's own dispatcher, on a queue that is thrown away after."""

import contextlib
import os
import tempfile
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import BinaryIO

from msgspec import structs

from pdfmill.commands.convert.selection import Item, output_for
from pdfmill.converter.output.result import Result
from pdfmill.errors import ConfigError, DocumentError
from pdfmill.events import log
from pdfmill.model import BatchPart, SplitFrom, Stamp, shown
from pdfmill.scheduler.assembler import Assembler
from pdfmill.scheduler.assembly import Rendered
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.outcome import Converted, Failed, failing_alone
from pdfmill.scheduler.prepare import Preparer
from pdfmill.service.lifecycle import running
from pdfmill.service.publish.announce import Tally, done_fields, failed_fields
from pdfmill.service.publish.outputs import blocks_copy, formats_for, image_folder, write_rendered
from pdfmill.service.publish.parts import part_names
from pdfmill.service.report.health import OutageLimit
from pdfmill.service.report.history import pages_by_code
from pdfmill.service.report.run_events import RunEvents
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.store.documents import summary_of
from pdfmill.system.disk.audience import Crossing
from pdfmill.system.disk.files import free_names
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

_MOST_WAITING = 16


class Conversion:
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
        self._left: set[str] = set()
        self._outcomes: SimpleQueue[Converted | Failed] = SimpleQueue()
        self._settings = settings
        self._queue = queue
        self._loops = Loops(pauses)
        self.tally = Tally()
        preparer, wake = Preparer(settings, self._open, queue.batches), threading.Event()
        self._assembler = Assembler(queue, preparer.children)
        self.dispatcher = Dispatcher(queue, engines, pauses, self._loops, preparer, self, wake)
        self._events = RunEvents(settings, queue.documents, engines, self.dispatcher, self.tally)
        self._outage_limit = OutageLimit(self._loops, pauses, self._events.progress)

    def deliver(self, outcome: Converted | Failed) -> None:
        self._outcomes.put(outcome)

    def has_room(self) -> bool:
        return self._outcomes.qsize() < _MOST_WAITING

    def results(self) -> Generator[Result | DocumentError, None, None]:
        """One for each item and each part of a batch, as they finish.

        One that went to a file comes without its text.
        """
        with running(self._loops, self.dispatcher, self._events):
            self._loops.start("report", self._events.heartbeat)
            for item in list(self._items.values()):
                self._enqueue(item)
            while self._left and not self._loops.stopping.is_set():
                self.dispatcher.wake.set()
                try:
                    outcome = self._outcomes.get(timeout=0.5)
                except Empty:
                    self._outage_limit.check(time.monotonic())
                    self._fail_withdrawn()
                    continue
                self._left.remove(outcome.document.id)
                yield (
                    self._succeed(outcome)
                    if isinstance(outcome, Converted)
                    else self._fail(outcome)
                )

    def _open(self, document: Document) -> BinaryIO:
        return self._items[document.path].file.open("rb")

    def _enqueue(self, item: Item) -> None:
        self._items[item.name] = item
        try:
            stamp = Stamp.of(item.file.stat())
        except OSError:
            stamp = Stamp(0, 0, 0)  # Opening it will fail too, with the reason.
        document = self._queue.documents.add(item.name, stamp)
        assert document
        log.info("DOC_QUEUED", doc=document.name, id=document.id)
        self._left.add(document.id)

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
        file = self._items[document.path].original
        log.error("DOC_FAILED", **failed_fields(document, error.code, error.reason, file))
        return error

    def _succeed(self, outcome: Converted) -> Result | DocumentError:
        try:
            with failing_alone(outcome.document):
                return self._publish(outcome)
        except DocumentError as error:
            return self._fail(Failed(outcome.document, error))
        finally:
            outcome.discard()

    def _publish(self, outcome: Converted) -> Result:
        document = self._queue.documents.get(outcome.document.id)  # For when its work began.
        assert document
        item = self._items[document.path]
        parts = list(self._queue_parts(item, outcome))
        begin = partial(self._assembler.begin, split_from=item.split_from, parts=parts)
        if output := item.output:
            folder, formats = image_folder(output).name, formats_for(output, self._settings.formats)
            is_blocked = blocks_copy(output, document.sha256)
            rendered = begin(
                document, outcome, folder, formats, copy_is_blocked=is_blocked
            ).result()
            _write(output, rendered, item.original.resolve())
        else:
            rendered = begin(document, outcome).result()
        result = rendered.head if item.output else rendered.result()
        self._queue.documents.remove(document)
        self._queue.pages.evict(self._settings.cache_size)
        done = structs.replace(document, state="done", **summary_of(result))
        self.tally.add(done)
        fields = done_fields(done, item.output, None)
        log.info("DOC_DONE", **fields, warned_pages=pages_by_code(result.warnings))
        return result

    def _queue_parts(self, batch: Item, outcome: Converted) -> Iterator[BatchPart]:
        """Their PDFs are thrown away with the queue. Their results go beside the batch's."""
        names = part_names(batch.name, len(outcome.cuts))
        for name, (file, sha256, *pages) in zip(names, outcome.cuts, strict=True):
            file = file.rename(self._settings.state / file.name)
            paths = (os.path.join(os.path.dirname(batch.name), each) for each in free_names(name))
            path = next(each for each in paths if each not in self._items)
            taken = {each.output for each in self._items.values()}
            output = batch.output and output_for(
                file, name, batch.output.parent, taken, self._settings
            )
            origin = SplitFrom(str(outcome.document.sha256), outcome.document.name, *pages)
            self._enqueue(Item(file, path, output, origin, batch.file))
            yield BatchPart(path, sha256, *pages)


def documents_among(results: Iterable[Result | DocumentError]) -> list[Result]:
    """Return one file's result or, of a batch, those of its parts in order. A failure is raised."""
    documents = []
    for result in results:
        if isinstance(result, DocumentError):
            raise result
        if not result.parts:
            documents.append(result)
    return sorted(documents, key=lambda each: each.split_from.first_page if each.split_from else 0)


def _write(output: Path, rendered: Rendered, original: Path) -> None:
    try:
        audience = Crossing(original.parent, output.parent).audience(original.name)
        write_rendered(output, rendered, audience)
    except OSError as error:
        raise ConfigError(f"Cannot write {shown(output)}: {error.strerror}.") from error


@contextlib.contextmanager
def open_conversion(items: Sequence[Item], settings: Settings) -> Iterator[Conversion]:
    with contextlib.ExitStack() as stack:
        state = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pdfmill-")))
        settings = settings.model_copy(update={"state": state, "folders": {}, "keys": ()})
        pauses = Pauses()
        engines = stack.enter_context(contextlib.closing(EnginePool(settings, pauses)))
        engines.require_ready()
        queue = stack.enter_context(contextlib.closing(Queue(state, owner=True)))
        yield Conversion(items, settings, queue, engines, pauses)
