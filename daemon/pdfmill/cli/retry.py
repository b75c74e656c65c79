"""`pdfmill retry`"""

import contextlib
import sys
from typing import Annotated

import typer

from pdfmill.cli.channel import act_as_owner_of
from pdfmill.cli.flags import FOLDERS, with_settings
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings


@with_settings(*FOLDERS, find_service=True)
def retry(
    settings: Settings,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Default: all that failed.")
    ] = None,
) -> None:
    """Queue failed documents again."""
    from pdfmill.service.publish.retry import GoneError, retry
    from pdfmill.store import Queue
    from pdfmill.system.disk.locks import is_in_use

    act_as_owner_of(settings.state)
    with contextlib.closing(Queue(settings.state)) as queue:
        failed = [] if names else queue.documents.in_state("failed")
        for name in names or ():
            found = [each for each in queue.named(name, settings) if each.state == "failed"]
            if not found:
                raise ConfigError(f"No failed document is called {name}. See `pdfmill status`.")
            failed += [each for each in found if each not in failed]
        queued = 0
        for document in failed:
            try:
                print(f"Queued {printable(retry(document, queue, settings).name)}")
                queued += 1
            except GoneError as error:
                print(printable(error), file=sys.stderr)
    if not failed:
        print("Nothing has failed.")
    elif queued and not is_in_use(settings.state):
        print("The daemon is not running. They are converted when it is started.")
    if names and queued < len(failed):
        raise typer.Exit(1)
