"""`pdfmill forget`"""

import os
import sys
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
    name: Annotated[str, typer.Argument(metavar="NAME", help="Its name, its id, or a path to it.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    this_copy: Annotated[
        bool, typer.Option("--this-copy", help="Leave the same bytes under other names alone.")
    ] = False,
) -> None:
    """Erase a document for good.

    Its PDF and duplicates, outputs, cached pages and history all go, and the feed gets a delete.
    """
    from pdfmill.commands.forget import forget
    from pdfmill.commands.forget.traces import find_traces, identify, narrow
    from pdfmill.service.publish.rebuild import fill_feed
    from pdfmill.service.report.output import logging_to
    from pdfmill.store.erase import scrub

    with daemons_queue(settings) as queue:
        if queue.documents.was_erased(shown(name)):
            scrub(queue.database)
            print("That document has been erased.")
            return
        _require_folders(settings)
        fill_feed(queue, settings)
        subject = identify(name, queue, settings)
        if this_copy:
            subject = narrow(subject, name, queue, settings)
        traces = find_traces(subject, queue, settings)
        _show(traces, this_copy)
        if not yes and not _is_confirmed():
            print("Nothing was erased.")
            raise typer.Exit(1)
        with logging_to(settings.log, settings.log_size):
            forget(subject, traces, queue, settings)
    print(
        "Erased. Out of pdfmill's reach:",
        f"  its name and any reason for failing, in {printable(settings.log)}* and the journal",
        "  exports, and whatever hooks and clients have copied",
        "  backups, snapshots and recycle bins of these folders, and the disk's own free space",
        *(f"  {printable(path)}: {why}" for path, why in traces.doubts.items()),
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


def _show(traces: "Traces", this_copy: bool) -> None:
    print("To be erased for good:")
    for path in traces.files:
        print(f"  {printable(path)}")
    names = sorted({printable(document.name) for document in traces.documents.values()})
    history = f"the history of {', '.join(names) or 'it'}"
    if this_copy:
        print(f"  {history}\n  its cached pages, unless another copy has them too")
    else:
        print(f"  the cached pages and {history}")


def _is_confirmed() -> bool:
    print("Erase all this? [y/N] ", end="", flush=True)
    if not (answer := sys.stdin.readline()):
        print()
        raise ConfigError("There was no answer, so nothing was erased. In a script, give --yes.")
    return answer.strip().lower() in ("y", "yes")
