"""A worker: it takes chunks from Redis, and reads them as the daemon's built-in engine would."""

import contextlib
import math
import os
import random
import secrets
import socket
import threading
import time
from concurrent import futures
from functools import partial
from pathlib import Path

from pdfmill.engines.builtin import Builtin
from pdfmill.engines.protocol import Job, Request
from pdfmill.engines.workers.broker import Broker, Taken
from pdfmill.engines.workers.messages import Presence, Reply, Setup
from pdfmill.errors import (
    AttemptError,
    CancelledError,
    ConfigError,
    DocumentError,
    PdfmillError,
    UnavailableError,
)
from pdfmill.events import log
from pdfmill.scheduler.monitor import open_gate
from pdfmill.settings import Settings
from pdfmill.system.background_calls import in_background
from pdfmill.system.children.messages import Raised
from pdfmill.system.children.pool import retire_idle_children
from pdfmill.system.cores import usable_cores
from pdfmill.system.pauses import Pauses
from pdfmill.version import __version__

_BEAT_SECS = 1
_REST_SECS = 30
"""After a fault of this machine it takes no chunk for so long, or it would spoil them all."""
_KEEP_SECS = 60
"""How long an engine is kept that no daemon asks for. Redis may only have restarted."""
_STOP_SECS = 5


class Worker:
    """Each slot has a thread that reads one chunk at a time. `run` tells Redis what they hold."""

    def __init__(self, settings: Settings) -> None:
        # Containers can share both a host's name and a process id.
        self.name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
        self._settings = settings
        self._slots = settings.max_inflight or usable_cores()
        self._broker = Broker(settings)
        self._gate = open_gate(settings, remote=False)
        self._pauses = Pauses()
        self._lock = threading.Lock()
        self._engines: dict[str, Builtin] = {}
        self._refusals: dict[str, str] = {}
        self._asked_at: dict[str, float] = {}
        """These three are by queue."""
        self._in_hand: dict[str, threading.Event] = {}
        """By its id, what cancels each job."""
        self._fault, self._rests_until = "", -math.inf

    def run(self, stop: threading.Event) -> None:
        """Work until `stop` is set, and then give back the chunks in hand."""
        log.info("WORKER_START", worker=self.name, version=__version__, slots=self._slots)
        self._beat()
        slots = [in_background("slot", partial(self._serve, n, stop)) for n in range(self._slots)]
        try:
            while not stop.wait(_BEAT_SECS):
                self._beat()
                for slot in filter(futures.Future.done, slots):
                    slot.result()  # If one thread dies, all stop.
        finally:
            stop.set()
            for engine in self._engines.values():
                engine.close()
            futures.wait(slots, _STOP_SECS)
            with contextlib.suppress(PdfmillError):
                self._broker.sign_off(self.name)
            self._broker.close()

    def _beat(self) -> None:
        now = time.monotonic()
        self._gate.step(now)
        retire_idle_children(now)
        try:
            self._follow(self._broker.setups(), now)
            self._sign_on()
        except (UnavailableError, ConfigError) as error:
            self._pauses.begin("engine", error)
        else:
            self._pauses.end("engine")

    def _follow(self, setups: list[Setup], now: float) -> None:
        """Open the engines that daemons ask for, and close those that none has for a while."""
        for setup in setups:
            queue = setup.queue
            self._asked_at[queue] = now
            if queue not in self._refusals:
                self._refusals = self._refusals | {queue: self._open(setup)}
                if reason := self._refusals[queue]:
                    log.warning("WORKER_REFUSED", worker=self.name, reason=reason)
        for queue in [name for name, at in self._asked_at.items() if now - at > _KEEP_SECS]:
            del self._asked_at[queue]
            self._refusals = {name: why for name, why in self._refusals.items() if name != queue}
            if engine := self._engines.pop(queue, None):
                engine.close()

    def _open(self, setup: Setup) -> str:
        """Return why this machine would not read as the daemon's does, or "" if it would."""
        try:
            engine = Builtin(setup.applied_to(self._settings))
        except ConfigError as error:
            return str(error)
        if not (difference := Setup.of(engine).difference_from(setup)):
            self._engines[setup.queue] = engine
        return difference

    def _sign_on(self) -> None:
        with self._lock:  # So that an older list of jobs never replaces a newer one.
            fault = self._fault if time.monotonic() < self._rests_until else ""
            refusals = {queue: why or fault for queue, why in self._refusals.items()}
            slots, in_hand = self._gate.slots(self._slots), dict(self._in_hand)
            presence = Presence(self.name, __version__, slots, tuple(in_hand), refusals)
            for job_id in self._broker.sign_on(presence):
                in_hand[job_id].set()

    def _serve(self, slot: int, stop: threading.Event) -> None:
        while not stop.is_set():
            queues = list(self._engines)
            random.shuffle(queues)  # Redis favours the first.
            is_free = slot < self._gate.slots(self._slots) and time.monotonic() >= self._rests_until
            try:
                if not (queues and is_free):
                    stop.wait(0.2)
                elif taken := self._broker.take(queues, _BEAT_SECS):
                    self._work(taken)
                    del taken  # Or its pages would stay in memory until the next chunk.
            except (UnavailableError, ConfigError):  # The daemon will send the chunk again.
                stop.wait(_BEAT_SECS)

    def _work(self, taken: Taken) -> None:
        cancel = self._in_hand[taken.id] = threading.Event()
        try:
            self._sign_on()
            reply = self._read(taken, cancel)
            if not cancel.is_set():
                self._broker.reply(taken.id, reply)
        finally:
            self._in_hand.pop(taken.id, None)

    def _read(self, taken: Taken, cancel: threading.Event) -> Reply:
        order, started = taken.order, time.monotonic()
        try:
            if not (engine := self._engines.get(taken.queue)):
                raise CancelledError
            request = Request(
                path=Path(),
                pages=order.pages,
                page_count=max(order.pages, default=0),
                ocr=order.ocr,
                languages=engine.settings.ocr_lang,
                images=order.images,
                keep_hidden=order.keep_hidden,
            )
            pages = engine.convert_bytes(Job(request, order.timeout, cancel), taken.pdf)
        except PdfmillError as error:
            if not isinstance(error, CancelledError):
                log.warning("JOB_FAILED", job=taken.id, reason=getattr(error, "reason", error))
            if not isinstance(error, AttemptError | DocumentError | CancelledError):
                self._fault, self._rests_until = str(error), time.monotonic() + _REST_SECS
            return Reply(self.name, error=Raised.of(error))
        secs = round(time.monotonic() - started, 3)
        log.info("JOB_DONE", job=taken.id, pages=len(pages), secs=secs)
        return Reply(self.name, tuple(pages))
