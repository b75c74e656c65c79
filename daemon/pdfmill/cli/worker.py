"""`pdfmill worker`"""

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import stop_signal
from pdfmill.cli.stderr import events_on_stderr, failure_as_event
from pdfmill.errors import ConfigError
from pdfmill.settings import Settings


@with_settings("max_inflight", "mem_high", "ca_bundle")
def worker(settings: Settings) -> None:
    """Read pages for a daemon on another machine.

    Set PDFMILL_WORKERS to the same redis:// address as the daemon's. It needs no other setting.
    """
    from pdfmill.engines.workers import require_extra

    if not settings.workers:
        raise ConfigError("Set PDFMILL_WORKERS to the daemon's Redis, as redis://:PASSWORD@HOST.")
    require_extra()
    stop = stop_signal()
    from pdfmill.commands.worker import Worker

    with events_on_stderr(), failure_as_event():
        Worker(settings).run(stop)
