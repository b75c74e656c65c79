"""`pdfmill redo`"""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from pdfmill.cli.flags import CONVERTING, with_settings
from pdfmill.cli.process import INTERRUPTED, act_as_owner_of, daemons_queue, stop_signal
from pdfmill.cli.stderr import events_on_stderr, failure_as_event
from pdfmill.errors import ConfigError, UnavailableError
from pdfmill.model import printable, shown
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS

if TYPE_CHECKING:
    from pdfmill.commands.redo import Choice


@with_settings(*FOLDERS, *CONVERTING, find_service=True)
def redo(
    settings: Settings,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Default: all that completed.")
    ] = None,
    outdated: Annotated[
        bool,
        typer.Option("--outdated", help="Only those made by another version, engine or settings."),
    ] = False,
) -> None:
    """Convert completed documents again, in place. One that fails keeps its old JSON.

    A running daemon does the work, with its own settings. Otherwise this command does.
    """
    from pdfmill.system.disk.locks import is_in_use

    act_as_owner_of(settings.state)
    if not settings.completed.is_dir():
        raise ConfigError(
            f"There is no completed folder {shown(settings.completed)}. "
            "Run this where the daemon runs, or give its --config or --completed."
        )
    carry_out = _hand_to_daemon if is_in_use(settings.state) else _convert_here
    if not carry_out(settings, names or [], outdated):
        raise typer.Exit(1)


def _hand_to_daemon(settings: Settings, names: list[str], outdated: bool) -> bool:
    from pdfmill.commands.redo import queue_again

    with daemons_queue(settings) as queue:
        current = queue.facts.get("fingerprint") if outdated else None
        if outdated and not current:
            raise UnavailableError(
                "The daemon has not reached its engine yet, so what is outdated is not known. "
                "See `pdfmill status`."
            )
        queued, skipped = _report(queue_again(queue, settings, names, unless_made_by=current))
    if queued:
        print("The running daemon converts them after new arrivals, with its own settings.")
    elif outdated:
        print("That is by the running daemon's settings. To change them, restart it.")
    return not (names and skipped)


def _convert_here(settings: Settings, names: list[str], outdated: bool) -> bool:
    from pdfmill.commands.redo import queue_again
    from pdfmill.commands.run import open_service
    from pdfmill.service.report.output import logging_to

    stop = stop_signal()
    settings = settings.model_copy(update={"listen": None})
    with (
        events_on_stderr() as show_bars,
        logging_to(settings.log, settings.log_size),
        failure_as_event(),
        open_service(settings, once=True, takes_input=False) as service,
    ):
        current = service.engines.describe().fingerprint if outdated else None
        queued, skipped = _report(
            queue_again(service.queue, settings, names, unless_made_by=current)
        )
        if queued:
            show_bars(service.dispatcher.bars)
            service.run(stop)
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)
    return not service.tally.failed and not (names and skipped)


def _report(choices: Iterable["Choice"]) -> tuple[int, int]:
    """How many were queued, and how many skipped."""
    queued = skipped = 0
    for document, obstacle in choices:
        if obstacle:
            print(f"Skipped {printable(document.completed)}: {obstacle}.", file=sys.stderr)
            skipped += 1
        else:
            print(f"Queued {printable(document.completed)}", flush=True)
            queued += 1
    if not queued:
        print("Nothing to convert again.")
    return queued, skipped
