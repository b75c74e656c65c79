"""Finding out what pages hold, for the engines that do not say."""

import threading

from pdfmill.engines.protocol import Job
from pdfmill.errors import AttemptError, DocumentError
from pdfmill.model import Survey
from pdfmill.system.children.pool import ChildPool
from pdfmill.system.cores import usable_cores


class Surveyor:
    """Surveys pages in children, one for each core. All attempts share it."""

    def __init__(self, children: ChildPool) -> None:
        self._children = children
        self._turns = threading.Semaphore(usable_cores())

    def survey(self, job: Job) -> list[Survey]:
        request = job.request
        try:
            with self._turns:
                surveys = self._children.call(
                    "pdfmill.converter.reader:survey",
                    *(request.path, request.pages, request.password, request.keep_hidden),
                    returns=list[Survey],
                    timeout=job.timeout,
                    cancel=job.cancel,
                )
        except (AttemptError, DocumentError):
            # The engine may read what our parser cannot. Assume ink, so no text means a warning.
            return [Survey(inked=True)] * len(request.pages)
        return surveys
