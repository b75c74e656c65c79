"""`pdfmill forget`"""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.errors import ConfigError
from pdfmill.model import printable, shown
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS

if TYPE_CHECKING:
    from pdfmill.commands.forget.traces import Traces


@with_settings(*FOLDERS, "log", find_service=True)
def forget(
    settings: Settings,
    names: Annotated[
        list[str], typer.Argument(metavar="NAME...", help="A name, an id, or a path to the file.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    this_copy: Annotated[
        bool, typer.Option("--this-copy", help="Leave the same bytes under other names alone.")
    ] = False,
) -> None:
    """Erase documents for good, and name each place where a copy is known to remain.

    Their PDFs and duplicates, outputs, cached pages, history and names in the log all go, and the
    feed gets a delete. If one name is unknown or unclear, nothing is erased.
    """
    from pdfmill.commands.forget import forget, scrub_state
    from pdfmill.commands.forget.subject import identify, narrow
    from pdfmill.commands.forget.traces import find_traces
    from pdfmill.service.publish.rebuild import fill_feed
    from pdfmill.service.report.output import logging_to

    with daemons_queue(settings) as queue:
        if not (names := [name for name in names if not queue.documents.was_erased(shown(name))]):
            scrub_state(queue, settings)
            print("That document has been erased.")
            return
        _require_folders(settings)
        fill_feed(queue, settings)
        subjects = [identify(name, queue, settings) for name in names]
        if this_copy:
            pairs = zip(subjects, names, strict=True)
            subjects = [narrow(subject, name, queue, settings) for subject, name in pairs]
        traces = find_traces(subjects, queue, settings)
        _show(traces, this_copy, settings.log)
        if not yes and not _is_confirmed():
            print("Nothing was erased.")
            raise typer.Exit(1)
        with logging_to(settings.log, settings.log_size):
            remains = forget(subjects, traces, queue, settings)
    places = (*remains.items(), *traces.doubts.items())
    print(
        "Erased. What remains:",
        *(f"  {printable(place)}: {printable(why)}" for place, why in places),
        "  its name and hash in the journal, or wherever else the daemon's stderr went",
        "  exports, and whatever hooks and clients have copied",
        "  backups, snapshots and recycle bins of these folders, and the disk's own free space",
        sep="\n",
    )
    if traces.doubts:
        raise typer.Exit(1)


def _require_folders(settings: Settings) -> None:
    """With one away, the history would go and the files stay, with nothing left to find them by."""
    for name in ("input", "output", "completed"):
        if not os.path.isdir(folder := getattr(settings, name)):
            raise ConfigError(
                f"There is no {name} folder {shown(folder)}, so nothing was erased. "
                f"Mount or create it, or give --{name}."
            )


def _show(traces: "Traces", this_copy: bool, log: Path) -> None:
    print("To be erased for good:")
    for path in traces.files:
        print(f"  {printable(path)}")
    names = sorted({printable(document.name) for document in traces.documents.values()})
    history = f"the history of {', '.join(names) or 'it'}"
    if this_copy:
        print(f"  {history}\n  its cached pages, unless another copy has them too")
    else:
        print(f"  the cached pages and {history}")
    print(f"  the names and hashes in {printable(log)}")


def _is_confirmed() -> bool:
    print("Erase all this? [y/N] ", end="", flush=True)
    if not (answer := sys.stdin.readline()):
        print()
        raise ConfigError("There was no answer, so nothing was erased. In a script, give --yes.")
    return answer.strip().lower() in ("y", "yes")
