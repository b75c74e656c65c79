"""`pdfmill run`"""

import gc
from collections.abc import Callable
from typing import Annotated

import typer

from pdfmill.cli.flags import EVERYTHING, with_settings
from pdfmill.cli.process import INTERRUPTED, on_hangup, stop_signal
from pdfmill.cli.stderr import events_on_stderr, failure_as_event
from pdfmill.settings import Settings
from pdfmill.settings.fields import COMMON


@with_settings(*EVERYTHING)
def run(
    settings: Settings,
    read_again: Callable[[], Settings],
    once: Annotated[
        bool,
        typer.Option("--once", help="Convert what is there, then exit.", rich_help_panel=COMMON),
    ] = False,
) -> None:
    """Watch the input folder, and convert what arrives.

    Each PDF's JSON is written to the output folder, and the PDF is then moved to the completed
    folder. Each flag is also a PDFMILL_* variable, and a key in pdfmill.toml. SIGHUP reads them
    again.
    """
    stop = stop_signal()
    from pdfmill.commands.reload import Reloads
    from pdfmill.commands.run import open_service
    from pdfmill.service.report.output import logging_to

    reloads = None if once else Reloads(read_again)
    if reloads:
        on_hangup(reloads.ask)
    with (
        events_on_stderr() as show_bars,
        logging_to(settings.log, settings.log_size),
        failure_as_event(),
        open_service(settings, once=once) as service,
    ):
        show_bars(service.dispatcher.bars)
        gc.freeze()  # What exists by now lasts, so the collector need not look at it again.
        service.run(stop, reloads)
    if once and (stop.is_set() or service.tally.failed):
        raise typer.Exit(INTERRUPTED if stop.is_set() else 1)
