"""`pdfmill dismiss`"""

from typing import Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.cli.retry import failures_called
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings
from pdfmill.settings.fields import FOLDERS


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

    if bool(names) == everything:
        raise ConfigError("Give either the names of failed documents, or --all.")
    with daemons_queue(settings) as queue:
        failed = failures_called(names, queue, settings)
        for document in failed:
            if document.state == "dismissed" or queue.documents.dismiss(document):
                print(f"Dismissed {printable(document.name)}")
    if not failed:
        print("Nothing has failed.")
