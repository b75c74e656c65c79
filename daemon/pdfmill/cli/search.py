"""`pdfmill search`"""

import json
import re
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from pdfmill.cli.flags import with_settings
from pdfmill.cli.process import daemons_queue
from pdfmill.errors import ConfigError
from pdfmill.model import printable
from pdfmill.settings import Settings


@with_settings("state", find_service=True)
def search(
    settings: Settings,
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="Words, or a question.")],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="The most passages.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON line for each.")] = False,
) -> None:
    """Print the passages that best match some words. The daemon needs --search."""
    from pdfmill.store import search as index

    if flags := [word for word in words if re.fullmatch(r"--[a-z][\w-]*(=.*)?", word)]:
        raise ConfigError(f"There is no option {printable(flags[0])}. See `pdfmill search --help`.")
    with daemons_queue(settings) as queue:
        hits = index.search(queue, " ".join(words), limit)
    for hit in hits:
        if as_json:
            print(json.dumps(asdict(hit)))
            continue
        file = "/".join(filter(None, (hit.source_file, hit.attachment)))
        pages = "-".join(map(str, sorted({hit.first_page, hit.last_page})))
        lines = f"== {file}, page {pages}", hit.context, "", *hit.text.split("\n"), ""
        print(*map(printable, lines), sep="\n")
    if not hits:
        print("No passage matches.", file=sys.stderr)
