"""`pdfmill dismiss`"""

import contextlib
from typing import Annotated

import typer

from pdfmill.cli.channel import act_as_owner_of
from pdfmill.cli.flags import FOLDERS, with_settings
from pdfmill.cli.retry import failures_called
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings


@with_settings(*FOLDERS, find_service=True)
def dismiss(
    settings: Settings,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...]", help="Names, ids or paths.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="All that failed.")] = False,
) -> None:
    """Take failures off the list. Their files are kept.

    One is tried again only if its file changes, or if it is named to `pdfmill retry`.
    """
    from pdfmill.store import Queue

    if bool(names) == everything:
        raise ConfigError("Give either the names of failed documents, or --all.")
    act_as_owner_of(settings.state)
    with contextlib.closing(Queue(settings.state)) as queue:
        failed = failures_called(names, queue, settings)
        for document in failed:
            if document.state == "dismissed" or queue.documents.dismiss(document):
                print(f"Dismissed {printable(document.name)}")
    if not failed:
        print("Nothing has failed.")
