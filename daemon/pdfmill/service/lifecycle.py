"""How a run starts and stops, for the daemon and `convert` alike."""

import contextlib
from collections.abc import Iterator

from pdfmill.errors import PdfmillError
from pdfmill.scheduler.dispatcher import Dispatcher
from pdfmill.service.report.run_events import RunEvents
from pdfmill.system.loops import Loops

_STOP_PATIENCE = 5


@contextlib.contextmanager
def running(
    loops: Loops, dispatcher: Dispatcher, events: RunEvents, **details: object
) -> Iterator[None]:
    """From RUN_START, which gains `details`, to RUN_END. Loops started within are stopped too."""
    dispatcher.record_fingerprint()
    events.start(**details)
    try:
        dispatcher.start()
        yield
    finally:
        loops.stop(_STOP_PATIENCE)
        dispatcher.close()
        events.end()
        if loops.broken:
            raise PdfmillError("pdfmill stopped on an internal error. The log has the traceback.")
