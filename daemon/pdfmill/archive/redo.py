"""Choosing the completed documents to convert again, and putting them back in the queue."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pdfmill.disk.share import stamp_of
from pdfmill.errors import ConfigError
from pdfmill.publish.outputs import describes, read_summary
from pdfmill.queue import Queue
from pdfmill.queue.document import UNFINISHED, Document
from pdfmill.settings import Settings


class Verdict(NamedTuple):
    document: Document
    obstacle: str | None
    """Why it was not queued, if it was not."""


def queue_again(
    queue: Queue, settings: Settings, names: Sequence[str], *, unless_made_by: str | None = None
) -> Iterator[Verdict]:
    """With no `names`, every completed document. `unless_made_by` is a fingerprint."""
    published = sorted(
        (each for each in queue.documents.in_state("done", *UNFINISHED) if each.completed),
        key=lambda each: each.seq,
    )
    # Names are used again, so only the last document to have one can still own it.
    by_pdf = {each.completed: each for each in published}
    by_output = {each.output: each for each in published}
    chosen = [each for each in by_pdf.values() if each.state == "done" or each.redo]
    if names:
        chosen = _named(queue, settings, names, {each.seq: each for each in chosen})
    chosen = [each for each in chosen if not unless_made_by or each.fingerprint != unless_made_by]
    for document in sorted(chosen, key=lambda each: each.seq):
        obstacle = _obstacle(document, by_output[document.output], settings)
        if not obstacle:
            with queue.database.transaction():
                if queue.documents.redo(document) and names:
                    queue.pages.discard(str(document.sha256))  # Whoever names it distrusts them.
        yield Verdict(document, obstacle)


def _named(
    queue: Queue, settings: Settings, names: Sequence[str], completed: dict[int, Document]
) -> list[Document]:
    chosen: dict[int, Document] = {}
    for name in names:
        found = {d.seq: completed[d.seq] for d in queue.named(name, settings) if d.seq in completed}
        if not found:
            raise ConfigError(f"No completed document is called {name}. See `pdfmill status`.")
        chosen |= found
    return list(chosen.values())


def _obstacle(document: Document, last_to_write: Document, settings: Settings) -> str | None:
    """The PDF's hash is checked when its turn comes, as that takes reading all of it."""
    output = settings.output / str(document.output)
    try:
        stamp = stamp_of(settings.completed / str(document.completed))
    except OSError as error:
        return f"its PDF cannot be read ({error.strerror})"
    if not stamp:
        return "its PDF has left the completed folder"
    if stamp.size != document.size:
        return "its PDF has been replaced by another"
    if os.path.lexists(output) and not read_summary(output):
        return "its JSON is damaged, or is no result at all; delete that first"
    is_ours = (
        describes(output, document.sha256) if os.path.lexists(output) else last_to_write is document
    )
    return None if is_ours else "the name of its JSON now belongs to another file"
