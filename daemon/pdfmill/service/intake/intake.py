"""The one way into the queue: scan, wait for each file to settle, and record it."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from pdfmill.converter.opening.kinds import looks_unfinished
from pdfmill.errors import ConfigError, StorageError
from pdfmill.events import log
from pdfmill.model import Stamp
from pdfmill.service.intake.scan import Listing, scan
from pdfmill.service.intake.settle import SETTLING, Arrival, Settling
from pdfmill.service.intake.watch import Watch
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.store.document import FAILED, IN_TRANSIT, NORMAL, URGENT, Document
from pdfmill.store.documents import InputFile
from pdfmill.system.disk.files import sweep
from pdfmill.system.disk.folders import require_mounted
from pdfmill.system.disk.locks import sole_user
from pdfmill.system.disk.share import CLAIM, Share, put_back
from pdfmill.system.loops import still_working
from pdfmill.system.names import matches, why_not_taken
from pdfmill.system.pauses import Pauses

OPEN_FOR_WRITING = "a program has it open for writing"
NO_END_YET = "it is empty or has no end yet"

_MOST_PER_LOOK = 1000
"""The rest of a flood is queued by the next scans, so that uploads and the watchdog get a turn."""
_MOST_PER_COMMIT = 16
_SHORTEST_REST = 0.05
_REST_PER_SCAN = 5
"""However many events come, rest this many times as long as the last scan took."""


class Intake:
    """Its loop scans the input folder. Other threads bring files in by `admit`."""

    def __init__(
        self,
        live: LiveSettings,
        queue: Queue,
        pauses: Pauses,
        on_change: Callable[[], None],
        *,
        once: bool = False,
    ) -> None:
        self.wake = threading.Event()
        self.skipped_objects: Mapping[str, str] = {}
        """The objects that `--s3-input` does not take, and why. Its thread replaces this."""
        self.unreadable: Sequence[str] = ()
        """The subfolders that could not be looked into."""
        self.live = live
        self._settings = settings = live.now
        self._database = queue.database
        self._facts = queue.facts
        self._folder_lock = contextlib.ExitStack()
        self._locked_inode: tuple[int, int] | None = None
        self._documents = queue.documents
        self._pauses = pauses
        self._on_change = on_change
        self._once = once
        self._share = Share(settings.input)
        self._settling = Settling(settings.settle)
        self._watch = Watch(settings.input, self.wake.set)
        self._in_folder: Mapping[str, str] = {}
        self._skipped: Mapping[str, str] = {}
        self._rest_until = 0.0
        self._lock = threading.RLock()

    @property
    def waiting(self) -> Mapping[str, str]:
        """Each file that has been seen and not taken, and why. Any thread may read it."""
        return (
            {**self._in_folder, **self.skipped_objects} if self.skipped_objects else self._in_folder
        )

    def step(self, now: float) -> float:
        with self._lock:
            if now < self._rest_until:
                return self._rest_until - now
            self.look(now)
            due = self._settling.next_due()
            return max(_SHORTEST_REST, min(self._settings.scan_interval, due - time.monotonic()))

    def look(self, now: float) -> None:
        """Bring the queue into line with the folder."""
        with self._lock:
            started = time.monotonic()
            # Read before the scan, so that a file published meanwhile cannot pass for a new one.
            held = self._documents.in_input()
            try:
                self.take_possession()
                listing = scan(
                    self._share.root,
                    self.live.now.ignore,
                    accept=lambda folder: self.live.of(folder).kinds,
                    other_documents=bool(self._settings.failed),
                )
            except (OSError, ConfigError) as error:
                self._unlock_folder()
                self._settling.observe({}, now)
                fault = self._share.away(error) if isinstance(error, OSError) else error
                self._pauses.begin("input", fault)
                return
            self._pauses.end("input")
            if not self._once:
                self._watch.follow(listing.folders)
            took = time.monotonic() - started
            now += took  # A file that a slow scan saw last has not been quiet since its start.
            self._rest_until = now + min(took * _REST_PER_SCAN, self._settings.scan_interval)

            if self._put_back_claims(listing):
                self.look(now)
                return
            self._withdraw_changed(held, listing)
            new = {path: stamp for path, stamp in listing.files.items() if path not in held}
            due = self._settling.observe(new, now)
            due.sort(key=lambda path: not matches(path, self.live.of(path).priority))
            settled = (path for path in due[:_MOST_PER_LOOK] if self._has_settled(path, now))
            while paths := list(islice(settled, _MOST_PER_COMMIT)):
                self._admit_settled(paths)
            self._report(listing)

    def awaits_more(self, now: float) -> bool:
        """For `--once`: whether a file is still settling, and has not been at it for too long."""
        with self._lock:
            limit = max(self._settings.grace, self._settings.settle * 2)
            arrivals = self._settling.arrivals.values()
            return any(a.why == SETTLING and now - a.first_seen <= limit for a in arrivals)

    def hold_still(self) -> contextlib.AbstractContextManager[object]:
        """No scan runs meanwhile, so that a file can be put in place and admitted in one move."""
        return self._lock

    def admit(self, path: str, stamp: Stamp, *, urgent: bool = False) -> Document | None:
        """Queue a file that is known to be complete. None if one is queued under that name."""
        if document := self._add(path, stamp, urgent=urgent):
            self._announce(document)
        return document

    def take_possession(self) -> None:
        """Lock the folder, and lock it again whenever another folder has taken its place."""
        require_mounted(self._share.root, self._facts)
        status = self._share.root.stat()
        if self._locked_inode != (status.st_dev, status.st_ino):
            self._unlock_folder()
            self._folder_lock.enter_context(sole_user(self._share.root, "input"))
            self._locked_inode = status.st_dev, status.st_ino
            sweep(self._share.root)

    def close(self) -> None:
        self._unlock_folder()

    def _unlock_folder(self) -> None:
        self._watch.close()
        self._folder_lock.close()
        self._locked_inode = None

    def _add(self, path: str, stamp: Stamp, *, urgent: bool = False) -> Document | None:
        priority = URGENT if urgent or matches(path, self.live.of(path).priority) else NORMAL
        return self._documents.add(path, stamp, priority=priority)

    def _announce(self, *documents: Document) -> None:
        for document in documents:
            log.info("DOC_QUEUED", doc=document.name, id=document.id)
        self._on_change()

    def _admit_settled(self, paths: Sequence[str]) -> None:
        arrivals = self._settling.arrivals
        with self._database.transaction():
            added = [self._add(path, arrivals[path].stamp) for path in paths]
        for path in paths:
            del arrivals[path]
        self._announce(*filter(None, added))

    def _has_settled(self, path: str, now: float) -> bool:
        """If it has not, this notes why, and when to look at it again."""
        still_working()
        arrival = self._settling.arrivals[path]
        why = self._reason_to_wait(path, arrival, now)
        if why is None:
            return True
        if why not in (arrival.why, SETTLING):
            log.info("FILE_WAITING", file=path, reason=why)
        arrival.why = why
        if why == NO_END_YET:
            arrival.due = arrival.quiet_since + self._settings.grace
        else:
            arrival.due = now + max(1, self._settings.settle)
        return False

    def _reason_to_wait(self, path: str, arrival: Arrival, now: float) -> str | None:
        try:
            with self._share.open(path) as file:
                if self._share.is_being_written(file):
                    return OPEN_FOR_WRITING
                in_grace = not self._once and now < arrival.quiet_since + self._settings.grace
                if (
                    in_grace
                    and not why_not_taken(path, self.live.of(path).kinds)
                    and looks_unfinished(file)
                ):
                    return NO_END_YET
            return None if self._share.stamp(path) == arrival.stamp else SETTLING
        except (FileNotFoundError, StorageError):
            return SETTLING
        except PermissionError:
            return None  # It is queued, to fail with that reason.
        except BlockingIOError:
            return OPEN_FOR_WRITING
        except OSError as error:
            return f"it cannot be opened ({error.strerror})"

    def _withdraw_changed(self, held: dict[str, InputFile], listing: Listing) -> None:
        for path, (seq, state, was) in list(held.items()):
            if state not in ("queued", "converting", *FAILED):
                continue  # The publisher has it, and checks for itself.
            now = listing.files.get(path)
            if not now and state == "converting" and self._is_still_there(path, was):
                continue  # A reload has ruled its name out, but it finishes as it began.
            # For a failed file even new permissions count, as they may be the fix.
            changed = now and (now != was if state == "failed" else not now.same_content(was))
            if (changed or listing.lacks(path)) and self._documents.withdraw(seq, state):
                del held[path]
                if state not in FAILED:
                    reason = "it changed" if changed else "it left the input folder"
                    log.info("DOC_WITHDRAWN", doc=path, reason=reason)
                self._on_change()

    def _is_still_there(self, path: str, was: Stamp) -> bool:
        with contextlib.suppress(OSError, StorageError):
            return bool((now := self._share.stamp(path)) and now.same_content(was))
        return False

    def _put_back_claims(self, listing: Listing) -> bool:
        """A claimed file that the queue knows nothing of any more goes back to its own name."""
        returned = False
        for path in listing.claims:
            with contextlib.suppress(OSError, StorageError), self._share.reach(path) as claim:
                found = CLAIM.fullmatch(claim.name)
                assert found
                document = self._documents.get(found["id"])
                if not document or document.state not in ("publishing", *IN_TRANSIT):
                    put_back(claim, found["name"])
                    returned = True
        return returned

    def _report(self, listing: Listing) -> None:
        for path, reason in listing.skipped.items():
            if self._skipped.get(path) != reason:
                level = logging.WARNING if path in listing.unseen else logging.INFO
                log.log(level, "FILE_SKIPPED", file=path, reason=reason)
        self._skipped, self.unreadable = listing.skipped, listing.unseen
        arrivals = {path: arrival.why for path, arrival in self._settling.arrivals.items()}
        self._in_folder = arrivals | listing.skipped
