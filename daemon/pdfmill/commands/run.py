"""The daemon: build the parts, start them, stop them."""

import contextlib
import os
import stat
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from pdfmill.commands.reload import Reloader, Reloads
from pdfmill.errors import ConfigError, StorageError
from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.scheduler.assembler import Assembler
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.scheduler.engine_pool import EnginePool
from pdfmill.scheduler.prepare import Preparer
from pdfmill.service.hooks import Hooks
from pdfmill.service.indexer import Indexer
from pdfmill.service.intake.intake import Intake
from pdfmill.service.lifecycle import running
from pdfmill.service.publish.publisher import Publisher
from pdfmill.service.publish.rebuild import rebuild
from pdfmill.service.report.health import Health, OutageLimit
from pdfmill.service.report.live import LiveStatus
from pdfmill.service.report.run_events import RunEvents
from pdfmill.service.report.status_socket import answering
from pdfmill.service.report.supervised import supervised
from pdfmill.service.s3 import S3
from pdfmill.service.upkeep import StateFiles, Upkeep
from pdfmill.settings import Settings
from pdfmill.settings.last_run import digests_of, remember_folders
from pdfmill.settings.layout import check_layout
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.database import FILE_NAME
from pdfmill.store.document import Document
from pdfmill.system.disk.files import make_folder, open_regular
from pdfmill.system.disk.folders import ensure_folder, require_writable
from pdfmill.system.disk.locks import sole_user
from pdfmill.system.disk.mounts import filesystem_of, is_remote
from pdfmill.system.disk.share import Share
from pdfmill.system.loops import Loops, together
from pdfmill.system.pauses import Pauses

_CHECK_SECS, _DRAIN_CHECK_SECS = 0.5, 0.02


class Service:
    """The daemon's parts, each built with just what it uses. No part knows of this whole."""

    def __init__(
        self,
        live: LiveSettings,
        queue: Queue,
        engines: EnginePool,
        pauses: Pauses,
        intake: Intake,
        wake_dispatcher: threading.Event,
        *,
        once: bool,
        takes_input: bool,
    ) -> None:
        self.live_settings = live
        self.settings = settings = live.now
        self.queue = queue
        self.engines = engines
        self.pauses = pauses
        self.intake = intake
        self.loops = loops = Loops(pauses)
        self.health = Health(loops, pauses, engines)
        self.upkeep = Upkeep(settings, queue, pauses)
        preparer = Preparer(settings, self._open_source, queue.batches)
        assembler = Assembler(queue, preparer.children)
        self.publisher = Publisher(live, queue, pauses, assembler, wake_dispatcher.set)
        self.tally = self.publisher.tally
        self._s3 = S3(live, queue, pauses, intake if takes_input else None, once=once)
        self.dispatcher = Dispatcher(
            queue, engines, pauses, loops, preparer, self.publisher, wake_dispatcher
        )
        self.live = LiveStatus(settings, queue, self.health, self.dispatcher, intake)
        self.snapshot = self.live.snapshot
        self._events = RunEvents(settings, queue.documents, engines, self.dispatcher, self.tally)
        self.outage_limit = OutageLimit(loops, pauses, self._events.progress)
        self._hooks = Hooks(live, queue, pauses, loops)
        self._indexer = Indexer(settings, queue) if settings.search else None
        self._state_files = StateFiles(queue.database.path)
        self._once = once
        self._takes_input = takes_input

    def run(self, stop: threading.Event, reloads: Reloads | None = None) -> None:
        """Until `stop` is set or, with `once`, until the input folder is drained."""
        settings, loops, publisher = self.settings, self.loops, self.publisher
        folders = {n: getattr(settings, n).absolute() for n in ("input", "output", "completed")}
        given_up = self.queue.documents.given_up() if self._takes_input else []
        with (
            running(loops, self.dispatcher, self._events, once=self._once, **folders),
            self._serving(),
            answering(settings.state, self.snapshot),
            supervised(loops, self.live, self.tally) as reports,
        ):
            loops.start("publisher", publisher.step, publisher.wake, finish=publisher.finish)
            if self._takes_input:
                loops.start("intake", self.intake.step, self.intake.wake)
            self._s3.start(loops)
            loops.start("upkeep", self.upkeep.step)
            if self._indexer:
                loops.start("search", self._indexer.step, finish=self._indexer.close)
            self._hooks.start()
            reports += [self._events.heartbeat, self._hooks.watch_pauses]
            loops.start("report", together(*reports))
            if reloads:
                parts = self.live_settings, self.queue, self.engines
                reloader = Reloader(reloads, *parts, self._follow_settings)
                loops.start("reload", reloader.step, reloads.wake)
            rest = _DRAIN_CHECK_SECS if self._once else _CHECK_SECS
            while not stop.wait(rest) and not loops.stopping.is_set():
                self._state_files.check()
                loops.report_stuck(time.monotonic())
                if self._once and self._is_drained(time.monotonic()):
                    self._count_as_failed(given_up)
                    self.upkeep.trim()
                    self._hooks.drain(stop)
                    return

    def _follow_settings(self) -> None:
        self._hooks.start()
        self.dispatcher.record_fingerprint()
        self.dispatcher.wake.set()
        self.intake.wake.set()

    def _serving(self) -> contextlib.AbstractContextManager[None]:
        if not self.settings.listen:
            return contextlib.nullcontext()
        from pdfmill.web.serve import serve  # Only now, as it is slow to load.

        return serve(
            self.live_settings,
            self.queue,
            intake=self.intake,
            dispatcher=self.dispatcher,
            health=self.health,
            status=self.live,
            memory=lambda: self.engines.usual.main.gate.memory(),
            loops=self.loops,
        )

    def _open_source(self, document: Document) -> BinaryIO:
        if document.redo:
            return open_regular(self.settings.completed / str(document.completed))
        return Share(self.settings.input).open(document.path)

    def _count_as_failed(self, given_up: list[Document]) -> None:
        """Whatever a single run leaves behind for a fault must show in its exit code."""
        self.tally.failed += len(self.intake.unreadable) + self._s3.left_behind
        for document in given_up:
            if self.queue.documents.get(document.id) == document:
                self.tally.failed += 1
                log.warning("DOC_GIVEN_UP", doc=document.name, reason=document.reason)

    def _is_drained(self, now: float) -> bool:
        def is_idle() -> bool:
            return not self.queue.documents.any_unfinished() and not self.intake.awaits_more(now)

        try:
            if not self.dispatcher.runs and is_idle():
                if self._takes_input:
                    self.intake.look(now)
                if is_idle() and all(pause.cause != "input" for pause in self.pauses.current()):
                    return self._s3.is_done(now) and (not self._indexer or self._indexer.is_done())
        except StorageError as error:
            self.pauses.begin("state", error, "intake")
        self.outage_limit.check(now)
        return False


@contextlib.contextmanager
def open_service(settings: Settings, *, once: bool, takes_input: bool = True) -> Iterator[Service]:
    """Without `takes_input`, it works only on what is in the queue already."""
    check_layout(settings)
    live, pauses, wake = LiveSettings(settings), Pauses(), threading.Event()
    with contextlib.ExitStack() as stack:
        engines = stack.enter_context(contextlib.closing(EnginePool(settings, pauses)))
        if once:
            engines.require_ready()
        queue = stack.enter_context(_own_queue(settings))
        _prepare_folders(settings, queue, once=once)
        intake = Intake(live, queue, pauses, wake.set, once=once)
        stack.callback(intake.close)
        with contextlib.suppress(OSError):  # The first scan reports it.
            intake.take_possession()
        remember_folders(settings)
        with contextlib.suppress(StorageError):  # A full disk has its own warning.
            queue.facts.set("settings", digests_of(settings))
            if settings.workers:
                queue.facts.set("workers", settings.workers_place)
        if settings.keys:
            queue.feed.note_key_folders(settings.key_folders)
        rebuild(queue, settings)
        queue.chunks.interrupt(crashed=True)
        queue.documents.resume(settings.max_failures if takes_input else 0)
        yield Service(
            live, queue, engines, pauses, intake, wake, once=once, takes_input=takes_input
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
    if is_remote(kind := filesystem_of(settings.state)):
        reason = f"It is on {kind}, where SQLite can be damaged. Give --state a local folder."
        log.warning("STATE_ON_NETWORK", state=settings.state, reason=reason)
    with sole_user(settings.state, "state"):
        queue = Queue(settings.state, owner=True)
        with contextlib.closing(queue):
            _close_queue_to_others(settings.state)
            yield queue


def _close_queue_to_others(state: Path) -> None:
    """A state folder that the user made may be open to all, and the queue holds every text."""
    if state.stat().st_mode & stat.S_IXOTH:
        for file in state.glob(f"{FILE_NAME}*"):
            with contextlib.suppress(OSError):
                file.chmod(0o600)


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
