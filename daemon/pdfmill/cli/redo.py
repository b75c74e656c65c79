"""`pdfmill redo`"""

import math
import sys
import time
from collections import deque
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
from pdfmill.settings.last_run import digests_of
from pdfmill.settings.load import flag_of

if TYPE_CHECKING:
    from pdfmill.commands.redo import Choice
    from pdfmill.store import Queue

_LOOK_EVERY = 0.2
_PATIENCE = 3.0
"""How long to wait for a daemon that is paused, or has other documents to convert first."""


@with_settings(*FOLDERS, *CONVERTING, find_service=True)
def redo(
    settings: Settings,
    context: typer.Context,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Default: all that completed.")
    ] = None,
    outdated: Annotated[
        bool,
        typer.Option("--outdated", help="Only those made by another version, engine or settings."),
    ] = False,
    wait: Annotated[
        bool | None,
        typer.Option(
            "--wait/--no-wait",
            help="Wait for a running daemon to convert them. "
            "Default: for named documents, unless other work is ahead of them.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Convert completed documents again, in place. One that fails keeps its old JSON.

    A running daemon does the work, with its own settings and the flags that are given here.
    Otherwise this command does.
    """
    from pdfmill.system.disk.locks import is_in_use

    act_as_owner_of(settings.state)
    if not settings.completed.is_dir():
        raise ConfigError(
            f"There is no completed folder {shown(settings.completed)}. "
            "Run this where the daemon runs, or give its --config or --completed."
        )
    given = [name for name in CONVERTING if context.params[name] not in (None, ())]
    if is_in_use(settings.state):
        has_succeeded = _hand_to_daemon(settings, names or [], given, outdated, wait)
    else:
        has_succeeded = _convert_here(settings, names or [], given, outdated)
    if not has_succeeded:
        raise typer.Exit(1)


def _hand_to_daemon(
    settings: Settings, names: list[str], given: list[str], outdated: bool, wait: bool | None
) -> bool:
    from pdfmill.commands.redo import queue_again

    with daemons_queue(settings) as queue:
        _require_daemon_to_follow(given, queue, settings, outdated)
        current = queue.facts.get("fingerprints") if outdated else None
        if outdated and not current:
            raise UnavailableError(
                "The daemon has not reached its engine yet, so what is outdated is not known. "
                "See `pdfmill status`."
            )
        choices = queue_again(queue, settings, names, given=given, unless_made_by=current)
        left, skipped = _report(choices)
        if outdated and not left:
            print("That is by the running daemon's settings. To change them, reload it.")
        failed = 0
        if wait or (names and wait is None):
            left, failed = _follow(left, queue, settings, math.inf if wait else _PATIENCE)
    if left:
        print("The running daemon converts them after new arrivals.")
        print("`pdfmill status` lists any that fail.")
    return not failed and not (names and skipped)


def _require_daemon_to_follow(
    given: list[str], queue: "Queue", settings: Settings, outdated: bool
) -> None:
    """Refuse a flag that would have no effect. One that repeats the daemon's own is harmless."""
    from pdfmill.commands.redo import OWN_FLAGS

    ours, daemons = digests_of(settings), queue.facts.get("settings") or {}
    differing = [name for name in given if ours[name] != daemons.get(name)]
    if refused := [name for name in differing if outdated or name not in OWN_FLAGS]:
        why = "--outdated goes by its settings" if outdated else "it cannot change that for a redo"
        raise ConfigError(
            f"The running daemon has another {', '.join(map(flag_of, refused))}, and {why}. "
            "Give it the new settings first, or stop it and run this again."
        )


def _follow(
    ids: list[str], queue: "Queue", settings: Settings, patience: float
) -> tuple[list[str], int]:
    """Tell how each redo ends. Return the ids that are still waiting, and how many failed."""
    from pdfmill.service.report.recorded import failure_of
    from pdfmill.service.report.status_socket import read_status

    left, failed, free_at = deque(ids), 0, time.monotonic()
    while left:
        document = queue.documents.get(left[0])  # They end roughly in order.
        if not document or not document.redo:
            left.popleft()
            if document and document.redo_failed:
                failed += 1
                failure = failure_of(document, settings)
                why = f"{failure.reason} {failure.cure} The earlier result is kept."
                print(printable(f"Failed {document.completed}: {why}"), file=sys.stderr)
            elif document:
                print(f"Converted {printable(document.completed)}", flush=True)
            continue
        status = read_status(queue, settings)
        if status.daemon.state == "stopped":
            raise UnavailableError(
                "The daemon has stopped. It goes on with them at its next start."
            )
        is_alone = len(status.converting) + status.queued.total <= len(left)
        if status.ready and (is_alone or any(each.id in left for each in status.converting)):
            free_at = time.monotonic()
        elif time.monotonic() - free_at > patience:
            break
        time.sleep(_LOOK_EVERY)
    return list(left), failed


def _convert_here(settings: Settings, names: list[str], given: list[str], outdated: bool) -> bool:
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
        current = service.engines.fingerprints() if outdated else None
        queued, skipped = _report(
            queue_again(service.queue, settings, names, given=given, unless_made_by=current)
        )
        if queued:
            show_bars(service.dispatcher.bars)
            service.run(stop)
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)
    return not service.tally.failed and not (names and skipped)


def _report(choices: Iterable["Choice"]) -> tuple[list[str], int]:
    """Return the ids of those that were queued, and how many were skipped."""
    queued, skipped = [], 0
    for document, obstacle in choices:
        if obstacle:
            print(f"Skipped {printable(document.completed)}: {obstacle}.", file=sys.stderr)
            skipped += 1
        else:
            print(f"Queued {printable(document.completed)}", flush=True)
            queued.append(document.id)
    if not queued:
        print("Nothing to convert again.")
    return queued, skipped
