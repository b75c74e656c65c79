"""Working out which document a name means. Where it could mean several, none is chosen."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import shown, timestamp
from pdfmill.service.publish.outputs import read_summary
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import Document
from pdfmill.store.erase import with_content
from pdfmill.system.disk.files import sha256_of
from pdfmill.system.disk.share import stamp_of

_MOST_LISTED = 20


@dataclass(frozen=True)
class NamedCopy:
    """One of the names under which the same bytes are kept."""

    original: Path
    output: str | None
    """None unless it has been published."""


@dataclass(frozen=True)
class Subject:
    """What is to be forgotten."""

    sha256: str | None
    """None if its file left before it was ever read."""
    size: int | None
    ids: frozenset[str] = frozenset()
    only: NamedCopy | None = None
    """None for every copy."""


def identify(name: str, queue: Queue, settings: Settings) -> Subject:
    """The one document that `name` means. A path to one of our files means what that holds now."""
    documents = queue.named(name, settings, exactly=True)
    contents = {each: each.sha256 or _hash_of_waiting(each, settings) for each in documents}
    if not (subject := _at_path(Path(name), settings)):
        bearers = _bearers(name, contents, queue, settings)
        if len(bearers) > 1:
            raise ConfigError(_ambiguity(name, [choice for _, choice in bearers.values()]))
        if not bearers and not documents:
            alike = queue.named(name, settings)
            hint = f"Did you mean {alike[-1].name}?" if alike else "See `pdfmill status`."
            raise ConfigError(f"No document is called {name}. {hint}")
        subject = next((each for each, _ in bearers.values()), Subject(None, None))
    sha256 = subject.sha256
    known = with_content(queue.database, sha256) if sha256 else []
    known += [each for each in documents if sha256 and contents[each] == sha256]
    size = subject.size or max((each.size for each in known), default=0) or None
    ids = frozenset(each.id for each in documents if contents[each] in (sha256, None))
    return Subject(sha256, size, ids)


def _bearers(
    name: str, contents: dict[Document, str | None], queue: Queue, settings: Settings
) -> dict[str | None, tuple[Subject, tuple[str, object]]]:
    """Return each content that has had this name, by its hash, with a way to choose it.

    The history is bounded, the feed holds only results, and the folders only what is still there.
    So none of them alone can tell that a name was used just once.
    """
    bearers: dict[str | None, tuple[Subject, tuple[str, object]]] = {}
    for root in settings.document_roots:
        if subject := _at_path(root / name, settings):
            bearers[subject.sha256] = subject, ("", root / name)
    for result in queue.results_named(name, settings):
        bearers[result.sha256] = Subject(result.sha256, None), (result.key, result.completed)
    for each, sha256 in contents.items():
        if sha256:
            label = f"{each.id}  {timestamp(each.received_at)}"
            bearers[sha256] = Subject(sha256, None), (label, each.completed or each.path)
    return bearers


def narrow(subject: Subject, name: str, queue: Queue, settings: Settings) -> Subject:
    """To the one copy that `name` means."""
    documents = list(filter(None, map(queue.documents.get, sorted(subject.ids))))
    copies = {each.id: copy_of(each, settings) for each in documents if each.state != "withdrawn"}
    for result in queue.results_named(name, settings):
        copy = NamedCopy(settings.completed / result.completed, result.output)
        if result.sha256 == subject.sha256 and copy not in copies.values():
            copies[result.key] = copy

    def is_at_path(copy: NamedCopy) -> bool:
        files = copy.original, settings.output / (copy.output or "")
        return os.path.abspath(name) in map(os.path.abspath, files)

    meant = set(filter(is_at_path, copies.values())) or set(copies.values())
    if len(meant) > 1:
        raise ConfigError(_ambiguity(name, [(key, copy.original) for key, copy in copies.items()]))
    if not meant:
        raise ConfigError(f"pdfmill has no record of a copy called {name}. See `pdfmill status`.")
    ids = frozenset(key for key, copy in copies.items() if copy in meant)
    return replace(subject, ids=ids, only=meant.pop())


def copy_of(document: Document, settings: Settings) -> NamedCopy:
    if document.has_result:
        return NamedCopy(settings.completed / str(document.completed), document.output)
    return NamedCopy(waiting_file(document, settings) or Path(document.path), None)


def _at_path(path: Path, settings: Settings) -> Subject | None:
    place = path.parent.resolve()
    with contextlib.suppress(OSError):
        if place.is_relative_to(settings.output.resolve()) and (summary := read_summary(path)):
            return Subject(str(summary["sha256"]), None)
        roots = filter(None, (settings.input, settings.completed, settings.failed))
        if any(place.is_relative_to(root.resolve()) for root in roots):
            return Subject(sha256_of(path), path.stat().st_size)
    return None


def waiting_file(document: Document, settings: Settings) -> Path | None:
    if document.set_aside:
        return settings.failed and settings.failed / document.set_aside
    return settings.input / document.path


def _hash_of_waiting(document: Document, settings: Settings) -> str | None:
    if not (file := waiting_file(document, settings)):
        return None
    try:
        stamp = stamp_of(file)
        is_there = document.state != "withdrawn" and stamp and stamp.size == document.size
        return sha256_of(file) if is_there else None
    except OSError as error:
        raise ConfigError(f"Cannot read {shown(file)}: {error.strerror}.") from error


def _ambiguity(name: str, choices: Sequence[tuple[str, object]]) -> str:
    lines = [f"  {label}  {shown(path)}" for label, path in choices[-_MOST_LISTED:]]
    head = f"Different documents have been called {name}. Give the id of one, or its PDF's path:"
    return "\n".join([head, *lines])
