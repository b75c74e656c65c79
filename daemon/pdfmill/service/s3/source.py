"""`--s3-input`: each version of each object becomes a file in the input folder, once.

It is downloaded under a hidden name, recorded as taken, and only then given its own name. So a
crash at any point either repeats a download that nobody saw, or leaves just the renaming to do.
"""

import hashlib
import heapq
import logging
import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pdfmill.errors import StorageError, UnavailableError
from pdfmill.events import log
from pdfmill.model import shown
from pdfmill.service.intake.intake import Intake
from pdfmill.service.s3.bucket import Bucket, Version
from pdfmill.service.s3.faults import DENIED, ObjectError, ReplacedError
from pdfmill.service.s3.keys import marked, path_of
from pdfmill.service.s3.loop import LOOK_EVERY, BucketLoop
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import UNFINISHED
from pdfmill.store.s3 import Origin, Taken
from pdfmill.system.disk.files import Draft, move_file
from pdfmill.system.disk.folders import require_mounted
from pdfmill.system.disk.mounts import is_low
from pdfmill.system.disk.share import Share
from pdfmill.system.names import is_clutter, matches, why_not_taken
from pdfmill.system.pauses import Pauses

MOST_AHEAD = 100
MOST_BYTES_AHEAD = 2**30
"""Nothing is downloaded while so many files, or bytes, wait in the input folder."""

_HIDDEN = ".pdfmill-s3-"
_MOST_LISTED = 10_000
"""Held in memory at once. The next listing finds the rest."""
_MOST_SKIPS_SHOWN = 1000
_REST_PER_LISTING = 20
"""However large the bucket, rest this many times as long as it took to list."""
_TRIES = 3
_RETRY_REFUSED = 600


class _Refusal(NamedTuple):
    why: str
    level: int
    retry_at: float


class Source(BucketLoop):
    """Each step lists the prefix, or downloads the oldest version that the listing found."""

    cause = "s3_input"

    def __init__(
        self,
        bucket: Bucket,
        settings: Settings,
        queue: Queue,
        pauses: Pauses,
        intake: Intake,
        *,
        once: bool,
    ) -> None:
        super().__init__(bucket, pauses)
        self._settings = settings
        self._queue = queue
        self._intake = intake
        self._once = once
        self._taken = Taken(queue.database)
        self._share = Share(settings.input)
        self._wanted: list[Version] = []
        self._list_at = 0.0
        self._is_done = False
        self._has_listed_all = False
        self._failed_tries: Counter[str] = Counter()
        self._refused: dict[str, _Refusal] = {}
        """By digest."""

    def is_done(self) -> bool:
        return self._is_done

    def _work(self, now: float) -> float:
        if not self._wanted:
            if self._once and self._has_listed_all:
                self._is_done = True
                return self._settings.scan_interval
            if now < self._list_at:
                return self._list_at - now
            self._finish_downloads()
            self._list(now)
            if not self._wanted:
                self._resume()
            return 0
        if not (version := self._next()):
            return LOOK_EVERY
        self._require_room()
        try:
            self._take(version)
        except ReplacedError:
            self._has_listed_all, self._list_at = False, 0
        except ObjectError as error:
            self._refuse(version, str(error), now)
        except Exception:  # Start again from what is recorded, and from a new listing.
            self._wanted, self._has_listed_all, self._list_at = [], False, 0
            raise
        self._wanted.remove(version)
        self._resume()
        return 0

    def _list(self, now: float) -> None:
        started, skipped = time.monotonic(), dict[str, str]()
        self._refused = {d: entry for d, entry in self._refused.items() if now < entry.retry_at}
        self.left_behind = 0
        self._wanted = heapq.nsmallest(_MOST_LISTED, self._new_versions(skipped))
        self._intake.skipped_objects = skipped
        self._has_listed_all = len(self._wanted) < _MOST_LISTED
        if self._has_listed_all:
            took = time.monotonic() - started
            self._list_at = now + max(self._settings.scan_interval, took * _REST_PER_LISTING)

    def _new_versions(self, skipped: dict[str, str]) -> Iterator[Version]:
        last_taken = None
        for version in self._bucket.versions():
            if version.digest in self._taken:
                last_taken = version.name
                continue
            # One that was passed over must not come back and overwrite a newer one's result.
            is_outdated = version.name == last_taken and self._settings.on_collision == "overwrite"
            if is_outdated or self._is_ignored(version):
                continue
            settings = self._intake.live.of(path_of(version.name))
            if why := why_not_taken(version.name, settings.kinds):
                self._skip(version, why, logging.INFO, skipped)
            elif version.size > settings.max_size:
                why = f"it has {version.size:,} bytes, which is over --max-size"
                self._skip(version, why, logging.WARNING, skipped)
            elif refusal := self._refused.get(version.digest):
                self._skip(version, refusal.why, refusal.level, skipped)
            else:
                yield version

    def _is_ignored(self, version: Version) -> bool:
        """A folder's marker, or what the scan of the input folder would pass over."""
        if not version.name or version.name.endswith("/"):
            return True
        path = path_of(version.name)
        return any(map(is_clutter, path.split("/"))) or matches(path, self._intake.live.now.ignore)

    def _skip(self, version: Version, why: str, level: int, skipped: dict[str, str]) -> None:
        self.left_behind += level == logging.WARNING
        name = f"{self._bucket.location}{version.name}"
        # Other kinds may be without number. They must not crowd out what is amiss.
        room = _MOST_SKIPS_SHOWN * (2 if level == logging.WARNING else 1)
        if name not in skipped and len(skipped) < room:
            skipped[name] = why
            if self._intake.skipped_objects.get(name) != why:
                log.log(level, "FILE_SKIPPED", file=name, reason=why)

    def _refuse(self, version: Version, code: str, now: float) -> None:
        # The permission to read earlier versions is optional, so its lack fails no run.
        level = logging.INFO if version.version_id and code in DENIED else logging.WARNING
        what = "an earlier version of it" if version.version_id else "it"
        why, skipped = f"{what} cannot be downloaded ({code})", dict(self._intake.skipped_objects)
        self._refused[version.digest] = _Refusal(why, level, now + _RETRY_REFUSED)
        self._skip(version, why, level, skipped)
        self._intake.skipped_objects = skipped

    def _next(self) -> Version | None:
        """The oldest whose name is not held by an earlier version that is still in the queue."""
        documents = self._queue.documents
        files, size = documents.waiting_in_input()
        if files >= MOST_AHEAD or size >= MOST_BYTES_AHEAD:
            return None
        held = set()
        for version in self._wanted:
            if version.name not in held:
                earlier = documents.at(path_of(version.name))
                if not earlier or earlier.state not in UNFINISHED:
                    return version
                held.add(version.name)
        return None

    def _take(self, version: Version) -> None:
        if is_low(self._share.root, self._settings.min_free, taking=version.size):
            raise ObjectError("it would take the disk under --min-free")
        content = hashlib.sha256()
        with Draft(self._share.root) as draft:
            try:
                for block in self._bucket.download(version):
                    draft.file.write(block)
                    content.update(block)
            except (UnavailableError, ReplacedError):
                # A listing shows it before each try, so at last the object is to blame.
                self._failed_tries[version.digest] += 1
                if self._failed_tries[version.digest] >= _TRIES:
                    raise ObjectError("the store fails each time") from None
                raise
            draft.commit(self._hidden(version.digest), replace=True)
        self._failed_tries.pop(version.digest, None)
        origin = Origin(str(self._bucket.location), version.name, content.hexdigest())
        self._taken.add(version.digest, path := path_of(version.name), origin)
        self._give_name(version.digest, path)

    def _require_room(self) -> None:
        folder, min_free = self._share.root, self._settings.min_free
        require_mounted(folder, self._queue.facts)
        if is_low(folder, min_free):
            raise StorageError(
                f"Downloads from {self._bucket.location} wait, since the disk of {shown(folder)} "
                "is under --min-free. Free some space."
            )

    def _finish_downloads(self) -> None:
        """What a crash or a fault left under a hidden name."""
        require_mounted(self._share.root, self._queue.facts)
        for digest, path in self._taken.unnamed().items():
            self._give_name(digest, path)
        for unrecorded in self._share.root.glob(f"{_HIDDEN}*"):
            unrecorded.unlink()

    def _give_name(self, digest: str, path: str) -> None:
        """Where another file has its name, or that of one of its folders, it gets a marked one."""
        hidden, other = self._hidden(digest), marked(path, digest)
        with self._intake.hold_still():
            for name in (path, other, os.path.basename(other)):
                if os.path.lexists(hidden) and not self._queue.documents.at(name):
                    self._move(hidden, name)
        if os.path.lexists(hidden):
            raise StorageError(f"Cannot give {shown(hidden)} a name. Move {shown(other)} away.")
        self._taken.mark_named(digest)

    def _move(self, hidden: Path, name: str) -> None:
        try:
            with self._share.reach(name, create=True) as target:
                move_file(hidden, target)
        except (OSError, StorageError):
            return
        if stamp := self._share.stamp(name):
            self._intake.admit(name, stamp)

    def _hidden(self, digest: str) -> Path:
        return self._share.root / f"{_HIDDEN}{digest}"
