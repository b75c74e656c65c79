"""S3 at both ends: objects become files in the input folder, and a bucket follows the feed."""

from typing import TYPE_CHECKING

from pdfmill.errors import PdfmillError, StorageError
from pdfmill.service.intake.intake import Intake
from pdfmill.service.s3.location import locations
from pdfmill.settings.live import LiveSettings
from pdfmill.store import Queue
from pdfmill.system.loops import Loops
from pdfmill.system.pauses import Pauses

if TYPE_CHECKING:  # It loads boto3, which is an extra.
    from pdfmill.service.s3.loop import BucketLoop


class S3:
    """The sides that the settings ask for, which may be none. Without an `intake`, no input."""

    def __init__(
        self, live: LiveSettings, queue: Queue, pauses: Pauses, intake: Intake | None, *, once: bool
    ) -> None:
        self._documents = queue.documents
        self._source: BucketLoop | None = None
        self._mirror: BucketLoop | None = None
        source, target = locations(live.now)
        if not source and not target:
            return
        from pdfmill.service.s3.bucket import Bucket
        from pdfmill.service.s3.mirror import Mirror
        from pdfmill.service.s3.source import Source

        if source and intake:
            self._source = Source(Bucket(source), live.now, queue, pauses, intake, once=once)
        if target:
            self._mirror = Mirror(Bucket(target), live, queue, pauses)

    @property
    def left_behind(self) -> int:
        return self._source.left_behind if self._source else 0

    def start(self, loops: Loops) -> None:
        for name, side in {"s3-input": self._source, "s3-output": self._mirror}.items():
            if side:
                loops.start(name, side.step)

    def is_done(self, now: float) -> bool:
        """For a single run. Once all else is done, it raises the fault of a side that cannot be."""

        def has_ended(side: "BucketLoop | None") -> bool:
            return not side or side.is_done() or side.is_hopeless(now)

        # In the order in which a document passes them, so that none slips through between two.
        if not has_ended(self._source) or self._documents.any_unfinished():
            return False
        if not has_ended(self._mirror):
            return False
        for side in (self._source, self._mirror):
            if side and (fault := side.fault) and not side.is_done():
                # The caller would take a StorageError for one of the queue, and wait on.
                raise PdfmillError(str(fault)) if isinstance(fault, StorageError) else fault
        return True
