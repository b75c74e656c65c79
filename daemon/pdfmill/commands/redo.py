"""Choosing the completed documents to convert again, and putting them back in the queue."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pdfmill.errors import ConfigError
from pdfmill.service.publish.outputs import describes, read_summary
from pdfmill.service.publish.rebuild import files_in, restore
from pdfmill.settings import Settings
from pdfmill.settings.fields import deepest
from pdfmill.store import Queue
from pdfmill.store.document import UNFINISHED, Document
from pdfmill.system.disk.share import stamp_of
from pdfmill.system.names import result_stem

OWN_FLAGS = (
    "ocr", "accept", "allow_partial", "formats", "hidden_text", "images", "join_pages",
    "page_markers", "split", "styles",
)  # fmt: skip
"""The flags in which a redo may differ from a running daemon."""
_ENGINE_FLAGS = ("engine", "hard_engine", "ocr_lang", "ocr_engine")
"""These too stay with the document, so that they win over its folder's settings."""


class Choice(NamedTuple):
    """A document that was chosen to be converted again."""

    document: Document
    obstacle: str | None
    """Why it was not queued, if it was not."""


def queue_again(
    queue: Queue,
    settings: Settings,
    names: Sequence[str],
    *,
    given: Collection[str] = (),
    unless_made_by: Mapping[str, str] | None = None,
) -> Iterator[Choice]:
    """With no `names`, every completed document. `unless_made_by` has fingerprints by folder.

    `given` names the settings that came as flags. They stay with each document until its turn.
    """
    own = {name: getattr(settings, name) for name in (*OWN_FLAGS, *_ENGINE_FLAGS) if name in given}
    flags = json.dumps(own) if own else None

    def consider(document: Document | None) -> Choice | None:
        if not document:
            return None
        current = unless_made_by and unless_made_by[deepest(unless_made_by, document.path)]
        if current and document.fingerprint == current:
            return None
        obstacle = _obstacle(document, by_output.get(document.output, document), settings)
        if not obstacle:
            with queue.database.transaction():
                queued = queue.documents.redo(document, flags)
                if queued and names:
                    queue.pages.discard(str(document.sha256))  # Whoever names it distrusts them.
                elif not queued and flags != document.redo_flags:
                    obstacle = "it is being redone just now, with other flags"
        return Choice(document, obstacle)

    published = sorted(
        (each for each in queue.documents.in_state("done", *UNFINISHED) if each.completed),
        key=lambda each: each.seq,
    )
    # Names are used again, so only the last document to have one can still own it.
    by_pdf = {each.completed: each for each in published}
    by_output = {each.output: each for each in published}
    chosen = {each.seq: each for each in by_pdf.values() if each.has_result}
    older: Iterable[str] = map(str, _results_in(settings.output))
    if names:
        chosen, older = _named(queue, settings, names, chosen)
    yield from filter(None, (consider(chosen[seq]) for seq in sorted(chosen)))
    for output in older:
        if output not in by_output:
            with queue.database.transaction():  # Or a daemon might trim it away again first.
                choice = consider(restore(settings.output / output, queue, settings))
            if choice:
                yield choice


def _results_in(folder: Path) -> Iterator[Path]:
    return (path.relative_to(folder) for path in files_in(folder) if path.suffix == ".json")


def _named(
    queue: Queue, settings: Settings, names: Sequence[str], completed: dict[int, Document]
) -> tuple[dict[int, Document], set[str]]:
    """Those in the history, by `seq`, and the outputs of those that are older than it."""
    chosen: dict[int, Document] = {}
    older: set[str] = set()
    for name in names:
        found = {d.seq: completed[d.seq] for d in queue.named(name, settings) if d.seq in completed}
        if found:
            parts = (part for each in found.values() for part in queue.batches.documents_of(each))
            chosen |= found | {part.seq: part for part in parts if part.seq in completed}
        elif output := _output_of(name, settings):
            older.add(output)
        else:
            raise ConfigError(f"No completed document is called {name}. See `pdfmill status`.")
    return chosen, older


def _output_of(name: str, settings: Settings) -> str | None:
    """`name` is the path of a PDF, under the completed folder or from here."""
    completed = os.path.abspath(settings.completed)
    for pdf in (Path(os.path.abspath(each)) for each in (Path(completed, name), name)):
        if pdf.is_relative_to(completed) and os.path.isfile(pdf):
            output = f"{result_stem(str(pdf.relative_to(completed)))}.json"
            if (read_summary(settings.output / output) or {}).get("completed_file"):
                return output
    return None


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
