"""One try at one chunk, on a background thread: convert, check, store.

What follows a failure is decided in `dispatcher.py`, and retries in `planner.after_failure`.
"""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial

from pdfmill.converter.document.quality import doubt, is_hard
from pdfmill.converter.markdown_pages import parsed_page
from pdfmill.converter.members import Member
from pdfmill.converter.opening.sample import sample_pdf
from pdfmill.engines.protocol import Job, Request
from pdfmill.errors import (
    AttemptError,
    CancelledError,
    DocumentError,
    EngineCrashError,
    StorageError,
    UnavailableError,
)
from pdfmill.events import log
from pdfmill.model import Chunk, Page, Step, Survey, name_pages
from pdfmill.scheduler.engine_slots import BUILTIN, Engines, EngineSlots
from pdfmill.scheduler.planner import Verdict, is_suspect
from pdfmill.scheduler.prepare import Prepared, working_path
from pdfmill.scheduler.surveyor import Surveyor
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.system.background_calls import in_background
from pdfmill.system.pauses import Pauses

_ANNOUNCE_PATIENCE = 10
_DISK_RETRY = 2


class CopyGoneError(Exception):
    """Someone has deleted the document's working copy. That is no fault of the document."""


@dataclass(eq=False)
class Attempt:
    """A chunk in a slot."""

    document: Document
    prepared: Prepared
    chunk: Chunk
    chunks: int
    engines: Engines
    """Under the document's own settings."""
    slots: EngineSlots
    cancel: threading.Event
    started: float
    follows_timeout: bool
    after: threading.Event | None
    """Set once the attempt before this one is announced, so that SUBMIT events keep their order."""
    announced: threading.Event = field(default_factory=threading.Event)
    read_by: str | None = None
    """The `pdfmill worker` that has read it, if one has."""

    @property
    def member(self) -> Member:
        return self.prepared.member_with(self.chunk.pages[0])

    @property
    def uses_engine(self) -> bool:
        return not self.member.is_read

    def announce(self, **task: str) -> None:
        if self.after:
            self.after.wait(_ANNOUNCE_PATIENCE)
        log.info(
            "SUBMIT",
            doc=self.document.name,
            chunk=self.chunk.number,
            chunks=self.chunks,
            first_page=self.chunk.pages[0],
            last_page=self.chunk.pages[-1],
            attempt=self.chunk.attempts + 1,
            engine=self.slots.name,
            **task,
        )
        self.announced.set()

    def report_done(self) -> None:
        secs, pages = time.monotonic() - self.started, len(self.chunk.pages)
        peak = self.slots.gate.peak_since(self.started)
        log.info(
            "CHUNK_DONE",
            doc=self.document.name,
            chunk=self.chunk.number,
            pages=pages,
            secs=round(secs, 3),
            sec_per_page=round(secs / pages, 3),
            **({"peak_mem": peak} if peak else {}),
            **({"worker": self.read_by} if self.read_by else {}),
        )

    def report_failure(self, reason: str) -> None:
        log.warning(
            "CHUNK_FAILED",
            doc=self.document.name,
            chunk=self.chunk.number,
            first_page=self.chunk.pages[0],
            last_page=self.chunk.pages[-1],
            reason=reason,
        )


@dataclass(frozen=True)
class AttemptRunner:
    """Carries attempts out. Many threads use it at once."""

    queue: Queue
    pauses: Pauses
    surveyor: Surveyor

    def run(self, attempt: Attempt) -> dict[int, Verdict]:
        try:
            pages = self._read(attempt)
        except Exception as error:
            _require_copy(attempt, error)
            raise
        finally:
            attempt.announced.set()
        self._store(attempt, pages)
        attempt.report_done()
        return {page.number: judge(page, attempt.chunk.number, attempt.engines) for page in pages}

    def request(self, member: Member, chunk: Chunk, engines: Engines) -> Request:
        """An engine sees one member of the document, whose pages it counts from 1."""
        return Request(
            path=member.path,
            pages=tuple(number - member.before for number in chunk.pages),
            page_count=member.info.pages,
            ocr=chunk.step.ocr,
            languages=engines.settings.ocr_lang,
            images=engines.settings.images,
            password=member.info.password,
            cuttable=member.info.cuttable,
            has_attachments=member.info.has_attachments,
            keep_hidden=engines.settings.hidden_text == "keep",
        )

    def _read(self, attempt: Attempt) -> list[Page]:
        member = attempt.member
        request = self.request(member, attempt.chunk, attempt.engines)
        if member.is_read or not attempt.slots.engine.remote:
            attempt.announce()
        if not member.is_read and is_suspect(attempt.chunk):
            self._try_sample(attempt)
        self.queue.chunks.save(attempt.document.seq, attempt.chunk, running=True)
        pages = member.load(request.pages) if member.is_read else self._convert(attempt, request)
        if member.before:
            return [replace(page, number=page.number + member.before) for page in pages]
        return pages

    def _convert(self, attempt: Attempt, request: Request) -> list[Page]:
        early: Future[list[Survey]] | None = None

        def submitted(token: str) -> None:
            nonlocal early
            attempt.chunk = replace(attempt.chunk, token=token)
            self.queue.chunks.save(attempt.document.seq, attempt.chunk, running=True)
            attempt.announce(task=token)
            # Not sooner, since it would slow the upload.
            early = early or in_background("survey", partial(self.surveyor.survey, job))

        chunk, numbers = attempt.chunk, request.pages
        timeout, read_by = attempt.engines.timeout(chunk), partial(setattr, attempt, "read_by")
        job = Job(request, timeout, attempt.cancel, chunk.token, submitted, read_by)
        by_number = {page.number: page for page in attempt.slots.engine.convert(job)}
        if missing := [number for number in numbers if number not in by_number]:
            raise AttemptError("engine_error", f"it left out {name_pages(missing)}")
        pages = [parsed_page(by_number[number]) for number in numbers]
        surveys: Sequence[Survey | None] = [page.survey for page in pages]
        if not all(surveys):
            surveys = early.result() if early else self.surveyor.survey(job)
            _require_copy(attempt)
        return [
            _labelled(page, survey, chunk.step) for page, survey in zip(pages, surveys, strict=True)
        ]

    def _try_sample(self, attempt: Attempt) -> None:
        """A crash counts against a suspect only if the service was sound just before."""
        sample = working_path(attempt.prepared.copy.parent, attempt.document)
        try:
            sample.write_bytes(sample_pdf())
            request = Request(sample, (1,), 1, "off")
            timeout = attempt.engines.settings.chunk_timeout
            attempt.slots.engine.convert(Job(request, timeout, attempt.cancel))
        except (AttemptError, DocumentError, EngineCrashError, OSError) as error:
            message = f"The engine {attempt.slots.name} fails even on a known-good sample. {error}"
            raise UnavailableError(message) from error
        finally:
            sample.unlink(missing_ok=True)

    def _store(self, attempt: Attempt, pages: Sequence[Page]) -> None:
        """On a full disk, hold the pages until there is room, so they are not converted twice."""
        chunk, seq = attempt.chunk, attempt.document.seq
        assert chunk.fingerprint
        try:
            while True:
                try:
                    with self.queue.database.transaction():
                        # Nothing is stored of a document that has been erased meanwhile.
                        if not self.queue.documents.exists(attempt.document):
                            raise CancelledError
                        sha256 = attempt.prepared.sha256
                        self.queue.pages.store(sha256, chunk.fingerprint, chunk.number, pages)
                        self.queue.chunks.remove(seq, chunk)
                    return
                except StorageError as error:
                    self.pauses.begin("state", error, attempt)
                    if attempt.cancel.wait(_DISK_RETRY):
                        raise CancelledError from error
        finally:
            self.pauses.end("state", attempt)


def _require_copy(attempt: Attempt, error: Exception | None = None) -> None:
    if not attempt.member.path.exists():
        raise CopyGoneError from error


def _labelled(page: Page, survey: Survey | None, step: Step) -> Page:
    # Not every engine says when it used OCR, but text from a page with no text layer did.
    has_text = any(block.text or block.rows for block in page.blocks)
    recognised = (
        step.ocr != "off"
        and has_text
        and bool(survey and survey.needs_ocr and not survey.characters)
    )
    return replace(page, engine=step.engine, survey=survey, ocr=page.ocr or recognised)


def judge(page: Page, chunk: int, engines: Engines) -> Verdict:
    """What the planner needs to know of a page."""
    if page.engine not in engines:  # It came from a member that no engine reads.
        return Verdict(chunk)
    # The built-in engine's OCR is whole-page already, so forcing it would only repeat it.
    worth_redoing = not (page.ocr and page.engine == BUILTIN)
    hard = bool(engines.route.hard) and (
        is_hard(page, formulas=engines.main.engine.reads_formulas)
        or (engines.describes_pictures and bool(page.survey and page.survey.figures))
    )
    return Verdict(
        chunk,
        hard=hard,
        scanned=bool(page.survey and page.survey.has_work_for_ocr),
        doubtful=bool(engines.route.repair) and worth_redoing and doubt(page) is not None,
    )
