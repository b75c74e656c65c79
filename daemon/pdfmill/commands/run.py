"""The daemon: build the parts, start them, stop them."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from pdfmill.errors import ConfigError, StorageError
from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.scheduler.engine_slots import Lanes
from pdfmill.service.hooks import delivering
from pdfmill.service.intake.intake import Intake
from pdfmill.service.pipeline import Pipeline
from pdfmill.service.publish.publisher import Publisher
from pdfmill.service.publish.rebuild import rebuild
from pdfmill.service.report.live import reporting
from pdfmill.service.upkeep import Upkeep
from pdfmill.settings import Settings
from pdfmill.settings.last_run import remember_folders
from pdfmill.settings.layout import check_layout
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.disk.files import make_folder, open_regular
from pdfmill.system.disk.folders import ensure_folder, require_writable
from pdfmill.system.disk.locks import sole_user
from pdfmill.system.disk.mounts import is_remote, mount_of
from pdfmill.system.disk.share import Share
from pdfmill.system.pauses import Pauses

_LOOK_EVERY = 0.02


@dataclass(frozen=True)
class Service:
    pipeline: Pipeline
    intake: Intake
    publisher: Publisher
    upkeep: Upkeep
    once: bool
    takes_input: bool

    def run(self, stop: threading.Event) -> None:
        """Until `stop` is set or, with `once`, until the input folder is drained."""
        pipeline, settings = self.pipeline, self.pipeline.settings
        folders = {n: getattr(settings, n).absolute() for n in ("input", "output", "completed")}
        with pipeline.running(once=self.once, **folders), contextlib.ExitStack() as stack:
            crew = pipeline.crew
            given_up = pipeline.queue.documents.given_up() if self.takes_input else []
            if settings.listen:
                from pdfmill.web import serving  # Only now, as it is slow to load.

                stack.enter_context(serving(pipeline, self.intake))
            crew.start("publisher", self.publisher.step, self.publisher.wake)
            if self.takes_input:
                crew.start("intake", self.intake.step, self.intake.wake)
            crew.start("upkeep", self.upkeep.step)
            stack.enter_context(delivering(pipeline, once=self.once, stop=stop))
            stack.enter_context(reporting(pipeline, self.intake))
            while not stop.wait(_LOOK_EVERY if self.once else 0.5) and not crew.stopping.is_set():
                if self.once and self._is_drained(time.monotonic()):
                    self._count_as_failed(given_up)
                    self.upkeep.trim()
                    return

    def _count_as_failed(self, given_up: list[Document]) -> None:
        """Whatever a single run leaves behind for a fault must show in its exit code."""
        self.pipeline.tally.failed += len(self.intake.unreadable)
        for document in given_up:
            if self.pipeline.queue.documents.get(document.id) == document:
                self.pipeline.tally.failed += 1
                log.warning("DOC_GIVEN_UP", doc=document.name, reason=document.reason)

    def _is_drained(self, now: float) -> bool:
        def is_idle() -> bool:
            busy = self.pipeline.queue.documents.any_unfinished()
            return not busy and not self.intake.awaits_more(now)

        try:
            if is_idle():
                if self.takes_input:
                    self.intake.look(now)
                if is_idle() and all(p.cause != "input" for p in self.pipeline.pauses.current()):
                    return True
        except StorageError as error:
            self.pipeline.pauses.begin("state", error, "intake")
        self.pipeline.check_outage(now)
        return False


@contextlib.contextmanager
def open_service(settings: Settings, *, once: bool, takes_input: bool = True) -> Iterator[Service]:
    """Without `takes_input`, it works only on what is in the queue already."""
    check_layout(settings)
    pauses = Pauses()
    with contextlib.ExitStack() as stack:
        lanes = stack.enter_context(contextlib.closing(Lanes(settings, pauses)))
        if once:
            lanes.require_ready()
        queue = stack.enter_context(_own_queue(settings))
        _prepare_folders(settings, queue, once=once)

        def wake() -> None:
            pipeline.dispatcher.wake.set()

        def open_source(document: Document) -> BinaryIO:
            if document.redo:
                return open_regular(settings.completed / str(document.completed))
            return Share(settings.input).open(document.path)

        intake = stack.enter_context(
            contextlib.closing(Intake(settings, queue, pauses, wake, once=once))
        )
        with contextlib.suppress(OSError):  # The first scan reports it.
            intake.take_possession()
        remember_folders(settings)
        rebuild(queue, settings)
        queue.chunks.interrupt(crashed=True)
        queue.documents.resume(settings.max_failures if takes_input else 0)
        publisher = Publisher(settings, queue, pauses, wake)
        pipeline = Pipeline(settings, queue, lanes, pauses, open_source, publisher, publisher.tally)
        yield Service(
            pipeline, intake, publisher, Upkeep(settings, queue, pauses), once, takes_input
        )


@contextlib.contextmanager
def _own_queue(settings: Settings) -> Iterator[Queue]:
    try:
        make_folder(settings.state.parent)
        settings.state.mkdir(mode=0o700, exist_ok=True)  # It holds the text of every document.
        require_writable(settings.state)
    except OSError as error:
        raise ConfigError(
            f"Cannot use --state {shown(settings.state)}: {error.strerror}."
        ) from error
    if is_remote(kind := mount_of(settings.state)[1]):
        reason = f"It is on {kind}, where SQLite can be damaged. Give --state a local folder."
        log.warning("STATE_ON_NETWORK", state=settings.state, reason=reason)
    with sole_user(settings.state, "state"):
        queue = Queue(settings.state, owner=True)
        with contextlib.closing(queue):
            yield queue


def _prepare_folders(settings: Settings, queue: Queue, *, once: bool) -> None:
    """The daemon can wait for a folder that is away or read-only. A single run says so at once."""
    for name in ("input", "output", "completed", "failed"):
        if folder := getattr(settings, name):
            try:
                ensure_folder(folder, queue.facts)
                require_writable(folder)
                os.scandir(folder).close()
            except OSError as error:
                if once or (isinstance(error, PermissionError) and not os.path.exists(folder)):
                    message = f"Cannot use --{name} {shown(folder)}: {error.strerror}."
                    raise ConfigError(message) from error
