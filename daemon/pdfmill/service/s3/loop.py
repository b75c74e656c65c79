"""What the loops of `--s3-input` and `--s3-output` share: waiting out a fault, and saying so."""

import time
from abc import ABC, abstractmethod

from pdfmill.errors import ConfigError, PdfmillError, StorageError, UnavailableError
from pdfmill.model import shown
from pdfmill.service.s3.bucket import Bucket
from pdfmill.system.backoff import backoff
from pdfmill.system.pauses import Cause, Pauses

LOOK_EVERY = 0.25
"""At the queue, which other processes change too."""

_LONGEST_WAIT = 15
_PATIENCE = 60


class BucketLoop(ABC):
    """`step` runs on the loop's own thread. The main thread of a single run asks the rest."""

    cause: Cause

    def __init__(self, bucket: Bucket, pauses: Pauses) -> None:
        self.fault: PdfmillError | None = None
        self.left_behind = 0
        """Objects that should have been taken and were not. They make a single run fail."""
        self._bucket = bucket
        self._pauses = pauses
        self._failures = 0
        self._failing_since = 0.0
        self._has_worked = False

    def step(self, now: float) -> float:
        try:
            delay = self._work(now)
        except OSError as error:
            place = shown(error.filename or "a folder")
            return self._pause(
                StorageError(
                    f"Cannot use {place} for {self._bucket.location}: {error.strerror}. "
                    "Work goes on by itself once there is space and permission."
                )
            )
        except (ConfigError, UnavailableError) as error:
            return self._pause(error)
        self._has_worked = True
        return delay

    def is_hopeless(self, now: float) -> bool:
        """Whether a single run should wait no longer. It waits only for a store that has worked."""
        is_late = not self._has_worked or now - self._failing_since > _PATIENCE
        return bool(self.fault) and (isinstance(self.fault, ConfigError) or is_late)

    @abstractmethod
    def is_done(self) -> bool:
        """Whether a single run has nothing left to wait for from this loop."""

    @abstractmethod
    def _work(self, now: float) -> float:
        """As `step`, but it may raise. It calls `_resume` when what had failed has succeeded."""

    def _resume(self) -> None:
        self.fault, self._failures = None, 0
        self._pauses.end(self.cause)

    def _pause(self, fault: PdfmillError) -> float:
        if not self.fault:
            self._failing_since = time.monotonic()
        self.fault = fault
        self._failures += 1
        self._pauses.begin(self.cause, fault, blocks=False)
        return backoff(self._failures, longest=_LONGEST_WAIT)
