"""Finding all that is kept of one document. Names are reused, so files are matched by hash."""

import contextlib
import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pdfmill.errors import ConfigError
from pdfmill.model import Stamp, shown, timestamp
from pdfmill.service.hooks.targets import TRANSCRIPTS
from pdfmill.service.publish.outputs import describes, files_of, image_folder, read_summary
from pdfmill.service.publish.reject import note_of
from pdfmill.settings import Settings
from pdfmill.store import Queue
from pdfmill.store.document import FAILED, Document
from pdfmill.store.erase import old_copies, with_content
from pdfmill.store.feed import Entry
from pdfmill.system.disk.files import sha256_of
from pdfmill.system.disk.share import stamp_of
from pdfmill.system.disk.tree import walk
from pdfmill.system.names import is_clutter

_MOST_LISTED = 20
_EMPTY = hashlib.sha256().hexdigest()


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


@dataclass
class Traces:
    """All that is kept of a subject."""

    documents: dict[str, Document] = field(default_factory=dict)
    """By id."""
    results: list[Entry] = field(default_factory=list)
    files: dict[Path, Stamp] = field(default_factory=dict)
    """Each as it was when it was recognised."""
    doubts: dict[Path, str] = field(default_factory=dict)
    """What may be the document's and cannot be checked, and why."""

    def add(self, *paths: Path) -> None:
        self.files.update({path: stamp for path in paths if (stamp := stamp_of(path))})


def identify(name: str, queue: Queue, settings: Settings) -> Subject:
    """The one document that `name` means. A path to one of our files means what that holds now."""
    documents = queue.named(name, settings, exactly=True)
    contents = {each: each.sha256 or _hash_of_waiting(each, settings) for each in documents}
    distinct = set(filter(None, contents.values()))
    if subject := _at_path(Path(name), settings):
        sha256, size = subject.sha256, subject.size
    elif len(distinct) > 1:
        choices = [
            (f"{each.id}  {timestamp(each.received_at)}", each.completed or each.path)
            for each in documents
            if contents[each]
        ]
        raise ConfigError(_ambiguity(name, choices))
    elif documents:
        sha256, size = next(iter(distinct), None), None
    elif subject := _at_path(settings.completed / name, settings):  # Older than the history.
        sha256, size = subject.sha256, subject.size
    elif results := queue.results_named(name, settings):  # And its files have been taken away.
        if len({each.sha256 for each in results}) > 1:
            raise ConfigError(_ambiguity(name, [(each.key, each.completed) for each in results]))
        sha256, size = results[0].sha256, None
    else:
        alike = queue.named(name, settings)
        hint = f"Did you mean {alike[-1].name}?" if alike else "See `pdfmill status`."
        raise ConfigError(f"No document is called {name}. {hint}")
    known = with_content(queue.database, sha256) if sha256 else []
    known += [each for each in documents if sha256 and contents[each] == sha256]
    size = size or max((each.size for each in known), default=0) or None
    ids = frozenset(each.id for each in documents if contents[each] in (sha256, None))
    return Subject(sha256, size, ids)


def narrow(subject: Subject, name: str, queue: Queue, settings: Settings) -> Subject:
    """To the one copy that `name` means."""
    documents = list(filter(None, map(queue.documents.get, sorted(subject.ids))))
    copies = {each.id: _copy_of(each, settings) for each in documents if each.state != "withdrawn"}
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


def find_traces(subject: Subject, queue: Queue, settings: Settings) -> Traces:
    """The folders are searched too, since the history is bounded and users move files about."""
    traces = Traces()
    documents = list(filter(None, map(queue.documents.get, subject.ids)))
    # Before the files, so that a result which is published meanwhile is found with its files.
    traces.results = queue.feed.with_content(subject.sha256) if subject.sha256 else []
    if subject.only:
        # One that was waiting when it was chosen may have been published since.
        done = (_copy_of(each, settings) for each in documents if each.state == "done")
        documents += _search_copy(subject, next(done, subject.only), traces, queue, settings)
    elif subject.sha256 == _EMPTY:  # Other empty files may be ones that are still arriving.
        for document in documents:
            if file := _waiting_file(document, settings):
                _check_pdf(file, subject, traces)
    elif subject.sha256:
        documents += with_content(queue.database, subject.sha256)
        _search_folders(subject, traces, settings)
    if not settings.failed and any(each.set_aside and each.state in FAILED for each in documents):
        raise ConfigError("A copy of it is in the failed folder. Give --failed.")
    # Those that failed or still wait may never have been hashed.
    waiting = queue.documents.in_state("queued", "converting", "failing", *FAILED)
    documents += [each for each in waiting if _waiting_file(each, settings) in traces.files]
    if failed := settings.failed:
        traces.add(*(note_of(file) for file in traces.files if file.is_relative_to(failed)))
    traces.documents = {each.id: each for each in documents}
    _add_leftover_outputs(subject, traces, queue, settings)
    for document_id in traces.documents:
        traces.add(*(settings.state / "copies").glob(f"{document_id}-*"))
    traces.add(*old_copies(queue.database), *settings.state.glob(TRANSCRIPTS))
    return traces


def _search_folders(subject: Subject, traces: Traces, settings: Settings) -> None:
    for root in filter(None, (settings.input, settings.failed, settings.completed)):
        for path in _walk(root, traces):
            _check_pdf(path, subject, traces)
    for path in _walk(settings.output, traces):
        if path.suffix == ".json" and describes(path, subject.sha256):
            traces.add(*_outputs(path))


def _search_copy(
    subject: Subject, copy: NamedCopy, traces: Traces, queue: Queue, settings: Settings
) -> list[Document]:
    """Returns the arrivals that were published as this copy."""
    traces.results = [each for each in traces.results if each.output == copy.output]
    _check_pdf(copy.original, subject, traces)
    if not copy.output:
        return []
    if describes(output := settings.output / copy.output, subject.sha256):
        traces.add(*_outputs(output))
    arrivals = with_content(queue.database, str(subject.sha256))
    return [each for each in arrivals if each.output == copy.output]


def _copy_of(document: Document, settings: Settings) -> NamedCopy:
    if document.state == "done" or document.redo:
        return NamedCopy(settings.completed / str(document.completed), document.output)
    return NamedCopy(_waiting_file(document, settings) or Path(document.path), None)


def _at_path(path: Path, settings: Settings) -> Subject | None:
    place = path.parent.resolve()
    with contextlib.suppress(OSError):
        if place.is_relative_to(settings.output.resolve()) and (summary := read_summary(path)):
            return Subject(str(summary["sha256"]), None)
        roots = filter(None, (settings.input, settings.completed, settings.failed))
        if any(place.is_relative_to(root.resolve()) for root in roots):
            return Subject(sha256_of(path), path.stat().st_size)
    return None


def _waiting_file(document: Document, settings: Settings) -> Path | None:
    if document.set_aside:
        return settings.failed and settings.failed / document.set_aside
    return settings.input / document.path


def _hash_of_waiting(document: Document, settings: Settings) -> str | None:
    if not (file := _waiting_file(document, settings)):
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


def _walk(root: Path, traces: Traces) -> Iterator[Path]:
    def note(error: OSError) -> None:
        traces.doubts[Path(error.filename)] = f"it cannot be searched ({error.strerror})"

    for folder, folders, names in walk(root, onerror=note):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        yield from (Path(folder, name) for name in sorted(names))


def _check_pdf(path: Path, subject: Subject, traces: Traces) -> None:
    try:
        stamp = stamp_of(path)
        if stamp and subject.size in (stamp.size, None) and sha256_of(path) == subject.sha256:
            traces.files[path] = stamp
    except FileNotFoundError:
        pass
    except OSError as error:
        traces.doubts[path] = f"it cannot be read ({error.strerror})"


def _outputs(output: Path) -> list[Path]:
    images = image_folder(output)
    return [*(() if images.is_symlink() else sorted(images.glob("*.png"))), *files_of(output)]


def _add_leftover_outputs(
    subject: Subject, traces: Traces, queue: Queue, settings: Settings
) -> None:
    """Where the JSON is gone or damaged, the rest belongs to the last document of that name."""
    published: list[Document | Entry] = [*traces.documents.values(), *traces.results]
    for name in {each.output for each in published if each.output}:
        output = settings.output / name
        if read_summary(output):
            continue
        writers = [each for each in queue.named(name, settings) if each.output == name]
        last = writers[-1:] or queue.feed.at(name)
        if last and last[0].sha256 == subject.sha256:
            if os.path.lexists(output):
                traces.doubts[output] = "it is no longer a result that pdfmill can read"
            traces.add(*(path for path in _outputs(output) if path != output))
