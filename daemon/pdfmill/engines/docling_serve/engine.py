"""docling-serve as an engine: submit, follow, and decide whose fault a failure is."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pdfmill.engines.docling_json import REVISION, lacks_description
from pdfmill.engines.docling_serve import options
from pdfmill.engines.docling_serve.api import Api
from pdfmill.engines.docling_serve.clock import Clock
from pdfmill.engines.docling_serve.cutter import Cutter, content_id
from pdfmill.engines.docling_serve.results import read_result
from pdfmill.engines.docling_serve.tasks import REPLICAS, Task, TaskLostError, Tasks
from pdfmill.engines.docling_serve.transport import BrokenCallError, Transport
from pdfmill.engines.docling_serve.upload import Form, sample_upload
from pdfmill.engines.protocol import Job, Request, fingerprint
from pdfmill.errors import (
    AttemptError,
    CancelledError,
    ConfigError,
    DocumentError,
    UnavailableError,
)
from pdfmill.model import EngineInfo, Page
from pdfmill.settings import Settings

T = TypeVar("T")
Options = Mapping[str, Any]

_DEFAULT_SLOTS = 3
_MOST_SUBMISSIONS = 3
_VERSION_SECS = 60
_NAME = re.compile(r"(cut|whole)-([0-9a-f]{16})\.pdf")
"""An upload's name comes back with its result, and tells a later run what it held."""


class DoclingServe:
    """Each slot's thread calls `convert`, which blocks until the server has done the chunk."""

    name = "docling-serve"
    remote = True
    can_ocr = True
    chunk_pages = 10

    def __init__(self, settings: Settings, clock: Clock | None = None) -> None:
        options.check_settings(settings)
        self._chosen = options.chosen(settings)
        self.reads_formulas = self._chosen.get("do_formula_enrichment") is True
        self.describes_pictures = options.describes(self._chosen)
        self._settings = settings
        self._workers = settings.max_inflight or _DEFAULT_SLOTS
        self._clock = clock or Clock()
        self._api = Api(Transport(settings, self._workers + 2, self._clock))
        self._tasks = Tasks(self._api, settings.queue_timeout, self._clock)
        self._cutter = Cutter(settings.chunk_memory, self._clock)
        self._versions: dict[str, str] | None = None
        self._versions_at = 0.0
        self._refused: Options | None = None
        """Options with which the server failed even the sample."""
        self._untried = bool(settings.ocr_lang and settings.ocr != "off") or self.describes_pictures
        """These need models that the server may lack, so the sample goes before any document."""

    @property
    def slots(self) -> int:
        """Never none, so that the next chunk finds out, and says, that all workers are stuck."""
        return max(1, self._workers - len(self._tasks.abandoned()))

    def identify(self) -> EngineInfo:
        self._api.check_ready()
        self._tasks.forget_ended()
        self._check_not_stuck()
        self._tasks.check_queue_moves()
        if self._chosen and (known := self._api.option_names()):
            options.check_known(self._chosen, known)
        self._versions, self._versions_at = self._api.versions(), self._clock.now()
        if doubtful := self._usual_options() if self._untried else self._refused:
            self._convert_sample(doubtful, self._clock.closed)
            self._untried, self._refused = False, None
        shaping = (self._versions or self._api.url, options.shaping(self._chosen), REVISION)
        version = self._versions.get("docling-serve", "unknown")
        return EngineInfo(self.name, version, fingerprint(*shaping))

    def convert(self, job: Job) -> Sequence[Page]:
        self._check_not_stuck(job.request)
        self._check_same_version()
        sent = self._options_for(job)
        pages = self._convert(job, sent, job.token)
        if options.uses_endpoint(sent) and lacks_description(pages):
            # docling reports success when the endpoint is away. If it is back, once more will do.
            self._convert_sample(sent, job.cancel)
            pages = self._convert(job, sent, None)
        return pages

    def expect(self, request: Request | None) -> None:
        """Start to cut the chunk that is next in line, so that its slot need not wait for that."""
        self._cutter.expect(request)

    def close(self) -> None:
        self._clock.closed.set()
        self._cutter.close()
        self._api.transport.close()

    def _options_for(self, job: Job) -> Options:
        versions = self._versions
        if versions is None:  # Only the spelling of languages depends on them.
            versions = self._api.versions() if job.request.languages else {}
        return options.options_for(job, self._settings, versions.get("docling", ""))

    def _usual_options(self) -> Options:
        settings = self._settings
        request = Request(Path(), (1,), 1, settings.ocr, settings.ocr_lang, settings.images)
        return self._options_for(Job(request, settings.chunk_timeout))

    def _convert(self, job: Job, sent: Options, token: str | None) -> list[Page]:
        for _ in range(_MOST_SUBMISSIONS + bool(token)):
            try:
                return self._attempt(job, sent, token)
            except TaskLostError:
                token = None
            except AttemptError:
                self._convert_sample(sent, job.cancel)
                raise
        raise self._keeps_losing_tasks()

    def _attempt(self, job: Job, sent: Options, token: str | None) -> list[Page]:
        request, timeout = job.request, sent["document_timeout"]
        mark = fingerprint(request.pages, options.shaping(sent))
        if token:
            task, kind = self._tasks.pick_up(token, timeout), None
        else:
            with self._cutter.upload(job) as upload:
                kind = "whole" if upload.page_range else "cut"
                form = Form(upload, f"{kind}-{mark}.pdf", sent)
                task_id = self._call_or_blame(
                    lambda: self._api.submit(form, job.cancel), sent, job.cancel
                )
            task = self._tasks.new(task_id, timeout)
        result = self._follow(task, job, sent)
        if not kind and (name := _NAME.search(str(_filename(result)))):
            if name[2] != mark:  # It was submitted under other settings.
                raise TaskLostError
            kind = name[1]
        numbers = request.pages if kind == "whole" else range(1, len(request.pages) + 1)
        pages = read_result(result, numbers, self._api.transport.quote)
        return [
            replace(page, number=number, ocr=page.ocr or request.ocr == "force")
            for number, page in zip(request.pages, pages, strict=True)
        ]

    def _follow(self, task: Task, job: Job, sent: Options) -> dict[str, Any]:
        try:
            job.submitted(task.id)
        except CancelledError:
            self._tasks.abandon(task)
            raise
        try:
            return self._tasks.follow(task, job.cancel)
        except DocumentError:
            task.content, task.pages = content_id(job.request), frozenset(job.request.pages)
            raise
        except BrokenCallError:
            if task.state != "success":  # While it may live, it must not be submitted again.
                raise
            return self._call_or_blame(
                lambda: self._tasks.follow(task, job.cancel), sent, job.cancel
            )

    def _call_or_blame(self, call: Callable[[], T], sent: Options, cancel: threading.Event) -> T:
        """Make a call. If it keeps failing though the server converts the sample, blame the chunk.

        If that counted as an outage, one chunk would hold up the queue for ever.
        """
        try:
            return call()
        except BrokenCallError:
            self._api.check_ready()
            self._convert_sample(sent, cancel)
        try:
            return call()
        except BrokenCallError:
            raise AttemptError("engine_error", "docling-serve fails on this request") from None

    def _convert_sample(self, sent: Options, cancel: threading.Event) -> None:
        """Before a document is blamed, convert a known-good one with the same options."""
        if sent["ocr_lang"]:  # A language's model is not looked for until a page needs it.
            sent = {**sent, "force_ocr": True}
        try:
            with sample_upload(picture=options.uses_endpoint(sent)) as upload:
                task_id = self._api.submit(Form(upload, "sample.pdf", sent), cancel)
            result = self._tasks.follow(self._tasks.new(task_id, sent["document_timeout"]), cancel)
            if lacks_description(read_result(result, [1], self._api.transport.quote)):
                raise AttemptError("engine_error", "its picture comes back with no description")
        except TaskLostError:
            raise self._keeps_losing_tasks() from None
        except (AttemptError, DocumentError) as error:
            self._refused = sent
            raise ConfigError(
                f"docling-serve at {self._api.url} fails on a known-good sample too: "
                f"{error.detail}. {options.advice(sent)}"
            ) from None

    def _check_not_stuck(self, request: Request | None = None) -> None:
        stuck = [task for task in self._tasks.abandoned() if task.stuck]
        if len(stuck) >= self._workers:
            raise UnavailableError(
                f"Every worker of docling-serve at {self._api.url} is stuck on a task that cannot "
                "be cancelled. The server needs a restart."
            )
        if request and stuck:
            content = content_id(request)
            if any(t.content == content and not t.pages.isdisjoint(request.pages) for t in stuck):
                raise DocumentError(
                    "timed_out", "docling-serve is still stuck on these pages, from an earlier try"
                )

    def _check_same_version(self) -> None:
        """An upgrade while we were idle must not be stored under the old fingerprint."""
        if self._versions is not None and self._clock.now() - self._versions_at > _VERSION_SECS:
            if self._api.versions() != self._versions:
                raise UnavailableError(f"docling-serve at {self._api.url} has changed its version.")
            self._versions_at = self._clock.now()

    def _keeps_losing_tasks(self) -> UnavailableError:
        return UnavailableError(f"docling-serve at {self._api.url} keeps losing tasks. {REPLICAS}")


def _filename(result: Mapping[str, Any]) -> object:
    document = result.get("document")
    return document.get("filename") if isinstance(document, dict) else None
